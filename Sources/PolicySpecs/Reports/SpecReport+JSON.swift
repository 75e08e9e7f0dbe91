import SceneCore

extension SpecReport {
  var json: JSONValue {
    let summary: JSONValue = [
      "passed": .integer(count(.passed)), "failed": .integer(count(.failed)),
      "errors": .integer(count(.error)), "pending": .integer(count(.pending)),
      "seconds": .double(seconds),
    ]
    return [
      "version": .integer(JSONOutput.version), "success": .bool(isSuccess), "summary": summary,
      "tests": .array(results.map(\.json)),
      "diagnostics": .array((warnings + findings).map(\.json)),
      "coverage": coverage?.json ?? .null,
      "mutants": mutation.map { .array($0.outcomes.map(\.json)) } ?? .null,
      "skipped_paths": skipped.json,
    ]
  }
}

extension SpecResult {
  fileprivate var json: JSONValue {
    let details = failure.map { JSONValue($0.details(.plain)) }
    return [
      "name": .string(name), "path": JSONValue(names), "tags": JSONValue(tags),
      "kind": .string(subject.rawValue), "file": .string(place.file ?? file),
      "line": JSONValue(place.line), "status": .string(status.rawValue),
      "seconds": .double(seconds), "reason": JSONValue(reason),
      "error": failure?.diagnostic.json ?? .null, "details": details ?? [],
    ]
  }
}

extension Coverage {
  fileprivate var json: JSONValue {
    let byFile = files.map { path, hits -> JSONValue in
      let missed = hits.filter { $0.value == 0 }.keys.sorted()
      return [
        "file": .string(path), "lines": Share(ofLines: hits.values).json,
        "never_run": .array(missed.map(JSONValue.integer)),
      ]
    }
    let byPolicy = policies.map { policy -> JSONValue in
      [
        "file": .string(policy.path), "rules": .array(policy.rules.map(\.json)),
        "conditions": .array(policy.conditions.map(\.json)),
      ]
    }
    return [
      "lines": lines.json, "rules": rules.json, "conditions": conditions.json,
      "requires": gates.json,
      "files": .array(byFile), "policies": .array(byPolicy),
    ]
  }
}

extension Share {
  fileprivate var json: JSONValue {
    ["covered": .integer(covered), "total": .integer(total), "percent": .double(percentage)]
  }
}

extension PolicyCoverage.Item {
  fileprivate var json: JSONValue {
    [
      "name": .string(name), "key": .string(key.rawValue), "file": JSONValue(place.file),
      "line": JSONValue(place.line), "true": .integer(tally.timesTrue),
      "false": .integer(tally.timesFalse), "deciding": .integer(tally.timesDeciding),
    ]
  }
}

extension Mutation.Trial {
  fileprivate var json: JSONValue {
    [
      "name": .string(mutant.name), "file": JSONValue(mutant.place.file),
      "line": JSONValue(mutant.place.line), "status": .string(status),
      "noticed_by": JSONValue(noticedBy), "reason": JSONValue(reason),
      "kind": .string(mutant.kind.rawValue), "timed_out": .bool(timedOut),
      "test": test.map { ["file": .string($0.file), "text": .string($0.text)] } ?? .null,
    ]
  }
}

extension Choice {
  package var json: JSONValue {
    [
      "action": .string(action.rawValue),
      "scene": JSONValue(scene),
      "configuration": JSONValue(configuration),
      "reason": .string(reason.rawValue),
      "tie": .bool(isTie),
      "candidates": JSONValue(candidates),
    ]
  }
}

extension Decision {
  /// The line that `run --format json` prints, as a value.
  package func json(source: SourcePlace?) -> JSONValue {
    let line = source?.file.map { SourcePlace(file: $0, line: source?.line).description }
    return [
      "version": .integer(JSONOutput.version),
      "source": JSONValue(line),
      "kind": .string(kind.rawValue),
      "target": JSONValue(target),
      "action": .string(action.rawValue),
      "scene": JSONValue(scene),
      "configuration": JSONValue(configuration),
      "reason": .string(reason.rawValue),
      "rule": JSONValue(rule),
      "tie": .bool(isTie),
      "candidates": JSONValue(candidates),
      "data": data ?? .null,
      "also": .array(also.map(\.json)),
      "subject": JSONValue(subject?.rawValue),
      "via": .array(via.map(\.json)),
      "system": system.json,
      "warnings": .array(warnings.map(\.json)),
    ]
  }
}

extension Decision: CustomStringConvertible {
  /// The decision as one line of JSON, as the command line prints it.
  public var description: String { json(source: nil).description }
}

extension Decision.Step {
  package static let keys = ["action", "scene", "configuration", "data", "subject"]

  package var json: JSONValue {
    [
      "action": .string(action.rawValue), "scene": JSONValue(scene),
      "configuration": JSONValue(configuration), "data": data ?? .null,
      "subject": JSONValue(subject?.rawValue),
    ]
  }
}

extension Decision.Hop {
  package var json: JSONValue { ["rule": .string(rule), "target": .string(target)] }
}

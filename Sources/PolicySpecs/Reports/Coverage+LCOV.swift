import SceneCore

extension Coverage {
  /// An LCOV tracefile. A rule is a function that is called when it decides, and a condition is a
  /// branch.
  var lcov: [String] {
    let items = policies.flatMap { $0.conditions + $0.rules }
    return files.flatMap { path, hits -> [String] in
      let own = items.filter { $0.place.file == path }
      let lines = Share(ofLines: hits.values)
      return ["TN:", "SF:\(path.printable)"] + Self.functions(own.filter { $0.key == .when })
        + Self.branches(own.filter { $0.constant == nil })
        + hits.sorted { $0.key < $1.key }.map { "DA:\($0.key),\($0.value)" }
        + ["LF:\(lines.total)", "LH:\(lines.covered)", "end_of_record"]
    }
  }

  private static func functions(_ rules: [PolicyCoverage.Item]) -> [String] {
    // A comma would end the name, and a number could be read as the function's last line.
    let names = rules.map { "rule " + $0.name.printable.replacing(",", with: "\\u{2C}") }
    let share = Share(of: rules) { $0.tally.timesDeciding > 0 }
    return zip(rules, names).map { "FN:\($0.place.line ?? 1),\($1)" }
      + zip(rules, names).map { "FNDA:\($0.tally.timesDeciding),\($1)" }
      + ["FNF:\(share.total)", "FNH:\(share.covered)"]
  }

  private static func branches(_ conditions: [PolicyCoverage.Item]) -> [String] {
    var lines: [String] = []
    var taken = 0
    // genhtml refuses branches that never ran on a line that did, and a declaration always runs.
    for (block, item) in conditions.enumerated() where item.tally != Tally() {
      for (branch, count) in [item.tally.timesTrue, item.tally.timesFalse].enumerated() {
        lines.append("BRDA:\(item.place.line ?? 1),\(block),\(branch),\(count)")
        if count > 0 { taken += 1 }
      }
    }
    return lines + ["BRF:\(lines.count)", "BRH:\(taken)"]
  }
}

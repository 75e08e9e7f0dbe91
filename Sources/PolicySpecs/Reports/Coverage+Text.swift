import PolicyText
import SceneCore

extension Coverage {
  func text(style: TextStyle) -> [String] {
    policies.flatMap { $0.text(style: style) + [""] } + [
      "\(style("Coverage:", .bold)) lines \(lines.text), rules \(rules.text), "
        + "scene conditions \(conditions.text)\(gates.total == 0 ? "" : ", requires \(gates.text)")"
    ]
  }
}

extension PolicyCoverage {
  fileprivate func text(style: TextStyle) -> [String] {
    var lines = [style("Coverage of \(path)", .bold)]
    for (file, hits) in lineHits.sorted(by: { $0.key < $1.key }) {
      let share = Share(ofLines: hits.values)
      let missed = Self.missedRanges(in: hits).joined(separator: ", ")
      lines.append(
        "  \(style(file)): lines \(share.text)"
          + (missed.isEmpty ? "" : ", \(style("never run: \(missed)", .red))"))
    }
    guard !rules.isEmpty || !conditions.isEmpty else { return lines }
    var table = TextTable(
      header: ["line", "", "true", "false", "deciding"], rightAligned: [0, 2, 3, 4])
    for item in conditions + rules {
      let label = item.key == .when ? item.title : "\(item.title) \(item.key.rawValue)"
      let line = item.place.file == path ? item.place.line.map(String.init) : "\(item.place)"
      let counts = [item.tally.timesTrue, item.tally.timesFalse, item.tally.timesDeciding]
      let cells = ([line ?? "", label] + counts.map(String.init)).map { TextTable.Cell($0) }
      table.append(cells: cells + [TextTable.Cell(item.gap, .red)])
    }
    return lines + table.lines(style: style, indent: 2)
  }

  /// "12", "20-24": lines with no code do not break a range.
  private static func missedRanges(in hits: [Int: Int]) -> [String] {
    hits.sorted { $0.key < $1.key }.split { $0.value > 0 }.compactMap { run in
      guard let first = run.first?.key, let last = run.last?.key else { return nil }
      return first == last ? "\(first)" : "\(first)-\(last)"
    }
  }
}

extension PolicyCoverage.Item {
  /// What no test has shown of it.
  fileprivate var gap: String {
    if tally == Tally() { return key == .when ? "never reached" : "never asked" }
    if tally.timesTrue == 0, constant != false { return "never true" }
    if tally.timesDeciding == 0, key != .requires, constant != false || key == .when {
      return "never deciding"
    }
    return wasBothWays ? "" : "never false"
  }
}

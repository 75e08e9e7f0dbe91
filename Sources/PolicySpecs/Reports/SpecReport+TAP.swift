import PolicyText
import SceneCore

extension SpecReport {
  /// TAP 13, the latest that `prove` reads.
  var tap: [String] {
    let all = resultsWithFindings
    let sources = SourceLineReader()
    var lines = ["TAP version 13", "1..\(all.count)"]
    for (offset, result) in all.enumerated() {
      let point = "ok \(offset + 1) - \(result.name.tapText)"
      guard let failure = result.failure else {
        let reason = result.reason ?? result.status.rawValue
        lines.append(result.status == .passed ? point : "\(point) # SKIP \(reason.tapText)")
        continue
      }
      lines.append("not " + point)
      lines += failure.lines(style: .plain, sources: sources).map { $0.isEmpty ? "#" : "# " + $0 }
    }
    return lines
  }
}

extension String {
  /// A bare `#` could start a directive, and turn a failure into `# TODO`.
  fileprivate var tapText: String { printable.escaping("#\\") }
}

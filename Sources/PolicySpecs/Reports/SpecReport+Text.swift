import Foundation
import PolicyText
import SceneCore

// The report for a person to read.
extension SpecReport {
  /// The results, coverage and mutants. Warnings and findings are left out, for standard error.
  ///
  /// - Parameter isVerbose: Whether to name the tests that passed too.
  package func text(style: TextStyle, isVerbose: Bool) -> [String] {
    let sources = SourceLineReader()
    var lines: [String] = []
    for result in results {
      switch result.status {
      case .listed: lines.append("\(style("\(result.place):", .dim)) \(style(result.name))")
      case .passed where isVerbose: lines.append("\(style("ok", .green)) \(style(result.name))")
      case .passed: break
      case .pending:
        let reason = result.reason.map { ": \($0)" } ?? ""
        lines.append(
          "\(style("pending", .yellow)) \(style(result.name + reason)) "
            + style("(\(result.place))", .dim))
      case .failed, .error:
        if lines.last?.isEmpty == false { lines.append("") }
        lines += result.failureLines(style: style, sources: sources)
      }
    }
    guard count(.listed) == 0 else { return lines }
    for section in [coverage?.text(style: style), mutation?.text(style: style)] {
      guard let section else { continue }
      if lines.last?.isEmpty == false { lines.append("") }
      lines += section + [""]
    }
    return lines + [summary(style: style)]
  }

  /// The counts, in busted's words.
  package func summary(style: TextStyle) -> String {
    func part(
      _ status: SpecResult.Status, _ one: String, _ many: String, _ color: TextStyle.Attribute
    ) -> String {
      let number = count(status)
      return style.apply(number > 0 ? [color] : [], to: "\(number) \(number == 1 ? one : many)")
    }
    let parts = [
      part(.passed, "success", "successes", .green), part(.failed, "failure", "failures", .red),
      part(.error, "error", "errors", .magenta), part(.pending, "pending", "pending", .yellow),
    ]
    return "\(parts.joined(separator: " / ")) : \(seconds.fixed(places: 3)) seconds"
  }
}

extension SpecResult {
  /// A heading, the failure in full and an empty line; nothing if it did not fail.
  func failureLines(style: TextStyle, sources: SourceLineReader) -> [String] {
    guard let failure else { return [] }
    let label = status == .failed ? "Failure:" : subject == .load ? "Cannot load:" : "Error:"
    let heading =
      "\(style(label, .bold, status == .failed ? .red : .magenta)) \(style(name, .bold))"
    return [heading] + failure.lines(style: style, sources: sources) + [""]
  }
}

extension Double {
  /// For a number that is not negative. It is the same in every locale, and needs none loaded.
  func fixed(places: Int) -> String {
    let digits = String(Int((self * pow(10, Double(places))).rounded()))
    let padded = String(repeating: "0", count: max(0, places + 1 - digits.count)) + digits
    return "\(padded.dropLast(places)).\(padded.suffix(places))"
  }
}

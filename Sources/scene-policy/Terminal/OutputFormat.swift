import Foundation
import PolicyHost
import PolicyText

/// A value of `--format`. Every command has the first two, and lists others as `extraFormats`.
enum OutputFormat: String, Sendable {
  case text, json, tap, junit, github, xcode, sarif, markdown, html

  /// Whether results are JSON. A command with more formats than two switches over them instead.
  var isJSON: Bool { self == .json }

  /// Writes a command's whole result to standard output, as JSON or as lines of text.
  func writeResult(json: @autoclosure () -> JSONValue, text: (TextStyle) -> [String]) {
    Terminal.output.writeLines(isJSON ? [json().description] : text(Terminal.output.style))
  }

  /// Users' text for standard error, changed so that it stays text. GitHub's runner and Xcode
  /// look for their commands there too.
  func disarming(_ text: String) -> String {
    switch self {
    case .text, .json, .tap, .junit, .sarif, .markdown, .html:
      text
    case .github:
      // `::name::` counts at the start of a line, after any space, and `##[name]` anywhere.
      text.utf8.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
        .map { "| " + String(decoding: $0, as: UTF8.self) }.joined(separator: "\n")
        .replacingOccurrences(of: "##[", with: "## [", options: .literal)
    case .xcode:
      ["error", "warning", "note"].reduce(text) {
        $0.replacingOccurrences(of: "\($1):", with: "\($1) :", options: .literal)
      }
    }
  }
}

import PolicyText
import SceneCore

extension Diagnostic.Code {
  package static let assertionFailed = Self("assertion-failed")
}

/// Why a test, a hook or a spec file went wrong.
package struct SpecFailure: Sendable {
  /// Gives lines for a person to read. Users' text in them must be printable.
  package typealias Details = @Sendable (TextStyle) -> [String]

  /// The error, placed where the fault is, which may be in a policy or a fixture.
  package var diagnostic: Diagnostic
  /// The line of the spec that led there.
  package var place: SourcePlace
  package var details: Details

  package init(_ diagnostic: Diagnostic, at place: SourcePlace, details: Details? = nil) {
    self.diagnostic = diagnostic.placed(at: place)
    self.place = place
    self.details = details ?? { _ in [] }
  }

  /// An assertion that did not hold. The environment gives it its place.
  package init(_ message: String, help: String? = nil, details: Details? = nil) {
    self.init(
      Diagnostic(.assertionFailed, message, help: help), at: SourcePlace(), details: details)
  }

  package var isAssertion: Bool { diagnostic.code == .assertionFailed }

  /// This failure with the user's own message, if there is one, before its own.
  func noting(_ note: String?) -> SpecFailure {
    var failure = self
    if let note { failure.diagnostic = diagnostic.within(note) }
    return failure
  }

  /// Whether the fault is in another file than the spec.
  var isElsewhere: Bool { diagnostic.file != place.file }

  /// The message, with the fault's own place if that is not the spec's.
  var summary: String {
    isElsewhere ? "\(diagnostic.location): \(diagnostic.message)" : diagnostic.message
  }

  /// The diagnostic with its line of source, and then the details.
  package func lines(style: TextStyle, sources: SourceLineReader = SourceLineReader()) -> [String] {
    var lines = diagnostic.rendered(style: style, sources: sources)
      .split(separator: "\n", omittingEmptySubsequences: false).map(String.init)
    if isElsewhere, place.line != nil { lines.append("  called from \(style("\(place)"))") }
    return lines + details(style).map { $0.isEmpty ? $0 : "  " + $0 }
  }

  /// The lines "expected: …" and "actual: …", for a failure's details.
  package static func comparison(expected: String?, actual: String?, style: TextStyle) -> [String] {
    [
      expected.map { "expected: \(style($0, .green))" },
      actual.map { "  actual: \(style($0, .red))" },
    ].compactMap { $0 }
  }
}

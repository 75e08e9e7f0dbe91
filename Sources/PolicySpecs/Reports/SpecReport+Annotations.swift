import LuaPolicy
import PolicyText
import SceneCore

// Lines that GitHub Actions and Xcode show beside the source.
extension SpecReport {
  var githubAnnotations: [String] {
    let sources = SourceLineReader()
    let failures = results.compactMap { result -> String? in
      guard let failure = result.failure else { return nil }
      let details = failure.lines(style: .plain, sources: sources).dropFirst()
      return Self.command(
        "error", at: failure.place, title: result.name, [failure.summary.printable] + details)
    }
    let others = (warnings + findings).map(\.githubAnnotation)
    return failures + others + [summary(style: .plain)]
  }

  var xcodeLines: [String] {
    let issues = results.compactMap { result -> Diagnostic? in
      var diagnostic = result.diagnostic
      let values = (result.failure?.details(.plain) ?? []).prefix { !$0.isEmpty }
      diagnostic?.message += values.map { "; \($0.drop { $0 == " " })" }.joined()
      return diagnostic
    }
    return (issues + warnings + findings).map(\.xcodeLine) + [summary(style: .plain)]
  }

  fileprivate static func command(
    _ name: String, at place: SourcePlace, title: String, _ text: [String]
  ) -> String {
    let properties = [
      ("file", place.file), ("line", place.line.map(String.init)),
      ("col", place.column.map(String.init)), ("title", title),
    ]
    let list = properties.compactMap { key, value in
      value.map { "\(key)=\($0.printable.percentEscaping("%:,"))" }
    }
    let message = text.map { $0.percentEscaping("%") }.joined(separator: "%0A")
    return "::\(name) \(list.joined(separator: ","))::\(message)"
  }
}

extension Diagnostic {
  package var githubAnnotation: String {
    SpecReport.command(
      severity == .note ? "notice" : severity.rawValue, at: location, title: code.rawValue,
      [message, help].compactMap(\.?.printable))
  }

  /// Xcode wants whole paths, and takes each line of this form as one issue.
  package var xcodeLine: String {
    var issue = self
    if let file {
      issue.location = SourcePlace(
        file: FilePaths.real(file) ?? file, line: line ?? 1, column: column)
    }
    return issue.description
  }
}

extension String {
  /// `special` holds printable ASCII.
  fileprivate func percentEscaping(_ special: String) -> String {
    unicodeScalars.reduce(into: "") { text, scalar in
      if special.unicodeScalars.contains(scalar) {
        text += "%" + String(scalar.value, radix: 16, uppercase: true)
      } else {
        text.unicodeScalars.append(scalar)
      }
    }
  }
}

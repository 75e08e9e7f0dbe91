import SceneCore

extension Diagnostic.Code {
  package static let unlikelyRoute = Self("unlikely-route")
}

/// Finds the routes whose links would not open the app, and the links that have no route.
enum RouteCheck {
  static func findings(in policy: Policy) throws(Diagnostic) -> [Diagnostic] {
    var schemes: Set<String> = ["https", "http", "file"]
    var findings: [Diagnostic] = []
    // Any text can be the target of a push or a shortcut, so only rules for links are looked at.
    for rule in policy.rules where rule.kinds.contains(.url) {
      let names = rule.route?.patterns.flatMap { $0.scheme?.names ?? [] } ?? []
      findings += names.filter { schemes.insert($0).inserted }.compactMap {
        undeclared($0, in: policy.app)
      }.map(rule.blaming)
    }
    for rule in policy.rules {
      findings += (rule.route?.patterns ?? []).compactMap(slip).map(rule.blaming)
    }
    return findings + (try AssociationProof(policy).findings.map(\.diagnostic))
  }

  private static func undeclared(_ scheme: String, in app: App) -> Diagnostic? {
    guard !app.declares(scheme: scheme) else { return nil }
    let guess = Suggestion.closest(to: scheme, among: app.urlSchemes ?? [])
    return Diagnostic(
      .undeclaredScheme, "the app does not declare its route's URL scheme \(scheme.quoted)",
      severity: .warning,
      help: guess.map { "did you mean \($0.quoted)?" }
        ?? "add it to `CFBundleURLSchemes`, or to `url_schemes`; until then no link with it opens the app"
    )
  }

  /// Nil unless a pattern that parses most likely means something else than it says.
  private static func slip(in pattern: RoutePattern) -> Diagnostic? {
    func warning(_ cause: String, help: String) -> Diagnostic {
      Diagnostic(
        .unlikelyRoute, "the route \(pattern.text.quoted) \(cause)", severity: .warning, help: help)
    }
    if pattern.text.utf8.last?.isJSONSpace == true {
      return warning("ends in a space, so its links must too", help: "remove it, or write `%20`")
    }
    if case .hostless(let scheme) = pattern.head, scheme.names?.contains("http") == true {
      return warning("has no host, but every web link has one", help: "write `https://` and a host")
    }
    for segment in pattern.segments {
      switch segment {
      case .literal(let text)
      where text.hasPrefix("[") && pattern.text.contains(text) && text.hasSuffix("]"):
        return warning(
          "matches only the very text \(text.quoted)",
          help: "write `:name` for a capture, or `%5B` for the bracket")
      case .affixed(let name, .text, _, let suffix)
      where suffix.isRestOfName && pattern.text.contains(name + suffix):
        return warning(
          "captures \(name.quoted), and needs the text \(suffix.quoted) after it",
          help: "write `_` in a name, or `%2D` for a hyphen that follows the capture")
      default: break
      }
    }
    return nil
  }
}

extension String {
  /// As `-id` is in `:order-id`.
  fileprivate var isRestOfName: Bool {
    count > 1 && first == "-" && utf8.dropFirst().allSatisfy(\.isASCIILetter)
  }
}

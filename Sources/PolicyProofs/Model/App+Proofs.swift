import SceneCore

extension App {
  /// The association files that a device reads for a link on `host`.
  package func associations(serving host: String) -> [Association] {
    serving(host.asciiDomain, among: associations ?? [])
  }

  /// URLs to try where it matters only whether the app opens one.
  var sampleLinks: [String] {
    let extensions = types.declarations.flatMap(\.extensions) + ["txt", "png", "pdf"]
    let associated = (associations ?? []).flatMap { association in
      (["/"] + association.file.json.paths).withoutRepeats.prefix(64).map { path in
        "https://\(association.domain)\(path)".withWildcardsFilled
      }
    }
    return associated + (urlSchemes ?? []).map { "\($0)://x" } + ["app://x", "https://x.invalid/"]
      + extensions.prefix(16).map { "file:///x.\($0)" }
  }
}

extension JSONValue {
  /// The texts in an association file that are path patterns.
  fileprivate var paths: [String] {
    guard let text = string else { return innerValues.flatMap(\.paths) }
    let pattern = text.hasPrefix("NOT ") ? String(text.dropFirst(4)) : text
    return pattern.hasPrefix("/") ? [pattern] : []
  }
}

extension String {
  var withWildcardsFilled: String { String(map { $0 == "*" || $0 == "?" ? "x" : $0 }) }
}

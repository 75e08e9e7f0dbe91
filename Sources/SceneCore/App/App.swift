extension Diagnostic.Code {
  package static let undeclaredScheme = Self("undeclared-url-scheme")
  package static let undeclaredActivity = Self("undeclared-activity-type")
  package static let undeclaredShortcut = Self("undeclared-shortcut")
}

/// What an app declares about itself. A list that is nil is not declared, and so not checked.
package struct App: Sendable {
  package enum Lifecycle: String, Sendable, CaseIterable {
    case uikit, swiftui
  }

  /// A static Home Screen quick action.
  package struct Shortcut: Sendable, Hashable {
    package var type: String
    package var target: String?
    package var title: String?
    package var userInfo = JSONObject()

    package init(type: String) { self.type = type }
  }

  /// Whether a web URL opens the app, and why.
  package struct LinkVerdict: Sendable {
    package var isOwned: Bool
    package var why: String
  }

  package var id: String?
  package var supportsMultipleScenes = true
  package var urlSchemes: [String]?
  package var activityTypes: [String]?
  package var documentTypes: [String]?
  package var shortcuts: [Shortcut]?
  package var lifecycle = Lifecycle.uikit
  package var types = TypeHierarchy()

  package init() {}

  /// Schemes ignore case.
  package func declares(scheme: String) -> Bool {
    urlSchemes?.contains { $0.asciiLowercased == scheme } ?? true
  }

  package func declares(activityType: String) -> Bool {
    activityTypes?.contains { $0.hasSameBytes(as: activityType) } ?? true
  }

  package func verdict(onLink url: Identifier) -> LinkVerdict {
    if urlSchemes != nil, let scheme = url.scheme, declares(scheme: scheme) {
      return LinkVerdict(isOwned: true, why: "`\(scheme)` is one of the app's URL schemes")
    }
    return LinkVerdict(
      isOwned: true, why: "no associations are declared, so every web URL is the app's")
  }

  /// Whether the app opens `url` by a scheme, a document type or an associated domain.
  package func handles(_ url: Identifier) -> Bool {
    if url.isWebURL { return verdict(onLink: url).isOwned }
    guard url.isFileURL else { return url.scheme.map(declares(scheme:)) ?? false }
    guard let documentTypes else { return true }
    return types(ofFile: url).contains { type in
      documentTypes.contains { types.conforms(type, to: $0) }
    }
  }

  package func types(ofFile url: Identifier) -> [String] {
    let types = types.types(ofFileNamed: url.segments.last ?? "")
    // A trailing slash marks a folder, unless the extension makes it a package.
    return url.encodedPath?.hasSuffix("/") == true && types == ["public.data"]
      ? ["public.folder"] : types
  }

  /// Warnings about what `event` uses and the app does not declare. Code may add such things.
  func warnings(about event: Event) -> [Diagnostic] {
    func warning(
      _ code: Diagnostic.Code, _ what: String, _ name: String, among: [String]?, why: String
    )
      -> [Diagnostic]
    {
      let guess = Suggestion.closest(to: name, among: among ?? []).map {
        "did you mean \($0.quoted)?"
      }
      return [
        Diagnostic(
          code, "the app does not declare the \(what) \(name.quoted)", severity: .warning,
          at: event.place, help: guess ?? why)
      ]
    }
    if event.kind == .url, let url = event.urls.first.map(Identifier.init), !url.isWebURL,
      !url.isFileURL, let scheme = url.scheme, !declares(scheme: scheme)
    {
      return warning(
        .undeclaredScheme, "URL scheme", scheme, among: urlSchemes,
        why: "only the app's own widgets can send it; add it to `url_schemes` for links")
    }
    if event.kind == .shortcut, let type = event.type, let known = shortcuts?.map(\.type),
      !known.contains(type)
    {
      return warning(
        .undeclaredShortcut, "shortcut", type, among: known,
        why: "that is fine if the app makes it in code")
    }
    if event.kind == .activity, let type = event.activity?.type, !declares(activityType: type),
      type != "NSUserActivityTypeBrowsingWeb", !type.hasPrefix("com.apple.")
    {
      return warning(
        .undeclaredActivity, "activity type", type, among: activityTypes,
        why: "add it to `activity_types`, which is `NSUserActivityTypes` in the Info.plist")
    }
    return []
  }
}

extension App.Shortcut {
  /// Reads a type alone, or an object.
  package init(_ node: JSONNode) throws(Diagnostic) {
    if let type = node.value.string {
      self.init(type: type)
      return
    }
    try node.checkKeys(["type", "target", "title", "user_info"], in: "a shortcut")
    self.init(type: try node.required("type", in: "a shortcut").string())
    target = try node["target"]?.string()
    title = try node["title"]?.string()
    userInfo = try node["user_info"]?.object() ?? [:]
  }
}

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

  /// Whether a notification's action has the `foreground` option.
  package enum ActionMode: String, Sendable, CaseIterable {
    case foreground, background
  }

  /// A static Home Screen quick action.
  package struct Shortcut: Sendable, Hashable {
    package var type: String
    package var target: String?
    package var title: String?
    package var userInfo = JSONObject()

    package init(type: String) { self.type = type }
  }

  /// What the Info.plist itself lists, to hold a policy against. No decision depends on it.
  package struct PlistSummary: Sendable {
    package var path: String
    package var configurations: [(name: String, role: SceneRole?)]
    /// Whether the app has no scene life cycle, as far as its files show.
    package var lacksScenes = false

    package init(path: String, configurations: [(name: String, role: SceneRole?)]) {
      self.path = path
      self.configurations = configurations
    }
  }

  /// `TEAM.bundle`. Like the names below, it may hold a `$(NAME)` that stands for anything.
  package var id: String?
  package var supportsMultipleScenes = true
  package var urlSchemes: [String]?
  package var activityTypes: [String]?
  package var documentTypes: [String]?
  package var shortcuts: [Shortcut]?
  /// By each action's identifier. One that is not here comes forward.
  package var notificationActions: [String: ActionMode] = [:]
  /// The keys of the app's state, in order of name.
  package var context: [Param]?
  /// Where a link that is only a path starts.
  package var baseURL: String?
  package var plusIsSpace = false
  package var lifecycle = Lifecycle.uikit
  package var types = TypeHierarchy()
  /// The entitlements' `applinks:` domains, as DNS has them.
  package var associatedDomains: [String]?
  package var associations: [Association]?
  package var plist: PlistSummary?
  /// Where a Lua policy declares it.
  package var place: SourcePlace?
  /// The paths of the files that all this was read from.
  package var files: [String] = []
  /// Errors in the app's files. Loading reports them as warnings, and `check` as they are.
  package var fileErrors: [Diagnostic] = []
  /// The codes of the findings that the policy accepts, each with its reason.
  package var allowed: [String: String] = [:]

  package init() {}

  /// The kinds of event that ``completing(_:)`` may change.
  var completedKinds: Event.KindSet {
    if context?.contains(where: { $0.type.count == .list }) == true { return .all }
    return Event.KindSet(notificationActions.isEmpty ? [.drop] : [.drop, .notification])
  }

  /// `event` with what follows from the app's declarations, as the rules see it.
  package func completing(_ given: Event) -> Event {
    var event = given
    // The app's typed context has an empty list where a file or a spec has none.
    for key in context ?? [] where key.type.count == .list && event.context.present(key.name) == nil
    {
      event.context[key.name] = []
    }
    if event.kind == .drop { return completing(drop: event) }
    guard event.kind == .notification, event.isForeground == nil,
      let mode = event.actionID.flatMap({ notificationActions[$0] })
    else { return event }
    event.isForeground = mode == .foreground
    return event
  }

  package func withoutAllowed(_ findings: [Diagnostic]) -> [Diagnostic] {
    allowed.isEmpty ? findings : findings.filter { allowed[$0.code.rawValue] == nil }
  }

  /// Whether anything is declared about web links.
  var checksLinks: Bool { associations != nil || associatedDomains != nil }

  /// The kinds of event that could be at odds with something that is declared.
  var checkedKinds: Event.KindSet {
    let checksURLs = urlSchemes != nil || checksLinks
    return Event.KindSet(Event.Kind.allCases.filter { $0 == .url ? checksURLs : !$0.isPush })
  }

  /// Whether the scheme of `url` is one of `urlSchemes`, spelt the same.
  func listsScheme(of url: String) -> Bool {
    url.withBytes { url in
      guard let scheme = URLLayout.schemeLength(in: url).map({ url.part(0..<$0) }) else {
        return false
      }
      return urlSchemes?.contains {
        $0.withBytes { $0.count == scheme.count && $0.hasPrefix(scheme) }
      } == true
    }
  }

  /// Schemes ignore case.
  package func declares(scheme: String) -> Bool {
    urlSchemes?.contains { $0.asciiLowercased.mayName(scheme) } ?? true
  }

  package func declares(activityType: String) -> Bool {
    activityTypes?.contains { $0.mayName(activityType) } ?? true
  }

  /// Whether the system defines `type`, so that an app need not declare it.
  package static func isSystemActivity(_ type: String) -> Bool {
    type == SceneActivity.browsingWebType || type == SceneActivity.liveActivityType
      || type.hasPrefix("com.apple.")
  }

  /// The static shortcut of `type`. One that needs no variable's value comes first.
  package func shortcut(ofType type: String) -> Shortcut? {
    shortcuts?.first { $0.type.hasSameBytes(as: type) }
      ?? shortcuts?.first { $0.type.mayName(type) }
  }

  /// Whether the app opens `url` by a scheme, a document type or an associated domain.
  package func handles(_ url: Identifier) -> Bool {
    if url.isWebURL { return verdict(onLink: url).isOwned }
    guard url.isFileURL else { return url.scheme.map(declares(scheme:)) ?? false }
    guard let documentTypes else { return true }
    return types(ofFile: url).contains { type in
      documentTypes.contains { types.conforms(type, to: $0) || $0.mayName(type) }
    }
  }

  package func types(ofFile url: Identifier) -> [String] {
    let types = types.types(ofFileNamed: url.segments.last ?? "")
    // A trailing slash marks a folder, unless the extension makes it a package.
    return url.encodedPath?.hasSuffix("/") == true && types == ["public.data"]
      ? ["public.folder"] : types
  }

  /// Warnings about what `event` uses and the app does not declare. Code may add such things.
  ///
  /// - Parameter link: The system stage's verdict on the event's link, if it needed one.
  func warnings(about event: Event, link: LinkVerdict?) -> [Diagnostic] {
    func warning(
      _ code: Diagnostic.Code, _ what: String, _ name: String, among: [String]?, why: String
    ) -> [Diagnostic] {
      let guess = Suggestion.closest(to: name, among: among ?? []).map {
        "did you mean \($0.quoted)?"
      }
      return [
        Diagnostic(
          code, "the app does not declare the \(what) \(name.quoted)", severity: .warning,
          at: event.place, help: guess ?? why)
      ]
    }
    if checksLinks,
      let url = event.universalLink ?? linkOpeningWindow(for: event)
    {
      return (link ?? verdict(onLink: url)).warning.map { [$0.placed(at: event.place)] } ?? []
    }
    if event.kind == .url, urlSchemes != nil, let url = event.urls.first.map(Identifier.init),
      !url.isWebURL,
      !url.isFileURL, let scheme = url.scheme, !declares(scheme: scheme)
    {
      return warning(
        .undeclaredScheme, "URL scheme", scheme, among: urlSchemes,
        why: "only the app's own widgets can send it; add it to `url_schemes` for links")
    }
    if event.kind == .shortcut, let type = event.type, let known = shortcuts?.map(\.type),
      shortcut(ofType: type) == nil
    {
      return warning(
        .undeclaredShortcut, "shortcut", type, among: known,
        why: "that is fine if the app makes it in code")
    }
    if event.kind == .activity, let type = event.activity?.type, !declares(activityType: type),
      !Self.isSystemActivity(type)
    {
      return warning(
        .undeclaredActivity, "activity type", type, among: activityTypes,
        why: "add it to `activity_types`, which is `NSUserActivityTypes` in the Info.plist")
    }
    return []
  }
}

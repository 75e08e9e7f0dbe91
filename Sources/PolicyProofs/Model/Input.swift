import SceneCore

/// Something that a decision may rest on. This is the one list of them.
///
/// A proof is only as good as its list of inputs, so nothing is proved while an event, a scene or
/// the app has a property that is missing here. The differential test draws its events, windows
/// and edits from this list, and does not compile until it has values for a new case.
enum Input: Hashable, CaseIterable {
  case event(EventField)
  case activity(ActivityKey)
  case dropItem(DropItemKey)
  case device(DeviceChoice)
  /// `params`, `origin` or `system`.
  case ruleField(RuleField)
  case window(WindowKey)
  case rule(Rule.Key)
  case scene(SceneKey)
  case app(AppKey)
  case screen(ScreenKey)
  case param(ParamKey)

  static let allCases: [Input] = [
    EventField.allCases.map(event), ActivityKey.allCases.map(activity),
    DropItemKey.allCases.map(dropItem), DeviceChoice.allCases.map(device),
    RuleField.allCases.map(ruleField), WindowKey.allCases.map(window),
    Rule.Key.allCases.map(rule), SceneKey.allCases.map(scene), AppKey.allCases.map(app),
    ScreenKey.allCases.map(screen), ParamKey.allCases.map(param),
  ].flatMap { $0 }

  // In each of these, a case has the name of the property and the raw value that users write.

  enum ActivityKey: String, CaseIterable {
    case type, target, url, title
    case userInfo = "user_info"
  }

  enum DropItemKey: String, CaseIterable {
    case activity, url, types, visibility
  }

  /// What a device settles by itself.
  enum DeviceChoice: String, CaseIterable {
    /// The window that sent a command, or that won a tie.
    case deliveredTo = "delivered_to"
    case opened
  }

  /// A key of an open scene.
  enum WindowKey: String, CaseIterable {
    case id, configuration, state, activity
    case userInfo = "user_info"
    case sizeClass = "size_class"
  }

  /// A key of a `scene` declaration.
  enum SceneKey: String, CaseIterable {
    case name, role, can, prefers, limit, accepts
    case opensFor = "opens_for"
    case isDefault = "default"
    case userInfo = "user_info"
    case plistName = "plist_name"
  }

  /// A key of `app`, as an export has it: with all that the app's files say.
  enum AppKey: String, CaseIterable {
    case shortcuts, lifecycle, types, associations
    case id = "app_id"
    case supportsMultipleScenes = "multiple_scenes"
    case urlSchemes = "url_schemes"
    case activityTypes = "activity_types"
    case documentTypes = "document_types"
    case associatedDomains = "associated_domains"
    case notificationActions = "notification_actions"
    case allowed = "allow"
    case context
    case baseURL = "base_url"
    case plusIsSpace = "plus_is_space"
  }

  /// A key of a `screen` declaration. Its `route` is a rule.
  enum ScreenKey: String, CaseIterable {
    case name, params, requires, parent
  }

  enum ParamKey: String, CaseIterable {
    case name, type, from
    case fallback = "default"
  }
}

extension Input {
  /// Why nothing can be proved about `policy`, if the engine has an input that is not listed here.
  static func obstacle(toProofsOf policy: Policy) -> Obstacle? {
    // No Lua policy can have such a screen, but an export that was edited could.
    if let screen = policy.screens.all.first(where: { $0.requires?.readsOnlyContext == false }) {
      return Obstacle(
        "`requires` of screen \(screen.name.quoted) reads more than `context`", at: screen.place)
    }
    return unlistedProperties(in: policy).first.map { Obstacle("proofs do not model \($0.quoted)") }
  }

  static func unlistedProperties(in policy: Policy) -> [String] {
    func names(_ keys: (some CaseIterable).Type) -> [String] { keys.allCases.map { "\($0)" } }
    let event = Mirror(reflecting: Event.launch).descendant("storage", 0) ?? Event.launch
    let eventProperties =
      EventField.allCases.compactMap(\.property) + names(DeviceChoice.self)
      + ["origin", "warnings", "targetOrigin", "place", "isTrial"]
    // After the inputs of each type come the properties that no decision reads.
    let types: [(sample: Any, properties: [String])] = [
      (event, eventProperties + ["content"]),
      (Mirror(reflecting: event).descendant("content", 0) ?? event, eventProperties),
      (SceneActivity(type: ""), names(ActivityKey.self)),
      (DropItem(), names(DropItemKey.self)),
      (OpenScene(id: "", configuration: ""), names(WindowKey.self)),
      (
        Rule(name: "", body: .constant([])),
        ["kinds", "route", "when", "body", "screen", "name", "place"]
      ),
      (
        RoutePattern(head: .anyTarget, segments: []),
        ["head", "segments", "rest", "query", "fragment", "captures", "source"]
      ),
      (
        Screen(name: "", place: SourcePlace(), params: [], requires: nil, parent: nil),
        names(ScreenKey.self) + ["place"]
      ),
      (Param(name: "", type: ValueType(.any)), names(ParamKey.self)),
      (ValueType(.any), ["base", "count", "choices"]),
      (policy.environment, ["limits", "types", "plusIsSpace"]),
      (SceneConfiguration(name: ""), names(SceneKey.self) + ["place"]),
      (App(), names(AppKey.self) + ["plist", "place", "files", "fileErrors"]),
      (App.Shortcut(type: ""), ["type", "target", "userInfo", "title"]),
      (
        policy,
        ["app", "configurations", "rules", "screens", "runtime", "environment"]
          + ["configurationIndexes", "sharedIndex", "file", "sources", "warnings"]
      ),
    ]
    return types.flatMap { sample, known in
      Mirror(reflecting: sample).children.map { $0.label ?? "" }.filter { !known.contains($0) }
        .map { "\(type(of: sample)).\($0)" }
    }
  }
}

extension Condition {
  fileprivate var readsOnlyContext: Bool {
    node.comparisons.flatMap(\.terms).allSatisfy {
      $0 != .subject && $0.subjectPath.map { FieldSteps(steps: $0).field == .context } != false
    }
  }
}

extension EventField {
  /// The property of an `Event` that holds it; nil if it follows from the others.
  ///
  /// A condition may read any field, as a variable of the formulas. If the engine reads one too,
  /// as it does `foreground`, the system stage or the steps of a rule must say how.
  fileprivate var property: String? {
    switch self {
    case .identifier, .url, .payload: nil
    case .handoff: "isHandoff"
    case .restricted: "isRestricted"
    case .byRole: "isByRole"
    case .foreground: "isForeground"
    case .kind, .target, .type, .urls, .activity, .items, .onto, .userInfo, .category, .threadID,
      .actionID, .sourceApplication, .context:
      "\(self)"
    }
  }
}

extension Event {
  /// What happened. It is no enum because later releases may add kinds.
  public struct Kind: Sendable, Hashable, RawRepresentable, CaseIterable, CustomStringConvertible {
    /// A tapped notification, or one of its actions.
    public static var notification: Kind { Kind(.notification) }
    /// A push with nothing to tap.
    public static var silent: Kind { Kind(.silent) }
    /// A Home Screen quick action.
    public static var shortcut: Kind { Kind(.shortcut) }
    /// An activity to continue.
    public static var activity: Kind { Kind(.activity) }
    /// The app asks for a new window.
    public static var request: Kind { Kind(.request) }
    /// A link or a file.
    public static var url: Kind { Kind(.url) }
    /// A drop onto a scene or at the screen's edge.
    public static var drop: Kind { Kind(.drop) }
    /// An App Intent.
    public static var intent: Kind { Kind(.intent) }
    /// An accepted CloudKit share.
    public static var cloudKitShare: Kind { Kind(.cloudKitShare) }
    /// The app was opened from its icon.
    public static var launch: Kind { Kind(.launch) }
    /// A notification that arrives while the app is in front.
    public static var arrival: Kind { Kind(.arrival) }
    /// The app asks the policy before it asks the system: a menu item, or one of its own links.
    public static var command: Kind { Kind(.command) }

    /// Every kind that this release knows.
    public static var allCases: [Kind] { ID.allCases.map(Kind.init) }

    /// Switch over this, with no `default`, so that the compiler asks about a new kind.
    package let id: ID

    private init(_ id: ID) { self.id = id }

    /// The kind with this name in policies and JSON.
    public init?(rawValue: String) {
      guard let index = Self.names.firstIndex(withBytesOf: rawValue),
        let id = ID(rawValue: UInt8(index))
      else { return nil }
      self.id = id
    }

    private static let names = ID.allCases.map(\.definition.name)

    /// The kind's name in policies and JSON.
    public var rawValue: String { id.definition.name }

    /// The same text as ``rawValue``.
    public var description: String { rawValue }

    /// Whether two kinds are the same.
    public static func == (left: Kind, right: Kind) -> Bool { left.id == right.id }
  }

  /// The kinds that a rule is for.
  package struct KindSet: Sendable, Hashable {
    /// The kinds that a rule without `on` is for.
    package static let standard = KindSet(Kind.allCases.filter(\.isStandard))

    static let all = KindSet(Kind.allCases)

    private var bits: UInt32 = 0

    package init(_ kinds: [Kind]) { for kind in kinds { insert(kind) } }

    fileprivate mutating func insert(_ kind: Kind) { bits |= 1 << kind.id.rawValue }

    package func contains(_ kind: Kind) -> Bool { bits & 1 << kind.id.rawValue != 0 }

    package var kinds: [Kind] { Kind.allCases.filter(contains) }
  }
}

extension Event.KindSet {
  /// Reads one kind, or a list of them.
  package init(_ node: JSONNode) throws(Diagnostic) {
    // An export lists them all for each rule, so nodes are made only to place an error.
    if let listed = node.value.array, let kinds = Self(known: listed) {
      self = kinds
      return
    }
    let names = node.value.string == nil ? try node.elements() : [node]
    guard !names.isEmpty else {
      throw node.diagnostic(
        .invalidValue, "\(node.pathText.quoted) names no kind of event",
        help: "leave it out for every kind but `silent`, `arrival` and `command`")
    }
    self.init(try names.map { name throws(Diagnostic) in try name.choice(of: Event.Kind.self) })
  }

  private init?(known names: [JSONValue]) {
    guard !names.isEmpty else { return nil }
    self.init([])
    for index in names.indices {
      guard case .string(let name) = names[index], let kind = Event.Kind(rawValue: name) else {
        return nil
      }
      insert(kind)
    }
  }
}

// All that the package knows of each kind of event. The engine, the proofs and the specs read it
// from here.
extension Event.Kind {
  package enum ID: UInt8, Sendable, CaseIterable {
    case notification, silent, shortcut, activity, request, url, drop, intent, cloudKitShare, launch
    case arrival, command
  }

  /// How the system stage treats a kind, when no `delivered_to` or `opened` overrides it.
  package enum SystemStep: Sendable, Equatable {
    /// No window comes up, and no rule can bring one up.
    case background(Decision.Reason)
    /// The scenes' `prefers` and `can` are asked about the target.
    case predicates
    /// A web link must belong to the app; then the predicates are asked.
    case link
    /// A window opens, whatever the scenes prefer, unless the request is `by_role`.
    case newWindow
    /// The scene under the finger takes it, or at the screen's edge a window opens.
    case drop
    /// The system is not asked. If the app keeps its choice, the frontmost window takes the event.
    case leftToApp
  }

  struct Definition: Sendable {
    let name: String
    let systemStep: SystemStep
    /// The keys of its JSON, besides those that every kind has.
    var ownFields: [EventField] = []
    /// Fields that rules can read, but that are worked out from the others.
    var derivedFields: [EventField] = []
    /// The key that the string in a spec's `events.KIND "text"` is the value of.
    var shorthand = EventField.target
    /// Whether a rule without `on` sees it. Never true for a new kind: old rules do not expect it.
    var isStandard = false
    /// Whether its JSON may have `delivered_to`.
    var takesDeliveredTo = true
    var canBeHeld = true
  }

  package var systemStep: SystemStep { id.definition.systemStep }
  func systemStep(byRole: Bool) -> SystemStep { byRole ? .predicates : systemStep }
  package var shorthand: EventField { id.definition.shorthand }
  var takesDeliveredTo: Bool { id.definition.takesDeliveredTo }
  /// Whether `hold` may put it off: a drop's items and a completion handler do not wait.
  package var canBeHeld: Bool { id.definition.canBeHeld }
  var isStandard: Bool { id.definition.isStandard }

  /// Whether it is a notification of any sort, with a payload.
  package var isPush: Bool { Self.pushes.contains(self) }
  private static let pushes = Event.KindSet(allCases.filter { $0.has(.payload) })

  package var canShowWindow: Bool { Self.showingWindows.contains(self) }
  private static let showingWindows = Event.KindSet(
    allCases.filter { if case .background = $0.systemStep { false } else { true } })

  /// Whether the system may make a window for it.
  package var canBeOpenedFor: Bool { canShowWindow && systemStep != .leftToApp }

  /// "a `url` event", "an `intent` event".
  package var phrase: String { Self.phrases[Int(id.rawValue)] }
  private static let phrases = names.map {
    "\("aeio".contains($0.prefix(1)) ? "an" : "a") `\($0)` event"
  }

  /// The fields that its JSON may have, besides `kind`.
  package var storedFields: [EventField] { Self.storedFields[Int(id.rawValue)] }
  private static let storedFields = allCases.map {
    $0.id.definition.ownFields + [.target, .userInfo, .sourceApplication, .context]
  }

  /// Whether rules can find a value in `field`. It is nil for them otherwise.
  package func has(_ field: EventField) -> Bool {
    field == .kind || field == .identifier || storedFields.contains(field)
      || id.definition.derivedFields.contains(field)
  }
}

extension Event.Kind.ID {
  var definition: Event.Kind.Definition { Self.definitions[Int(rawValue)] }

  private static let pushFields: [EventField] = [.payload, .category, .threadID, .actionID]

  private static let definitions: [Event.Kind.Definition] = allCases.map { id in
    switch id {
    case .notification:
      .init(
        name: "notification", systemStep: .predicates, ownFields: pushFields + [.foreground],
        isStandard: true)
    case .silent:
      .init(
        name: "silent", systemStep: .background(.silent), ownFields: pushFields, canBeHeld: false)
    case .shortcut:
      .init(
        name: "shortcut", systemStep: .predicates, ownFields: [.type], shorthand: .type,
        isStandard: true)
    case .activity:
      .init(
        name: "activity", systemStep: .link, ownFields: [.activity, .handoff],
        shorthand: .type, isStandard: true)
    case .request:
      .init(
        name: "request", systemStep: .newWindow, ownFields: [.activity, .byRole], shorthand: .type,
        isStandard: true)
    case .url:
      .init(
        name: "url", systemStep: .link, ownFields: [.url, .urls, .activity, .handoff],
        shorthand: .url, isStandard: true)
    case .drop:
      .init(
        name: "drop", systemStep: .drop, ownFields: [.items, .onto, .restricted],
        derivedFields: [.activity, .url, .urls], isStandard: true, canBeHeld: false)
    case .intent:
      .init(
        name: "intent", systemStep: .predicates, ownFields: [.type], shorthand: .type,
        isStandard: true)
    case .cloudKitShare:
      .init(
        name: "cloudkit_share", systemStep: .predicates, ownFields: [.url], derivedFields: [.urls],
        shorthand: .url, isStandard: true)
    case .launch:
      .init(name: "launch", systemStep: .predicates, isStandard: true)
    case .arrival:
      .init(
        name: "arrival", systemStep: .background(.arrival), ownFields: pushFields,
        takesDeliveredTo: false, canBeHeld: false)
    case .command:
      .init(
        name: "command", systemStep: .leftToApp, ownFields: [.type], shorthand: .type)
    }
  }
}

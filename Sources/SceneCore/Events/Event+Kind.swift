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

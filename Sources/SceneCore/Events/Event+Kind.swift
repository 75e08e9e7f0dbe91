extension Event {
  /// What happened. It is no enum because later releases may add kinds.
  public struct Kind: Sendable, Hashable, RawRepresentable, CaseIterable, CustomStringConvertible {
    private static let names = [
      "notification", "silent", "shortcut", "activity", "request", "url", "drop", "intent",
      "cloudkit_share", "launch",
    ]

    /// A tapped notification, or one of its actions.
    public static var notification: Kind { Kind(ordinal: 0) }
    /// A push with nothing to tap.
    public static var silent: Kind { Kind(ordinal: 1) }
    /// A Home Screen quick action.
    public static var shortcut: Kind { Kind(ordinal: 2) }
    /// An activity to continue.
    public static var activity: Kind { Kind(ordinal: 3) }
    /// The app asks for a new window.
    public static var request: Kind { Kind(ordinal: 4) }
    /// A link or a file.
    public static var url: Kind { Kind(ordinal: 5) }
    /// A drop onto a scene or at the screen's edge.
    public static var drop: Kind { Kind(ordinal: 6) }
    /// An App Intent.
    public static var intent: Kind { Kind(ordinal: 7) }
    /// An accepted CloudKit share.
    public static var cloudKitShare: Kind { Kind(ordinal: 8) }
    /// The app was opened from its icon.
    public static var launch: Kind { Kind(ordinal: 9) }

    /// Every kind that this release knows.
    public static var allCases: [Kind] { names.indices.map { Kind(ordinal: UInt8($0)) } }

    package let ordinal: UInt8

    private init(ordinal: UInt8) { self.ordinal = ordinal }

    /// The kind with this name in policies and JSON.
    public init?(rawValue: String) {
      guard let index = Self.names.firstIndex(of: rawValue) else { return nil }
      ordinal = UInt8(index)
    }

    /// The kind's name in policies and JSON.
    public var rawValue: String { Self.names[Int(ordinal)] }

    /// The same text as ``rawValue``.
    public var description: String { rawValue }

    /// Whether two kinds are the same.
    public static func == (left: Kind, right: Kind) -> Bool { left.ordinal == right.ordinal }
  }

  /// The kinds that a rule is for.
  package struct KindSet: Sendable, Hashable {
    /// For a rule without `on`. A kind added later must not join it: old rules never expected one.
    package static let standard = KindSet([
      .notification, .shortcut, .activity, .request, .url, .drop, .intent, .cloudKitShare, .launch,
    ])

    private let bits: UInt32

    package init(_ kinds: [Kind]) { bits = kinds.reduce(0) { $0 | 1 << $1.ordinal } }

    package func contains(_ kind: Kind) -> Bool { bits & 1 << kind.ordinal != 0 }

    package var kinds: [Kind] { Kind.allCases.filter(contains) }
  }
}

extension Event.Kind {
  package var isPush: Bool { self == .notification || self == .silent }
}

extension Event.KindSet {
  /// Reads one kind, or a list of them.
  package init(_ node: JSONNode) throws(Diagnostic) {
    let names = node.value.string == nil ? try node.elements() : [node]
    guard !names.isEmpty else {
      throw node.diagnostic(
        .invalidValue, "\(node.pathText.quoted) names no kind of event",
        help: "leave it out for every kind but `silent`")
    }
    self.init(try names.map { name throws(Diagnostic) in try name.choice(of: Event.Kind.self) })
  }
}

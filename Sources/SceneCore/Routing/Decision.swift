/// Where an event goes: the system's choice, and the app's after its rules.
///
/// ```swift
/// switch decision.action {
/// case .activate: show(decision.data, in: decision.scene)
/// case .open: requestWindow(decision.configuration, with: decision.data)
/// case .close: destroy(decision.scene)
/// case .background, .ignore: break
/// }
/// ```
public struct Decision: Sendable {
  /// What to do.
  public enum Action: String, Sendable, CaseIterable {
    /// Bring an open scene forward.
    case activate
    /// Open a new scene.
    case open
    /// Work without a window.
    case background
    /// Do nothing.
    case ignore
    /// Destroy a scene.
    case close
  }

  /// Which window an action is about.
  public enum Subject: String, Sendable, CaseIterable {
    /// One that was open before the event. The decision's `scene` is its id.
    case existing
    /// The one that the system opened for the event.
    case system
    /// A further one, which the app must ask for.
    case new
  }

  /// A further decision of the same rule.
  public struct Step: Sendable, Hashable {
    /// What to do.
    public let action: Action
    /// The id of the scene to activate or close; nil for a scene that is not open yet.
    public let scene: String?
    /// The configuration of that scene, or of the one to open.
    public let configuration: String?
    /// The destination inside the window.
    public let data: JSONValue?
    /// Which window it is about; nil if it is about none.
    public let subject: Subject?
  }

  /// One redirect on the way to a decision.
  public struct Hop: Sendable, Hashable {
    /// The name of the rule that redirected.
    public let rule: String
    /// The URL that the rules then ran on.
    public let target: String
  }

  /// What few decisions have.
  struct Extras {
    var also: [Step] = []
    /// The verb of each of those.
    var furtherVerbs: [Directive.Verb] = []
    var via: [Hop] = []
    var gate: Screen?
    var externalLink: String?
    var resolvedTargets: [String] = []
    var warnings: [Diagnostic] = []
  }

  /// The string that the system matched.
  public let target: String?
  /// The system stage's choice. Its scene comes forward whatever the rules say.
  public let system: Choice
  /// Nil while the system's stands.
  private var ruleChoice: Choice?
  /// One element or nil, so that most decisions are quick to make and to copy.
  private var storedExtras: [Extras]?
  /// The name of the rule that decided; nil when the system's choice stands.
  public internal(set) var rule: String?
  /// The destination inside the window. For a new scene it is also its `userInfo`.
  public internal(set) var data: JSONValue?
  /// The event's kind.
  public let kind: Event.Kind
  /// Which window the action is about; nil if it is about none. A case from a version 1 export
  /// may have nil too, where the system opened a window and a rule decided.
  public internal(set) var subject: Subject?
  /// The verb of the rule's first decision, which tells `keep` from `open`; nil if no rule decided.
  package internal(set) var verb: Directive.Verb?

  /// The decision in which the system's choice stands.
  @inline(__always) init(kind: Event.Kind, target: String?, system: consuming Choice) {
    self.kind = kind
    self.target = target
    subject = system.action == .open ? .system : system.hasScene ? .existing : nil
    self.system = system
  }

  /// The final choice: the deciding rule's, else the system's.
  package internal(set) var choice: Choice {
    get { ruleChoice ?? system }
    set { ruleChoice = newValue }
  }

  var extras: Extras {
    get { storedExtras?[0] ?? Extras() }
    set { storedExtras = [newValue] }
  }

  mutating func warn(_ more: [Diagnostic]) {
    guard !more.isEmpty else { return }
    // Taken out, so that the list is not copied for each of many warnings.
    var stored = storedExtras.take() ?? [Extras()]
    stored[0].warnings += more
    storedExtras = stored
  }

  /// The rule's decisions after its first, to apply in order.
  public var also: [Step] { storedExtras?[0].also ?? [] }
  /// The redirects that led to the deciding rule, in order. ``kind`` and ``target`` stay the first
  /// event's.
  public var via: [Hop] { storedExtras?[0].via ?? [] }
  /// The screen whose `requires` is false, if that is why the event is held or ignored.
  package var gate: Screen? { storedExtras?[0].gate }
  /// The web link to give to the browser, if the reason is `external`.
  public var externalLink: String? { storedExtras?[0].externalLink }
  /// What the rule gave to `resolve`, in order.
  package var resolvedTargets: [String] { storedExtras?[0].resolvedTargets ?? [] }
  /// What was odd about the event, but did not stop the decision.
  public var warnings: [Diagnostic] { storedExtras?[0].warnings ?? [] }
  var hasWarnings: Bool { storedExtras?[0].warnings.isEmpty == false }

  /// The place of ``scene`` among the open scenes, once they are in order from front to back.
  package var rank: Int? { choice.rank }

  /// The verb of the rule's decision at `index`. With no rule, the system's choice is kept.
  package func verb(at index: Int) -> Directive.Verb {
    (index == 0 ? verb : extras.furtherVerbs.dropFirst(index - 1).first) ?? .keep
  }

  /// What to do.
  public var action: Action { choice.action }
  /// The id of the scene to activate or close; nil for a scene that is not open yet.
  public var scene: String? { choice.scene }
  /// The configuration of that scene, or of the one to open.
  public var configuration: String? { choice.configuration }
  /// Whether a rule said `hold`: decide the event again when the app's state has changed.
  public var isHeld: Bool { action == .background && reason == .held }
  /// Why.
  public var reason: Reason { choice.reason }
  /// Whether several scenes qualified. Apple does not say which wins; the frontmost is given.
  public var isTie: Bool { choice.isTie }
  /// The ids of the scenes that qualified by `prefers` or `can`, frontmost first.
  public var candidates: [String] { choice.candidates }
}

extension Decision: Equatable {
  /// Whether two decisions say the same, whatever their warnings.
  public static func == (left: Decision, right: Decision) -> Bool {
    left.kind == right.kind && JSONValue(left.target) == JSONValue(right.target)
      && left.system == right.system && left.choice == right.choice && left.rule == right.rule
      && left.subject == right.subject && left.data == right.data && left.also == right.also
      && left.via == right.via
  }
}

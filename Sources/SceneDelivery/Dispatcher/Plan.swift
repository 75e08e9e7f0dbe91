import Foundation
import SceneCore

/// What is left to do for a decided event.
@MainActor final class Plan {
  /// The window that a step is about.
  enum Target {
    case existing(String)
    /// The one that the system opened. If it opened none, the dispatcher asks for it.
    case system
    /// A further one.
    case new
    /// One that an earlier step opened, or else a further one.
    case openedEarlier
    /// The one that got the event, or else the frontmost.
    case current
  }

  struct Step {
    var action: Decision.Action
    var target = Target.current
    var configuration: String?
    var data: JSONValue?
    /// Whether the policy left the choice of window to the system.
    var isSystemChoice = true
    var isFallback = false

    var showsWindow: Bool { action == .activate || action == .open }
    var concernsWindow: Bool { showsWindow || action == .close }
  }

  /// A wait for a window to come forward.
  @MainActor final class Request {
    /// Nil until a new window has connected.
    var window: String?
    /// What a new window's activity carries.
    var token: String?
    var refusal: String?
    /// Whether the destination has gone to the window, which may still be on its way.
    var isAnswered = false
    let deadline: Date

    init(window: String?, at now: Date) {
      self.window = window
      deadline = now + Timeouts.window
    }
  }

  let event: Event
  /// Nil if the policy failed.
  let decision: Decision?
  var steps: [Step]
  /// The window that `system` means, when that was not open before.
  var systemWindow: String?
  /// The further windows so far.
  var opened: [String] = []
  /// The windows to destroy when all else is done.
  var closing: [String] = []
  /// What the first step is waiting for.
  var request: Request?
  /// The window that is still on its way forward. The system is asked nothing more until it is.
  var arriving: Request?
  /// Whether the first step has no window at all to use, and waits for the user to bring one.
  var isStalled = false
  /// Whether a window comes forward or closes for it.
  var movesWindows = false

  init(_ event: Event, decision: Decision?) {
    (self.event, self.decision) = (event, decision)
    systemWindow = event.opened?.id
    steps =
      decision.map(Self.steps)
      ?? [Step(action: event.kind.canShowWindow ? .activate : .background)]
  }

  static func steps(of decision: Decision) -> [Step] {
    let first = (decision.action, decision.subject, decision.scene, decision.configuration)
    let parts =
      [(first, decision.data)]
      + decision.also.map { (($0.action, $0.subject, $0.scene, $0.configuration), $0.data) }
    let verbs = decision.directives.map(\.verb)
    return parts.enumerated().map { index, part in
      let (action, subject, scene, configuration) = part.0
      let verb = index < verbs.count ? verbs[index] : .keep
      let unopened: Target =
        subject == .system ? .system : verb == .open && action == .open ? .new : .openedEarlier
      return Step(
        action: action, target: scene.map(Target.existing) ?? unopened,
        configuration: configuration, data: part.1, isSystemChoice: verb.usesSystemChoice)
    }
  }
}

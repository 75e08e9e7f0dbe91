import Foundation
import SceneCore

/// What is left to do for a decided event.
@MainActor final class Plan {
  /// The window that a step is about.
  enum Target: Equatable {
    /// One that was open before the event.
    case existing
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
    /// Its place among the rule's decisions.
    let index: Int
    var action: Decision.Action
    var target: Target
    var isFallback = false

    var showsWindow: Bool { action == .activate || action == .open }
    var concernsWindow: Bool { showsWindow || action == .close }
  }

  /// A wait for a window to come forward.
  @MainActor final class Request {
    /// Nil until a new window has connected.
    var window: KnownScene?
    /// What a new window's activity carries.
    var token: String?
    var refusal: String?
    /// Whether the destination has gone to the window, which may still be on its way.
    var isAnswered = false
    let deadline: Date

    init(window: KnownScene?, at now: Date) {
      self.window = window
      deadline = now + Timeouts.window
    }
  }

  /// The event and the scenes as the rules saw them.
  var event: Event
  let scenes: [OpenScene]
  var decision: Decision
  /// The dispatcher's `revision` when the decision was made.
  var revision: Int
  /// The one to take now; nil after the last.
  var step: Step?
  private var laterSteps: [Step]

  /// The window that `system` means, when that was not open before.
  var systemWindow: KnownScene?
  /// The new windows that have connected at its request.
  var requested: [KnownScene] = []
  /// The further windows so far.
  var opened: [KnownScene] = []
  /// The windows to destroy when all else is done.
  var closing: [KnownScene] = []
  /// A window that the system opened although its configuration's `limit` was reached.
  var surplus: KnownScene?
  /// What the first step is waiting for.
  var request: Request?
  /// The window that is still on its way forward. The system is asked nothing more until it is.
  var arriving: Request?
  /// The first step's window, while that has no receiver.
  var windowWithoutReceiver: KnownScene?
  /// Whether the first step has no window at all to use, and waits for the user to bring one.
  var lacksWindow = false
  /// Whether a window comes forward or closes for it.
  var movesWindows = false

  init(_ decision: Decision, of event: Event, among scenes: [OpenScene], revision: Int) {
    self.event = event
    self.scenes = scenes
    self.decision = decision
    self.revision = revision
    step = Step(at: 0, of: decision)
    laterSteps = decision.also.indices.map { Step(at: $0 + 1, of: decision) }
  }

  /// Those that are left.
  var steps: [Step] {
    get { step.map { [$0] + laterSteps } ?? [] }
    set {
      step = newValue.first
      laterSteps = Array(newValue.dropFirst())
    }
  }

  var concernsWindow: Bool {
    step?.concernsWindow == true || laterSteps.contains(where: \.concernsWindow)
  }

  func finishStep() {
    if laterSteps.isEmpty { step = nil } else { steps = laterSteps }
  }

  /// The id of the scene that a step is about, if that was open before the event.
  func scene(of step: Step) -> String? { decision.scene(at: step.index) }

  func configuration(of step: Step) -> String? { decision.configuration(at: step.index) }

  func data(of step: Step) -> JSONValue? {
    step.index == 0 ? decision.data : decision.also[step.index - 1].data
  }

  /// Whether it waits for the user or the app, and so need not keep later events waiting.
  var isStalled: Bool { lacksWindow || windowWithoutReceiver != nil }
}

extension Plan.Step {
  init(at index: Int, of decision: Decision) {
    let action = index == 0 ? decision.action : decision.also[index - 1].action
    let subject = index == 0 ? decision.subject : decision.also[index - 1].subject
    let target: Plan.Target =
      switch subject {
      case .existing: .existing
      case .system: .system
      case .new, nil: action == .open && decision.verb(at: index) == .open ? .new : .openedEarlier
      }
    self.init(index: index, action: action, target: target)
  }
}

extension Decision {
  var steps: [Plan.Step] { (0...also.count).map { Plan.Step(at: $0, of: self) } }

  /// Whether two decisions differ in no more than their data.
  func usesSameWindows(as other: Decision) -> Bool {
    isHeld == other.isHeld
      && steps.elementsEqual(other.steps) {
        $0.action == $1.action && $0.target == $1.target
          && scene(at: $0.index) == other.scene(at: $1.index)
          && configuration(at: $0.index) == other.configuration(at: $1.index)
      }
  }

  fileprivate func scene(at index: Int) -> String? { index == 0 ? scene : also[index - 1].scene }

  fileprivate func configuration(at index: Int) -> String? {
    index == 0 ? configuration : also[index - 1].configuration
  }
}

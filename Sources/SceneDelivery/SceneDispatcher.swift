import Foundation
import SceneCore

/// Hands each event to the app once, in the window that a policy chooses.
///
/// ```swift
/// let dispatcher = SceneDispatcher(policy: policy, context: { ["signed_in": .bool(isSignedIn)] }) {
///   destination in show(destination.data, in: destination.scene)
/// }
/// dispatcher.isReady = true
/// ```
///
/// It knows nothing of UIKit: it hears of callbacks as plain values, and acts through a
/// ``SceneSystem``. What is waiting lives in memory, and ends with the process.
@MainActor public final class SceneDispatcher {
  /// Whether the app can take events. Until it is set they wait, undecided and in order.
  public var isReady = false {
    didSet { run() }
  }
  /// How many events may wait or be held. One more, and the oldest is given up.
  public var maximumWaitingEvents = 32 {
    didSet { reconsiderDeadlines() }
  }
  /// For how many seconds after its arrival an event may wait or be held.
  public var maximumWait: TimeInterval = 600 {
    didSet { reconsiderDeadlines() }
  }
  /// What measures those seconds, and dates the records.
  public var clock: any DeliveryClock = WallClock() {
    didSet { reconsiderDeadlines() }
  }
  /// Hears of each decision before it is carried out, `ignore` and `hold` included.
  public var onDecision: (@MainActor (Event, Decision) -> Void)?
  /// Takes a record of each decision, as ``DecisionLog/append(_:)`` does. With nil none is made.
  public var onRecord: (@MainActor (DecisionRecord) throws -> Void)?
  /// What those records leave out, unless the policy read it.
  public var redaction = DecisionRecorder.Redaction.all {
    didSet { recorder = DecisionRecorder(policy: policy, redacting: redaction) }
  }
  /// Hears of a policy's errors, of refused windows and of events that are given up, each with its
  /// event if it has one. Unless you replace it, it prints them.
  public var onProblem: @MainActor (Diagnostic, Event?) -> Void = { problem, _ in
    print("scene-policy: \(problem)")
  }

  let policy: Policy
  let system: any SceneSystem
  let context: @MainActor () -> JSONObject
  let handler: @MainActor (SceneDestination) -> Void
  let registry: SceneRegistry
  private(set) lazy var recorder = DecisionRecorder(policy: policy)
  /// Oldest first.
  var pending: [PendingEvent] = []
  var completions: [Completion] = []
  /// The taps that have been reported by one route, and may yet be by the other.
  var unpairedTaps: [(id: IncomingEvent.TapID, cameWithConnection: Bool)] = []
  /// Whether a window has come forward in this process, or an event has given one cause to.
  var hasLaunched = false
  /// Nil while no event is moving windows.
  var transition: Transition?
  /// The app and the system may both call back from inside `run`, which then only goes round again.
  var isRunning = false
  var needsAnotherRun = false
  var nextWake: Date?

  /// Creates a dispatcher over any system. In a UIKit app, leave `system` out.
  ///
  /// - Parameters:
  ///   - policy: The rules.
  ///   - system: The app's windows.
  ///   - context: The app's state for the rules to read, which is asked for each decision.
  ///   - handler: Shows a destination.
  public init(
    policy: Policy, system: any SceneSystem,
    context: @escaping @MainActor () -> JSONObject = { [:] },
    handler: @escaping @MainActor (SceneDestination) -> Void
  ) {
    (self.policy, self.system, self.context, self.handler) = (policy, system, context, handler)
    registry = SceneRegistry(policy: policy, system: system)
  }

  /// The open scenes as the rules would see them, frontmost first.
  public var scenes: [OpenScene] {
    registry.refresh()
    return registry.scenes()
  }

  /// Decides the held events again, in the order of their arrival. Call it after a login.
  public func contextDidChange() {
    if keeps(.decidesHeldEventsAgain) {
      for item in pending { item.isHeld = false }
    }
    run()
  }

  /// Says what a scene now shows, for its `$name`s. Its activation conditions follow.
  public func setUserInfo(_ userInfo: JSONObject, ofScene id: String) {
    registry.refresh()
    guard let entry = registry.entries[id], let state = registry.state(of: id) else {
      let message = "cannot set the `user_info` of \(id.quoted), which is not an open scene"
      return onProblem(Diagnostic(.sceneNotOpen, message), nil)
    }
    entry.isFilled = true
    guard entry.saved.userInfo != userInfo else { return }
    entry.saved.userInfo = userInfo
    registry.save(id)
    registry.updateConditions()
    // Only a connected scene has conditions to set.
    if state == .disconnected, !entry.isUnclaimed { system.refreshScene(id) }
    reportRegistryProblems()
  }

  package var disabledSafeguards: Set<Safeguard> {
    get { registry.disabledSafeguards }
    set { registry.disabledSafeguards = newValue }
  }

  func keeps(_ safeguard: Safeguard) -> Bool { !disabledSafeguards.contains(safeguard) }

  private func reconsiderDeadlines() {
    nextWake = nil
    if !pending.isEmpty || !completions.isEmpty || transition != nil { run() }
  }

  func reportRegistryProblems() {
    while !registry.problems.isEmpty { onProblem(registry.problems.removeFirst(), nil) }
  }
}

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
/// ``SceneSystem``. For a policy that declares screens, use ``ScreenDispatcher``.
@MainActor public class SceneDispatcher {
  /// The rules. A new policy decides whatever has not been handed over, and every window keeps its
  /// state. Held events stay held until ``contextDidChange()``.
  public var policy: Policy {
    get { registry.policy }
    set {
      registry.policy = newValue
      recorder = nil
      guard !isCalledInLoop() else { return }
      revision += 1
      resume()
    }
  }
  /// Whether the app can take events. Until it is set they wait, undecided and in order.
  public var isReady: Bool {
    get { storedIsReady }
    set {
      storedIsReady = newValue
      // With nothing to do it asks the system nothing: a SwiftUI `App` is made before UIKit starts.
      if !isIdle { resume() }
    }
  }
  /// How many events may be held, or wait for ``isReady``. One more, and the oldest push that
  /// nobody tapped is given up, or else the oldest event.
  public var maximumWaitingEvents = 32 {
    didSet { reconsiderDeadlines() }
  }
  /// For how many seconds after its arrival an event may wait or be held.
  public var maximumWait: TimeInterval = Timeouts.maximumWait {
    didSet { reconsiderDeadlines() }
  }
  /// What measures those seconds, and dates the records.
  public var clock: any DeliveryClock = MonotonicClock() {
    didSet {
      // What is waiting keeps its age.
      clockOffset = isIdle ? 0 : now.timeIntervalSince(clock.now).rounded()
      now = clock.now + clockOffset
      transition = nil
      reconsiderDeadlines()
    }
  }
  /// Hears of each decision before it is carried out, `ignore` and `hold` included.
  public var onDecision: (@MainActor (Event, Decision) -> Void)? {
    get { storedOnDecision }
    set { storedOnDecision = newValue }
  }
  /// What the records given to ``onRecord`` leave out.
  public var redaction = DecisionRecorder.Redaction.all {
    didSet { recorder = nil }
  }
  /// Hears of a policy's errors, of refused redirects and windows, and of events that are given
  /// up, each with its event if it has one. Unless you replace it, it prints
  /// ``summary(of:event:)``, which has no user's value.
  public lazy var onProblem: @MainActor (Diagnostic, Event?) -> Void = { [weak self] in
    if let self { print("scene-policy: \(summary(of: $0, event: $1))") }
  }

  // Swift checks each read of a public stored property at run time, and every event reads these.
  private var storedIsReady = false
  private var storedOnDecision: (@MainActor (Event, Decision) -> Void)?

  let system: any SceneSystem
  /// Nil if only the windows' receivers know the app's state.
  private let ownContext: (@MainActor () -> JSONObject)?
  private var handler: (@MainActor (SceneDestination) -> Void)?
  let registry: SceneRegistry
  /// Nil unless ``onRecord`` is set.
  var recording: Recording?
  /// Made when the first record is.
  var recorder: DecisionRecorder?

  /// The events that have arrived and are not finished with, oldest first.
  private(set) var pending: [PendingEvent] = []
  var completions: [Completion] = []
  var tapReports = TapReports()
  var pushLinks = PushLinks()
  var browserVisits = BrowserVisits()
  /// Counts the changes of context and of policy, after which a decision may be out of date.
  var revision = 0
  /// Whether the app's start is accounted for, by a `launch` or by the event that started it.
  var hasLaunched = false
  /// Nil while no event is moving windows.
  var transition: Transition?
  /// Windows that opened for nothing, to close once UIKit has finished connecting them.
  var unwantedWindows: [KnownScene] = []
  /// Whether any session's saved state may have a held event in it.
  var hasSavedEvents = false

  /// The app and the system may both call back from inside `run`, which then only goes round again.
  var isRunning = false
  var needsAnotherRun = false
  /// The event that the app is being told of, and so the cause of any call that it makes.
  var currentEvent: PendingEvent?

  /// The time of the latest callback. It never goes back, even if `clock` does.
  var now = Date.distantPast
  /// How far `now` is ahead of `clock`.
  var clockOffset: TimeInterval = 0
  var nextWake: Date?

  /// Creates a dispatcher over any system. In an app, leave `system` out.
  ///
  /// - Parameters:
  ///   - policy: The rules.
  ///   - system: The app's windows.
  ///   - context: The app's state for the rules to read, which is asked for each decision.
  ///   - handler: Takes each destination, unless its window has a receiver of its own.
  public convenience init(
    policy: Policy, system: any SceneSystem,
    context: @escaping @MainActor () -> JSONObject = { JSONObject() },
    handler: (@MainActor (SceneDestination) -> Void)?
  ) {
    self.init(policy, system: system, ownContext: context)
    self.handler = handler
  }

  init(_ policy: Policy, system: any SceneSystem, ownContext: (@MainActor () -> JSONObject)?) {
    self.system = system
    self.ownContext = ownContext
    registry = SceneRegistry(policy: policy, system: system)
  }

  /// The open scenes as the rules would see them, frontmost first.
  public var scenes: [OpenScene] {
    registry.refresh()
    return registry.scenes()
  }

  /// Decides one of the app's own events: a `command`, or a link to itself.
  ///
  /// - Parameters:
  ///   - event: What the user asked for. The rules see the app's present context, never its own.
  ///   - id: The scene in which they asked.
  public func send(_ event: Event, from id: String? = nil) {
    catchUp()
    take(IncomingEvent(event), in: registry[id ?? event.deliveredTo], by: .app)
    run()
  }

  /// Says what a scene now shows, for its `$name`s. Its activation conditions follow.
  public func setUserInfo(_ userInfo: JSONObject, ofScene id: String) {
    catchUp()
    guard let scene = registry[id], let state = scene.state else {
      let message = "cannot set the `user_info` of \(id.quoted), which is not an open scene"
      return onProblem(Diagnostic(.sceneNotOpen, message), nil)
    }
    scene.isFilled = true
    guard scene.saved.userInfo != userInfo else { return }
    fill(scene, with: userInfo)
    registry.updateConditions()
    // Only a connected scene has conditions to set.
    if state == .disconnected, !scene.isUnclaimed { system.refreshScene(id) }
    reportRegistryProblems()
  }

  /// Sends a scene's destinations to `receiver` in place of the handler, until the scene
  /// disconnects. The receiver is held weakly, and gets nothing during this call.
  public func setReceiver(_ receiver: (any SceneDestinationReceiver)?, ofScene id: String) {
    catchUp()
    registry[id]?.receiver = receiver
    runSoon()
  }

  /// The object that was last given to ``setReceiver(_:ofScene:)``.
  public func receiver(ofScene id: String) -> (any SceneDestinationReceiver)? {
    registry[id]?.receiver
  }

  /// Swift checks every read of a class's property at run time once any code changes it in place,
  /// so those that each event reads are only ever replaced. This does so without a copy.
  func changePending(_ change: (inout [PendingEvent]) -> Void) {
    var changed = pending
    pending = []
    change(&changed)
    pending = changed
  }

  var hasHandler: Bool { handler != nil }

  /// Gives the app a destination that no receiver takes, and returns whether it could.
  func handle(_ destination: SceneDestination) -> Bool {
    handler?(destination)
    return hasHandler
  }

  /// What to report if it could not.
  func reasonForUntaken(_ destination: SceneDestination) -> ReasonToGiveUp { .noReceiver }

  /// The app's present state.
  func context() -> JSONObject {
    for scene in registry.known {
      if let context = scene.receiver?.routingContext { return context }
    }
    return ownContext?() ?? JSONObject()
  }

  /// Whether the app is ready, and its state is known.
  var canDecide: Bool {
    isReady && (ownContext != nil || registry.known.contains { $0.receiver != nil })
  }

  private var isIdle: Bool { pending.isEmpty && completions.isEmpty }

  private func reconsiderDeadlines() {
    nextWake = nil
    if !isIdle { resume() }
  }

  func reportRegistryProblems() {
    while let problem = registry.takeProblem() { onProblem(problem, nil) }
  }
}

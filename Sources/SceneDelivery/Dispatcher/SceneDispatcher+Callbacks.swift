import Foundation
import SceneCore

// The system's callbacks. The UIKit layer makes these calls, so an app need not.
extension SceneDispatcher {
  /// Chooses the configuration of a new session, and returns its name in the plist.
  ///
  /// The result is nil for a role that the policy does not declare.
  public func configurationName(forNewScene id: String, role: String, events: [IncomingEvent])
    -> String?
  {
    let role = SceneRole(role)
    if system.sessions.contains(where: { $0.id == id && $0.savedState != nil }) {
      // It is not new after all.
      registry.refresh()
    } else if let plan = events.lazy.compactMap(plan(answeredBy:)).first,
      let step = plan.step,
      let wanted = policy.configuration(named: plan.configuration(of: step) ?? "")
    {
      let verb = plan.decision.verb(at: step.index)
      registry.add(
        id, as: wanted, userInfo: wanted.userInfo(from: plan.data(of: step), givenBy: verb))
    } else if let usual = policy.usualConfiguration(of: role) {
      let chosen = role == .application ? configuration(openedFor: events) : nil
      registry.add(id, as: chosen ?? usual).isUnclaimed = role == .application
    }
    return registry[id]?.configuration?.nameInPlist
  }

  /// Takes the events in a scene's connection options, which are decided in the order given.
  ///
  /// None reaches the handler during this call, so the caller may build its window afterwards.
  ///
  /// - Parameters:
  ///   - id: The scene.
  ///   - events: What is in its connection options.
  ///   - isInSwiftUI: Whether SwiftUI makes the window. It then repeats these events, and makes its
  ///     views later, so destinations wait up to 5 seconds for the window to have a receiver.
  public func sceneWillConnect(
    _ id: String, events: [IncomingEvent] = [], isInSwiftUI: Bool = false
  ) {
    catchUp()
    prolongTransition()
    let scene = registry[id]
    let arrangement = registry.arrangement(connecting: scene)
    if let scene {
      scene.earlierArrangement = arrangement
      scene.hasBeenActive = false
      scene.hasResigned = false
      scene.reports = SceneReports()
      scene.reports.isInSwiftUI = isInSwiftUI
      scene.receiverDeadline = isInSwiftUI ? now + Timeouts.window : nil
      if scene.configuration != nil { registry.save(scene) }
      registry.updateConditions(connecting: scene)
      forgetArrangementIfInBackground(scene)
    }
    for incoming in events { take(incoming, in: scene, by: .connection, among: arrangement) }
    // In case the scene stays in the background, and so says nothing more.
    runSoon()
  }

  /// Takes an event that the system gave to a connected scene or, with nil, to the whole app.
  ///
  /// - Parameters:
  ///   - incoming: The event.
  ///   - id: The scene that got it.
  ///   - completion: Called once, with false if the policy ignores the event. It never waits for a
  ///     `hold`. Only that of a silent push or a notification's action waits for ``isReady``.
  public func receive(
    _ incoming: IncomingEvent, in id: String?, completion: (@MainActor (Bool) -> Void)? = nil
  ) {
    catchUp()
    let event = incoming.event
    let completion = completion.map {
      Completion($0, arrival: now, keepsAppAwake: event.kind == .silent || event.isAction)
    }
    if let completion { completions = completions + [completion] }
    let isNew = take(incoming, in: registry[id], by: .callback, completion: completion)
    if !isNew { completion?.call(isHandled: true) }
    run()
  }

  /// Takes a URL from SwiftUI's `onOpenURL`, which the scene delegate may hear of too.
  public func viewDidOpen(_ url: URL, in id: String) {
    catchUp()
    take(IncomingEvent(.url(url), original: url), in: registry[id], by: .view)
    run()
  }

  /// Takes note that a scene is moving to `state`. Repeat `active` when it gains the focus.
  public func sceneDidChange(_ id: String, to state: OpenScene.State) {
    catchUp()
    prolongTransition()
    if let scene = registry[id] {
      switch state {
      case .active: sceneDidBecomeActive(scene)
      case .inactive where scene.hasBeenActive: scene.hasResigned = true
      case .inactive: scene.earlierArrangement = scene.earlierArrangement ?? registry.arrangement()
      case .background: sceneDidLeave(scene)
      case .disconnected:
        sceneDidLeave(scene)
        scene.receiver = nil
      }
    }
    run()
  }

  /// Gives up the activity that Handoff had announced for a scene.
  public func handoffDidFail(type: String, in id: String, error: any Error) {
    catchUp()
    if let scene = registry[id] {
      scene.announcement = nil
      release(scene)
    }
    let event = IncomingEvent.handoffWillArrive(type: type).event
    let detail = error.localizedDescription
    onProblem(ReasonToGiveUp.handoffFailed.diagnostic(for: event.kind, detail: detail), event)
    run()
  }

  /// Forgets sessions that the user or the app has closed.
  public func didDiscardScenes(_ ids: [String]) {
    catchUp()
    for id in ids { registry.discard(id) }
    prolongTransition()
    run()
  }

  private func configuration(openedFor events: [IncomingEvent]) -> SceneConfiguration? {
    let tap = pending.first(where: isTapWithoutWindow)
    var event = events.first?.event ?? tap?.event ?? .launch
    event.context = context()
    do {
      return try policy.configuration(openedFor: event)
    } catch {
      onProblem(error, event)
      return nil
    }
  }

  private func isTapWithoutWindow(_ item: PendingEvent) -> Bool {
    item.window == nil && (item.wait == .window || item.wait == .actionOptions)
  }

  /// A scene may connect only to stay in the background, and come forward among other scenes.
  private func forgetArrangementIfInBackground(_ scene: KnownScene) {
    clock.wake(at: clock.now + Timeouts.quiet) { [weak self] in
      guard let self, scene.announcement == nil else { return }
      registry.refresh()
      if !scene.isOnScreen { scene.earlierArrangement = nil }
    }
  }

  private func sceneDidBecomeActive(_ scene: KnownScene) {
    if isChosen(scene) { registry.markUsed(scene) }
    if scene.isWindow {
      if !scene.hasPurpose, scene.isUnclaimed || !hasLaunched { launch(in: scene) }
      hasLaunched = true
    }
    scene.hasBeenActive = true
    scene.hasResigned = false
    scene.hasPurpose = true
    scene.reports.sceneDidBecomeActive(at: now)
    if scene.announcement == nil { scene.earlierArrangement = nil }
  }

  /// A window has come forward with no event: either a tap explains it, or the user opened the app.
  private func launch(in scene: KnownScene) {
    beginTransition(to: scene)
    if let tap = pending.first(where: isTapWithoutWindow) {
      if scene.isUnclaimed { tap.attach(to: scene) }
      return
    }
    let launch = PendingEvent(IncomingEvent(.launch), arrival: now)
    launch.attach(to: scene)
    launch.arrangement = scene.earlierArrangement
    // The app's first screen must not cover a link that was held in the last process.
    let place = pending.firstIndex { $0.wait == .launch } ?? pending.endIndex
    changePending { $0.insert(launch, at: place) }
  }

  private func sceneDidLeave(_ scene: KnownScene) {
    scene.hasBeenActive = false
    scene.hasPurpose = false
    scene.hasResigned = false
    scene.earlierArrangement = nil
    scene.reports = SceneReports()
    for item in pending where item.window === scene { item.isPresented = false }
    release(scene)
  }

  /// Makes a new window an ordinary one, unless its event is still waiting.
  func release(_ scene: KnownScene) {
    guard scene.isUnclaimed else { return }
    scene.isUnclaimed = pending.contains { $0.window === scene && $0.plan == nil }
  }
}

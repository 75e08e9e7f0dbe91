import Foundation
import SceneCore

// The system's callbacks. The UIKit layer makes these calls, so a UIKit app need not.
extension SceneDispatcher {
  /// Chooses the configuration of a new session, and returns its name in the plist.
  ///
  /// The result is nil for a role that the policy does not declare.
  public func configurationName(forNewScene id: String, role: String, events: [IncomingEvent])
    -> String?
  {
    if system.sessions.contains(where: { $0.id == id && $0.savedState != nil }) {
      // It is not new after all.
      registry.refresh()
    } else if let saved = events.lazy.compactMap(stateOfRequestedWindow).first {
      registry.add(id, as: saved)
    } else if var index = policy.usualConfiguration(ofRole: role) {
      let isWindow = SceneRole(role) == .application
      if isWindow { index = configuration(openedFor: events) ?? index }
      registry.add(id, as: SceneRegistry.Saved(configuration: index)).isUnclaimed = isWindow
    }
    return registry.entries[id].map { policy.configurations[$0.saved.configuration].nameInPlist }
  }

  /// Takes the events in a scene's connection options, which are decided in the order given.
  ///
  /// None reaches the handler during this call, so the caller may build its window afterwards.
  public func sceneWillConnect(_ id: String, events: [IncomingEvent] = []) {
    registry.refresh()
    prolongTransition()
    let arrangement = registry.arrangement(connecting: id)
    if let entry = registry.entries[id] {
      entry.earlierArrangement = arrangement
      (entry.hasBeenActive, entry.hasResigned) = (false, false)
      registry.save(id)
      registry.updateConditions(connecting: id)
      forgetArrangementIfInBackground(id, entry)
    }
    if !keeps(.tellsRestorationFromLaunch) { hasLaunched = false }
    for incoming in events where keeps(.takesConnectionOptions) {
      take(incoming, in: id, arrangement: arrangement, withConnection: true)
    }
    if !keeps(.waitsUntilConnected) { run() }
    // In case the scene stays in the background, and so says nothing more.
    if !pending.isEmpty { wake(at: clock.now) }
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
    registry.refresh()
    let event = incoming.event
    let completion = completion.map {
      Completion($0, arrival: clock.now, keepsAppAwake: event.kind == .silent || event.isAction)
    }
    if let completion { completions.append(completion) }
    let isTaken = take(
      incoming, in: event.kind.canShowWindow ? id : nil, arrangement: registry.arrangement(),
      withConnection: false, completion: completion)
    if !isTaken { completion?.call(isHandled: true) }
    run()
  }

  /// Decides one of the app's own events: a `command`, or a link to itself.
  ///
  /// - Parameters:
  ///   - event: What the user asked for.
  ///   - id: The scene in which they asked.
  public func send(_ event: Event, from id: String? = nil) {
    receive(IncomingEvent(event), in: id ?? event.deliveredTo)
  }

  /// Takes note that a scene is moving to `state`. Repeat `active` when it gains the focus.
  public func sceneDidChange(_ id: String, to state: OpenScene.State) {
    registry.refresh()
    prolongTransition()
    if let entry = registry.entries[id] {
      switch state {
      case .active: sceneDidBecomeActive(id, entry)
      case .inactive where entry.hasBeenActive: entry.hasResigned = true
      case .inactive: entry.earlierArrangement = entry.earlierArrangement ?? registry.arrangement()
      case .background, .disconnected: sceneDidLeave(id, entry)
      }
    }
    run()
  }

  /// Gives up the activity that Handoff had announced for a scene.
  public func handoffDidFail(type: String, in id: String, error: any Error) {
    if let entry = registry.entries[id] {
      entry.handoffType = nil
      release(id, entry)
    }
    let message = "gave up the activity \(type.quoted): \(error.localizedDescription.printable)"
    onProblem(Diagnostic(.eventGivenUp, message), IncomingEvent.handoffWillArrive(type: type).event)
    run()
  }

  /// Forgets sessions that the user or the app has closed.
  public func didDiscardScenes(_ ids: [String]) {
    for id in ids { registry.forget(id) }
    prolongTransition()
    run()
  }

  private func configuration(openedFor events: [IncomingEvent]) -> Int? {
    let tap = pending.first { $0.awaitsWindow }?.incoming
    var event = (events.first ?? tap)?.event ?? .launch
    event.context = event.context.overlaying(context())
    do {
      return try policy.configuration(openedFor: event)
    } catch {
      onProblem(error, event)
      return nil
    }
  }

  /// A scene may connect only to stay in the background, and come forward among other scenes.
  private func forgetArrangementIfInBackground(_ id: String, _ entry: SceneRegistry.Entry) {
    clock.wake(at: clock.now + Timeouts.quiet) { [weak self] in
      guard let self, entry.handoffType == nil else { return }
      registry.refresh()
      if !registry.isOnScreen(id) { entry.earlierArrangement = nil }
    }
  }

  private func sceneDidBecomeActive(_ id: String, _ entry: SceneRegistry.Entry) {
    if isChosen(id, entry) { registry.markUsed(id) }
    defer {
      (entry.hasBeenActive, entry.hasResigned) = (true, false)
      (entry.hasPurpose, entry.connectionIntent) = (true, nil)
      if entry.handoffType == nil { entry.earlierArrangement = nil }
    }
    guard registry.isWindow(id) else { return }
    defer { hasLaunched = true }
    guard !entry.hasPurpose, entry.isUnclaimed || !hasLaunched else { return }
    beginTransition(to: id)
    if let tap = pending.first(where: \.awaitsWindow) {
      if entry.isUnclaimed { tap.attach(to: id) }
      return
    }
    pending.append(
      PendingEvent(
        IncomingEvent(.launch), in: id, arrival: clock.now,
        arrangement: entry.earlierArrangement))
  }

  private func sceneDidLeave(_ id: String, _ entry: SceneRegistry.Entry) {
    (entry.hasBeenActive, entry.hasPurpose, entry.connectionIntent) = (false, false, nil)
    (entry.hasResigned, entry.earlierArrangement) = (false, nil)
    for item in pending where item.window == id { item.isPresented = false }
    release(id, entry)
  }

  /// Makes a new window an ordinary one, unless its event is still waiting.
  func release(_ id: String, _ entry: SceneRegistry.Entry) {
    if !pending.contains(where: { $0.window == id && $0.plan == nil }) { entry.isUnclaimed = false }
  }
}

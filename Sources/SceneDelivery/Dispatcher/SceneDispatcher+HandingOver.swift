import SceneCore

// The last step of every event that reaches the app.
extension SceneDispatcher {
  /// Whether all that `decision` asks is to show the event in the window that it came to, which was
  /// in front already. That is the usual case, and needs no plan.
  ///
  /// - Parameter scenes: As the rules saw them, frontmost first.
  func staysInFront(_ item: PendingEvent, by decision: Decision, among scenes: [OpenScene]) -> Bool
  {
    guard decision.action == .activate, decision.also.isEmpty, !item.isHeld,
      item.openedWindow == nil,
      item.handedSteps.isEmpty, let rank = decision.rank
    else { return false }
    return scenes[rank].state == .active && scenes[rank].id == item.window?.id
  }

  /// The window of an event that ``staysInFront(_:by:among:)``, if it can take it at once.
  func readyWindow(of item: PendingEvent) -> KnownScene? {
    guard item.isPresented, let window = item.window, window.state == .active else { return nil }
    return awaitsReceiver(window) ? nil : window
  }

  /// Gives one of a decision's destinations to the app.
  func handOver(
    _ data: consuming JSONValue?, of decision: Decision, for event: Event, to scene: KnownScene?,
    isFallback: Bool = false, _ item: PendingEvent
  ) {
    if let scene {
      // A launch with no data shows nothing, and leaves the window to an event that is held in it.
      if event.kind != .launch || data != nil { scene.isFilled = true }
      scene.isUnclaimed = false
      if scene.isOnScreen { scene.hasPurpose = true }
      if scene.isOnScreen || !event.isAction { registry.markUsed(scene) }
      if pending.count > 1 { for other in pending { other.arrangement = nil } }
    }
    stopHolding(item)
    let destination = SceneDestination(
      data: data, event: event, decision: decision, isFallback: isFallback,
      snapshot: scene?.snapshot, details: item.incoming.storedDetails, completion: item.completion)
    let defaultAction = destination.details?[0].defaultAction.flatMap {
      decision.rule == nil ? $0 : nil
    }
    if let receiver = scene?.receiver, receiver.canShow(destination) {
      receiver.show(destination)
    } else if !handle(destination), defaultAction == nil, !destination.needsNoHandling {
      onProblem(reasonForUntaken(destination).diagnostic(for: event.kind), event)
    }
    defaultAction?(destination)
  }
}

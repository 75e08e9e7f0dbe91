import Foundation
import SceneCore

// Every callback starts with `catchUp`, takes note of what happened, and then calls `run`, which
// does whatever has become possible. So the order of the system's callbacks hardly matters.
extension SceneDispatcher {
  /// Reads the clock and the sessions.
  func catchUp() {
    let reading = clock.now
    if reading + clockOffset < now {
      // In whole seconds, so that a date comes back from the clock as it went.
      clockOffset = now.timeIntervalSince(reading).rounded(.up)
      nextWake = nil
    }
    now = reading + clockOffset
    // By the scenes as they were, since no timer ends a transition that nothing waits for.
    endTransitionIfQuiet()
    registry.refresh()
    if !registry.scenesWithSavedEvents.isEmpty { takeUpSavedEvents() }
  }

  func resume() {
    catchUp()
    run()
  }

  func run() {
    needsAnotherRun = true
    guard !isRunning else { return }
    isRunning = true
    while needsAnotherRun {
      needsAnotherRun = false
      if pending.contains(where: \.isUnderWay) { resumeEarlierEvents() }
      // The app may call back, and so release an event that comes before the next.
      while !needsAnotherRun, let item = nextToDecide() { attend(to: item) { decide(item) } }
      if !needsAnotherRun { tidyUp() }
    }
    isRunning = false
    guard !pending.isEmpty || !completions.isEmpty else { return }
    for item in pending { item.recentDecisions = 0 }
    if let next = deadlines.filter({ $0 > now }).min() { wake(at: next) }
  }

  @inline(never) private func resumeEarlierEvents() {
    giveUpOldEvents()
    for item in pending where item.plan != nil { attend(to: item) { resumePlan(of: item) } }
  }

  /// Runs after the present callback has returned.
  func runSoon() {
    if !pending.isEmpty || !unwantedWindows.isEmpty { wake(at: now) }
  }

  /// Runs `body`, which may call the app, with `item` as the cause of whatever the app does then.
  func attend(to item: PendingEvent, _ body: () -> Void) {
    let outer = currentEvent
    currentEvent = item
    body()
    currentEvent = outer
  }

  func remove(_ item: PendingEvent) {
    if let index = pending.firstIndex(of: item) { changePending { $0.remove(at: index) } }
    item.isFinished = true
    if let scene = item.window { release(scene) }
    stopHolding(item)
  }

  func mayHandOver(_ item: PendingEvent) -> Bool { canDecide || item.isUrgent }

  private func tidyUp() {
    for item in pending { item.hasWaited = true }
    giveUpSurplusEvents()
    while let scene = unwantedWindows.last {
      unwantedWindows = unwantedWindows.dropLast()
      close(scene, for: nil)
    }
    saveHeldEvents()
    registry.updateConditions()
    reportRegistryProblems()
    guard !completions.isEmpty else { return }
    for completion in completions where completion.deadline <= now {
      completion.call(isHandled: true)
    }
    completions = completions.filter { !$0.isCalled }
  }

  // MARK: Taking turns

  private func nextToDecide() -> PendingEvent? {
    guard !pending.isEmpty else { return nil }
    var isTurnTaken = pending.count > 1 && pending.contains { $0.plan?.isStalled == false }
    for item in pending where item.plan == nil && item.wait != .context && mayHandOver(item) {
      if item.takesTurn, isTurnTaken || transition != nil && item.isBehindTransition {
        isTurnTaken = true
      } else if let wait = item.wait, !isOver(wait, for: item) {
        // A wait that may never end must not stop the others for long.
        isTurnTaken = wait == .launch ? transition != nil : now < item.arrival + Timeouts.tap
      } else {
        return item
      }
    }
    return nil
  }

  private func isOver(_ wait: PendingEvent.Wait, for item: PendingEvent) -> Bool {
    switch wait {
    case .context: false
    case .launch: registry.activeWindow != nil
    case .delegateReport: now >= item.arrival + Timeouts.delegateReport
    case .actionOptions:
      now >= item.arrival + Timeouts.tap && policy.app.completing(item.event).isForeground != nil
    case .window: !mustAwaitWindow(item)
    }
  }

  // MARK: Waking

  private var deadlines: [Date] {
    var dates = completions.map(\.deadline)
    if let transition { dates += [transition.quietDate, transition.deadline] }
    for item in pending {
      dates.append(item.arrival + maximumWait)
      if item.wait == .delegateReport { dates.append(item.arrival + Timeouts.delegateReport) }
      if item.wait == .window || item.wait == .actionOptions {
        dates.append(item.arrival + Timeouts.tap)
      }
      guard let plan = item.plan else { continue }
      let receiverDeadline = plan.windowWithoutReceiver?.receiverDeadline
      dates += [plan.request?.deadline, plan.arriving?.deadline, receiverDeadline].compactMap { $0 }
    }
    return dates
  }

  private func wake(at date: Date) {
    guard date < nextWake ?? .distantFuture else { return }
    nextWake = date
    clock.wake(at: date - clockOffset) { [weak self] in
      if self?.nextWake == date { self?.nextWake = nil }
      self?.resume()
    }
  }

  // MARK: Giving up

  private func giveUpOldEvents() {
    for item in pending where item.hasWaited && now >= item.arrival + maximumWait {
      // The system is working on it, and has a deadline of its own.
      if item.plan?.isStalled == false, mayHandOver(item) { continue }
      let reason: ReasonToGiveUp =
        if item.isHeld, item.plan == nil { .heldTooLong } else if !isReady {
          .neverReady
        } else if !canDecide {
          .noContext
        } else if item.wait == .actionOptions {
          .noAnswer
        } else { item.plan?.windowWithoutReceiver == nil ? .noWindow : .noReceiver }
      giveUp(item, because: reason)
    }
  }

  /// Events that only wait their turn in a ready app do not count.
  private func giveUpSurplusEvents() {
    guard !pending.isEmpty, pending.count > maximumWaitingEvents else { return }
    let waiting = pending.filter { !canDecide || $0.wait == .context || $0.wait == .launch }
    let pushes = waiting.filter { !$0.event.kind.canShowWindow }
    let others = waiting.filter { $0.event.kind.canShowWindow }
    for item in (pushes + others).dropLast(max(maximumWaitingEvents, 0)) {
      giveUp(item, because: canDecide ? .tooManyHeld : .tooManyBeforeReady)
    }
  }

  func giveUp(_ item: PendingEvent, because reason: ReasonToGiveUp) {
    // The app may have cancelled it on hearing of the one before.
    guard !item.isFinished else { return }
    dropPlan(of: item)
    remove(item)
    attend(to: item) { onProblem(reason.diagnostic(for: item.event.kind), item.event) }
    item.completion?.callUnlessPostponed(isHandled: false)
  }
}

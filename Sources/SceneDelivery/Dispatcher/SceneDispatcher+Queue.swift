import Foundation
import SceneCore

// Every callback only takes note of what happened, and then calls `run`, which does whatever has
// become possible. So the order of the system's callbacks hardly matters.
extension SceneDispatcher {
  func run() {
    needsAnotherRun = true
    guard !isRunning else { return }
    isRunning = true
    while needsAnotherRun {
      needsAnotherRun = false
      registry.refresh()
      endTransitionIfQuiet()
      giveUpOldEvents()
      for item in pending where item.plan != nil && mayHandOver(item) { advance(item) }
      decideWaitingEvents()
      if needsAnotherRun { continue }
      for item in pending { item.hasWaited = true }
      giveUpSurplusEvents()
      registry.updateConditions()
      reportRegistryProblems()
      callOverdueCompletions()
    }
    isRunning = false
    if let next = deadlines.filter({ $0 > clock.now }).min() { wake(at: next) }
  }

  func wake(at date: Date) {
    guard date < nextWake ?? .distantFuture else { return }
    nextWake = date
    clock.wake(at: date) { [weak self] in
      if self?.nextWake == date { self?.nextWake = nil }
      self?.run()
    }
  }

  func remove(_ item: PendingEvent) {
    pending.removeAll { $0 === item }
    if let id = item.window, let entry = registry.entries[id] { release(id, entry) }
  }

  private func mayHandOver(_ item: PendingEvent) -> Bool {
    isReady || item.isUrgent || !keeps(.waitsUntilReady)
  }

  private func decideWaitingEvents() {
    var isBehindAnother = false
    for item in pending where item.plan == nil && !item.isHeld {
      // The app has called back, and may have released an event that comes before this one.
      if needsAnotherRun { return }
      guard mayHandOver(item) else { continue }
      if item.takesTurn, mustAwaitTransition(item) {
        isBehindAnother = true
        continue
      }
      let isBusy = isBehindAnother || pending.contains { $0.plan?.isStalled == false }
      if item.takesTurn, isBusy, keeps(.takesEventsInTurn) { continue }
      if mustAwaitWindow(item) {
        if clock.now < item.arrival + Timeouts.tap { isBehindAnother = true }
        continue
      }
      decide(item)
    }
  }

  private var deadlines: [Date] {
    completions.map(\.deadline) + (transition.map { [$0.quietDate, $0.deadline] } ?? [])
      + pending.flatMap { item in
        [
          item.arrival + maximumWait, item.awaitsWindow ? item.arrival + Timeouts.tap : nil,
          item.plan?.request?.deadline, item.plan?.arriving?.deadline,
        ].compactMap { $0 }
      }
  }

  private func callOverdueCompletions() {
    for completion in completions where completion.deadline <= clock.now {
      if keeps(.completesWithoutWaiting) { completion.call(isHandled: true) }
    }
    completions.removeAll(where: \.isCalled)
  }

  // MARK: Giving up

  /// Those that the system is not working on.
  private var idleEvents: [PendingEvent] {
    pending.filter { $0.plan?.isStalled != false || !mayHandOver($0) }
  }

  private func giveUpOldEvents() {
    guard keeps(.boundsAge) else { return }
    // The age is absolute, so that a clock that is set back cannot keep an event for ever.
    for item in idleEvents where item.hasWaited {
      guard abs(clock.now.timeIntervalSince(item.arrival)) >= maximumWait else { continue }
      giveUp(item, because: "it waited longer than `maximumWait`")
    }
  }

  private func giveUpSurplusEvents() {
    guard keeps(.boundsCount) else { return }
    for item in idleEvents.dropLast(max(maximumWaitingEvents, 0)) {
      giveUp(item, because: "more than `maximumWaitingEvents` were waiting")
    }
  }

  private func giveUp(_ item: PendingEvent, because reason: String) {
    let help =
      item.isHeld
      ? "a rule held it; call `contextDidChange()` when the app's state changes"
      : isReady ? "no window came up for it" : "set `isReady` once the app can take events"
    for id in item.plan?.closing ?? [] { registry.entries[id]?.isClosing = false }
    remove(item)
    let event = item.incoming.event
    onProblem(
      Diagnostic(.eventGivenUp, "gave up \(event.kind.phrase): \(reason)", help: help), event)
    item.completion?.callUnlessPostponed(isHandled: false)
  }
}

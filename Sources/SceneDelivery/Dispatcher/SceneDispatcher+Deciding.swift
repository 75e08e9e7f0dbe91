import Foundation
import SceneCore

// Puts to the policy the question that a dry run would put: the scenes before the system's choice.
extension SceneDispatcher {
  private struct Question {
    var event: Event
    var scenes: [OpenScene]
    /// A window that the system opened although its configuration's `limit` was reached.
    var surplus: String?
  }

  func decide(_ item: PendingEvent) {
    item.awaitsWindow = false
    let question = question(for: item)
    let event = question.event
    if let id = item.window { registry.entries[id]?.isUnclaimed = false }
    item.openedWindow = event.opened?.id
    item.arrangement = nil

    var decision: Decision?
    do throws(Diagnostic) {
      if let error = item.incoming.error { throw error }
      decision = try decideAndRecord(event, scenes: question.scenes)
    } catch {
      onProblem(error, event)
      guard keeps(.handsOverOnError) else { return remove(item) }
    }
    if let surplus = question.surplus, decision != nil {
      (item.window, item.isPresented) = (event.deliveredTo, false)
      if decision?.isHeld == true { close(surplus, for: event) }
    }
    // Before the app hears of it, since the app may change its context in reply.
    item.isHeld = decision?.isHeld == true
    // The user may turn to another window while it is held.
    if item.isHeld { item.isPresented = false }
    if let decision { onDecision?(event, decision) }
    if decision?.isHeld != true {
      item.plan = plan(for: item, question, decision)
      advance(item)
    }
    if decision?.isHeld != true || keeps(.completesWithoutWaiting) {
      item.completion?.callUnlessPostponed(isHandled: decision?.action != .ignore)
    }
  }

  /// Whether a tap that came with no window must wait for the one that the system is bringing up.
  /// To ask for a window at the same time would leave the user with two.
  func mustAwaitWindow(_ item: PendingEvent) -> Bool {
    guard item.awaitsWindow, keeps(.waitsForTapsWindow) else { return false }
    let isAction = item.incoming.event.isAction
    guard clock.now < item.arrival + Timeouts.tap else {
      // An action may never bring a window, but a plain tap always does.
      if isAction { return false }
      guard let id = activeWindow else { return true }
      item.attach(to: id)
      return false
    }
    let question = question(for: item)
    guard let forecast = try? policy.decide(question.event, scenes: question.scenes) else {
      return true
    }
    if isAction, !Plan.steps(of: forecast).contains(where: \.concernsWindow) { return false }
    let choice = forecast.system
    return choice.scene.flatMap(registry.state) != .active
      || !choice.candidates.allSatisfy(registry.isConnected)
  }

  var activeWindow: String? { registry.windows.first { registry.state(of: $0) == .active } }

  private func question(for item: PendingEvent) -> Question {
    var question = Question(
      event: item.incoming.event, scenes: registry.scenes(as: item.arrangement))
    question.event.context = question.event.context.overlaying(context())
    (question.event.deliveredTo, question.event.opened) = (nil, nil)
    guard var id = item.window, question.event.onto == nil else { return question }
    if registry.state(of: id) == nil, keeps(.replacesWindowThatHasGone) {
      (item.window, item.isPresented) = (registry.windows.first, false)
      guard let frontmost = item.window else { return question }
      id = frontmost
    }
    // After a `hold`, the window that opened for the event is still its own while it is empty.
    guard let entry = registry.entries[id],
      entry.isUnclaimed || item.openedWindow == id && !entry.isFilled,
      question.event.kind.canBeOpenedFor, keeps(.leavesOpenedWindowOut)
    else {
      question.event.deliveredTo = id
      return question
    }

    question.scenes.removeAll { $0.id == id }
    // A device knows nothing of `limit`, which in a dry run sends the event to an open scene.
    let others = question.scenes.compactMap { registry.entries[$0.id]?.saved.configuration }
    let substitute = policy.substitute(forNew: entry.saved.configuration, among: others)
    if let substitute, entry.isUnclaimed, keeps(.closesWindowPastLimit) {
      (question.event.deliveredTo, question.surplus) = (question.scenes[substitute.rank].id, id)
    } else {
      let name = policy.configurations[entry.saved.configuration].name
      question.event.opened = Event.OpenedScene(id: id, configuration: name)
    }
    return question
  }

  private func plan(for item: PendingEvent, _ question: Question, _ decision: Decision?) -> Plan {
    let event = question.event
    let plan = Plan(event, decision: decision)
    let isUnseen =
      event.isDismissal && decision?.rule == nil
      || event.isAction && item.window == nil && activeWindow == nil
    for index in plan.steps.indices where plan.steps[index].showsWindow {
      if isUnseen, plan.steps[index].isSystemChoice { plan.steps[index].action = .background }
    }
    if let surplus = question.surplus, decision != nil {
      plan.steps.append(Plan.Step(action: .close, target: .existing(surplus)))
      plan.arriving = Plan.Request(window: surplus, at: clock.now)
    } else if item.isPresented, plan.steps.contains(where: \.concernsWindow) {
      plan.arriving = Plan.Request(window: item.window, at: clock.now)
      plan.movesWindows = question.scenes.first { $0.id == item.window }?.state != .active
    }
    return plan
  }

  private func decideAndRecord(_ event: Event, scenes: [OpenScene]) throws(Diagnostic) -> Decision {
    guard let onRecord else { return try policy.decide(event, scenes: scenes) }
    let (result, record) = recorder.decide(event, scenes: scenes, at: clock.now)
    do {
      try onRecord(record)
    } catch {
      let message = "a record was not kept: \(String(describing: error).printable)"
      onProblem(error as? Diagnostic ?? Diagnostic(.unwritableLog, message), event)
    }
    return try result.get()
  }
}

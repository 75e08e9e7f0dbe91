import Foundation
import SceneCore

// Puts to the policy the question that a dry run would put: the scenes before the system's choice.
extension SceneDispatcher {
  private struct Question {
    var event: Event
    var scenes: [OpenScene]
    /// A window that the system opened for the event, and that an open one stands in for.
    var surplus: KnownScene?
  }

  func decide(_ item: PendingEvent) {
    let question = question(for: item)
    let event = question.event
    let wasNew = item.window?.isUnclaimed == true
    let revision = revision
    item.wait = nil
    item.window?.isUnclaimed = false
    item.openedWindow = event.wasOpenedFor ? item.window : nil
    item.arrangement = nil
    item.recentDecisions += 1

    let decision: Decision
    do throws(Diagnostic) {
      if let error = item.incoming.error { throw error }
      decision = try decideAndRecord(event, among: question.scenes)
    } catch {
      remove(item)
      if let surplus = question.surplus { close(surplus, for: event) }
      onProblem(error, event)
      // The system would present an arrival if it had not asked.
      item.completion?.callUnlessPostponed(isHandled: event.kind == .arrival)
      return
    }
    // `onRecord` may have cancelled it.
    guard !item.isFinished else { return }
    guard item.hasBeenDecided || !isSeenToByItsTwin(item, decision, of: event) else {
      remove(item)
      if wasNew, let window = item.window { closeIfOthersAreConnected(window) }
      item.completion?.callUnlessPostponed(isHandled: true)
      return
    }
    item.hasBeenDecided = true
    if question.surplus != nil {
      item.window = registry[event.deliveredTo]
      item.isPresented = false
    }
    let staysInFront =
      question.surplus == nil && staysInFront(item, by: decision, among: question.scenes)
    // Before the app hears of it, since the app may change its context in reply.
    if decision.isHeld {
      hold(item)
      if revision != self.revision { item.wait = nil }
      if let surplus = question.surplus { close(surplus, for: event) }
    } else if !staysInFront {
      item.plan = plan(for: item, question, decision, revision: revision)
    }
    announce(decision, of: event)
    // Nobody is asked to sign in for work in the background.
    if item.wait == .context, !item.isFinished, event.kind.canShowWindow, !staysInBackground(event)
    {
      (item.window ?? registry.windows.first)?.receiver?.didHold(event)
    }
    if staysInFront, revision == self.revision, let window = readyWindow(of: item) {
      handOver(decision.data, of: decision, for: event, to: window, item)
      remove(item)
    } else {
      if staysInFront { item.plan = plan(for: item, question, decision, revision: revision) }
      advance(item)
    }
    item.completion?.callUnlessPostponed(isHandled: !decision.doesNothing)
  }

  /// Whether a tap that came with no window must wait for the one that the system is bringing up.
  /// To ask for a window at the same time would leave the user with two.
  func mustAwaitWindow(_ item: PendingEvent) -> Bool {
    // An action that nobody knows may never bring a window, but any other tap does.
    let mayStayUnseen = item.event.isAction && item.event.isForeground != true
    guard now < item.arrival + Timeouts.tap else {
      if mayStayUnseen { return false }
      guard let window = registry.activeWindow else { return true }
      item.attach(to: window)
      return false
    }
    let question = question(for: item)
    guard let forecast = try? registry.router(among: question.scenes).decide(question.event) else {
      return true
    }
    if mayStayUnseen, !forecast.steps.contains(where: \.concernsWindow) { return false }
    let choice = forecast.system
    return registry[choice.scene]?.state != .active
      || !choice.candidates.allSatisfy { registry[$0]?.isConnected == true }
  }

  private func question(for item: PendingEvent) -> Question {
    // With its window gone, the system stage chooses again.
    if let window = item.window, window.state == nil { item.detach() }
    let scenes = registry.scenes(as: item.arrangement)
    let event = item.event.with(
      context: context(), deliveredTo: item.isUrgent ? nil : item.window?.id)
    var question = Question(event: event, scenes: scenes)

    // After a `hold`, the window that opened for the event is still its own while it is empty.
    guard let window = item.window,
      window.isUnclaimed || item.openedWindow === window && !window.isFilled,
      let name = window.configuration?.name, item.event.kind.canBeOpenedFor, !item.isUrgent,
      !staysInBackground(item.event)
    else { return question }
    question.scenes.removeAll { $0.id == window.id }
    if let id = substitute(for: window, of: item, among: question.scenes) {
      question.event.deliveredTo = id
      question.surplus = window
    } else {
      question.event.deliveredTo = nil
      question.event.opened = Event.OpenedScene(id: window.id, configuration: name)
    }
    return question
  }

  /// The open scene that takes an event in place of the empty window that opened for it.
  @inline(never) private func substitute(
    for window: KnownScene, of item: PendingEvent, among scenes: [OpenScene]
  ) -> String? {
    // A device knows nothing of `limit`, which in a dry run sends the event to an open scene.
    if window.isUnclaimed, let name = window.configuration?.name {
      return policy.substitute(forNew: name, among: scenes)?.id
    }
    return item.isHeld ? try? registry.router(among: scenes).scene(preferring: item.event) : nil
  }

  /// Whether it is the second of a tap and the URL that a push SDK opens for that tap.
  private func isSeenToByItsTwin(_ item: PendingEvent, _ decision: Decision, of event: Event)
    -> Bool
  {
    guard !staysInBackground(event) else { return false }
    switch pushLinks.verdict(on: decision, of: event, arrival: item.arrival) {
    case .carryOut: return false
    case .drop: return true
    case .replace(let tap):
      dropHeldEvents(askingFor: tap, before: item)
      return false
    }
  }

  @inline(never) private func plan(
    for item: PendingEvent, _ question: Question, _ decision: Decision, revision: Int
  ) -> Plan {
    let plan = Plan(decision, of: question.event, among: question.scenes, revision: revision)
    plan.systemWindow = item.openedWindow
    for handed in item.handedSteps {
      let same = plan.steps.firstIndex {
        plan.data(of: $0) == handed.data && $0.showsWindow == handed.showsWindow
          && $0.action != .close
      }
      if let same { plan.steps.remove(at: same) }
    }
    if item.event.isAction, item.window == nil, registry.activeWindow == nil, !item.isHeld {
      // No window came up for the action, so the system's choice is none.
      for index in plan.steps.indices where plan.steps[index].showsWindow {
        guard decision.verb(at: plan.steps[index].index).usesSystemChoice else { continue }
        plan.steps[index].action = .background
      }
    }
    if let surplus = question.surplus {
      plan.surplus = surplus
      if !item.isHeld { plan.arriving = Plan.Request(window: surplus, at: now) }
    } else if item.isPresented, let window = item.window,
      plan.concernsWindow || decision.reason == .external
    {
      if window.state != .active { plan.arriving = Plan.Request(window: window, at: now) }
      plan.movesWindows = !question.scenes.contains { $0.state == .active && $0.id == window.id }
    }
    return plan
  }

  private func announce(_ decision: Decision, of event: Event) {
    for warning in decision.warnings where warning.code == .refusedRedirect {
      onProblem(warning, event)
    }
    onDecision?(event, decision)
  }

  private func decision(for event: Event, among scenes: [OpenScene]) throws(Diagnostic) -> Decision
  {
    let router = try registry.router(among: scenes)
    return try event.isShowing ? router.decide(showing: event) : router.decide(event)
  }

  private func decideAndRecord(_ event: Event, among scenes: [OpenScene]) throws(Diagnostic)
    -> Decision
  {
    // A record is for holding the rules to their decisions, and `show` asks none.
    guard let recording, !event.isShowing else { return try decision(for: event, among: scenes) }
    return try recording.decide(self, event, scenes).get()
  }

  // MARK: Deciding again

  /// Goes on with a plan that has had to wait.
  func resumePlan(of item: PendingEvent) {
    guard let plan = item.plan else { return }
    let hasLostWindow =
      plan.windowWithoutReceiver?.isGone == true
      || plan.steps.contains { step in
        step.showsWindow && step.target == .existing
          && registry[plan.scene(of: step)]?.isGone != false
      }
    if hasLostWindow { return dropPlan(of: item) }
    // Even an app that forgets `contextDidChange()` is not shown what its state no longer allows.
    if plan.step != nil, plan.revision != revision || plan.event.context != context() {
      reconsider(plan, of: item)
    }
    if mayHandOver(item) { advance(item) }
  }

  /// Asks the same question under the present context and policy. If the answer needs other
  /// windows, the plan is dropped, and the event is decided afresh.
  func reconsider(_ plan: Plan, of item: PendingEvent) {
    plan.revision = revision
    var event = plan.event
    event.context = context()
    plan.event = event
    guard let decision = try? decision(for: plan.event, among: plan.scenes),
      decision.usesSameWindows(as: plan.decision)
    else { return dropPlan(of: item) }
    guard decision != plan.decision else { return }
    item.recentDecisions += 1
    plan.decision = decision
    if recording != nil { _ = try? decideAndRecord(plan.event, among: plan.scenes) }
    announce(decision, of: plan.event)
  }

  /// Undoes what a plan has begun, and leaves its event undecided.
  func dropPlan(of item: PendingEvent) {
    guard let plan = item.plan else { return }
    item.plan = nil
    needsAnotherRun = true
    for scene in plan.closing { scene.isClosing = false }
    // A window that it asked for has the data already, as its `user_info`.
    for scene in plan.requested + [plan.surplus].compactMap({ $0 }) where !scene.isFilled {
      fill(scene, with: [:])
      closeIfOthersAreConnected(scene)
    }
  }
}

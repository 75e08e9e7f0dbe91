import Foundation
import SceneCore

// Carries out a decision, one window at a time.
extension SceneDispatcher {
  /// Takes every step that need not wait, and finishes with the event after the last.
  func advance(_ item: PendingEvent) {
    guard let plan = item.plan else { return }
    while let step = plan.steps.first {
      switch step.action {
      case .ignore: break
      case .background: hand(step, to: nil, item, plan)
      case .close: markForClosing(step, plan)
      case .activate, .open:
        guard let id = window(for: item, plan) else { return }
        show(plan.steps[0], in: id, item, plan)
      }
      plan.steps.removeFirst()
    }
    guard isSystemFree(plan) else { return }
    remove(item)
    if plan.movesWindows { putWaitingEventsBehindTransition() }
    for id in plan.closing { close(id, for: plan.event) }
  }

  func close(_ id: String, for event: Event) {
    guard let entry = registry.entries[id] else { return }
    entry.isClosing = true
    beginTransition(to: transition?.window)
    putWaitingEventsBehindTransition()
    system.closeScene(id) { [weak self] error in
      entry.isClosing = false
      self?.reportRefusal(to: "close \(id.quoted)", error.localizedDescription, event)
      self?.run()
    }
  }

  /// A window is destroyed last, since an app with none on screen may not be given another.
  private func markForClosing(_ step: Plan.Step, _ plan: Plan) {
    guard let id = openWindow(for: step, plan) else { return }
    guard keeps(.closesLast) else { return close(id, for: plan.event) }
    registry.entries[id]?.isClosing = true
    plan.closing.append(id)
  }

  /// The window for the first step; nil until that is ready for it.
  private func window(for item: PendingEvent, _ plan: Plan) -> String? {
    if let request = plan.request { return answer(to: request, item, plan) }
    let step = plan.steps[0]
    if case .current = step.target { return currentWindow(for: item, plan) }
    let open = openWindow(for: step, plan)
    if let open {
      // The active window may be about to leave, if another is on its way.
      let isInFront =
        item.isPresented ? open == item.window : open == activeWindow && isSystemFree(plan)
      if isInFront || !registry.isWindow(open), canShow(in: open) { return open }
      if item.isUrgent, canShow(in: open), isSystemFree(plan) {
        // The items will not last until the window has come forward.
        plan.arriving = request(open, for: plan)
        plan.arriving?.isAnswered = true
        plan.request = nil
        return open
      }
    } else if case .existing = step.target {
      return fallBack(item, plan, because: nil)
    } else if !system.supportsMultipleScenes, !registry.windows.isEmpty || !plan.closing.isEmpty {
      return fallBack(item, plan, because: nil)
    } else if !policy.configurations(ofRole: SceneRole.application.name).contains(where: {
      policy.configurations[$0].name == step.configuration
    }) {
      return fallBack(item, plan, because: "only the system opens a scene of that role")
    }
    guard isSystemFree(plan) else { return nil }
    return answer(to: request(open, for: plan), item, plan)
  }

  /// The open window that a step means; nil if it means a new one, or that window has gone.
  private func openWindow(for step: Plan.Step, _ plan: Plan) -> String? {
    let id: String? =
      switch step.target {
      case .existing(let id): id
      case .system: plan.systemWindow
      case .openedEarlier:
        plan.opened.last {
          registry.state(of: $0) != nil && registry.scene($0)?.configuration == step.configuration
        }
      case .new, .current: nil
      }
    return id.flatMap { registry.state(of: $0) == nil ? nil : $0 }
  }

  private func canShow(in id: String) -> Bool {
    registry.isConnected(id) || !keeps(.waitsUntilConnected)
  }

  /// Whether the window that was last on its way forward has arrived, or never will.
  private func isSystemFree(_ plan: Plan) -> Bool {
    if let arriving = plan.arriving, let state = arriving.window.flatMap(registry.scene)?.state,
      state != .active, arriving.refusal == nil, clock.now < arriving.deadline
    {
      return false
    }
    plan.arriving = nil
    return true
  }

  // MARK: Asking the system

  /// Asks for the session `id`, or with nil for a new one.
  private func request(_ id: String?, for plan: Plan) -> Plan.Request {
    let request = Plan.Request(window: id, at: clock.now)
    (plan.request, plan.movesWindows) = (request, true)
    beginTransition(to: id)
    for item in pending { (item.isPresented, item.arrangement) = (false, nil) }
    let refused: SceneSystem.Refusal = { [weak self, event = plan.event] error in
      request.refusal = error.localizedDescription
      if request.isAnswered, let id = request.window {
        self?.reportRefusal(to: "bring \(id.quoted) forward", error.localizedDescription, event)
      }
      self?.run()
    }
    if let id {
      registry.entries[id]?.hasPurpose = true
      system.activateScene(id, refused: refused)
    } else {
      let token = UUID().uuidString
      request.token = token
      let activity = Activity(type: Self.requestType, userInfo: [Self.tokenKey: .string(token)])
      system.openScene(carrying: activity, refused: refused)
    }
    return request
  }

  private func answer(to request: Plan.Request, _ item: PendingEvent, _ plan: Plan) -> String? {
    if let id = request.window, registry.isOnScreen(id) {
      (plan.request, plan.arriving, request.isAnswered) = (nil, request, true)
      switch plan.steps[0].target {
      case .system: plan.systemWindow = id
      case .new, .openedEarlier: plan.opened.append(id)
      case .existing, .current: break
      }
      return id
    }
    let isOverdue = clock.now >= request.deadline && keeps(.timesOutRequests)
    guard let reason = request.refusal ?? (isOverdue ? "it did not answer" : nil) else {
      return nil
    }
    plan.request = nil
    if let id = request.window { registry.entries[id]?.hasPurpose = false }
    return fallBack(item, plan, because: reason)
  }

  // MARK: Doing without

  /// - Parameter reason: Nil when nothing went wrong, as on an iPhone.
  private func fallBack(_ item: PendingEvent, _ plan: Plan, because reason: String?) -> String? {
    if let reason {
      let name = plan.steps[0].configuration ?? ""
      reportRefusal(to: "bring up a window for \(name.quoted)", reason, plan.event)
    }
    guard keeps(.fallsBackWhenRefused) else {
      remove(item)
      return nil
    }
    (plan.steps[0].target, plan.steps[0].isFallback) = (.current, true)
    return currentWindow(for: item, plan)
  }

  /// The window that got the event while that is in view, and else the frontmost.
  private func currentWindow(for item: PendingEvent, _ plan: Plan) -> String? {
    // One that was to be closed stays, if it is the one that the user is looking at.
    for id in plan.closing { registry.entries[id]?.isClosing = false }
    let own = item.window.flatMap { item.isPresented || registry.isOnScreen($0) ? $0 : nil }
    let id = ([own].compactMap { $0 } + registry.windows).first { registry.state(of: $0) != nil }
      .flatMap { canShow(in: $0) ? $0 : nil }
    plan.closing.removeAll { $0 == id }
    for id in plan.closing { registry.entries[id]?.isClosing = true }
    plan.isStalled = id == nil
    return id
  }

  private func reportRefusal(to deed: String, _ reason: String, _ event: Event) {
    let message = "the system would not \(deed): \(reason.printable)"
    onProblem(Diagnostic(.windowRefused, message, severity: .warning), event)
  }

  // MARK: Handing over

  private func show(_ step: Plan.Step, in id: String, _ item: PendingEvent, _ plan: Plan) {
    if let entry = registry.entries[id] {
      let isOwn = id == item.openedWindow && !entry.isFilled
      if isOwn, !step.isFallback, registry.scene(id)?.configuration == step.configuration,
        let userInfo = step.data?.object
      {
        entry.saved.userInfo = userInfo
        registry.save(id)
      }
      (entry.isFilled, entry.isUnclaimed) = (true, false)
    }
    if !plan.event.isAction || registry.isOnScreen(id) { registry.markUsed(id) }
    for other in pending { other.arrangement = nil }
    hand(step, to: id, item, plan)
  }

  private func hand(_ step: Plan.Step, to id: String?, _ item: PendingEvent, _ plan: Plan) {
    handler(
      SceneDestination(
        scene: id.flatMap(registry.scene), data: step.data, event: plan.event,
        decision: plan.decision, original: item.incoming.original, isFallback: step.isFallback,
        completion: item.completion))
  }
}

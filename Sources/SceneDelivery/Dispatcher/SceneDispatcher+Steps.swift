import Foundation
import SceneCore

// Carries out a decision, one window at a time.
extension SceneDispatcher {
  /// Takes every step that need not wait, and finishes with the event after the last.
  func advance(_ item: PendingEvent) {
    guard let plan = item.plan else { return }
    while let step = plan.step {
      // Any call to the app may have signed the user out, or cancelled the event.
      guard item.plan === plan else { return }
      guard plan.revision == revision else {
        reconsider(plan, of: item)
        continue
      }
      switch step.action {
      case .ignore:
        let link = plan.decision.externalLink
        // The app must have arrived in front before it sends the user on.
        guard link == nil || isSystemFree(plan) else { return }
        plan.finishStep()
        if let link { openInBrowser(link, for: item) }
      case .background: carryOut(step, in: nil, item, plan)
      case .close:
        markForClosing(step, plan)
        plan.finishStep()
      case .activate, .open:
        guard let scene = plan.windowWithoutReceiver ?? window(for: step, item, plan) else {
          return
        }
        plan.windowWithoutReceiver = awaitsReceiver(scene) && !item.isUrgent ? scene : nil
        guard plan.windowWithoutReceiver == nil else { return }
        // Finding the window may have made the step a fallback.
        show(plan.step ?? step, in: scene, item, plan)
      }
    }
    guard isSystemFree(plan) else { return }
    remove(item)
    if plan.movesWindows { putWaitingEventsBehindTransition() }
    for scene in plan.closing { close(scene, for: plan.event) }
    if let surplus = plan.surplus { close(surplus, for: plan.event) }
  }

  // MARK: Closing

  func close(_ scene: KnownScene, for event: Event?) {
    guard !scene.isGone else { return }
    scene.isClosing = true
    beginTransition(to: transition?.window)
    putWaitingEventsBehindTransition()
    system.closeScene(scene.id) { [weak self] error in
      scene.isClosing = false
      self?.reportRefusal(to: "close \(scene.id.quoted)", error.localizedDescription, event)
      self?.resume()
    }
  }

  /// Gets rid of a window that opened for nothing, unless that would leave the user with none.
  func closeIfOthersAreConnected(_ scene: KnownScene) {
    if registry.known.contains(where: { $0 !== scene && $0.isWindow && $0.isConnected }) {
      closeUnwanted(scene)
    }
  }

  /// Closes a window once the present callback has done its work.
  func closeUnwanted(_ scene: KnownScene) {
    scene.hasPurpose = true
    scene.isUnclaimed = false
    scene.isClosing = true
    unwantedWindows = unwantedWindows + [scene]
  }

  /// A window is destroyed last, since an app with none on screen may not be given another.
  private func markForClosing(_ step: Plan.Step, _ plan: Plan) {
    guard let scene = openWindow(for: step, plan) else { return }
    scene.isClosing = true
    plan.closing = plan.closing + [scene]
  }

  // MARK: Finding the window

  /// The window for the first step; nil until that is ready for it.
  private func window(for step: Plan.Step, _ item: PendingEvent, _ plan: Plan) -> KnownScene? {
    if let request = plan.request { return answer(to: request, item, plan) }
    if case .current = step.target { return currentWindow(for: item, plan) }
    let open = openWindow(for: step, plan)
    if let open {
      // The active window may be about to leave, if another is on its way.
      let isInFront =
        item.isPresented
        ? open === item.window : open === registry.activeWindow && isSystemFree(plan)
      if isInFront || !open.isWindow, open.isConnected { return open }
      if item.isUrgent, open.isConnected, isSystemFree(plan) {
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
    } else if policy.configuration(named: plan.configuration(of: step) ?? "")?.role != .application
    {
      return fallBack(item, plan, because: "only the system opens a scene of that role")
    }
    guard isSystemFree(plan) else { return nil }
    return answer(to: request(open, for: plan), item, plan)
  }

  /// The open window that a step means; nil if it means a new one, or that window has gone.
  private func openWindow(for step: Plan.Step, _ plan: Plan) -> KnownScene? {
    let scene: KnownScene? =
      switch step.target {
      case .existing: registry[plan.scene(of: step)]
      case .system: plan.systemWindow
      case .openedEarlier:
        plan.opened.last {
          $0.state != nil && $0.configuration?.name == plan.configuration(of: step)
        }
      case .new, .current: nil
      }
    return scene?.state == nil ? nil : scene
  }

  /// Whether the window that was last on its way forward has arrived, or never will.
  private func isSystemFree(_ plan: Plan) -> Bool {
    guard let arriving = plan.arriving else { return true }
    if let window = arriving.window, !window.isGone, window.session?.state != .active,
      arriving.refusal == nil, now < arriving.deadline
    {
      return false
    }
    plan.arriving = nil
    return true
  }

  func awaitsReceiver(_ scene: KnownScene) -> Bool {
    guard !hasHandler || now < scene.receiverDeadline ?? .distantPast else { return false }
    return scene.receiver == nil
  }

  // MARK: Asking the system

  /// Asks for `scene` to come forward, or with nil for a new one.
  private func request(_ scene: KnownScene?, for plan: Plan) -> Plan.Request {
    let request = Plan.Request(window: scene, at: now)
    plan.request = request
    plan.movesWindows = true
    beginTransition(to: scene)
    for item in pending {
      item.isPresented = false
      item.arrangement = nil
    }
    let refused: SceneSystem.Refusal = { [weak self, event = plan.event] error in
      request.refusal = error.localizedDescription
      if request.isAnswered, let id = request.window?.id {
        self?.reportRefusal(to: "bring \(id.quoted) forward", error.localizedDescription, event)
      }
      self?.resume()
    }
    if let scene {
      scene.hasPurpose = true
      system.activateScene(scene.id, refused: refused)
    } else {
      let token = UUID().uuidString
      request.token = token
      let activity = SceneActivity(
        type: Self.requestType, userInfo: [Self.tokenKey: .string(token)])
      system.openScene(carrying: activity, refused: refused)
    }
    return request
  }

  private func answer(to request: Plan.Request, _ item: PendingEvent, _ plan: Plan) -> KnownScene? {
    if let scene = request.window, scene.isOnScreen {
      plan.request = nil
      plan.arriving = request
      request.isAnswered = true
      switch plan.step?.target {
      case .system: plan.systemWindow = scene
      case .new, .openedEarlier: plan.opened.append(scene)
      case .existing, .current, nil: break
      }
      return scene
    }
    guard let reason = request.refusal ?? (now >= request.deadline ? "it did not answer" : nil)
    else { return nil }
    plan.request = nil
    if let scene = request.window {
      scene.hasPurpose = false
      // It has connected, but has not come forward.
      if plan.requested.contains(where: { $0 === scene }) { closeIfOthersAreConnected(scene) }
    }
    return fallBack(item, plan, because: reason)
  }

  // MARK: Doing without

  /// - Parameter reason: Nil when nothing went wrong, as on an iPhone.
  private func fallBack(_ item: PendingEvent, _ plan: Plan, because reason: String?) -> KnownScene?
  {
    plan.step?.target = .current
    plan.step?.isFallback = true
    guard let reason else { return currentWindow(for: item, plan) }
    let name = plan.step.flatMap(plan.configuration(of:)) ?? ""
    reportRefusal(to: "bring up a window for \(name.quoted)", reason, plan.event)
    // The app has been called, so the next round starts by checking that the plan still holds.
    needsAnotherRun = true
    return item.plan === plan && plan.revision == revision ? currentWindow(for: item, plan) : nil
  }

  /// The window that got the event while that is in view, and else the frontmost.
  private func currentWindow(for item: PendingEvent, _ plan: Plan) -> KnownScene? {
    // One that was to be closed stays, if it is the one that the user is looking at.
    for scene in plan.closing { scene.isClosing = false }
    let own = item.window.flatMap {
      item.isPresented && $0.state != nil || $0.isOnScreen ? $0 : nil
    }
    let window = (own ?? registry.windows.first).flatMap { $0.isConnected ? $0 : nil }
    plan.closing = plan.closing.filter { $0 !== window }
    for scene in plan.closing { scene.isClosing = true }
    if window === plan.surplus { plan.surplus = nil }
    plan.lacksWindow = window == nil
    return window
  }

  private func reportRefusal(to deed: String, _ reason: String, _ event: Event?) {
    let message = "the system would not \(deed): \(reason.printable)"
    onProblem(Diagnostic(.windowRefused, message, severity: .warning), event)
  }

  // MARK: Handing over

  private func show(_ step: Plan.Step, in scene: KnownScene, _ item: PendingEvent, _ plan: Plan) {
    if !scene.isFilled, !step.isFallback,
      scene === item.openedWindow || plan.requested.contains(where: { $0 === scene }),
      let configuration = scene.configuration, configuration.name == plan.configuration(of: step)
    {
      let verb = plan.decision.verb(at: step.index)
      fill(scene, with: configuration.userInfo(from: plan.data(of: step), givenBy: verb))
    }
    carryOut(step, in: scene, item, plan)
  }

  private func carryOut(
    _ step: Plan.Step, in scene: KnownScene?, _ item: PendingEvent, _ plan: Plan
  ) {
    let data = plan.data(of: step)
    plan.finishStep()
    if plan.step != nil { item.handedSteps = item.handedSteps + [(data, step.showsWindow)] }
    handOver(
      data, of: plan.decision, for: plan.event, to: scene, isFallback: step.isFallback, item)
  }
}

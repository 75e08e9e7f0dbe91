import SceneCore

// Tells new events from reports that only repeat, announce or answer something.
extension SceneDispatcher {
  /// The type of the activity with which a dispatcher asks for a window.
  static let requestType = "scene-policy.window"
  static let tokenKey = "token"
  /// How many replies to replies one event may lead to, before they count as a loop.
  private static let longestExchange = 100

  /// Queues `incoming`, and returns whether it was a new event.
  @discardableResult
  func take(
    _ incoming: IncomingEvent, in given: KnownScene?, by route: ReportRoute,
    among earlier: Arrangement? = nil, completion: Completion? = nil
  ) -> Bool {
    let event = incoming.event
    let scene = event.kind.canShowWindow && given?.isDeclared == true ? given : nil
    let item = PendingEvent(incoming, arrival: now, completion: completion)
    item.window = scene
    item.arrangement = earlier ?? registry.arrangement()
    if event.kind == .url, browserVisits.areRecent(at: now) {
      item.earlierBrowserLinks = browserVisits.links
    }

    guard isNewEvent(item, from: incoming, in: scene, by: route), admitsReply(item) else {
      return false
    }
    if let scene { matchAnnouncement(in: scene, with: item) }
    // The user has started the app by asking again for what was held.
    for saved in pending where saved.wait == .launch && saved.event.asksForTheSame(as: event) {
      drop(saved, inFavorOf: item)
    }
    changePending { $0.append(item) }
    guard route != .app else { return true }

    if event.isAction, !event.isDismissal, event.isForeground == nil {
      askWhetherForeground(item, by: route)
    } else {
      notePresentation(of: item, event, in: scene, by: route)
    }
    // Only the scene delegate's report of a custom URL names the app that sent it.
    if route == .view, event.target?.isWebURL == false { item.wait = .delegateReport }
    return true
  }

  private func isNewEvent(
    _ item: PendingEvent, from incoming: IncomingEvent, in scene: KnownScene?, by route: ReportRoute
  ) -> Bool {
    let event = incoming.event
    if incoming.isAnnouncement {
      guard let scene else { return false }
      expectForward(scene)
      // One that came with the connection is announced again.
      if scene.announcement == nil { scene.earlierArrangement = item.arrangement }
      scene.announcement = event
      return false
    }
    if event.kind != .url, event.activity?.type == Self.requestType {
      if let scene { takeRequestedWindow(scene, carrying: incoming) }
      return false
    }
    if let tap = incoming.tap {
      guard tapReports.isRepeat(of: tap, by: route) else { return true }
      if let scene { takeWindow(scene, ofRepeated: item, by: route) }
      return false
    }
    guard let scene, scene.reports.isRepeat(of: event, by: route, at: now) else {
      return true
    }
    let first = pending.last { $0.wait == .delegateReport && $0.event.sharesURL(with: event) }
    if route == .callback, let first {
      first.incoming = incoming
      first.wait = nil
    }
    return false
  }

  /// Whether an event that the app sends from one of its callbacks is not yet part of a loop.
  private func admitsReply(_ item: PendingEvent) -> Bool {
    guard let cause = currentEvent else { return true }
    let replies = cause.replies ?? Replies()
    cause.replies = replies
    item.replies = replies
    item.isReply = true
    if cause.isReply { replies.count += 1 }
    // Only once, since `onProblem` may be part of the loop.
    if cause.isReply, replies.count == Self.longestExchange + 1 {
      onProblem(ReasonToGiveUp.loop.diagnostic(for: item.event.kind), item.event)
    }
    return !cause.isReply || replies.count <= Self.longestExchange
  }

  // MARK: What the system is doing for an event

  private func expectForward(_ scene: KnownScene) {
    scene.hasPurpose = true
    hasLaunched = true
    beginTransition(to: scene)
  }

  /// Takes note that the system is bringing a window forward for `item`, if it is.
  private func notePresentation(
    of item: PendingEvent, _ event: Event, in scene: KnownScene?, by route: ReportRoute
  ) {
    item.wait = nil
    item.isPresented = false
    guard event.kind != .command, !staysInBackground(event) else { return }
    guard let scene else {
      if item.incoming.tap != nil { item.wait = .window }
      return
    }
    item.isPresented = true
    // An action that nobody knows may name a scene, and still leave it in the background.
    if event.isAction, event.isForeground == nil, route != .connection {
      beginTransition(to: scene)
    } else {
      expectForward(scene)
    }
    // A window that is in view already makes no other callback when the system chooses it.
    if scene.state == .active { registry.markUsed(scene) }
  }

  func staysInBackground(_ event: Event) -> Bool {
    event.isAction && policy.app.completing(event).staysInBackground
  }

  /// A response does not say whether its action comes forward, and only a guess could follow the
  /// link of "Mark as read". So the event waits for the answer.
  private func askWhetherForeground(_ item: PendingEvent, by route: ReportRoute) {
    item.wait = .actionOptions
    // Should the scene come forward before the answer, that is no plain launch.
    let claimsScene = route == .connection && item.window?.hasPurpose == false
    if claimsScene { item.window?.hasPurpose = true }
    system.findWhetherForeground(action: item.event.actionID ?? "", category: item.event.category) {
      [weak self, weak item] isForeground in
      guard let self, let item, item.wait == .actionOptions else { return }
      // An answer that comes at once is seen by the run that is due anyway.
      if item.hasWaited { catchUp() }
      item.event.isForeground = isForeground
      if claimsScene, item.window?.hasBeenActive == false { item.window?.hasPurpose = false }
      notePresentation(of: item, item.event, in: item.window, by: route)
      if item.hasWaited { run() }
    }
  }

  private func matchAnnouncement(in scene: KnownScene, with item: PendingEvent) {
    guard let announced = scene.announcement,
      announced.activity?.type == item.event.activity?.type
    else { return }
    if announced.isHandoff, item.event.kind == .activity { item.event.isHandoff = true }
    item.arrangement = scene.earlierArrangement ?? item.arrangement
    scene.announcement = nil
    scene.earlierArrangement = nil
  }

  /// The second report of a tap may be the first to name its window.
  private func takeWindow(_ scene: KnownScene, ofRepeated tap: PendingEvent, by route: ReportRoute)
  {
    let first = pending.first { $0.incoming.tap == tap.incoming.tap && $0.plan == nil }
    if !staysInBackground((first ?? tap).event) {
      if route == .connection || !tap.event.isAction { expectForward(scene) }
      if first?.window == nil { first?.attach(to: scene) }
    }
    release(scene)
  }

  // MARK: The dispatcher's own requests

  func plan(answeredBy incoming: IncomingEvent) -> Plan? {
    guard let activity = incoming.event.activity, activity.type == Self.requestType,
      let token = activity.userInfo[Self.tokenKey]?.string
    else { return nil }
    return pending.lazy.compactMap(\.plan).first { $0.request?.token == token }
  }

  private func takeRequestedWindow(_ scene: KnownScene, carrying incoming: IncomingEvent) {
    if let plan = plan(answeredBy: incoming) {
      expectForward(scene)
      plan.request?.window = scene
      plan.request?.token = nil
      if !scene.hasBeenActive { plan.requested.append(scene) }
    } else if scene.isUnclaimed {
      // It comes too late: its destination has gone elsewhere, or has been decided otherwise.
      closeIfOthersAreConnected(scene)
    }
  }
}

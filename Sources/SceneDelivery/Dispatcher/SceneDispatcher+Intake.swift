import SceneCore

// Tells new events from reports that only repeat, announce or answer something.
extension SceneDispatcher {
  /// The type of the activity with which a dispatcher asks for a window.
  static let requestType = "scene-policy.window"
  static let tokenKey = "token"
  /// Most taps come by one route alone, so the list of those seen once must forget.
  private static let rememberedTaps = 64

  /// Queues `incoming`, and returns whether it was a new event.
  @discardableResult
  func take(
    _ incoming: IncomingEvent, in id: String?, arrangement: SceneRegistry.Arrangement,
    withConnection: Bool, completion: Completion? = nil
  ) -> Bool {
    var (incoming, arrangement) = (incoming, arrangement)
    let entry = id.flatMap { registry.entries[$0] }
    if let entry, withConnection || !incoming.event.isAction {
      entry.hasPurpose = true
      hasLaunched = true
    }
    if entry != nil, incoming.event.kind != .command { beginTransition(to: id) }
    if incoming.isAnnouncement {
      // One that came with the connection is announced again.
      if entry?.handoffType == nil { entry?.earlierArrangement = arrangement }
      entry?.handoffType = incoming.event.activity?.type
      return false
    }
    if isOwnActivity(incoming, in: id) || repeatsTap(incoming, in: id, withConnection) {
      return false
    }
    if let entry, repeatsIntent(incoming.event, entry, withConnection) { return false }
    if let entry, let type = entry.handoffType, incoming.event.continuedType == type {
      incoming.event.isHandoff = incoming.event.kind == .activity
      arrangement = entry.earlierArrangement ?? arrangement
      (entry.handoffType, entry.earlierArrangement) = (nil, nil)
    }
    let item = PendingEvent(
      incoming, in: entry == nil ? nil : id, arrival: clock.now,
      arrangement: keeps(.remembersScenesAtArrival) ? arrangement : nil, completion: completion)
    pending.append(item)
    // A window that is in view already makes no other callback when the system chooses it.
    if let id, item.isPresented, registry.state(of: id) == .active, !incoming.event.isDismissal {
      registry.markUsed(id)
    }
    return true
  }

  /// What the window is to be, if `incoming` answers a request that is still open.
  func stateOfRequestedWindow(_ incoming: IncomingEvent) -> SceneRegistry.Saved? {
    guard let step = plan(answeredBy: incoming)?.steps.first,
      let index = try? policy.indexOfConfiguration(named: step.configuration ?? "")
    else { return nil }
    return SceneRegistry.Saved(configuration: index, userInfo: step.data?.object ?? [:])
  }

  private func plan(answeredBy incoming: IncomingEvent) -> Plan? {
    guard let activity = incoming.event.activity, activity.type == Self.requestType,
      let token = activity.userInfo[Self.tokenKey]?.string
    else { return nil }
    return pending.lazy.compactMap(\.plan).first { $0.request?.token == token }
  }

  private func isOwnActivity(_ incoming: IncomingEvent, in id: String?) -> Bool {
    guard keeps(.knowsOwnActivity), incoming.event.activity?.type == Self.requestType else {
      return false
    }
    if let id, let request = plan(answeredBy: incoming)?.request {
      (request.window, request.token) = (id, nil)
    } else {
      if let id, let entry = registry.entries[id] { release(id, entry) }
      registry.problems.append(
        Diagnostic(
          .spentToken, "a window got the activity of a request that is over, and shows nothing new",
          severity: .warning))
    }
    return true
  }

  /// A tap is reported at most once by each route, so two reports by one route are two taps.
  private func repeatsTap(_ incoming: IncomingEvent, in id: String?, _ withConnection: Bool) -> Bool
  {
    guard keeps(.pairsTapReports), let tap = incoming.tap else { return false }
    let first = unpairedTaps.firstIndex { $0.id == tap && $0.cameWithConnection != withConnection }
    guard let first else {
      unpairedTaps = unpairedTaps.suffix(Self.rememberedTaps - 1) + [(tap, withConnection)]
      return false
    }
    unpairedTaps.remove(at: first)
    guard let id, let entry = registry.entries[id] else { return true }
    let waiting = pending.first { $0.incoming.tap == tap && $0.window == nil && $0.plan == nil }
    waiting?.attach(to: id)
    release(id, entry)
    return true
  }

  /// An intent has no identity, but its second report comes before its scene is active.
  private func repeatsIntent(_ event: Event, _ entry: SceneRegistry.Entry, _ withConnection: Bool)
    -> Bool
  {
    guard keeps(.pairsIntentReports), event.kind == .intent else { return false }
    let first = entry.connectionIntent
    entry.connectionIntent = withConnection ? event : nil
    return !withConnection && first?.type == event.type && first?.target == event.target
  }
}

extension Event {
  /// The type of the activity by which it came, which for a web link is the browser's.
  fileprivate var continuedType: String? {
    kind == .url ? "NSUserActivityTypeBrowsingWeb" : activity?.type
  }
}

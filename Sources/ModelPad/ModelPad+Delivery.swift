import Foundation
import PolicyText
import SceneCore

// Applies a decision: the system's choice, then each of the app's.
//
// The app stage decided against the scenes as they were before the system's choice. So a window
// that the system opens stays, empty, unless a decision keeps it, reuses it or closes it.
extension ModelPad {
  /// What one delivery has done so far.
  private struct Progress {
    let event: Event
    /// Nil unless the event is a drop at the screen's edge.
    let drag: PadAction.Drag?
    /// The scene that the system chose or opened.
    var system: String?
    /// The scenes that this delivery opened, in order.
    var opened: [String] = []
    /// The scenes that the app's decisions went to, in order.
    var used: [String] = []
    var hasReachedRules = false
    /// False for a held event that has lost its window, so that `system` is only a forecast.
    var hasWindow = true
    /// Nil the first time that the event is decided.
    var heldSince: TimeInterval?
    var isDouble = false
  }

  mutating func deliver(_ given: Event, _ drag: PadAction.Drag) throws(Diagnostic) {
    noteArrival()
    var event = given
    event.context = given.context.overlaying(context)
    // An alert with `content-available` wakes the app as it arrives, before anyone can tap it.
    if event.kind.isPush, event.kind != .silent,
      event.userInfo["aps"]?["content-available"]?.isSetFlag == true
    {
      var silent = Event.silent(userInfo: event.userInfo)
      silent.context = event.context
      draft.silentDelivery = try delivery(of: silent, drag)
    }
    draft.delivery = try delivery(of: event, drag)
  }

  private mutating func delivery(of given: Event, _ drag: PadAction.Drag) throws(Diagnostic)
    -> Delivery
  {
    let decided = try Router(policy: policy, scenes: scenes).decideToExplain(given)
    let drag = try settled(drag)
    let isEdgeDrop = given.kind == .drop && given.onto == nil
    var progress = Progress(event: decided.event, drag: isEdgeDrop ? drag : nil)
    let hasReachedApp = try reachApp(decided.decision, &progress)
    guard hasReachedApp else { return try finish(progress, decided, of: given) }
    if given.kind != .launch, given.kind.canShowWindow, given.onto == nil {
      // What was held in the last process comes first, and may change the scenes.
      let count = sessions.count
      var takesEmptyWindow = false
      if let position = held.firstIndex(where: {
        $0.savedIn != nil && $0.event.asksForTheSame(as: given)
      }) {
        takesEmptyWindow = try dropHeldEvent(at: position, forOneIn: progress.system)
      }
      let hasClosedWindow = sessions.count < count
      try takeUpSavedEvents()
      if takesEmptyWindow || hasClosedWindow
        || draft.redeliveries.contains(where: { !$0.decision.isHeld })
      {
        let isEmpty = takesEmptyWindow || !progress.opened.isEmpty
        let waiting = HeldEvent(
          event: given, arrival: time, scene: progress.system, isSceneEmpty: isEmpty)
        return try decideAgain(waiting, in: given.context, isNew: true)
      }
    }
    try carryOut(decided, &progress)
    return try finish(progress, decided, of: given)
  }

  /// Decides a held event, which the app has already. It names the system's window, if it had one.
  ///
  /// - Parameter empty: The window that opened for it, which the rules do not see.
  mutating func redeliver(_ event: Event, heldSince: TimeInterval?, without empty: String?)
    throws(Diagnostic) -> Delivery
  {
    let others = scenes.filter { $0.id != empty }
    let decided = try Router(policy: policy, scenes: others).decideToExplain(event)
    var progress = Progress(event: decided.event, drag: nil)
    progress.system = event.opened?.id ?? decided.decision.system.scene
    progress.hasWindow = event.opened != nil || event.deliveredTo != nil
    progress.opened = event.opened.map { [$0.id] } ?? []
    progress.heldSince = heldSince
    try carryOut(decided, &progress)
    return try finish(progress, decided, of: event)
  }

  /// Does the system's part. False if the app never hears of the event, so that no rule runs.
  private mutating func reachApp(_ decision: Decision, _ progress: inout Progress)
    throws(Diagnostic) -> Bool
  {
    let event = progress.event
    if let onto = event.onto, !screen.shows(.scene(onto)) {
      draft.notes.append("\(onto) was off screen; the user has to switch to it during the drag")
    }
    if let why = reasonAppHearsNothing(of: event) {
      draft.notes.append(why)
      return false
    }
    guard !refuses(event, decision.system) else { return false }
    if event.kind == .arrival {
      let presents = decision.action == .ignore ? "presents nothing" : "presents it"
      emit(.willPresent, for: nil, detail: presents)
    } else if event.kind == .command {
      launch()
      progress.system = decision.system.scene
    } else if let callback = Self.backgroundCallback(for: event, decision) {
      launch()
      emit(callback, for: nil, detail: (event.actionID ?? event.type)?.shortened(to: 120))
      progress.system = decision.system.scene
    } else if decision.system.action != .ignore {
      try applySystemChoice(decision.system, &progress)
      if decision.action == .background, !decision.isHeld {
        draft.notes.append("`background` cannot undo the system stage: a window came forward")
      }
    }
    return true
  }

  private func reasonAppHearsNothing(of event: Event) -> String? {
    if !event.wakesApp {
      return "the system handles this push alone: only `content-available` wakes the app"
    }
    guard event.kind == .arrival, appState != .active else { return nil }
    return "the app is not in front, so the system presents the notification without asking it"
  }

  /// Applies the rules' decisions, unless the app has just had this event in another form.
  private mutating func carryOut(_ decided: Explanation.Deferred, _ progress: inout Progress)
    throws(Diagnostic)
  {
    var inheritsWindow = false
    if progress.heldSince == nil {
      progress.isDouble = try isDouble(decided, in: progress.system, isSceneEmpty: &inheritsWindow)
    }
    if inheritsWindow, progress.opened.isEmpty, let id = progress.system { progress.opened = [id] }
    guard progress.isDouble else { return try applyRules(decided.decision, &progress) }
    if let id = progress.opened.first {
      try closeUnwanted(id, "which the system opened for the double")
    }
  }

  private mutating func applyRules(_ decision: Decision, _ progress: inout Progress)
    throws(Diagnostic)
  {
    progress.hasReachedRules = true
    if let link = decision.externalLink {
      draft.notes.append("the app gives \(link.quoted) to the browser")
    }
    let first = (
      decision.action, decision.subject, decision.scene, decision.configuration, decision.data
    )
    let rest = decision.also.map { ($0.action, $0.subject, $0.scene, $0.configuration, $0.data) }
    for (index, (action, subject, id, name, data)) in ([first] + rest).enumerated() {
      let verb = decision.verb(at: index)
      if action == .close {
        try close(id, of: name, isSystems: verb.usesSystemChoice, progress)
      } else if action == .activate || action == .open, let name {
        let id = id ?? (subject == .system ? progress.system : nil)
        try go(to: id, of: configuration(named: name), verb, data: data, &progress)
        if subject == .system, progress.system == nil { progress.system = progress.used.last }
      }
    }
  }

  /// Nil unless the app handles the event with no window. A plain tap or a link always shows one.
  private static func backgroundCallback(for event: Event, _ decision: Decision) -> Callback.Name? {
    if event.kind == .silent { return .didReceivePush }
    if event.staysInBackground { return .didReceiveResponse }
    guard decision.action == .background else { return nil }
    if event.kind == .intent { return .performIntent }
    // An action that nobody has declared is taken to be the sort that its rule expects.
    return event.actionID != nil && event.isForeground == nil ? .didReceiveResponse : nil
  }

  private mutating func applySystemChoice(_ choice: Choice, _ progress: inout Progress)
    throws(Diagnostic)
  {
    let id: String
    if let open = choice.scene {
      id = open
    } else {
      id = addSession(
        try configuration(named: choice.configuration ?? ""), id: progress.event.opened?.id)
      progress.opened.append(id)
    }
    progress.system = id
    try present(id, with: EntryPoint.of(progress.event), progress)
  }

  private mutating func present(_ id: String, with entryPoint: EntryPoint?, _ progress: Progress)
    throws(Diagnostic)
  {
    if let drag = progress.drag { try place(id, by: drag) } else { try bringForward(id) }
    settle(entryPoint, at: id)
  }

  /// The latest scene of a configuration that this delivery opened, and has not closed.
  private func latestOpened(of name: String?, _ progress: Progress) -> String? {
    progress.opened.last { id in find(id).map { sessions[$0].scene.configuration == name } ?? false
    }
  }

  private mutating func close(
    _ id: String?, of name: String?, isSystems: Bool, _ progress: Progress
  ) throws(Diagnostic) {
    let id = id ?? (isSystems ? progress.system : latestOpened(of: name, progress))
    if let id, find(id) != nil { try close(id) }
  }

  /// Activates or opens a scene for one of the app's decisions.
  private mutating func go(
    to given: String?, of configuration: SceneConfiguration, _ verb: Directive.Verb,
    data: JSONValue?, _ progress: inout Progress
  ) throws(Diagnostic) {
    var chosen = given
    switch verb {
    case .keep: chosen = chosen ?? progress.system
    case .activate, .reuse, .resolve:
      chosen = chosen ?? latestOpened(of: configuration.name, progress)
    case .open, .background, .ignore, .close, .closeSystem, .redirect, .hold, .external: break
    }
    if let id = chosen, find(id) == nil { chosen = nil }
    if chosen == nil, let (id, why) = substitute(forNew: configuration) {
      draft.notes.append("\(id) stands in for a new \(configuration.name.quoted): \(why)")
      chosen = id
    }
    guard chosen != nil || configuration.role == .application else {
      let role = configuration.role.name.quoted
      return draft.notes.append("\(configuration.name.quoted) cannot open: no \(role) is connected")
    }
    if chosen == nil, refusesNewWindow() { return }
    let id = chosen ?? addSession(configuration)
    if chosen == nil { progress.opened.append(id) }

    let index = try index(of: id)
    if progress.opened.contains(id), !progress.used.contains(id) {
      sessions[index].scene.activity = progress.event.activity
      if sessions[index].scene.configuration == configuration.name {
        try setUserInfo(configuration.userInfo(from: data, givenBy: verb), at: index)
      }
    }
    sessions[index].isStray = false
    // A launch with no data shows nothing, and leaves the window to an event that is held in it.
    if data != nil || progress.event.kind != .launch { markFilled(index) }
    progress.used.append(id)
    // The system's scene has the event already, and needs no activity to be told of it.
    let hasEvent = id == progress.system && sessions[index].scene.state == .active
    try present(id, with: hasEvent ? nil : data.map(EntryPoint.carrying), progress)
  }

  private mutating func finish(
    _ progress: Progress, _ decided: Explanation.Deferred, of event: Event
  ) throws(Diagnostic) -> Delivery {
    let isHeld = decided.decision.isHeld && progress.hasReachedRules
    if isHeld {
      let scene = progress.hasWindow ? progress.system : nil
      try hold(
        HeldEvent(
          event: event, arrival: progress.heldSince ?? time, scene: scene,
          isSceneEmpty: !progress.opened.isEmpty))
    }
    for id in progress.opened where !isHeld {
      guard let index = find(id) else { continue }
      if !progress.used.contains(id) {
        sessions[index].isStray = true
        draft.notes.append(
          "\(id) is a stray empty window: the system opened it, and the rule did not use it; "
            + "`keep` fills it, and `close(system)` removes it")
      }
      noteUnusableConditions(of: id)
    }
    draft.subject = progress.used.first { find($0) != nil }
    return Delivery(
      decided, of: event, system: progress.system, used: progress.used, isDouble: progress.isDouble)
  }

  /// A new scene may lack a `$name` until the app fills it in, so this is no error yet.
  mutating func noteUnusableConditions(of id: String) {
    do {
      try checkConditions(of: id)
    } catch {
      draft.notes.append("\(error.message); `update` it before the next event")
    }
  }
}

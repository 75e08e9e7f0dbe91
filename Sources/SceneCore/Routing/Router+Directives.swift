// Turning a rule's decisions into choices. Each sees the scenes as those before it left them.
extension Router {
  /// Completes a decision that no rule has made.
  func applyNoRule(to decision: inout Decision) throws(Diagnostic) {
    guard decision.kind == .command, decision.system.reason == .command else { return }
    decision.choice = try choiceForCommand()
    decision.subject = decision.choice.scene == nil ? .new : .existing
  }

  /// Makes `decision` what a rule's `directives` come to. They have no `redirect` left.
  ///
  /// - Parameters:
  ///   - directives: They give up the first one's data.
  ///   - decision: Has the system's choice.
  ///   - link: The `url` event that the rule saw, if the rules ran again.
  ///   - meter: The time that is left.
  @inline(__always) func apply(
    _ directives: inout FilledDirectives, to decision: inout Decision,
    after link: Event? = nil, meter: inout WorkMeter
  ) throws(Diagnostic) {
    decision.verb = directives.first.verb
    if decision.verb != .keep || decision.kind == .command || !directives.further.isEmpty {
      try choose(by: directives, for: &decision, after: link, meter: &meter)
    }
    decision.data = directives.first.takeDecisionData()
  }

  @inline(never) private func choose(
    by directives: FilledDirectives, for decision: inout Decision, after link: Event?,
    meter: inout WorkMeter
  ) throws(Diagnostic) {
    let first = directives.first
    var windows = OpenedWindows(system: decision.system)
    decision.choice = try choice(
      for: first, kind: decision.kind, system: decision.system, after: link, meter: &meter)
    decision.subject = windows.subject(of: decision.choice, by: first.verb, in: self)
    if first.verb == .external { decision.extras.externalLink = first.argument.string }
    let targets = directives.indices.compactMap {
      directives[$0].verb == .resolve ? directives[$0].argument.string : nil
    }
    if !targets.isEmpty { decision.extras.resolvedTargets = targets }
    guard !directives.further.isEmpty else { return }
    decision.extras.also = try steps(of: directives, after: decision, link, &windows, &meter)
    decision.extras.furtherVerbs = directives.further.map(\.verb)
  }

  /// What the directives after the first come to.
  @inline(never) private func steps(
    of directives: FilledDirectives, after decision: Decision, _ link: Event?,
    _ windows: inout OpenedWindows, _ meter: inout WorkMeter
  ) throws(Diagnostic) -> [Decision.Step] {
    let resolves = directives.further.contains { $0.verb.argument == .target }
    var steps: [Decision.Step] = []
    var router = self
    var last = decision.choice
    var lastData = directives.first.decisionData
    for directive in directives.further {
      guard meter.readClock() else { throw policy.limits.exceeded(.time) }
      router = try router.applying(last, data: lastData, resolves: resolves)
      // An earlier decision may have closed the system's scene.
      if directive.verb.usesSystemChoice, let id = decision.system.scene {
        _ = try router.rank(of: id, namedBy: directive.verb == .keep ? "`keep`" : "`close(system)`")
      }
      last = try router.choice(
        for: directive, kind: decision.kind, system: decision.system, after: link, meter: &meter)
      lastData = directive.decisionData
      steps.append(
        Decision.Step(
          action: last.action, scene: last.scene, configuration: last.configuration, data: lastData,
          subject: windows.subject(of: last, by: directive.verb, in: router)))
    }
    return steps
  }

  private func choice(
    for directive: FilledDirective, kind: Event.Kind, system: Choice, after link: Event?,
    meter: inout WorkMeter
  ) throws(Diagnostic) -> Choice {
    let verb = directive.verb
    if verb.showsWindow, !kind.canShowWindow {
      let cause =
        kind == .silent ? "a silent push has nothing to tap" : "nobody has tapped \(kind.phrase)"
      throw Diagnostic(
        .invalidDecision, "\(cause), so `\(verb)` cannot bring a window up",
        help: "use `background`, `ignore` or `close`, or take `\(kind)` out of the rule's `on`")
    }
    switch verb {
    case .activate:
      let rank = try rank(of: directive.text("a scene's id"), namedBy: "`activate`")
      return scenes.choice(.activate, rank, reason: .rule)
    case .close:
      let rank = try rank(of: directive.text("a scene's id"), namedBy: "`close`")
      return scenes.choice(.close, rank, reason: .rule)
    case .open, .reuse:
      let index = try policy.indexOfConfiguration(named: directive.text("a configuration's name"))
      try directive.checkDataIsUserInfo()
      if verb == .reuse, let rank = frontmost(ofConfiguration: index) {
        return scenes.choice(.activate, rank, reason: .rule)
      }
      return opening(index, reason: .rule)
    case .resolve:
      let target = try directive.text("a target")
      guard let link, link.target?.hasSameBytes(as: target) == true else {
        let event = Event(kind: link == nil ? kind : .url, target: target)
        return try choice(resolving: event, meter: &meter)
      }
      let choice = try choice(resolving: link, meter: &meter)
      // The system's own scene is in front already, so it settles a tie.
      guard let rank = system.scene.flatMap(rank(of:)), choice.candidateRanks.contains(rank) else {
        return choice
      }
      return scenes.choice(among: choice.candidateRanks, winner: rank, reason: choice.reason)
    case .redirect:
      throw Diagnostic(.invalidDecision, "`redirect` has no effect until the rules have run again")
    case .background: return Choice(.background, reason: .rule)
    case .ignore: return Choice(.ignore, reason: .rule)
    case .external: return Choice(.ignore, reason: .external)
    case .hold:
      guard kind.canBeHeld else {
        throw Diagnostic(
          .invalidDecision, "\(kind.phrase) cannot wait, so `hold` cannot put it off",
          help: "give the rule an `on` without `\(kind)`")
      }
      return Choice(.background, reason: .held)
    case .keep:
      return kind == .command && system.reason == .command ? try choiceForCommand() : system
    case .closeSystem:
      guard system.configuration != nil else {
        throw Diagnostic(
          .invalidDecision, "`close(system)` has nothing to close: no scene was chosen")
      }
      return Choice(.close, scene: system.scene, configuration: system.configuration, reason: .rule)
    }
  }

  /// The scenes after `choice`. A new one has the empty id, which no open scene can have.
  ///
  /// - Parameter resolves: Whether anything will ask a new scene's conditions.
  private func applying(_ choice: Choice, data: JSONValue?, resolves: Bool) throws(Diagnostic)
    -> Router
  {
    var scenes = scenes
    switch (choice.action, choice.scene.flatMap(rank(of:))) {
    case (.activate, let rank?): scenes.insert(scenes.remove(at: rank), at: 0)
    case (.close, let rank?): scenes.remove(at: rank)
    case (.open, _):
      let scene = OpenScene(
        id: "", configuration: choice.configuration ?? "", state: .active,
        userInfo: data?.object ?? [:])
      scenes.insert(try PreparedScene(scene, under: policy, withConditions: resolves), at: 0)
    default: return self
    }
    return try Router(policy: policy, ranked: scenes, isForFewEvents: ruleIndex == nil)
  }
}

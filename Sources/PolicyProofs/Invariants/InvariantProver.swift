import SceneCore

/// Looks for an event that breaks an ``Invariant``.
final class InvariantProver {
  private let claim: Invariant
  private let condition: Condition
  private let space: EventSpace
  private let model: PolicyModel
  private let search: WitnessSearch

  private var store: FormulaStore { space.store }

  init(_ claim: Invariant, _ policy: Policy, windows: Router?, budget: Int) throws(Diagnostic) {
    self.claim = claim
    condition = claim.condition
    space = EventSpace(policies: [policy], budget: budget)
    space.samples.include(condition)
    model = try PolicyModel(in: space, windows: windows)
    model.followsTies = !claim.allowsTies
    model.opened = claim.opened
    model.configurationInQuestion = claim.decision.members["configuration"]?.string
    search = WitnessSearch(in: space, windows: windows.map { [$0] })
    search.likelyValues = claim.decision.data.flatMap { $0.object?.values ?? [] }
    search.triesTies = !claim.allowsTies
  }

  func verdict() -> Invariant.Verdict {
    if let obstacle = Input.obstacle(toProofsOf: model.policy) { return unknown(obstacle) }
    let ranges = EventShape.all.filter { claim.kinds.contains($0.kind) }.map {
      Lead($0, range(in: $0))
    }
    let gate = gate
    let leads = ranges.lazy.map { Lead($0.shape, self.store.all($0.events, gate)) }
      .filter { self.space.mayHold($0.events, in: $0.shape) }.flatMap(leads)
    switch search.find(leads, where: { breach(in: $0) != nil }) {
    case .found(let trial):
      return .broken(witness: delivering(trial).situation, account: breach(in: trial) ?? "")
    case .unknown(let obstacle): return unknown(obstacle)
    case .impossible: break
    }
    // The formulas allow events that cannot exist, so a claim about none could still be proved.
    switch search.find(ranges, where: { isInRange($0.event) }) {
    case .found: return claim.quantifier == .always || mayBeGiven ? .proved : .neverGiven
    case .impossible: return .vacuous
    case .unknown(let obstacle):
      return unknown(
        Obstacle(
          "no event was found that meets the `kind` and `when`, and \(obstacle.cause)",
          at: obstacle.place, help: "check that some event can meet the `when`, or simplify it"))
    }
  }

  private func unknown(_ obstacle: Obstacle) -> Invariant.Verdict {
    .unknown(Diagnostic(.init("unknown"), obstacle.cause, at: obstacle.place, help: obstacle.help))
  }

  // MARK: Formulas

  /// The events that the claim is about.
  private func range(in shape: EventShape) -> Formula {
    let meets = model.translator(shape).formula(for: condition.node)
    if shape.kind == .drop, model.areWindowsGiven {
      let landings = [.null] + model.router.scenes.map { JSONValue.string($0.id) }
      let onto = space.variable(for: FieldSteps("onto"))
      return store.all(meets, store.any(landings.map { space.formula(onto, is: $0) }))
    }
    guard shape.kind == .command, let sender = claim.sender else { return meets }
    return store.all(meets, space.formula(space.variable(for: .sender), is: sender))
  }

  /// No rule, function or redirect can give a screen while its `requires` is false. So only these
  /// events can break a claim that it is never shown.
  private var gate: Formula {
    guard claim.quantifier == .never else { return .yes }
    let screens = claim.decision.data.compactMap { try? model.policy.screens.screen(of: $0) }
    return store.all(screens.map(model.translator(EventShape(kind: .launch)).gate))
  }

  /// Whether some event, in the claim's range or not, may get its decision.
  private var mayBeGiven: Bool {
    EventShape.all.contains { shape in
      let steps = model.appStage(shape).steps
      let ignored = model.cases(of: Ranking([RuleStep](), in: store), shape, within: .yes)
      return steps.contains { $0.mayLeadBeyond || mayBreach($0, within: $0.events, shape) }
        || ignored.contains { breaches($0.forecast, nil) != .no }
    }
  }

  /// The events of `range` that may break the claim.
  private func leads(in range: Lead) -> [Lead] {
    let stage = model.appStage(range.shape)
    var leads = leads(from: stage, range)
    for (events, translator, entrances) in model.stagesBeyond(stage) {
      let within = Lead(range.shape, store.all(range.events, events))
      leads += self.leads(from: Ranking(translator.steps, in: store), within).map { lead in
        let obstacle = entrances.first.flatMap(obstacle(toFollowing:))
        return Lead(lead.shape, lead.events, steps: entrances + lead.steps, obstacle: obstacle)
      }
    }
    return leads
  }

  private func leads(from stage: Ranking<RuleStep>, _ range: Lead) -> [Lead] {
    let cases = model.cases(of: stage, range.shape, within: range.events) { step, taken in
      mayBreach(step, within: store.all(range.events, taken()), range.shape)
    }
    // One lead for each step, so that a witness for one is not lost among the guesses for another.
    var leads: [Lead] = []
    for item in cases {
      let events = store.all(range.events, item.events, breaches(item.forecast, item.step))
      guard events != .no else { continue }
      if let last = leads.last, last.steps.first?.events == item.step?.events,
        last.steps.first?.body == item.step?.body
      {
        leads[leads.count - 1].events = store.any(last.events, events)
      } else {
        leads.append(
          Lead(
            range.shape, events, steps: item.step.map { [$0] } ?? [], obstacle: obstacle(to: item),
            configurations: claim.decision.configurations))
      }
    }
    return leads
  }

  /// Most steps of a table of links cannot give a certain decision, whatever the windows, and then
  /// `events` is not even worked out.
  private func mayBreach(
    _ step: RuleStep, within events: @autoclosure () -> Formula, _ shape: EventShape
  ) -> Bool {
    if step.isRefusal, claim.allowsUnsafeLinks { return false }
    let breaching = claim.quantifier == .never ? breaches(Forecast(outlining: step), step) : .yes
    return breaching != .no && space.mayHold(store.all(events(), breaching), in: shape)
  }

  /// The events for which `forecast` may break the claim.
  private func breaches(_ forecast: Forecast, _ step: RuleStep?) -> Formula {
    var fields = forecast.effect.object ?? [:]
    fields["reason"] =
      step?.isRefusal == true ? .string(Decision.Reason.unsafeLink.rawValue) : forecast.reason
    fields["rule"] = JSONValue(step?.rule?.name)
    if let step, step.translator.hop?.isBeyond == true, step.rule == nil {
      let redirecting = model.policy.rules.filter {
        space.functions.mayRedirect($0, in: model.policy)
      }
      fields["rule"] = Forecast.oneOf(redirecting.map { .string($0.name) })
    }
    return switch claim.quantifier {
    case .always: forecast.mayFail ? .yes : !claim.decision.isSurelyMet(by: fields, in: space)
    case .never: forecast.isFailure ? .no : claim.decision.mayBeMetByAnyStep(of: fields, in: space)
    }
  }

  /// Why the case's decision is not known well enough to hold it against the claim.
  private func obstacle(to item: PolicyModel.Case) -> Obstacle? {
    guard let step = item.step, let rule = step.rule else { return nil }
    if step.directives == nil { return obstacle(toFollowing: step) }
    if item.forecast.effect["unresolved"] != nil {
      let cause = model.areWindowsGiven ? "a `field`, or a tie" : "which windows are open"
      return Obstacle(
        "the decision of \(rule.title) depends on \(cause)", at: rule.place)
    }
    return claim.decision.readsData && item.forecast.effect.hasField
      ? Obstacle("the data of \(rule.title) depends on a `field`", at: rule.place) : nil
  }

  private func obstacle(toFollowing step: RuleStep) -> Obstacle? {
    guard let rule = step.rule, step.body != .failure else { return nil }
    return step.isFunction
      ? .function(of: rule)
      : Obstacle("the redirect of rule \(rule.name.quoted) is not followed", at: rule.place)
  }

  // MARK: The engine

  private func isInRange(_ event: Event) -> Bool {
    claim.kinds.contains(event.kind) && (try? model.router.evaluate(condition, for: event)) == true
      && (event.kind != .command
        || claim.sender.map { $0 == JSONValue(event.deliveredTo) } != false)
  }

  private func delivering(_ trial: WitnessSearch.Trial) -> WitnessSearch.Trial {
    guard let opened = claim.opened else { return trial }
    var situation = trial.situation
    situation.event.opened = opened
    return WitnessSearch.Trial(situation, in: search)
  }

  /// How the engine's decision breaks the claim; nil if it does not.
  private func breach(in trial: WitnessSearch.Trial) -> String? {
    let windows = [trial.event.onto, trial.event.deliveredTo].compactMap { $0 }
    guard isInRange(trial.event), windows.allSatisfy(trial.situation.scenes.map(\.id).contains)
    else { return nil }
    let result = delivering(trial).result(by: 0)
    guard case .success(let decision) = result else {
      // Windows that were made up may not suit the policy, and that is no fault of its own.
      let isUsable =
        model.areWindowsGiven
        || (try? Router(policy: model.policy, scenes: trial.situation.scenes)) != nil
      return claim.quantifier == .always && isUsable ? result.account : nil
    }
    let isRefused = decision.reason == .unsafeLink
    if isRefused, claim.allowsUnsafeLinks { return nil }
    func breaks(_ fields: JSONObject) -> Bool {
      claim.quantifier == .always
        ? claim.decision.isSurelyMet(by: fields, in: space) == .no
        : claim.decision.mayBeMetByAnyStep(of: fields, in: space) == .yes
    }
    var fields = decision.json(source: nil).object ?? [:]
    if breaks(fields) {
      return (trial.situation.tieWinner.map { "if the tie goes to \($0.quoted), " } ?? "")
        + result.account
        + (isRefused ? "; `{ allow_unsafe_link = true }` leaves such links out" : "")
    }
    // After a redirect, the window that the system chose wins a tie that it is in.
    guard !claim.allowsTies, decision.verb == .resolve,
      decision.via.isEmpty && decision.kind != .command || decision.scene != decision.system.scene
    else { return nil }
    for scene in trial.situation.scenes where decision.candidates.contains(scene.id) {
      fields["scene"] = .string(scene.id)
      fields["configuration"] = .string(scene.configuration)
      if breaks(fields) { return "`resolve` ends in a tie that may go to \(scene.id.quoted)" }
    }
    return nil
  }
}

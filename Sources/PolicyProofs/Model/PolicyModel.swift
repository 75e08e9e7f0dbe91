import SceneCore

/// A policy and its open windows as formulas: for which events, what decision.
///
/// It never leaves out a decision that the engine can make, so what no case allows cannot happen.
final class PolicyModel {
  let space: EventSpace
  let side: Int
  /// The open windows. For any windows, one of each configuration stands for all of its sort.
  let router: Router
  let areWindowsGiven: Bool
  /// Whether each candidate of a tie is a case. Otherwise the frontmost wins.
  var followsTies = false
  /// The window that a device made for every event, if it did.
  var opened: Event.OpenedScene?
  /// With any windows, a configuration that the cases must tell from the others.
  var configurationInQuestion: String?
  var knownWindowOptions: [JSONValue: [SystemOption]] = [:]
  var knownResolutions: [JSONValue: [Branch<Choice?>]] = [:]
  private var systemStages: [EventShape: Ranking<Choice?>] = [:]
  private var reachedEvents: [EventShape: Formula] = [:]
  private var appStages: [EventShape: Ranking<RuleStep>] = [:]

  var policy: Policy { space.policies[side] }
  var store: FormulaStore { space.store }

  /// - Parameter router: The open windows; nil for any.
  init(in space: EventSpace, side: Int = 0, windows router: Router?) throws(Diagnostic) {
    self.space = space
    self.side = side
    let policy = space.policies[side]
    self.router =
      if let router { router } else { try policy.bareRouter(policy.configurations.map(\.name)) }
    areWindowsGiven = router != nil
    if let router { space.samples.include(conditionsOf: router.scenes) }
  }

  func translator(_ shape: EventShape) -> Translator {
    Translator(in: space, side: side, shape: shape)
  }

  func systemStage(_ shape: EventShape) -> Ranking<Choice?> {
    let stage = systemStages[shape] ?? Ranking(systemOptions(translator(shape)), in: store)
    systemStages[shape] = stage
    return stage
  }

  /// The system stage, with only what `diff` compares of each choice.
  func systemEffects(_ shape: EventShape) -> Ranking<JSONValue> {
    systemStage(shape).map { $0?.effect ?? Decision.failure }
  }

  func appStage(_ shape: EventShape) -> Ranking<RuleStep> {
    let stage = appStages[shape] ?? Ranking(translator(shape).steps, in: store)
    appStages[shape] = stage
    return stage
  }

  /// Call it when `space.slice` changes, since the steps depend on that.
  func forgetAppStages() { appStages = [:] }

  /// A further run of the rules, on any link, for the events that `stage` may send through a
  /// redirect that is not followed.
  func stagesBeyond(_ stage: Ranking<RuleStep>) -> [(
    events: Formula, translator: Translator, entrances: [RuleStep]
  )] {
    let places = stage.options.indices.filter { stage.options[$0].value.mayLeadBeyond }
    return [Translator.Hop.Keep.resolve, .background, .sender].compactMap { keep in
      let entrances = places.compactMap { place -> RuleStep? in
        var step = stage.options[place].value
        let kept = step.rule.map(step.translator.keepsAfterRedirect)?.first { $0.value == keep }
        step.events = store.all(stage.events(takenBy: place), kept?.events ?? .no)
        return step.events == .no ? nil : step
      }
      guard let translator = entrances.first?.translator.beyond(keep) else { return nil }
      let events = store.all(
        store.any(entrances.map(\.events)), translator.isAppsLink(translator.target))
      return (events, translator, entrances)
    }
  }

  /// The events for which the system may go on to ask the rules.
  func reached(_ shape: EventShape) -> Formula {
    if let known = reachedEvents[shape] { return known }
    let events = systemStage(shape).options.reversed().reduce(Formula.no) { later, option in
      guard option.value.reachesRules else { return store.all(!option.blocks, later) }
      return later == .yes ? .yes : store.any(option.events, later)
    }
    reachedEvents[shape] = events
    return events
  }

  /// The system's choices for the events of `focus`, each with what rules then read in `system`.
  /// The steps that read it must have been made already.
  func branches(_ shape: EventShape, within focus: Formula) -> [Branch<Choice?>] {
    let stamp = translator(shape).stamp(of: .windows)
    let paths = space.systemPaths.filter { $0.stamp == stamp }
    return space.branches(of: systemStage(shape), within: focus).map { events, choice in
      guard let choice else { return (events, nil) }
      return (
        store.all([events] + paths.map { pin($0.variable, at: $0.path, after: choice) }), choice
      )
    }
  }

  /// That `variable`, which stands for a key path into `system`, has the value that `choice` gives it.
  private func pin(_ variable: Int, at path: FieldSteps, after choice: Choice) -> Formula {
    let key = path.steps.dropFirst().first?.key.flatMap(Choice.Key.init)
    switch key {
    case .action, .configuration, .reason: break
    // Who else tied is left open.
    case .tie, .candidates, nil: return .yes
    case .scene where areWindowsGiven || choice.scene == nil: break
    case .scene:
      if path == FieldSteps("system", "scene", "id") { return space.isSet(variable) }
      // Of a window that stands for many, only what its configuration settles is known.
      guard ["configuration", "role"].contains(where: { path.after("system", "scene", $0) != nil })
      else { return .yes }
    }
    return space.formula(variable, is: router.value(of: path.term, after: choice))
  }
}

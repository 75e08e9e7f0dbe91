import SceneCore

/// Finds ties, shadowed rules, unreachable scenes and dead conditions, over every identifier.
///
/// That there is no shadowed rule or unreachable scene is a claim that some event exists for each.
/// So the engine must be seen to decide by each rule, and to open each scene.
package final class Verifier {
  let policy: Policy
  let space: EventSpace
  /// The scenes that were given, or one of each configuration with only what is certain of it.
  let router: Router
  let hasScenes: Bool
  /// What is claimed of rules and configurations holds whichever scenes are open.
  let model: PolicyModel
  let search: WitnessSearch
  /// For the questions about the open scenes' conditions.
  let targetSearch: WitnessSearch
  var report = ProofReport()
  let progress: (String) -> Void
  /// The policy as it is if every function passes.
  let unhindered: Policy
  private var knownSteps: [EventShape: [ReachedStep]] = [:]

  var store: FormulaStore { space.store }

  /// - Parameter router: The open scenes. With none, one of each configuration is open.
  package static func verify(
    _ policy: Policy, scenes router: Router?, budget: Int = ProofReport.standardBudget,
    progress: @escaping (String) -> Void = { _ in }
  ) throws(Diagnostic) -> ProofReport {
    let verifier = try Verifier(policy, scenes: router, budget: budget, progress: progress)
    if let obstacle = Input.obstacle(toProofsOf: policy) {
      let place = SourcePlace(file: policy.file)
      verifier.report.addUnknown(.shadowedRule, "whether each rule can decide", obstacle, at: place)
      return verifier.report
    }
    try verifier.checkScenes()
    verifier.checkRules()
    verifier.checkConfigurations()
    verifier.checkScreens()
    return verifier.report
  }

  private init(
    _ policy: Policy, scenes router: Router?, budget: Int, progress: @escaping (String) -> Void
  ) throws(Diagnostic) {
    self.policy = policy
    self.progress = progress
    self.router = if let router { router } else { try Self.routerWithOneOfEach(policy) }
    hasScenes = router != nil
    space = EventSpace(policies: [policy], budget: budget)
    model = try PolicyModel(in: space, windows: nil)
    search = WitnessSearch(in: space, windows: nil)
    targetSearch = WitnessSearch(in: space, windows: [self.router])
    space.samples.include(conditionsOf: self.router.scenes)
    var unhindered = policy
    if policy.hasRuleFunctions {
      unhindered.rules = policy.rules.map {
        $0.function == nil ? $0 : $0.with(kinds: Event.KindSet([]))
      }
    }
    self.unhindered = unhindered
  }

  /// A step of the rules, on the first event or after any redirects.
  struct ReachedStep {
    let stage: Ranking<RuleStep>
    let place: Int
    /// The events that get to its stage.
    var entry = Formula.yes
    /// The steps whose redirects lead there, if those are not followed.
    var entrances: [RuleStep] = []

    var step: RuleStep { stage.options[place].value }
  }

  func steps(in shape: EventShape) -> [ReachedStep] {
    if let known = knownSteps[shape] { return known }
    let stage = model.appStage(shape)
    var steps = stage.options.indices.map { ReachedStep(stage: stage, place: $0) }
    for (events, translator, entrances) in model.stagesBeyond(stage) {
      let beyond = Ranking(translator.steps, in: store)
      steps += beyond.options.indices.map {
        ReachedStep(stage: beyond, place: $0, entry: events, entrances: entrances)
      }
    }
    knownSteps[shape] = steps
    return steps
  }

  /// The events that `reached` takes, of those in `scope`.
  func lead(to reached: ReachedStep, within scope: Formula) -> Lead {
    let events = store.all(scope, reached.entry, reached.stage.events(takenBy: reached.place))
    let function = reached.entrances.first(where: \.isFunction)?.rule
    return Lead(
      reached.step.translator.shape, events, steps: [reached.step] + reached.entrances,
      obstacle: function.map(Obstacle.function), at: reached.step.rule?.place)
  }

  /// What `version`, a variant of the policy, makes of an event that a device can make.
  func result(of trial: WitnessSearch.Trial, by version: Policy) -> Change.Side? {
    guard EventShape.includes(trial.event),
      let router = try? Router(policy: version, scenes: trial.situation.scenes)
    else { return nil }
    return search.decide(trial.situation, with: router)
  }

  /// Looks for a situation that passes `test` under the policy as it is, or if its functions pass.
  func findEvidence(
    among leads: some Sequence<Lead>, real: Policy, unhindered: Policy,
    needsFunctions: Bool, where test: (WitnessSearch.Trial, Change.Side) -> Bool
  ) -> WitnessSearch.Answer {
    func passes(_ trial: WitnessSearch.Trial, _ version: Policy) -> Bool {
      result(of: trial, by: version).map { test(trial, $0) } == true
    }
    let answer = search.find(leads) { passes($0, unhindered) || needsFunctions && passes($0, real) }
    guard case .found(let trial) = answer else { return answer }
    report.evidence.append(trial.situation)
    if !report.hasRulesBehindFunctions, real.hasRuleFunctions {
      report.hasRulesBehindFunctions = !passes(trial, real)
    }
    return answer
  }
}

/// What the app makes of one event: its rules in order until one decides, and again after each
/// redirect.
///
/// ``apply(_:shown:to:_:)`` is the only code that applies a rule. The rule index only spares it the
/// rules that cannot apply, and the tests that the index has made itself.
struct AppStage: ~Copyable {
  /// What the rules came to.
  private enum Ruling {
    case undecided
    /// The decision names the rule, whose index this is.
    case decided(Int)
    /// The link is the argument of the directive that the rule at this index gave.
    case redirected(Int)
    /// The link is refused at the route of the rule with this index.
    case unsafeLink(Int)

    /// Nil if the rule passes.
    init?(_ outcome: Rule.Outcome, ofRule index: Int) {
      switch outcome {
      case .decided, .barred: self = .decided(index)
      case .redirected: self = .redirected(index)
      case .unsafeLink: self = .unsafeLink(index)
      default: return nil
      }
    }
  }

  private let trace: DecisionTrace?
  /// Of the event that the rules last ran on.
  private var evaluation: Evaluation
  /// Those of the rule that was last asked for them.
  private var directives = FilledDirectives(.keep)
  /// The `url` event that the rules last ran on, if they ran again, and how often they have.
  private var link: Event?
  private var hop = 0
  /// Whether a function has been called, so that the policy's runtime is taken.
  private var holdsRuntime = false

  /// `system` is nil if no rule reads it.
  @inline(__always) init(
    _ event: Event, after system: consuming Choice?, in router: Router, meter: WorkMeter,
    trace: DecisionTrace?
  ) {
    evaluation = Evaluation(of: event, in: router.policy.environment, meter: meter, system: system)
    self.trace = trace
  }

  /// Makes `decision`, which is the system's, the app's.
  @inline(__always) mutating func complete(
    _ decision: inout Decision, of event: Event, in router: Router
  ) throws(Diagnostic) {
    if router.checksLinks, try links(of: event, router).isDisguised(meter: &evaluation.meter) {
      return decision.refuseLink()
    }
    switch try finalRuling(for: event, &decision, router) {
    case .undecided, .redirected: try router.applyNoRule(to: &decision)
    case .unsafeLink(let index):
      decision.rule = router.policy.rules[index].name
      decision.refuseLink()
    case .decided(let index):
      do {
        try router.apply(&directives, to: &decision, after: link, meter: &evaluation.meter)
      } catch {
        throw router.policy.rules[index].blaming(error)
      }
    }
  }

  /// The result is never `redirected`.
  @inline(__always) private mutating func finalRuling(
    for event: Event, _ decision: inout Decision, _ router: Router
  ) throws(Diagnostic) -> Ruling {
    defer { if holdsRuntime { router.policy.runtime?.end() } }
    let ruling = try runRules(&decision, router)
    if case .decided = ruling { return ruling }
    return try followLinks(of: event, after: ruling, &decision, router)
  }

  /// Runs the rules again on a command's own link, and on each that a rule redirects to.
  @inline(never) private mutating func followLinks(
    of event: Event, after first: Ruling, _ decision: inout Decision, _ router: Router
  ) throws(Diagnostic) -> Ruling {
    var ruling = first
    var isOwnLink = false
    if case .undecided = ruling, event.kind == .command,
      let target = try links(of: event, router).ownLink(for: &decision, meter: &evaluation.meter)
    {
      isOwnLink = true
      ruling = try runRules(onLink: target, from: event, &decision, router)
    }
    while case .redirected(let rule) = ruling {
      let target = directives.first.argument.string ?? ""
      try links(of: event, router).addHop(by: rule, to: target, in: &decision)
      ruling = try runRules(onLink: target, from: event, &decision, router)
      guard case .undecided = ruling else { continue }
      ruling = .decided(rule)
      decision.rule = router.policy.rules[rule].name
      directives = FilledDirectives(.keep)
    }
    guard let link, !isOwnLink else { return ruling }
    // The system chose for the first event, so there is no choice for this link to keep.
    let needsWindow = event.kind.canShowWindow && !event.staysInBackground
    for index in directives.indices where directives[index].verb == .keep {
      directives[index].verb = needsWindow ? .resolve : .background
      directives[index].argument = needsWindow ? JSONValue(link.target) : .null
    }
    return ruling
  }

  private mutating func runRules(
    onLink target: String, from event: Event, _ decision: inout Decision, _ router: Router
  ) throws(Diagnostic) -> Ruling {
    let link = Event(redirecting: event, to: target)
    self.link = link
    hop += 1
    trace?.beginHop(on: link)
    evaluation = Evaluation(
      of: link, in: router.policy.environment, meter: evaluation.meter, system: decision.system)
    return try runRules(&decision, router)
  }

  @_optimize(speed) @inline(never)
  private mutating func runRules(_ decision: inout Decision, _ router: Router) throws(Diagnostic)
    -> Ruling
  {
    // An explanation gives every rule's outcome.
    guard trace == nil, var candidates = try router.ruleIndex?.candidates(&evaluation) else {
      for (index, rule) in router.policy.rules.enumerated() {
        let outcome = try apply(rule, shown: .init(), to: &decision, router)
        trace?.record(outcome)
        if let ruling = Ruling(outcome, ofRule: index) { return ruling }
      }
      return .undecided
    }
    while let entry = router.ruleIndex?.take(from: &candidates) {
      let index = Int(entry.rule)
      let outcome = try apply(router.policy.rules[index], shown: entry.shown, to: &decision, router)
      if let ruling = Ruling(outcome, ofRule: index) { return ruling }
    }
    return .undecided
  }

  @_optimize(speed) @inline(never) private mutating func apply(
    _ rule: Rule, shown: RuleIndex.Shown, to decision: inout Decision, _ router: Router
  ) throws(Diagnostic) -> Rule.Outcome {
    do throws(Diagnostic) {
      if let obstacle = try rule.obstacle(shown: shown, &evaluation) { return obstacle }
      let outcome =
        switch rule.body {
        case .constant(let given): try take(given, of: rule, &decision, router)
        case .function(let function, _):
          try take(call(function, of: rule, decision.system, router), of: rule, &decision, router)
        }
      if outcome == .decided || outcome == .barred { decision.rule = rule.name }
      return outcome
    } catch {
      throw rule.blaming(error)
    }
  }

  /// Sets ``directives`` to those that a rule has given, and says what comes of them.
  @_optimize(speed) private mutating func take(
    _ given: [Directive], of rule: Rule, _ decision: inout Decision, _ router: Router
  ) throws(Diagnostic) -> Rule.Outcome {
    guard !given.isEmpty else { return .functionPassed }
    let mustStay = evaluation.staysInBackground && !rule.readsActionID
    if mustStay, given.contains(where: \.verb.goesSomewhere) { return .staysInBackground }
    try directives.fill(from: given, &evaluation)
    let verb = directives.first.verb
    if verb == .external || verb == .redirect { return try takeLink(of: rule, &decision, router) }
    guard !directives.passes else { return .noTargetToResolve }
    guard !router.policy.screens.all.isEmpty else { return .decided }
    return try admit(mustStay: mustStay, &decision, router)
  }

  /// Makes the argument of `external` or `redirect` the link that it goes to.
  @inline(never) private mutating func takeLink(
    of rule: Rule, _ decision: inout Decision, _ router: Router
  ) throws(Diagnostic) -> Rule.Outcome {
    guard let event = evaluation.event, directives.first.verb == .redirect else {
      let link = decision.kind.canShowWindow ? evaluation.event?.webLink : nil
      directives.first.argument = JSONValue(link)
      return link == nil ? .noWebLink : .decided
    }
    guard !directives.first.passes else { return .noTargetToRedirect }
    let link = try links(of: event, router)
      .redirectTarget(directives.first.argument, by: rule, for: &decision, meter: &evaluation.meter)
    directives.first.argument = JSONValue(link)
    return link == nil ? .redirectRefused : .redirected
  }

  private func links(of event: Event, _ router: Router) -> LinkFollower {
    LinkFollower(router: router, event: event, trace: trace)
  }

  /// Holds ``directives`` to the screens that they name.
  @inline(never) private mutating func admit(
    mustStay: Bool, _ decision: inout Decision, _ router: Router
  ) throws(Diagnostic) -> Rule.Outcome {
    switch try router.policy.screens.admit(&directives, of: decision.kind, &evaluation) {
    case .admitted: return .decided
    case .unfit(let screen, let param, let value):
      trace?.note(screen.complaint(about: value, for: param))
      return .unfitParam
    // A hold would bring up the login for someone who asked to go nowhere.
    case .barred where mustStay: return .staysInBackground
    case .barred(let screen):
      decision.extras.gate = screen
      trace?.note("screen \(screen.name.quoted) requires \(screen.requires?.text.quoted ?? "")")
      return .barred
    }
  }

  /// What a rule's function returns.
  @inline(never) private mutating func call(
    _ function: Int, of rule: Rule, _ system: Choice, _ router: Router
  ) throws(Diagnostic) -> [Directive] {
    guard let runtime = router.policy.runtime, let event = evaluation.event else { return [] }
    if holdsRuntime {
      runtime.share(timeWith: &evaluation.meter)
    } else {
      runtime.begin(
        link?.origin ?? event, router: router, system: system, elapsed: evaluation.meter.elapsed)
      holdsRuntime = true
    }
    let input = FunctionInput(
      event: event, hop: hop, identifier: evaluation.identifier, captures: evaluation.captures)
    let given = try runtime.call(function, with: input)
    runtime.share(timeWith: &evaluation.meter)
    try rule.checkFields(of: given)
    try given.checkCombination()
    return given
  }
}

extension Decision {
  fileprivate mutating func refuseLink() {
    choice = Choice(.ignore, reason: .unsafeLink)
    subject = nil
  }
}

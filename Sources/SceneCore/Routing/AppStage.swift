/// What the app makes of one event: its rules in order until one decides, and again after each
/// redirect.
///
/// ``apply(_:shown:_:_:)`` is the only code that applies a rule. The rule index only spares it the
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
  }

  /// At first the system's.
  let decision: Decision.Draft
  let trace: DecisionTrace?
  var meter: WorkMeter
  /// Those of the rule that was last asked for them.
  private var directives = FilledDirectives(.keep)
  /// The `url` event that the rules last ran on, if they ran again.
  private var link: Event?
  private var runCount = 0
  /// Whether a function has been called, so that the policy's runtime is taken.
  private var holdsRuntime = false

  @inline(__always) init(
    _ decision: consuming Decision.Draft, meter: WorkMeter, trace: DecisionTrace?
  ) {
    self.decision = decision
    self.meter = meter
    self.trace = trace
  }

  /// Makes ``decision`` the app's.
  @inline(__always) mutating func run(on event: Event, in router: Router) throws(Diagnostic) {
    if router.checksLinks, try links(of: event, router).isDisguised(meter: &meter) {
      return refuseLink()
    }
    switch try finalRuling(for: event, router) {
    case .undecided, .redirected: try router.applyNoRule(to: decision)
    case .unsafeLink(let index):
      decision.rule = router.policy.rules[index].name
      refuseLink()
    case .decided(let index):
      do {
        try router.apply(
          directives, to: decision, after: link, meter: &meter)
      } catch {
        throw router.policy.rules[index].blaming(error)
      }
    }
  }

  private func refuseLink() {
    decision.choice = Choice(.ignore, reason: .unsafeLink)
    decision.subject = nil
  }

  /// The result is never `redirected`.
  @inline(__always)
  private mutating func finalRuling(for event: Event, _ router: Router) throws(Diagnostic) -> Ruling
  {
    defer { if holdsRuntime { router.policy.runtime?.end() } }
    let ruling = try runRules(on: event, router)
    if case .decided = ruling { return ruling }
    return try followLinks(of: event, after: ruling, router)
  }

  /// Runs the rules again on a command's own link, and on each that a rule redirects to.
  @inline(never) private mutating func followLinks(
    of event: Event, after first: Ruling, _ router: Router
  )
    throws(Diagnostic) -> Ruling
  {
    var ruling = first
    var isOwnLink = false
    if case .undecided = ruling, event.kind == .command,
      let target = try links(of: event, router).ownLink(meter: &meter)
    {
      isOwnLink = true
      ruling = try runRules(onLink: target, from: event, router)
    }
    while case .redirected(let rule) = ruling {
      let target = directives.first.argument.string ?? ""
      try links(of: event, router).addHop(by: rule, to: target)
      ruling = try runRules(onLink: target, from: event, router)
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

  private mutating func runRules(onLink target: String, from event: Event, _ router: Router)
    throws(Diagnostic)
    -> Ruling
  {
    let next = Event(redirecting: event, to: target)
    link = next
    runCount += 1
    trace?.beginHop(on: next)
    return try runRules(on: next, router)
  }

  @_optimize(speed) @inline(never)
  private mutating func runRules(on event: Event, _ router: Router) throws(Diagnostic) -> Ruling {
    var evaluation = Evaluation(
      of: event, in: router.policy.environment, meter: meter,
      system: (decision.system, router))
    defer { meter = evaluation.meter }
    if router.ruleIndex?.readsIdentifier == true { evaluation.takeTargetApart() }
    // An explanation gives every rule's outcome, and an unsafe link is refused whatever `when` says.
    guard let index = router.ruleIndex, trace == nil, evaluation.identifier?.hasUnsafePart != true,
      !index.capturesMoreThanPaths || evaluation.identifier?.hasTwoDots != true
    else {
      for rule in router.policy.rules.indices {
        if let ruling = try apply(rule, shown: .init(), &evaluation, router) { return ruling }
      }
      return .undecided
    }
    var candidates = index.candidates(&evaluation)
    guard !evaluation.meter.isExhausted else {
      throw router.policy.limits.exceeded(.time).placed(at: event.place)
    }
    while let entry = candidates.next(in: index) {
      let ruling = try apply(Int(entry.rule), shown: entry.shown, &evaluation, router)
      if let ruling { return ruling }
    }
    return .undecided
  }

  /// Nil if the rule passes.
  @_optimize(speed) @inline(never) private mutating func apply(
    _ index: Int, shown: RuleIndex.Shown, _ evaluation: inout Evaluation, _ router: Router
  ) throws(Diagnostic) -> Ruling? {
    let rule = router.policy.rules[index]
    do throws(Diagnostic) {
      var outcome = try rule.obstacle(shown: shown, &evaluation)
      if outcome == nil { outcome = try ask(rule, &evaluation, router) }
      if let outcome { trace?.record(outcome) }
      switch outcome {
      case .decided, .barred:
        decision.rule = rule.name
        return .decided(index)
      case .redirected: return .redirected(index)
      case .unsafeLink: return .unsafeLink(index)
      default: return nil
      }
    } catch {
      throw rule.blaming(error)
    }
  }

  /// Sets ``directives`` to those of a rule that applies, and says what comes of them.
  @inline(__always)
  private mutating func ask(_ rule: Rule, _ evaluation: inout Evaluation, _ router: Router)
    throws(Diagnostic) -> Rule.Outcome
  {
    let given =
      switch rule.body {
      case .constant(let directives): directives
      case .function(let function, _): try call(function, of: rule, &evaluation, router)
      }
    guard !given.isEmpty else { return .functionPassed }
    let mustStay = evaluation.staysInBackground && !rule.readsActionID
    if mustStay, given.contains(where: \.verb.goesSomewhere) { return .staysInBackground }
    try directives.fill(from: given, &evaluation)
    let verb = directives.first.verb
    if verb == .external || verb == .redirect {
      return try takeLink(of: rule, &evaluation, router)
    }
    guard !directives.passes else { return .noTargetToResolve }
    guard !router.policy.screens.all.isEmpty else { return .decided }
    return try admit(mustStay: mustStay, &evaluation, router)
  }

  /// Makes the argument of `external` or `redirect` the link that it goes to.
  @inline(never) private mutating func takeLink(
    of rule: Rule, _ evaluation: inout Evaluation, _ router: Router
  ) throws(Diagnostic) -> Rule.Outcome {
    guard let event = evaluation.event, directives.first.verb == .redirect else {
      let link = decision.kind.canShowWindow ? evaluation.event?.webLink : nil
      directives.first.argument = JSONValue(link)
      return link == nil ? .noWebLink : .decided
    }
    guard !directives.first.passes else { return .noTargetToRedirect }
    let link = try links(of: event, router)
      .redirectTarget(directives.first.argument, by: rule, meter: &evaluation.meter)
    directives.first.argument = JSONValue(link)
    return link == nil ? .redirectRefused : .redirected
  }

  private func links(of event: Event, _ router: Router) -> LinkFollower {
    LinkFollower(router: router, event: event, decision: decision, trace: trace)
  }

  /// Holds ``directives`` to the screens that they name.
  @inline(never) private mutating func admit(
    mustStay: Bool, _ evaluation: inout Evaluation, _ router: Router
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
    _ function: Int, of rule: Rule, _ evaluation: inout Evaluation, _ router: Router
  ) throws(Diagnostic) -> [Directive] {
    guard let runtime = router.policy.runtime, let event = evaluation.event else { return [] }
    if holdsRuntime {
      runtime.share(timeWith: &evaluation.meter)
    } else {
      runtime.begin(
        link?.origin ?? event, router: router, system: decision.system,
        elapsed: evaluation.meter.elapsed)
      holdsRuntime = true
    }
    let input = FunctionInput(
      event: event, hop: runCount, identifier: evaluation.identifier,
      captures: evaluation.captures)
    let given = try runtime.call(function, with: input)
    runtime.share(timeWith: &evaluation.meter)
    try rule.checkFields(of: given)
    try given.checkCombination()
    return given
  }
}

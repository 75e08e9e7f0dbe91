extension Diagnostic.Code {
  package static let refusedRedirect = Self("refused-redirect")
  package static let redirectLoop = Self("redirect-loop")
}

/// What the app makes of one event: its rules in order until one decides, and again after each
/// redirect.
///
/// ``apply(_:shown:to:)`` is the only code that applies a rule. The rule index only spares it the
/// rules that cannot apply, and the tests that the index has made itself.
struct AppStage: ~Copyable {
  /// What the rules came to. Each number is a rule's index.
  private enum Ruling {
    case undecided
    /// The rule's decisions are in ``directives``.
    case decided(Int)
    /// The link is the argument in ``directives``.
    case redirected(Int)
    /// The link is refused at this rule's route.
    case unsafeLink(Int)
  }

  private final class Notes {
    var warnings: [Diagnostic] = []
    var via: [Decision.Hop] = []
    /// The screen whose `requires` overruled the deciding rule.
    var gate: Screen?
  }

  private static let greatestRedirectCount = 8

  private let router: Router
  /// The event that the decision began with.
  private let event: Event
  private let trace: DecisionTrace?
  private var meter: WorkMeter
  private let system: Choice
  /// What there is to tell besides the deciding rule, if anything.
  private var notes: Notes?
  /// Those of the rule that was last asked for them.
  private var directives = FilledDirectives(.keep)
  /// The `url` event that the rules last ran on, if they ran again.
  private var link: Event?
  private var runCount = 0
  /// Whether a function has been called, so that the policy's runtime is taken.
  private var holdsRuntime = false

  init(
    _ router: Router, event: Event, system: Choice, meter: WorkMeter, trace: DecisionTrace?
  ) {
    self.router = router
    self.event = event
    self.system = system
    self.meter = meter
    self.trace = trace
  }

  /// Turns the decision in which the system's choice stands into the app's.
  @_optimize(speed) mutating func complete(_ decision: inout Decision.Draft) throws(Diagnostic) {
    if router.policy.app.associations != nil, try isDisguisedLink() { return decision.refuseLink() }
    switch try finalRuling() {
    case .undecided, .redirected: try router.applyNoRule(to: &decision)
    case .unsafeLink(let index):
      decision.rule = router.policy.rules[index].name
      decision.refuseLink()
    case .decided(let index):
      decision.rule = router.policy.rules[index].name
      do {
        try router.apply(directives, to: &decision, after: link, meter: &meter)
      } catch {
        throw router.policy.rules[index].blaming(error)
      }
    }
    if let notes { Self.add(notes, to: &decision) }
  }

  @inline(never) private static func add(_ notes: Notes, to decision: inout Decision.Draft) {
    decision.extras.gate = notes.gate
    decision.extras.via = notes.via
    decision.warn(notes.warnings)
  }

  private mutating func takeNotes() -> Notes {
    let notes = notes ?? Notes()
    self.notes = notes
    return notes
  }

  /// The result is never `redirected`.
  private mutating func finalRuling() throws(Diagnostic) -> Ruling {
    defer { if holdsRuntime { router.policy.runtime?.end() } }
    var ruling = try runRules(on: event)
    var isOwnLink = false
    if case .undecided = ruling, event.kind == .command, let target = try ownLink() {
      isOwnLink = true
      ruling = try runRules(onLink: target)
    }
    while case .redirected(let rule) = ruling {
      let target = directives.first.argument.string ?? ""
      try addHop(by: rule, to: target)
      ruling = try runRules(onLink: target)
      if case .undecided = ruling {
        ruling = .decided(rule)
        directives = FilledDirectives(.keep)
      }
    }
    if let link, !isOwnLink { replaceKeep(for: link) }
    return ruling
  }

  /// The system chose for the first event, so there is no choice for `link` to keep.
  @inline(never) private mutating func replaceKeep(for link: Event) {
    let needsWindow = event.kind.canShowWindow && !event.staysInBackground
    for index in directives.indices where directives[index].verb == .keep {
      directives[index].verb = needsWindow ? .resolve : .background
      directives[index].argument = needsWindow ? JSONValue(link.target) : .null
    }
  }

  // MARK: Rules

  @inline(never) private mutating func runRules(onLink target: String) throws(Diagnostic) -> Ruling
  {
    let next = Event(redirecting: event, to: target)
    link = next
    runCount += 1
    trace?.beginHop(on: next)
    return try runRules(on: next)
  }

  @_optimize(speed) private mutating func runRules(on event: Event) throws(Diagnostic) -> Ruling {
    var evaluation = Evaluation(
      of: event, in: router.policy.environment, meter: meter, system: (system, router))
    defer { meter = evaluation.meter }
    let index = router.ruleIndex
    if index.readsIdentifier { evaluation.takeTargetApart() }
    // An explanation gives every rule's outcome, and an unsafe link is refused whatever `when` says.
    let mayBeUnsafe = evaluation.identifier.map {
      $0.hasUnsafePart || index.capturesMoreThanPaths && $0.hasTwoDots
    }
    if trace != nil || mayBeUnsafe == true {
      for rule in router.policy.rules.indices {
        if let ruling = try apply(rule, shown: .init(), to: &evaluation) { return ruling }
      }
      return .undecided
    }
    var candidates = index.candidates(&evaluation)
    guard !evaluation.meter.isExhausted else {
      throw router.policy.limits.exceeded(.time).placed(at: event.place)
    }
    while let entry = candidates.next(in: index) {
      let ruling = try apply(Int(entry.rule), shown: entry.shown, to: &evaluation)
      if let ruling { return ruling }
    }
    return .undecided
  }

  /// Nil if the rule passes.
  private mutating func apply(_ index: Int, shown: RuleIndex.Shown, to evaluation: inout Evaluation)
    throws(Diagnostic) -> Ruling?
  {
    let rule = router.policy.rules[index]
    do throws(Diagnostic) {
      var outcome = try rule.obstacle(shown: shown, &evaluation)
      if outcome == nil { outcome = try ask(rule, &evaluation) }
      if let outcome { trace?.record(outcome) }
      switch outcome {
      case .decided, .barred: return .decided(index)
      case .redirected: return .redirected(index)
      case .unsafeLink: return .unsafeLink(index)
      default: return nil
      }
    } catch {
      throw rule.blaming(error)
    }
  }

  /// Sets ``directives`` to those of a rule that applies, and says what comes of them.
  @_optimize(speed) private mutating func ask(_ rule: Rule, _ evaluation: inout Evaluation)
    throws(Diagnostic)
    -> Rule.Outcome
  {
    let given = try directives(of: rule, &evaluation)
    guard !given.isEmpty else { return .functionPassed }
    let mustStay = evaluation.staysInBackground && !rule.readsActionID
    if mustStay, given.contains(where: \.verb.goesSomewhere) { return .staysInBackground }
    directives = try FilledDirectives(given, &evaluation)
    switch directives.first.verb {
    case .external:
      guard event.kind.canShowWindow, let link = evaluation.event?.webLink else {
        return .noWebLink
      }
      directives.first.argument = .string(link)
      return .decided
    case .redirect:
      guard !directives.first.passes else { return .noTargetToRedirect }
      let link = directives.first.argument
      guard let target = try redirectTarget(link, by: rule, meter: &evaluation.meter) else {
        return .redirectRefused
      }
      directives.first.argument = .string(target)
      return .redirected
    default:
      if directives.first.passes || directives.further.contains(where: \.passes) {
        return .noTargetToResolve
      }
      return router.policy.screens.all.isEmpty ? .decided : try admit(mustStay, &evaluation)
    }
  }

  /// Holds ``directives`` to the screens that they name.
  @inline(never) private mutating func admit(_ mustStay: Bool, _ evaluation: inout Evaluation)
    throws(Diagnostic)
    -> Rule.Outcome
  {
    switch try router.policy.screens.admit(&directives, of: event.kind, &evaluation) {
    case .admitted: return .decided
    case .unfit(let screen, let param, let value):
      trace?.note(screen.complaint(about: value, for: param))
      return .unfitParam
    // A hold would bring up the login for someone who asked to go nowhere.
    case .barred where mustStay: return .staysInBackground
    case .barred(let screen):
      takeNotes().gate = screen
      trace?.note("screen \(screen.name.quoted) requires \(screen.requires?.text.quoted ?? "")")
      return .barred
    }
  }

  /// What the rule's `decide` is or returns.
  private mutating func directives(of rule: Rule, _ evaluation: inout Evaluation) throws(Diagnostic)
    -> [Directive]
  {
    switch rule.body {
    case .constant(let directives): directives
    case .function(let function, _): try call(function, of: rule, &evaluation)
    }
  }

  @inline(never)
  private mutating func call(_ function: Int, of rule: Rule, _ evaluation: inout Evaluation)
    throws(Diagnostic) -> [Directive]
  {
    guard let runtime = router.policy.runtime else { return [] }
    if holdsRuntime {
      runtime.share(timeWith: &evaluation.meter)
    } else {
      runtime.begin(event, router: router, system: system, elapsed: evaluation.meter.elapsed)
      holdsRuntime = true
    }
    let input = FunctionInput(
      event: link ?? event, hop: runCount, identifier: evaluation.identifier,
      captures: evaluation.captures)
    let directives = try runtime.call(function, with: input)
    runtime.share(timeWith: &evaluation.meter)
    try rule.checkFields(of: directives)
    try directives.checkCombination()
    return directives
  }

  // MARK: Links

  /// Whether the event is a web link that only an odd spelling got past the association files.
  @inline(never) private mutating func isDisguisedLink() throws(Diagnostic) -> Bool {
    guard let url = event.universalLink else { return false }
    let refusal = router.policy.app.refusal(ofNormalFormOf: url, meter: &meter)
    guard !meter.isExhausted else { throw router.policy.limits.exceeded(.time) }
    if let refusal { trace?.link = refusal }
    return refusal != nil
  }

  /// The link in a command's target, if the app would be given that link.
  @inline(never) private mutating func ownLink() throws(Diagnostic) -> String? {
    guard !router.policy.rules.isEmpty, let target = event.target?.asLink
    else { return nil }
    var meter = meter
    defer { self.meter = meter }
    guard let why = try refusal(ofLink: target, at: event.place, meter: &meter) else {
      return target
    }
    takeNotes().warnings.append(
      Diagnostic(
        .refusedRedirect,
        "no rule for links sees the command's \(target.quoted), which is not associated with the app",
        severity: .warning, at: event.place, help: why))
    return nil
  }

  /// The link that `rule` redirects to. With nil, there is a warning that says why.
  @inline(never) private mutating func redirectTarget(
    _ given: JSONValue, by rule: Rule, meter: inout WorkMeter
  )
    throws(Diagnostic) -> String?
  {
    let cause: String
    let help: String
    if let target = given.string.flatMap(router.policy.app.absoluteLink) {
      guard let why = try refusal(ofLink: target, at: rule.place, meter: &meter) else {
        return target
      }
      cause = "\(target.quoted), which is not associated with the app"
      help = why
    } else {
      cause = "\(given.string?.quoted ?? given.typeName), which is no URL"
      help =
        given.string?.hasPrefix("/") == true && router.policy.app.baseURL == nil
        ? "to follow a relative link, give it a base: `app { base_url = \"https://example.com\" }`"
        : "`redirect` needs a target with a scheme; `resolve` takes any text"
    }
    takeNotes().warnings.append(
      Diagnostic(
        .refusedRedirect, "rule \(rule.name.quoted) passes: it would redirect to \(cause)",
        severity: .warning, at: rule.place, help: help))
    return nil
  }

  /// Why the association files keep a web link from the app; nil if they do not.
  private mutating func refusal(
    ofLink target: String, at place: SourcePlace, meter: inout WorkMeter
  )
    throws(Diagnostic) -> String?
  {
    guard target.isWebURL, router.policy.app.checksLinks else { return nil }
    let url = Identifier(target)
    let verdict =
      router.policy.app.refusal(ofNormalFormOf: url, meter: &meter)
      ?? router.policy.app.verdict(onLink: url, meter: &meter)
    guard !meter.isExhausted else { throw router.policy.limits.exceeded(.time) }
    guard verdict.isOwned else { return verdict.why }
    if let warning = verdict.warning { takeNotes().warnings.append(warning.placed(at: place)) }
    return nil
  }

  @inline(never) private mutating func addHop(by rule: Int, to target: String) throws(Diagnostic) {
    var via = takeNotes().via
    let isRepeat = via.contains { $0.target.hasSameBytes(as: target) }
    via.append(Decision.Hop(rule: router.policy.rules[rule].name, target: target))
    notes?.via = via
    guard isRepeat || via.count > Self.greatestRedirectCount else { return }
    let start = event.target?.quoted ?? event.kind.phrase
    let chain = via.map { " → \($0.target.quoted) (rule \($0.rule.quoted))" }.joined()
    let cause =
      isRepeat
      ? "redirects go round in a loop"
      : "there are more than \(Self.greatestRedirectCount) redirects"
    throw router.policy.rules[rule].blaming(
      Diagnostic(
        .redirectLoop, "\(cause): \(start)\(chain)",
        help: "redirect to the final target, or give the rule `when = \"origin == nil\"`"))
  }
}

extension Decision.Draft {
  fileprivate mutating func refuseLink() {
    choice = Choice(.ignore, reason: .unsafeLink)
    subject = nil
  }
}

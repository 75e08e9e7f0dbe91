/// What the rule at an index said, with each `field` filled in.
struct Ruling {
  enum Body {
    /// Its only decision, with no redirect before it, is in the run's `choice` already.
    case applied
    case directives([Directive])
    case redirect(String)
  }

  let rule: Int
  var body: Body
}

/// The app stage of one decision, through all its redirects.
struct RuleRun {
  /// The event that it began with.
  let event: UnsafePointer<Event>
  let system: Choice
  /// Where the results go.
  let choice: UnsafeMutablePointer<Decision.RuleChoice>
  let warnings: UnsafeMutablePointer<[Diagnostic]>
  let recorder: ExplanationRecorder?
  /// Whether a function has been called, so that the runtime is taken.
  var hasBegun = false
  var via: [Decision.Hop] = []
}

// What the app makes of the event: its rules, in order, until one decides.
extension Router {
  @inline(__always)
  func applyRules(
    on event: UnsafePointer<Event>, target: Bytes?, after system: Choice, meter: WorkMeter,
    recorder: ExplanationRecorder?, _ choice: UnsafeMutablePointer<Decision.RuleChoice>,
    _ warnings: UnsafeMutablePointer<[Diagnostic]>
  ) throws(Diagnostic) {
    var evaluation = Evaluation(of: event, in: policy.environment, meter: meter)
    var run = RuleRun(
      event: event, system: system, choice: choice, warnings: warnings, recorder: recorder)
    var ruling: Ruling?
    var redirection: Redirection?
    do {
      // The runtime is free again by the time several decisions are applied, which may prepare a scene.
      defer { if run.hasBegun { policy.runtime?.end() } }
      ruling = try firstDeciding(event, target: target, &evaluation, &run)
      if case .redirect = ruling?.body, let redirect = ruling {
        let (last, outcome) = try following(redirect, &run, meter: &evaluation.meter)
        (ruling, redirection) = (outcome, Redirection(via: run.via, event: last))
      }
    }
    guard let ruling, case .directives(let directives) = ruling.body else { return }
    try apply(directives, of: ruling.rule, after: redirection, in: run, meter: &evaluation.meter)
  }

  @inline(never)
  private func apply(
    _ directives: [Directive], of index: Int, after redirection: Redirection?,
    in run: RuleRun, meter: inout WorkMeter
  ) throws(Diagnostic) {
    do {
      run.choice.pointee = try ruleChoice(
        by: policy.rules[index].name, directives, kind: run.event.pointee.kind, system: run.system,
        after: redirection, meter: &meter)
    } catch {
      throw blaming(index, for: error)
    }
  }

  /// Applies a rule's only decision. `data` stands for its own.
  @inline(__always)
  private func apply(
    only directive: @autoclosure () -> Directive, _ verb: Directive.Verb, data: consuming JSONValue,
    by rule: String, in run: RuleRun, meter: inout WorkMeter
  ) throws(Diagnostic) {
    guard verb == .keep, run.system.isOpenScene else {
      run.choice.pointee = try ruleChoice(
        by: rule, directive(), data: data, kind: run.event.pointee.kind, system: run.system,
        meter: &meter)
      return
    }
    (run.choice.pointee.rule, run.choice.pointee.verb) = (rule, verb)
    (run.choice.pointee.choice, run.choice.pointee.subject) = (run.system, .existing)
    run.choice.pointee.data = data
  }

  /// Nil when the system's choice stands, as it does for all but a command that no window sent.
  func choiceWithoutRule(after system: Choice) throws(Diagnostic) -> Decision.RuleChoice? {
    guard system.action == .background, system.reason == .command else { return nil }
    let choice = try choiceForCommand()
    return Decision.RuleChoice(
      rule: nil, choice: choice, subject: choice.scene == nil ? .new : .existing)
  }

  func blaming(_ index: Int, for error: Diagnostic) -> Diagnostic {
    error.within("rule \(policy.rules[index].name.quoted)").placed(at: policy.rules[index].place)
  }

  @inline(__always)
  func firstDeciding(
    _ event: UnsafePointer<Event>, target: Bytes?, _ evaluation: inout Evaluation,
    _ run: inout RuleRun
  ) throws(Diagnostic) -> Ruling? {
    // An explanation gives every rule's outcome, and the index reads fields for rules that are
    // never reached, which a record must not keep.
    run.recorder == nil && event.pointee.tracker == nil
      ? try firstIndexed(event, target: target, &evaluation, &run)
      : try firstOfAll(event, &evaluation, &run)
  }

  @inline(never)
  private func firstOfAll(
    _ event: UnsafePointer<Event>, _ evaluation: inout Evaluation, _ run: inout RuleRun
  ) throws(Diagnostic) -> Ruling? {
    for index in policy.rules.indices {
      if let ruling = try ruling(by: index, event, &evaluation, &run) { return ruling }
    }
    return nil
  }

  private func firstIndexed(
    _ event: UnsafePointer<Event>, target: Bytes?, _ evaluation: inout Evaluation,
    _ run: inout RuleRun
  ) throws(Diagnostic) -> Ruling? {
    if ruleIndex.readsValues { evaluation.system = (run.system, self) }
    var candidates = RuleIndex.Candidates()
    ruleIndex.find(&candidates, for: target, &evaluation)
    guard !evaluation.meter.isExhausted else {
      throw policy.limits.exceeded(.time).placed(at: event.pointee.place)
    }
    while let entry = candidates.next(in: ruleIndex) {
      guard entry.kinds.contains(event.pointee.kind) else { continue }
      let index = Int(entry.rule)
      guard entry.settlesWhen,
        !entry.hasRoute
          || target.flatMap({ entry.remainder?.isMet(by: $0, evaluation.layout) }) == true
      else {
        let ruling = try ruling(by: index, skipsWhen: entry.settlesWhen, event, &evaluation, &run)
        if let ruling { return ruling }
        continue
      }
      let plan = ruleIndex.plans[Int(entry.plan)]
      do throws(Diagnostic) {
        if plan.isDirect, run.via.isEmpty,
          let data = plan.data(from: target, evaluation.layout, limits: policy.environment.limits)
        {
          try apply(
            only: plan.directive, plan.verb, data: data, by: plan.name, in: run,
            meter: &evaluation.meter)
          return Ruling(rule: index, body: .applied)
        }
        if entry.hasRoute || !evaluation.captures.isEmpty { evaluation.captures = plan.captures }
        if let body = try decide(by: index, event, &evaluation, &run) {
          return Ruling(rule: index, body: body)
        }
      } catch {
        throw blaming(index, for: error)
      }
    }
    return nil
  }

  /// - Parameter skipsWhen: Whether `when` is known to be true.
  @inline(never)
  private func ruling(
    by index: Int, skipsWhen: Bool = false, _ event: UnsafePointer<Event>,
    _ evaluation: inout Evaluation, _ run: inout RuleRun
  ) throws(Diagnostic) -> Ruling? {
    if evaluation.system == nil { evaluation.system = (run.system, self) }
    do throws(Diagnostic) {
      let kind = event.pointee.kind
      if let outcome = try policy.rules[index].obstacle(to: kind, skipsWhen: skipsWhen, &evaluation)
      {
        run.recorder?.record(index, outcome)
        return nil
      }
      return try decide(by: index, event, &evaluation, &run).map { Ruling(rule: index, body: $0) }
    } catch {
      throw blaming(index, for: error)
    }
  }

  /// What the `decide` of a rule that applies comes to; nil if it passes.
  @inline(never)
  private func decide(
    by index: Int, _ event: UnsafePointer<Event>, _ evaluation: inout Evaluation,
    _ run: inout RuleRun
  ) throws(Diagnostic) -> Ruling.Body? {
    guard case .function(let function, _) = policy.rules[index].body else {
      return try complete(policy.rules[index].directives ?? [], of: index, &evaluation, &run)
    }
    let given: [Directive]
    switch try call(function, event, &evaluation, &run) {
    case .passed:
      synchronize(&evaluation.meter)
      run.recorder?.record(index, .functionPassed)
      return nil
    case .activate(let rank) where run.event.pointee.kind.canShowWindow && run.via.isEmpty:
      run.recorder?.record(index, .decided)
      run.choice.pointee.rule = policy.rules[index].name
      run.choice.pointee.choice = activationsByRule[rank]
      run.choice.pointee.subject = .existing
      return .applied
    case .directive(let directive)
    where run.via.isEmpty && !directive.hasField && !directive.mayPass:
      synchronize(&evaluation.meter)
      var total = 0
      try checkSize(of: directive, adding: &total)
      run.recorder?.record(index, .decided)
      try apply(
        only: directive, directive.verb, data: directive.data.constant ?? .null,
        by: policy.rules[index].name, in: run, meter: &evaluation.meter)
      return .applied
    case let other: given = other.directives(among: scenes)
    }
    synchronize(&evaluation.meter)
    try policy.rules[index].checkFields(of: given)
    try given.checkCombination()
    return try complete(given, of: index, &evaluation, &run)
  }

  /// Fills in what a rule gave. Nil if it then passes.
  @inline(never)
  private func complete(
    _ given: consuming [Directive], of index: Int, _ evaluation: inout Evaluation,
    _ run: inout RuleRun
  ) throws(Diagnostic) -> Ruling.Body? {
    var directives = consume given
    if evaluation.system == nil { evaluation.system = (run.system, self) }
    try fill(&directives, &evaluation)
    guard !directives.isEmpty else { return nil }
    let isRedirect = directives[0].verb == .redirect
    guard !directives.indices.contains(where: { directives[$0].passes }) else {
      run.recorder?.record(index, isRedirect ? .noTargetToRedirect : .noTargetToResolve)
      return nil
    }
    guard isRedirect else {
      run.recorder?.record(index, .decided)
      return .directives(directives)
    }
    let target = directives[0].argument.constant ?? .null
    let isAccepted = try accepts(redirectTo: target, by: index, &run, meter: &evaluation.meter)
    run.recorder?.record(index, isAccepted ? .redirected : .redirectRefused)
    return isAccepted ? target.string.map(Ruling.Body.redirect) : nil
  }

  @inline(__always)
  private func call(
    _ function: Int, _ event: UnsafePointer<Event>, _ evaluation: inout Evaluation,
    _ run: inout RuleRun
  ) throws(Diagnostic) -> FunctionResult {
    guard let runtime = policy.runtime else { return .passed }
    if run.hasBegun {
      synchronize(&evaluation.meter)
    } else {
      runtime.begin(run.event, router: self, system: run.system, elapsed: evaluation.meter.elapsed)
      run.hasBegun = true
    }
    let input = FunctionInput(event: event, hop: run.via.count, captures: evaluation.captures)
    return try runtime.call(function, with: input)
  }

  /// Replaces each `field`, and holds all the data together to its limits.
  private func fill(_ directives: inout [Directive], _ evaluation: inout Evaluation)
    throws(Diagnostic)
  {
    var total = 0
    for index in directives.indices {
      if directives[index].argument.isField {
        var room = policy.limits.dataSize
        directives[index].argument = .value(
          try directives[index].argument.filled(&evaluation, room: &room))
      }
      if !directives[index].data.isConstant {
        var room = policy.limits.dataSize
        directives[index].data = .value(try directives[index].data.filled(&evaluation, room: &room))
      }
      try checkSize(of: directives[index], adding: &total)
    }
  }

  private func checkSize(of directive: borrowing Directive, adding total: inout Int)
    throws(Diagnostic)
  {
    // The text becomes `data.why`.
    if directive.verb.argument == .why { total += directive.argument.constant?.extent.size ?? 0 }
    let extent = directive.data.isNull ? nil : directive.data.constant?.extent
    total += extent?.size ?? 0
    guard total <= policy.limits.dataSize else { throw policy.limits.exceeded(.dataSize) }
    guard extent?.depth ?? 0 <= policy.limits.depth else { throw policy.limits.exceeded(.depth) }
  }
}

extension Rule {
  /// Why the event does not reach `decide`; nil if it does.
  ///
  /// - Parameter skipsWhen: Whether `when` is known to be true.
  func obstacle(to kind: Event.Kind, skipsWhen: Bool = false, _ evaluation: inout Evaluation)
    throws(Diagnostic)
    -> Explanation.RuleVerdict.Outcome?
  {
    guard kinds.contains(kind) else { return .otherKind }
    if let route {
      guard try evaluation.match(route) else { return .routeMismatch }
    } else if !evaluation.captures.isEmpty {
      evaluation.captures = []
    }
    guard !skipsWhen, let when else { return nil }
    return try when.evaluate(&evaluation) ? nil : .conditionFalse
  }
}

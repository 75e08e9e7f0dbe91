// The steps of a decision one by one, so that proofs ask the engine and keep no copy of it.
extension Router {
  package func choice(_ action: Decision.Action, _ rank: Int, reason: Decision.Reason) -> Choice {
    scenes.choice(action, rank, reason: reason)
  }

  /// What opening the configuration at `index` comes to.
  package func choice(opening index: Int, reason: Decision.Reason) -> Choice {
    opening(index, reason: reason)
  }

  /// What the system stage alone makes of `event`.
  package func systemChoice(for event: Event) throws(Diagnostic) -> Choice {
    var meter = WorkMeter(seconds: policy.limits.time)
    return try systemChoice(for: policy.app.completing(event), meter: &meter)
  }

  /// The decision of a rule whose `directives` hold no `field`, or with none the system's.
  package func decision(
    by rule: String, _ directives: [Directive], kind: Event.Kind, system: Choice
  ) throws(Diagnostic) -> Decision {
    var meter = WorkMeter(seconds: .infinity)
    var decision = Decision(kind: kind, target: nil, system: system)
    guard let first = directives.first.map(FilledDirective.init) else {
      try applyNoRule(to: &decision)
      return decision
    }
    try directives.checkCombination()
    var filled = FilledDirectives(first.verb, first.argument, data: first.data)
    filled.further = directives.dropFirst().map(FilledDirective.init)
    decision.rule = rule
    try apply(&filled, to: &decision, meter: &meter)
    return decision
  }

  /// The decision of a rule whose one `directive`, a `resolve`, comes to `choice`.
  package func decision(
    resolving choice: Choice, _ directive: Directive, kind: Event.Kind, system: Choice
  ) -> Decision {
    var windows = OpenedWindows(system: system)
    var decision = Decision(kind: kind, target: nil, system: system)
    decision.rule = ""
    decision.choice = choice
    decision.subject = windows.subject(of: choice, by: directive.verb, in: self)
    decision.data = directive.filledData
    decision.verb = directive.verb
    decision.extras.resolvedTargets = directive.argument.constant?.string.map { [$0] } ?? []
    return decision
  }

  /// What a rule's function returns after this choice of the system's.
  package func directives(ofFunction handle: Int, for event: Event, after system: Choice)
    throws(Diagnostic) -> [Directive]
  {
    guard let runtime = policy.runtime else { return [] }
    runtime.begin(event, router: self, system: system, elapsed: 0)
    defer { runtime.end() }
    return try runtime.call(handle, with: FunctionInput(event: event))
  }

  /// What a key path that starts with `system` reads after this choice.
  package func value(of term: Term, after system: Choice) -> JSONValue {
    var evaluation = Evaluation(of: .launch, in: policy.environment)
    evaluation.system = system
    return CompiledTerm(term).value(&evaluation)
  }

  /// Whether `event` reaches the rule's `decide`, if no earlier rule takes it.
  package func applies(_ rule: Rule, to event: Event) throws(Diagnostic) -> Bool {
    guard rule.kinds.contains(event.kind) else { return false }
    let event = policy.app.completing(event)
    var evaluation = Evaluation(of: event, in: policy.environment)
    if rule.readsSystem {
      evaluation.system = try systemChoice(for: event, meter: &evaluation.meter)
    }
    return try rule.obstacle(&evaluation) == nil
  }

  /// Whether `condition` holds for `event` as rules see it.
  package func evaluate(_ condition: Condition, for event: Event) throws(Diagnostic) -> Bool {
    var evaluation = Evaluation(of: policy.app.completing(event), in: policy.environment)
    return try condition.evaluate(&evaluation)
  }
}

// The steps of a decision one by one, so that proofs ask the engine and keep no copy of it.
extension Router {
  /// The choice for every event in an app with one scene, if that is open.
  package var onlyChoice: Choice? { singleScene }

  package func choice(_ action: Decision.Action, _ rank: Int, reason: Decision.Reason) -> Choice {
    scenes.choice(action, rank, reason: reason)
  }

  /// What opening the configuration at `index` comes to.
  package func choice(opening index: Int, reason: Decision.Reason) -> Choice {
    opening(index, reason: reason)
  }

  /// The decision of a rule whose `directives` hold no `field`, or with none the system's.
  package func decision(
    by rule: String, _ directives: [Directive], kind: Event.Kind, system: Choice
  ) throws(Diagnostic) -> Decision {
    var meter = WorkMeter(seconds: .infinity)
    let ruleChoice =
      directives.isEmpty
      ? try choiceWithoutRule(after: system)
      : try ruleChoice(by: rule, directives, kind: kind, system: system, meter: &meter)
    return Decision(
      kind: kind, target: nil, system: system, ruleChoice: ruleChoice ?? .init(), warnings: [])
  }

  /// The decision of a rule whose one `directive`, a `resolve`, comes to `choice`.
  package func decision(
    resolving choice: Choice, _ directive: Directive, kind: Event.Kind, system: Choice
  ) -> Decision {
    var windows = OpenedWindows(system: system)
    let data = directive.data.isNull ? nil : directive.data.constant
    let ruleChoice = Decision.RuleChoice(
      rule: "", choice: choice, subject: windows.subject(of: choice, by: directive.verb, in: self),
      details: Decision.Details(data: data, also: [], directives: [directive], via: []))
    return Decision(kind: kind, target: nil, system: system, ruleChoice: ruleChoice, warnings: [])
  }

  /// What a rule's function returns after this choice of the system's.
  package func directives(ofFunction handle: Int, for event: Event, after system: Choice)
    throws(Diagnostic) -> [Directive]
  {
    guard let runtime = policy.runtime else { return [] }
    return try withUnsafePointer(to: event) { event throws(Diagnostic) in
      runtime.begin(event, router: self, system: system, elapsed: 0)
      defer { runtime.end() }
      return try runtime.call(handle, with: FunctionInput(event: event, hop: 0, captures: []))
        .directives(among: scenes)
    }
  }

  /// What a key path that starts with `system` reads after this choice.
  package func value(of term: Term, after system: Choice) -> JSONValue {
    withUnsafePointer(to: Event.launch) { event in
      var evaluation = Evaluation(of: event, in: policy.environment)
      evaluation.system = (system, self)
      return CompiledTerm(term).value(&evaluation)
    }
  }

  /// Whether `event` reaches the rule's `decide`, if no earlier rule takes it.
  package func applies(_ rule: Rule, to event: Event) throws(Diagnostic) -> Bool {
    guard rule.kinds.contains(event.kind) else { return false }
    let complete = event.kind == .drop ? policy.app.completing(drop: event) : event
    return try withUnsafePointer(to: complete) { event throws(Diagnostic) in
      var evaluation = Evaluation(of: event, in: policy.environment)
      if rule.when?.node.comparisons.flatMap(\.terms).contains(where: { $0.ruleField == .system })
        == true
      {
        let choice = try systemChoice(
          for: event, meter: &evaluation.meter, recorder: nil)
        evaluation.system = (choice, self)
      }
      return try rule.obstacle(to: event.pointee.kind, &evaluation) == nil
    }
  }

  /// Whether `condition` holds for `event` as rules see it.
  package func evaluate(_ condition: Condition, for event: Event) throws(Diagnostic) -> Bool {
    let complete = event.kind == .drop ? policy.app.completing(drop: event) : event
    return try withUnsafePointer(to: complete) { event throws(Diagnostic) in
      var evaluation = Evaluation(of: event, in: policy.environment)
      return try condition.evaluate(&evaluation)
    }
  }
}

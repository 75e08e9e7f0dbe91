import SceneCore

// Shadowed rules: those that can never decide.
extension Verifier {
  func checkRules() {
    var byRule: [EventShape: [Int: [ReachedStep]]] = [:]
    /// The steps in which the rule at `index` decides or redirects.
    func steps(ofRule index: Int, in shape: EventShape) -> [ReachedStep] {
      if byRule[shape] == nil {
        var own: [Int: [ReachedStep]] = [:]
        for reached in self.steps(in: shape) {
          let step = reached.step
          let rules =
            (step.translator.hop?.via.map(\.rule) ?? []) + [step.isRefusal ? nil : step.ruleIndex]
          for case let rule? in Set(rules) { own[rule, default: []].append(reached) }
        }
        byRule[shape] = own
      }
      return byRule[shape]?[index] ?? []
    }
    // With a window to take an event, the engine need not go through every `opens_for`.
    let window = policy.defaultConfiguration.map(OpenScene.init(standingFor:))
    let hasRedirectingFunction = policy.rules.contains {
      $0.function != nil && space.functions.mayRedirect($0, in: policy)
    }
    for (index, rule) in policy.rules.enumerated() {
      progress("rule \(index + 1) of \(policy.rules.count)")
      let isForHandoff = rule.isMeantForHandoff
      let shapes =
        EventShape.all.filter { rule.kinds.contains($0.kind) }
        + EventShape.all.filter { !rule.kinds.contains($0.kind) }
      let leads = shapes.lazy.flatMap { [self] shape in
        let own = steps(ofRule: index, in: shape)
        let needsHandoff = store.any(
          Formula(shape.isRetargetedLink), model.translator(shape).hasForeignLink)
        let scope = store.all(model.reached(shape), isForHandoff ? .yes : !needsHandoff)
        return own.lazy.map { reached in
          var lead = self.lead(to: reached, within: scope)
          lead.firstWindow = window
          return lead
        }
      }
      let answer = findEvidence(
        among: leads, real: marking(index, in: policy), unhindered: marking(index, in: unhindered),
        needsFunctions: hasRedirectingFunction
      ) { trial, result in
        result.isGiven(by: rule) && (isForHandoff || !needsHandoff(trial.event))
      }
      switch answer {
      case .found: break
      case .unknown(let obstacle):
        report.addUnknown(
          .shadowedRule, "whether \(rule.title) can ever decide",
          obstacle.cause == Obstacle.budget.cause ? obstacle : ownObstacle(of: rule) ?? obstacle,
          at: rule.place)
      case .impossible:
        let own = shapes.flatMap { steps(ofRule: index, in: $0) }
        if !noteIfLeftWithIgnoredEvents(rule, own) { reportShadowed(rule, own) }
      }
    }
  }

  /// `version`, with `ignore()` in place of the function of the rule at `index`, if it has one. A
  /// decision by that rule then shows that the function is called, whatever it would return.
  private func marking(_ index: Int, in version: Policy) -> Policy {
    guard policy.rules[index].function != nil else { return version }
    let rule = policy.rules[index].with(body: .constant([Directive(.ignore)]))
    return (try? version.replacingRule(at: index, with: rule)) ?? version
  }

  private func needsHandoff(_ event: Event) -> Bool {
    guard event.kind == .url, let text = event.urls.first, text.isWebURL else { return false }
    return event.targetOrigin == .activityTarget
      || !policy.app.verdict(onLink: Identifier(text)).isOwned
  }

  /// The rule's first clause that is not analysed. An earlier rule may have the same, on another line.
  private func ownObstacle(of rule: Rule) -> Obstacle? {
    let translators = EventShape.all.filter { rule.kinds.contains($0.kind) }.map(model.translator)
    let clause = rule.when?.node.comparisons.first { clause in
      translators.flatMap { store.atoms(in: $0.formula(for: clause)) }.contains {
        if case .clause = space.variables[$0.variable].meaning { true } else { false }
      }
    }
    return clause.map { .clause($0, at: rule.place) }
  }

  /// The system ignores some events before any rule is asked. It is no finding if a rule is left
  /// with only those, since `delivered_to` overrides the system.
  private func noteIfLeftWithIgnoredEvents(_ rule: Rule, _ steps: [ReachedStep]) -> Bool {
    let leads = steps.map { lead(to: $0, within: .yes) }.filter {
      space.mayHold($0.events, in: $0.shape)
    }
    guard !leads.isEmpty else { return false }
    let causes = leads.compactMap { lead in
      space.branches(of: model.systemStage(lead.shape), within: lead.events).last {
        events, choice in
        choice?.action == .ignore && space.mayHold(store.all(events, lead.events), in: lead.shape)
      }?.value.map { cause(ofIgnoring: $0.reason) }
    }
    let since =
      causes.isEmpty
      ? ""
      : ": the system ignores the rest, since \(causes.withoutRepeats.joined(separator: ", and "))"
    let exception = leads.contains { $0.shape.kind == .url } ? ", or by Handoff" : ""
    let message =
      "\(rule.title) can decide only for an event with `delivered_to`\(exception)"
      + since
    report.add(
      Diagnostic(.shadowedRule, message, severity: .note, at: rule.place),
      details: ["rule": .string(rule.name)])
    return true
  }

  private func cause(ofIgnoring reason: Decision.Reason) -> String {
    switch reason {
    case .linkNotAssociated: "the associations do not give its links to the app"
    case .dropTypeNotAccepted: "no scene has `accepts`"
    case .singleScene: "an app with one scene opens no window for a drop"
    case .dropRestricted: "its drops are restricted to the app"
    default:
      "its drops are hidden from other processes, or have no URL and no activity of a declared type"
    }
  }

  private func reportShadowed(_ rule: Rule, _ steps: [ReachedStep]) {
    var takers: Set<Int> = []
    var leads: [Lead] = []
    for reached in steps {
      let lead = Lead(reached.step.translator.shape, store.all(reached.entry, reached.step.events))
      guard space.mayHold(lead.events, in: lead.shape) else { continue }
      leads.append(lead)
      for rival in reached.stage.rivals(of: reached.place).map({ reached.stage.options[$0].value })
      {
        // Of the steps of a redirect, it is the rule that redirects which takes the event.
        let shared = reached.step.translator.hop?.via.count ?? 0
        guard
          let taker = rival.translator.hop?.via.dropFirst(shared).first?.rule ?? rival.ruleIndex,
          policy.rules[taker].name != rule.name, !takers.contains(taker),
          space.mayHold(store.all(lead.events, rival.events), in: lead.shape)
        else { continue }
        takers.insert(taker)
      }
    }
    var cause =
      rule.route == nil
      ? "its `when` is never true for the kinds of event that it is on"
      : "no event of the kinds that it is on meets both its `route` and its `when`"
    var help = "correct its `when` or its `on`, or remove it"
    if rule.screen != nil {
      cause = "no link of its `route` has its `params`"
      help = "correct its `route`, or their types"
    }
    var witness: Event?
    if !takers.isEmpty {
      let names = takers.sorted().map { policy.rules[$0].name }.listed(joinedBy: "and")
      cause =
        "the earlier \(takers.count == 1 ? "rule \(names) takes" : "rules \(names) take") all its events"
      help = "move it up, narrow what comes before it, or remove it"
      let answer = targetSearch.find(leads.filter { rule.kinds.contains($0.shape.kind) }) {
        (try? router.applies(rule, to: $0.event)) == true && $0.result(by: 0).rule != nil
      }
      if case .found(let trial) = answer { witness = trial.event }
    }
    let message = "\(rule.title) can never decide: \(cause)"
    report.add(
      Diagnostic(.shadowedRule, message, at: rule.place, help: help),
      witness: witness, details: ["rule": .string(rule.name)])
  }
}

extension Rule {
  /// Handoff may bring any web link, with any target, so almost every rule could decide for some
  /// such event. That counts only for a rule that reads `handoff` or `activity`, or that says
  /// `external()`, which is there for links that come although the association files exclude them.
  fileprivate var isMeantForHandoff: Bool {
    let fields = [EventField.handoff, .activity].map(\.rawValue)
    return directives?.first?.verb == .external
      || terms.contains { fields.contains($0.subjectPath?.first?.key ?? "") }
  }
}

extension Change.Side {
  /// Whether `rule` decided, redirected or failed. An unsafe link is refused before it can.
  func isGiven(by rule: Rule) -> Bool {
    switch self {
    case .failure(let error): error.message.hasPrefix("\(rule.title): ")
    case .success(let decision):
      decision.rule == rule.name && decision.reason != .unsafeLink
        || decision.via.contains { $0.rule == rule.name }
    }
  }
}

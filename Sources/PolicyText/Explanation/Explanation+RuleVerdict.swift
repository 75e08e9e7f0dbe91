import SceneCore

extension Explanation {
  /// What became of one rule, for one event.
  package struct RuleVerdict: Sendable {
    package let rule: Rule
    package let outcome: Rule.Outcome
    /// Nil if the rule has no `route`, it was not tried, or the event has no target.
    package var route: Route.Verdict?
    /// Nil if the rule has no `when`, or it was not evaluated.
    package var when: Verdict?
    /// What its screen lacked.
    package var note: String?
  }
}

extension Router {
  /// Works out the details behind each rule's outcome.
  func verdicts(
    on event: Event, _ outcomes: [Rule.Outcome], notes: [Int: String], after system: Choice,
    meter: inout WorkMeter
  ) -> [Explanation.RuleVerdict] {
    let target = event.target.map(policy.environment.identifier)
    var evaluation = Evaluation(of: event, in: policy.environment, meter: meter)
    defer { meter = evaluation.meter }
    evaluation.system = system
    evaluation.takeTargetApart()
    return policy.rules.enumerated().map { index, rule in
      var verdict = Explanation.RuleVerdict(
        rule: rule, outcome: index < outcomes.count ? outcomes[index] : .notReached,
        note: notes[index])
      guard verdict.outcome.applies != nil || verdict.outcome == .unsafeLink else { return verdict }
      verdict.route = rule.route?.verdict(on: target)
      guard let applies = verdict.outcome.applies, verdict.outcome != .routeMismatch else {
        return verdict
      }
      evaluation.captures = verdict.route?.pattern.captures
      verdict.when = rule.when?.verdict(&evaluation, knownResult: applies)
      return verdict
    }
  }
}

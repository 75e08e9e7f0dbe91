extension Explanation {
  /// What became of one rule, for one event.
  package struct RuleVerdict: Sendable {
    package enum Outcome: String, Sendable {
      case otherKind = "other-kind"
      case routeMismatch = "route-mismatch"
      case conditionFalse = "condition-false"
      case functionPassed = "function-passed"
      case noTargetToResolve = "no-target-to-resolve"
      case noTargetToRedirect = "no-target-to-redirect"
      case redirectRefused = "redirect-refused"
      case redirected
      case decided
      case notReached = "not-reached"

      /// Whether the rule's `route` and `when` held; nil if the event never got to them.
      package var applies: Bool? {
        switch self {
        case .otherKind, .notReached: nil
        case .routeMismatch, .conditionFalse: false
        case .functionPassed, .noTargetToResolve, .noTargetToRedirect, .redirectRefused,
          .redirected, .decided:
          true
        }
      }

      /// Whether no later rule was asked about this event.
      package var isFinal: Bool { self == .decided || self == .redirected }
    }

    package let rule: Rule
    package let outcome: Outcome
    /// Nil if the rule has no `route`, it was not tried, or the event has no target.
    package var route: Route.Verdict?
    /// Nil if the rule has no `when`, or it was not evaluated.
    package var when: Verdict?
  }
}

extension Router {
  /// Works out the details behind each rule's outcome.
  func verdicts(
    on event: Event, _ outcomes: [Explanation.RuleVerdict.Outcome], after system: Choice,
    meter: inout WorkMeter
  ) -> [Explanation.RuleVerdict] {
    let target = event.target.map(Identifier.init)
    return withUnsafePointer(to: event) { event in
      var evaluation = Evaluation(of: event, in: policy.environment, meter: meter)
      defer { meter = evaluation.meter }
      evaluation.system = (system, self)
      return policy.rules.enumerated().map { index, rule in
        var verdict = Explanation.RuleVerdict(
          rule: rule, outcome: index < outcomes.count ? outcomes[index] : .notReached)
        guard let applies = verdict.outcome.applies else { return verdict }
        verdict.route = rule.route?.verdict(on: target)
        guard verdict.outcome != .routeMismatch else { return verdict }
        evaluation.captures = verdict.route?.pattern.captures ?? []
        verdict.when = rule.when?.verdict(&evaluation, knownResult: applies)
        return verdict
      }
    }
  }
}

extension Rule {
  /// What became of a rule, for one event.
  package enum Outcome: String, Sendable {
    case otherKind = "other-kind"
    /// The event brings no window up, and the rule would go somewhere without asking for it.
    case staysInBackground = "stays-in-background"
    case routeMismatch = "route-mismatch"
    case unsafeLink = "unsafe-link"
    case conditionFalse = "condition-false"
    case functionPassed = "function-passed"
    case noTargetToResolve = "no-target-to-resolve"
    case noTargetToRedirect = "no-target-to-redirect"
    case redirectRefused = "redirect-refused"
    /// It said `external()`, but the event is no tap on a web link.
    case noWebLink = "no-web-link"
    /// Its screen lacks a required param, or has one of another type.
    case unfitParam = "unfit-param"
    case redirected
    case decided
    /// It decided, but its screen's `requires` is false.
    case barred = "requires-false"
    case notReached = "not-reached"

    /// Whether the rule's `route` and `when` held; nil if that was not what settled it.
    package var applies: Bool? {
      switch self {
      case .otherKind, .staysInBackground, .unsafeLink, .notReached: nil
      case .routeMismatch, .conditionFalse: false
      case .functionPassed, .noTargetToResolve, .noTargetToRedirect, .redirectRefused, .redirected,
        .decided, .noWebLink, .unfitParam, .barred:
        true
      }
    }

    /// Whether no later rule was asked about this event.
    package var isFinal: Bool { [.decided, .barred, .redirected, .unsafeLink].contains(self) }
  }

  /// Why the event does not reach `decide`; nil if it does.
  @inline(__always) func obstacle(shown: RuleIndex.Shown = .init(), _ evaluation: inout Evaluation)
    throws(Diagnostic) -> Outcome?
  {
    guard let kind = evaluation.event?.kind, kinds.contains(kind) else { return .otherKind }
    evaluation.captures = nil
    if let route {
      if evaluation.staysInBackground, !readsActionID { return .staysInBackground }
      if let pattern = shown.pattern {
        evaluation.captures = route.patterns[Int(pattern)].captures
      } else if let obstacle = try route.obstacle(&evaluation) {
        return obstacle
      }
      evaluation.isForScreen = screen != nil
    }
    guard !shown.when, let when else { return nil }
    return try when.evaluate(&evaluation) ? nil : .conditionFalse
  }
}

extension Route {
  /// With nil, `evaluation` has the captures.
  @_optimize(speed) @inline(never) fileprivate func obstacle(_ evaluation: inout Evaluation)
    throws(Diagnostic) -> Rule.Outcome?
  {
    evaluation.takeTargetApart()
    try evaluation.checkFailure()
    guard let captures = evaluation.identifier.flatMap({ captures(matching: $0) }) else {
      return .routeMismatch
    }
    guard evaluation.identifier.flatMap(captures.firstUnsafe) == nil else { return .unsafeLink }
    evaluation.captures = captures
    return nil
  }
}

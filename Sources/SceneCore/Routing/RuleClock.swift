/// A rule runtime that keeps time by itself. Functions and predicates share one time limit.
package protocol RuleClock: AnyObject, Sendable {
  /// Takes the seconds that predicates have used, and gives the seconds that the decision has left.
  ///
  /// Nil while the functions have done too little to start their clock.
  func secondsLeft(afterPredicatesUsed seconds: Double) -> Double?
}

extension RuleRuntime {
  package var clock: (any RuleClock)? { nil }
}

extension RuleRuntime where Self: RuleClock {
  package var clock: (any RuleClock)? { self }
}

extension Router {
  /// Brings the two clocks together, so that neither side starts with the whole limit again.
  func synchronize(_ meter: inout WorkMeter) {
    guard let left = clock?.secondsLeft(afterPredicatesUsed: meter.elapsed) else { return }
    meter = WorkMeter(seconds: left)
  }
}

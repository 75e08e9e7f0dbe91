extension Explanation {
  /// A decision whose explanation is worked out on first use: that takes longer than deciding did.
  package final class Deferred: @unchecked Sendable {
    package let decision: Decision
    /// For a drop, it has the activity, URL and target of its leading item.
    package let event: Event
    package let router: Router
    /// Nothing writes to it once the decision is made.
    private let recorder: ExplanationRecorder
    private let known = LazyReference<Box>()

    private final class Box: Sendable {
      let explanation: Explanation

      init(_ explanation: Explanation) { self.explanation = explanation }
    }

    init(_ decision: Decision, event: Event, router: Router, recorder: ExplanationRecorder) {
      (self.decision, self.event, self.router, self.recorder) = (decision, event, router, recorder)
    }

    package var explanation: Explanation {
      let box =
        known.value
        ?? known.storeIfNil(
          Box(Explanation(decision, event: event, router: router, recorder: recorder)))
      return box.explanation
    }
  }
}

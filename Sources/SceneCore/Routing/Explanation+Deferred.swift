import Foundation

extension Explanation {
  /// A decision whose explanation is worked out on first use: that takes longer than deciding did.
  package final class Deferred: @unchecked Sendable {
    package let decision: Decision
    /// For a drop, it has the activity, URL and target of its leading item.
    package let event: Event
    package let router: Router
    // The lock guards these two.
    private let lock = NSLock()
    private let recorder: ExplanationRecorder
    private var known: Explanation?

    init(_ decision: Decision, event: Event, router: Router, recorder: ExplanationRecorder) {
      (self.decision, self.event, self.router, self.recorder) = (decision, event, router, recorder)
    }

    package var explanation: Explanation {
      lock.withLock {
        let made = known ?? Explanation(decision, event: event, router: router, recorder: recorder)
        known = made
        return made
      }
    }
  }
}

/// Prepares each record's scenes. Neighbours in a log often have the same, so it keeps the last.
package final class RecordRouters {
  private let policy: Policy
  private var last: (scenes: [OpenScene], router: Router)?

  package init(policy: Policy) { self.policy = policy }

  package func router(for record: DecisionRecord) throws(Diagnostic) -> Router {
    if let last, last.scenes == record.scenes { return last.router }
    let router = try Router(policy: policy, scenes: record.scenes) { _, _ in record.event.place }
    last = (record.scenes, router)
    return router
  }
}

import SceneCore

/// How a dispatcher makes its records. Only the setter of `onRecord` names the code that does, so an
/// app that keeps none links none of it.
struct Recording {
  let take: @MainActor (DecisionRecord) throws -> Void
  let decide: @MainActor (SceneDispatcher, Event, [OpenScene]) -> Result<Decision, Diagnostic>
}

extension SceneDispatcher {
  /// Takes a record of each decision, as ``DecisionLog/append(_:)`` does. With nil none is made.
  public var onRecord: (@MainActor (DecisionRecord) throws -> Void)? {
    get { recording?.take }
    set { recording = newValue.map { Recording(take: $0) { $0.record($1, among: $2) } } }
  }

  private func record(_ event: Event, among scenes: [OpenScene]) -> Result<Decision, Diagnostic> {
    let recorder = recorder ?? DecisionRecorder(policy: policy, redacting: redaction)
    self.recorder = recorder
    let (result, record) = recorder.decide(event, scenes: scenes, at: clock.timeOfDay)
    do {
      try onRecord?(record)
    } catch {
      let message = "a record was not kept: \(String(describing: error).printable)"
      onProblem(error as? Diagnostic ?? Diagnostic(.unwritableLog, message), event)
    }
    return result
  }
}

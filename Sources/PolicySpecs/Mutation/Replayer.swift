import SceneCore

/// A decision or an error, with all that a spec could read of it.
struct Answer {
  let result: Result<Decision, Diagnostic>
  private let text: String

  init(_ result: Result<Decision, Diagnostic>) {
    self.result = result
    switch result {
    case .success(let decision): text = decision.description
    case .failure(let error): text = error.description
    }
  }

  init(to event: Event, with router: Router, tieWinner: String?) {
    self.init(Result { () throws(Diagnostic) in try router.decide(event, tieWinner: tieWinner) })
  }

  var decision: Decision? { try? result.get() }

  /// Whether it is the time limit's error.
  var isLate: Bool {
    guard case .failure(let error) = result else { return false }
    return error.code == .limitExceeded && error.help?.contains(Limit.time.flag) == true
  }

  /// Whether only the deciding rule's name differs. It does not compare the system's choices.
  func differsOnlyInRule(from other: Answer) -> Bool {
    guard let one = decision, let other = other.decision, one.rule != nil, other.rule != nil else {
      return false
    }
    return (one.action, one.reason, one.subject) == (other.action, other.reason, other.subject)
      && (one.scene, one.configuration) == (other.scene, other.configuration)
      && one.candidates == other.candidates && one.data == other.data
      && one.also.isEmpty && other.also.isEmpty && one.via.isEmpty && other.via.isEmpty
      && one.warnings == other.warnings
  }

  func isSame(as other: Answer) -> Bool { text.hasSameBytes(as: other.text) }
}

/// Decides under one policy, and prepares each list of scenes once.
final class Replayer {
  let policy: Policy
  private var routers: [Int: Result<Router, Diagnostic>] = [:]

  /// Whether some decision ran out of time, as the next one may too.
  private(set) var wasLate = false

  init(_ policy: Policy) { self.policy = policy }

  func router(for scenes: SpecTrace.Scenes) -> Result<Router, Diagnostic> {
    if let known = routers[scenes.number] { return known }
    let router = Result { () throws(Diagnostic) in try Router(policy: policy, scenes: scenes.list) }
    routers[scenes.number] = router
    return router
  }

  func answer(to event: Event, scenes: SpecTrace.Scenes, tieWinner: String? = nil) -> Answer {
    let answer =
      switch router(for: scenes) {
      case .success(let router): Answer(to: event, with: router, tieWinner: tieWinner)
      case .failure(let error): Answer(.failure(error))
      }
    if answer.isLate { wasLate = true }
    return answer
  }

  func agrees(with probe: SpecTrace.Probe) -> Bool {
    answer(to: probe.event, scenes: probe.scenes, tieWinner: probe.tieWinner)
      .isSame(as: probe.answer)
  }
}

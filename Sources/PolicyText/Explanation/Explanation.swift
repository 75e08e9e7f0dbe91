import SceneCore

/// Why an event went where it did. Explanations, test failures, coverage and storyboards share it.
package struct Explanation: Sendable {
  package struct SceneVerdict: Sendable {
    package let scene: PreparedScene
    package let prefers: Verdict
    package let can: Verdict
  }

  /// The rules' run on the `url` event that a redirect made.
  package struct Hop: Sendable {
    package let event: Event
    /// Every rule, in order.
    package let rules: [RuleVerdict]
  }

  /// Something that the decision rests on and Apple does not document.
  package enum Assumption: String, Sendable {
    case tie
    case noTarget = "no-target"
    case prefersWithoutCan = "prefers-without-can"
    case disconnected
    case noScene = "no-scene"
    case otherRoles = "other-roles"
    case activityURL = "activity-url"
    case newWindow = "new-window"
  }

  package let decision: Decision
  /// For a drop, it has the activity, URL and target of its leading item.
  package let event: Event
  package let router: Router
  /// Every open scene, frontmost first, whether or not the system stage asked it.
  package let scenes: [SceneVerdict]
  /// Each `opens_for` that the system stage tried, by its configuration's index.
  package let openings: [(configuration: Int, verdict: Verdict)]
  package let link: App.LinkVerdict?
  /// Every rule, in order, for the first event.
  package let rules: [RuleVerdict]
  /// One for each time that the rules ran again.
  package let hops: [Hop]

  /// Works out the details of a decision that has been made.
  ///
  /// This has a time limit of its own and cannot fail, so explaining never changes an outcome.
  init(_ decision: Decision, event: Event, router: Router, trace: DecisionTrace) {
    self.decision = decision
    self.event = event
    self.router = router
    link = trace.link
    let environment = router.policy.environment
    var meter = WorkMeter(seconds: environment.limits.time)
    var ofEvent = Evaluation(of: event, in: environment, meter: meter)
    openings = trace.openings.map { index, condition, holds in
      (index, condition.verdict(&ofEvent, knownResult: holds))
    }
    meter = ofEvent.meter
    let runs = ([event] + trace.hops).enumerated().map { run, event in
      Hop(
        event: event,
        rules: router.verdicts(
          on: event, trace.outcomes[run], notes: trace.notes[run], after: decision.system,
          meter: &meter))
    }
    rules = runs[0].rules
    hops = Array(runs.dropFirst())
    var evaluation = Evaluation(subject: JSONValue(event.target), in: environment, meter: meter)
    scenes = Self.verdicts(on: router.scenes, in: decision, for: event, &evaluation)
  }

  /// Takes what it can from the system's choice, and evaluates only the other conditions.
  private static func verdicts(
    on scenes: [PreparedScene], in decision: Decision, for event: Event,
    _ evaluation: inout Evaluation
  ) -> [SceneVerdict] {
    let candidates = Set(decision.system.candidateRanks)
    let reason = decision.system.reason
    return scenes.enumerated().map { rank, scene in
      var prefers: Bool?
      var can: Bool?
      if decision.usedPredicates(for: event), scene.isApplication {
        prefers = reason == .prefers && candidates.contains(rank)
        can = reason == .prefers ? nil : reason == .can && candidates.contains(rank)
      }
      return SceneVerdict(
        scene: scene, prefers: scene.prefers.verdict(&evaluation, knownResult: prefers),
        can: scene.can.verdict(&evaluation, knownResult: can))
    }
  }

  /// Whether the system stage got as far as the scenes' conditions.
  package var usedPredicates: Bool { decision.usedPredicates(for: event) }

  package var assumptions: [Assumption] {
    let system = decision.system
    let winner = system.rank.map { scenes[$0] }
    let applies: [(Assumption, Bool)] = [
      (.tie, system.isTie || decision.isTie),
      (.noTarget, usedPredicates && event.target == nil && !scenes.isEmpty),
      (.prefersWithoutCan, system.reason == .prefers && winner?.can.result == false),
      (
        .disconnected,
        system.candidateRanks.contains { scenes[$0].scene.scene.state == .disconnected }
      ),
      (.noScene, system.reason == .noScene && scenes.contains { $0.scene.isApplication }),
      (.otherRoles, usedPredicates && scenes.contains { !$0.scene.isApplication }),
      (.activityURL, usedPredicates && event.targetOrigin == .activityURL),
      (
        .newWindow,
        [.drop, .request].contains(system.reason) && scenes.contains(where: \.prefers.holds)
      ),
    ]
    return applies.filter(\.1).map(\.0)
  }
}

extension Decision {
  package func usedPredicates(for event: Event) -> Bool {
    guard system.action != .background else { return false }
    return switch event.systemStep {
    case .predicates, .link: [.prefers, .can, .noScene, .limit].contains(system.reason)
    case .background, .newWindow, .drop, .leftToApp: false
    }
  }
}

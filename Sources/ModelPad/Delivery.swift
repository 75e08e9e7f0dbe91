import PolicyText
import SceneCore

/// What became of an event: its decision, and where that left each scene that was open before.
package final class Delivery: Sendable {
  package struct SceneResult: Sendable {
    package enum Standing: String, Sendable {
      case won, lost
      /// The system chose it, and a rule then went elsewhere.
      case overruled
    }

    package let scene: OpenScene
    package let outcome: Standing
    package let why: String
  }

  /// One item of a drop onto a scene.
  package struct Item: Sendable {
    package let isAccepted: Bool
    package let why: String
  }

  private let decided: Explanation.Deferred
  /// The event as it was decided, with the iPad's `context`.
  package let event: Event
  /// The id of the scene that the system chose or opened.
  package let system: String?
  /// The ids of the scenes that the decisions went to, new ones included.
  package let used: [String]
  /// Whether the app dropped it as the second of a tap and a push SDK's link for that tap. If so,
  /// ``decision`` was not carried out.
  package let isDouble: Bool

  init(
    _ decided: Explanation.Deferred, of event: Event, system: String?, used: [String],
    isDouble: Bool
  ) {
    self.isDouble = isDouble
    self.event = event
    self.decided = decided
    self.system = system
    self.used = used
  }

  package var decision: Decision { decided.decision }
  package var router: Router { decided.router }
  package var explanation: Explanation { decided.explanation }

  /// "url notes://doc/7".
  package var eventText: String { PadAction.summary(of: event).shortened(to: 120) }

  /// "activate S1 (Main), because it prefers the target".
  package var systemText: String {
    let choice = decision.system
    let opened = choice.action == .open ? system.map { " (\($0))" } ?? "" : ""
    let reason = choice.because(hasTarget: decision.target != nil)
    return "\(choice.headline)\(opened), because \(reason)"
  }

  /// Nil when the system's choice stands.
  package var appText: String? {
    if isDouble { return "drop it: a tap and the link that a push SDK opens for it are one event" }
    guard let rule = decision.rule else {
      return decision.reason == .command ? "\(decision.headline), as no rule decides" : nil
    }
    // Repeating "open a new Editor" for `keep` would read as a second window.
    let isKept = decision.verb == .keep
    let deed = decision.headline.replacing(
      decision.system.headline, with: "keep that choice", maxReplacements: isKept ? 1 : 0)
    return "\(deed), by rule \(rule.quoted)"
  }

  /// Frontmost first.
  package var sceneResults: [SceneResult] {
    let steps = [(decision.action, decision.scene)] + decision.also.map { ($0.action, $0.scene) }
    let closed = steps.filter { $0.0 == .close }.map(\.1)
    return explanation.scenes.map { entry in
      let id = entry.scene.id
      let isSystems = id == decision.system.scene
      let rule = decision.rule.map { "rule \($0.quoted)" } ?? "the app"
      let (outcome, why): (SceneResult.Standing, String) =
        switch (used.contains(id), isSystems) {
        case (true, true): (.won, merit(of: entry))
        case (false, true) where isDouble: (.won, "\(merit(of: entry)); the event is dropped")
        case (false, false) where isDouble: (.lost, shortcoming(of: entry))
        case (false, _) where closed.contains(id): (.lost, "\(rule) closes it")
        case (false, true) where decision.isHeld: (.won, "\(merit(of: entry)); the event waits")
        case (true, false): (.won, "\(rule) chose it")
        case (false, true): (.overruled, "\(merit(of: entry)), but \(rule) did not keep it")
        case (false, false): (.lost, shortcoming(of: entry))
        }
      return SceneResult(scene: entry.scene.scene, outcome: outcome, why: why)
    }
  }

  /// Empty unless the event is a drop onto a scene.
  package var items: [Item] {
    let event = decided.event
    guard let rank = event.onto.flatMap(router.rank(of:)) else { return [] }
    let app = router.policy.app
    let accepted = router.scenes[rank].accepts
    return event.items.map { item in
      if let (type, ancestor) = app.acceptance(of: item, by: accepted) {
        let why = type == ancestor ? type.quoted : "\(type.quoted) conforms to \(ancestor.quoted)"
        return Item(isAccepted: true, why: why)
      }
      let types = app.types(of: item)
      let has = types.isEmpty ? "no type" : types.listed(joinedBy: "and")
      let takes = accepted.isEmpty ? "nothing" : accepted.listed()
      return Item(isAccepted: false, why: "it has \(has), and the scene takes \(takes)")
    }
  }

  private func merit(of entry: Explanation.SceneVerdict) -> String {
    switch decision.system.reason {
    case .prefers: entry.prefers.sentence(about: "prefers")
    case .can: entry.can.sentence(about: "can")
    default: decision.system.because(hasTarget: decision.target != nil)
    }
  }

  private func shortcoming(of entry: Explanation.SceneVerdict) -> String {
    let system = decision.system
    guard entry.scene.isApplication else {
      return "takes no part: its role is \(entry.scene.role.name.quoted)"
    }
    guard explanation.usedPredicates else { return "its conditions are not asked for this event" }
    let winner = system.scene ?? ""
    if system.candidates.contains(entry.scene.id) {
      return "it ties with \(winner), which is further forward; a device may pick either"
    }
    let prefers = entry.prefers.sentence(about: "prefers")
    return entry.can.holds
      ? "it can, but \(winner) prefers the target; its own \(prefers)"
      : "\(prefers); \(entry.can.sentence(about: "can"))"
  }
}

extension Verdict {
  /// "`can` is false", with the clause that settled it unless that is a constant.
  fileprivate func sentence(about key: String) -> String {
    "`\(key)` is \(resultText)" + (clause.comparisons.isEmpty ? "" : ": \(text)")
  }
}

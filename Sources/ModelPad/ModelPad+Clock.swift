import Foundation
import PolicyText
import SceneCore

// What the dispatcher does by its clock. Only `wait` moves the model's: other steps take no time.
extension ModelPad {
  mutating func wait(_ seconds: TimeInterval) {
    time += seconds
    hasWaitedSinceDelivery = true
  }

  mutating func giveUpOldEvents() {
    let expired = held.filter(hasExpired)
    held.removeAll { [self] in hasExpired($0) }
    for waiting in expired {
      draft.expired.append(waiting.event)
      let summary = PadAction.summary(of: waiting.event).shortened(to: 120)
      draft.notes.append(
        "\(summary) is given up: it was held for \(settings.maximumWait.secondsText)")
      guard waiting.isSceneEmpty, let id = waiting.scene, let index = find(id),
        !held.contains(where: { $0.scene == id })
      else { continue }
      sessions[index].isStray = true
      draft.notes.append("\(id) opened for it, and stays as a stray empty window")
    }
  }

  private func hasExpired(_ waiting: HeldEvent) -> Bool {
    time >= waiting.arrival + settings.maximumWait
  }

  /// Unless a scenario says how soon an event follows the last, the user has done two things.
  mutating func noteArrival() {
    if !hasWaitedSinceDelivery { pushLinks = PushLinks() }
    hasWaitedSinceDelivery = false
  }

  /// Whether it is the second of a tap and the URL that a push SDK opens for that tap, and the
  /// first has seen to it. A URL that stands in for a held tap takes that tap out.
  mutating func isDouble(
    _ decided: Explanation.Deferred, in scene: String?, isSceneEmpty: inout Bool
  ) throws(Diagnostic) -> Bool {
    guard !decided.event.staysInBackground else { return false }
    let arrival = Date(timeIntervalSinceReferenceDate: time)
    switch pushLinks.verdict(on: decided.decision, of: decided.event, arrival: arrival) {
    case .carryOut: return false
    case .drop: return true
    case .replace(let tap):
      guard let position = held.firstIndex(where: { $0.event.asksForTheSame(as: tap) })
      else { return false }
      draft.notes.append(
        "a push SDK opened this link for the held tap, so it takes the tap's place")
      isSceneEmpty = try dropHeldEvent(at: position, forOneIn: scene)
      return false
    }
  }
}

extension TimeInterval {
  /// "600 s", "0.5 s".
  var secondsText: String { "\(self == rounded() ? String(Int(self)) : String(self)) s" }
}

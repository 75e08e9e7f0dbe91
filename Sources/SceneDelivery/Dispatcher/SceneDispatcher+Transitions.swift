import Foundation
import SceneCore

/// The windows' movement for one event. Its own window is only a part of that: a Split View
/// partner comes with it, others leave, and a closed one uncovers another, in no documented order.
struct Transition {
  /// The window that the event brings forward, if that is known.
  let window: KnownScene?
  /// When it counts as over unless another scene moves, since no callback says so.
  var quietDate: Date
  /// When it counts as over in any case.
  let deadline: Date
}

extension SceneDispatcher {
  func beginTransition(to scene: KnownScene?) {
    transition = Transition(
      window: scene, quietDate: now + Timeouts.quiet, deadline: now + Timeouts.window)
  }

  /// Takes note that a scene has connected, moved or gone.
  func prolongTransition() {
    guard var longer = transition else { return }
    longer.quietDate = now + Timeouts.quiet
    transition = longer
  }

  func endTransitionIfQuiet() {
    guard let transition, now >= min(transition.quietDate, transition.deadline) else { return }
    let isMoving = registry.hasWindowUnderWay || pending.contains { $0.plan?.request != nil }
    if !isMoving || now >= transition.deadline { self.transition = nil }
  }

  /// Leaves the waiting events to be decided among the scenes that the transition ends with.
  func putWaitingEventsBehindTransition() {
    // A lone window moves no other.
    guard registry.hasSeveralWindows else { return }
    for item in pending {
      item.isBehindTransition = true
      item.arrangement = nil
    }
  }

  /// Whether a window that becomes active was chosen, by the user or for an event. One that only
  /// comes along with another, or is back from behind an alert, keeps its place in the order.
  func isChosen(_ scene: KnownScene) -> Bool {
    guard scene !== transition?.window else { return true }
    return !scene.hasResigned && (transition == nil || scene.hasPurpose || scene.isUnclaimed)
  }
}

import Foundation

/// The windows' movement for one event. Its own window is only a part of that: a Split View
/// partner comes with it, others leave, and a closed one uncovers another, in no documented order.
struct Transition {
  /// The window that the event brings forward, if that is known.
  let window: String?
  let start: Date
  /// When it counts as over unless another scene moves, since no callback says so.
  var quietDate: Date

  var deadline: Date { start + Timeouts.window }
}

extension SceneDispatcher {
  func beginTransition(to id: String?) {
    transition = Transition(window: id, start: clock.now, quietDate: clock.now + Timeouts.quiet)
  }

  /// Takes note that a scene has connected, moved or gone.
  func prolongTransition() {
    endOverdueTransition()
    transition?.quietDate = clock.now + Timeouts.quiet
  }

  func endTransitionIfQuiet() {
    endOverdueTransition()
    guard let transition, clock.now >= transition.quietDate, !registry.hasWindowUnderWay,
      !pending.contains(where: { $0.plan?.request != nil })
    else { return }
    self.transition = nil
  }

  /// Leaves the waiting events to be decided among the scenes that the transition ends with.
  func putWaitingEventsBehindTransition() {
    // A lone window moves no other.
    guard registry.hasSeveralWindows else { return }
    for item in pending { (item.isBehindTransition, item.arrangement) = (true, nil) }
  }

  func mustAwaitTransition(_ item: PendingEvent) -> Bool {
    transition != nil && item.isBehindTransition && keeps(.waitsForWindowsToRest)
  }

  /// Whether a window that becomes active was chosen, by the user or for an event. One that only
  /// comes along with another, or is back from behind an alert, keeps its place in the order.
  func isChosen(_ id: String, _ entry: SceneRegistry.Entry) -> Bool {
    guard keeps(.tellsChosenWindowFromOthers), id != transition?.window else { return true }
    return !entry.hasResigned && (transition == nil || entry.hasPurpose || entry.isUnclaimed)
  }

  private func endOverdueTransition() {
    // A clock that is set back must not make it last.
    guard let transition, !(transition.start..<transition.deadline).contains(clock.now) else {
      return
    }
    self.transition = nil
  }
}

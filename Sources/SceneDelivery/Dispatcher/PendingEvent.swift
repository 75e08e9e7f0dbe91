import Foundation
import SceneCore

/// An event from its arrival until it is carried out or given up.
@MainActor final class PendingEvent {
  let incoming: IncomingEvent
  let arrival: Date
  let completion: Completion?
  /// The window that the system gave it to, or that sent it.
  var window: String?
  /// Whether the system is bringing that window forward, so that nobody need ask for it.
  var isPresented: Bool
  /// The window that the system made for it.
  var openedWindow: String?
  /// The scenes before the system reacted to it. Nil once that no longer describes them.
  var arrangement: SceneRegistry.Arrangement?
  var isHeld = false
  /// False until it has had its chance to go through at once.
  var hasWaited = false
  /// Whether an event before it has moved windows, which must come to rest first.
  var isBehindTransition = false
  /// Whether it is a tap whose window the system has yet to name.
  var awaitsWindow: Bool
  /// Set once it is decided.
  var plan: Plan?

  init(
    _ incoming: IncomingEvent, in window: String?, arrival: Date,
    arrangement: SceneRegistry.Arrangement?, completion: Completion? = nil
  ) {
    (self.incoming, self.window, self.arrival) = (incoming, window, arrival)
    (self.arrangement, self.completion) = (arrangement, completion)
    isPresented = window != nil && incoming.event.kind != .command
    awaitsWindow = window == nil && incoming.tap != nil && !incoming.event.isDismissal
  }

  /// A drop's items can be loaded only while the system's callback lasts.
  var isUrgent: Bool { incoming.event.onto != nil }

  /// Whether it waits for the events before it, so that it sees the windows that they open.
  var takesTurn: Bool { incoming.event.kind.canShowWindow && !isUrgent }

  func attach(to id: String) { (window, isPresented, awaitsWindow) = (id, true, false) }
}

extension Event {
  /// Whether it is a notification's action, which may run with no window.
  var isAction: Bool { kind == .notification && actionID != nil }
}

import Foundation
import SceneCore

/// An event from its arrival until it is carried out or given up.
@MainActor final class PendingEvent {
  /// What keeps an event from being decided, apart from the app and the events before it.
  enum Wait {
    /// A rule has held it, and the app has not yet said that its state has changed.
    case context
    /// It was held in an earlier process, and the user has yet to open the app.
    case launch
    /// It is a notification's action, and the system has yet to say whether it comes forward.
    case actionOptions
    /// It is a tap, and the system has yet to name its window.
    case window
    /// SwiftUI gave its URL to a view, and the scene delegate may be about to hear more of it.
    case delegateReport
  }

  var incoming: IncomingEvent
  let arrival: Date
  let completion: Completion?
  /// A drop's items can be loaded only while the system's callback lasts.
  let isUrgent: Bool
  /// Whether it waits for the events before it, so that it sees the windows that they open.
  let takesTurn: Bool
  /// The window that the system gave it to, or that sent it.
  var window: KnownScene?
  /// Whether the system is bringing that window forward, so that nobody need ask for it.
  var isPresented = false
  /// The window that the system made for it.
  var openedWindow: KnownScene?
  /// The scenes before the system reacted to it. Nil once that no longer describes them.
  var arrangement: Arrangement?

  var wait: Wait?
  /// False until it has had its chance to go through at once.
  var hasWaited = false
  /// Whether an event before it has moved windows, which must come to rest first.
  var isBehindTransition = false
  /// The time of day at which it arrived, from when a rule holds it until it is handed over.
  var heldSince: Date?

  /// Set once it is decided.
  var plan: Plan?
  var hasBeenDecided = false
  /// Whether it has left the queue.
  var isFinished = false
  /// The steps that the app has had, which a second decision must not repeat.
  var handedSteps: [(data: JSONValue?, showsWindow: Bool)] = []

  /// Shared by all the events that the app sends in reply to one, and in reply to those.
  var replies: Replies?
  var isReply = false
  /// How often it has been decided since the dispatcher was last at rest.
  var recentDecisions = 0
  var isLoopReported = false
  /// For a link, those that had just gone to the browser when it arrived.
  var earlierBrowserLinks: [String] = []

  @inline(__always) init(_ incoming: IncomingEvent, arrival: Date, completion: Completion? = nil) {
    self.incoming = incoming
    self.arrival = arrival
    self.completion = completion
    isUrgent = incoming.event.kind == .drop && incoming.event.onto != nil
    takesTurn = incoming.event.kind.canShowWindow && !isUrgent
  }

  var event: Event {
    get { incoming.event }
    set {
      var changed = incoming
      changed.event = newValue
      incoming = changed
    }
  }

  /// Whether it has been looked at before.
  var isUnderWay: Bool { hasWaited || plan != nil }

  var isHeld: Bool { heldSince != nil }

  /// Gives a tap the window that the system has brought up for it.
  func attach(to scene: KnownScene) {
    window = scene
    isPresented = true
    if wait == .window { wait = nil }
  }

  /// Leaves the choice of a window to the system stage.
  func detach() {
    window = nil
    openedWindow = nil
    isPresented = false
    arrangement = nil
  }
}

/// Counts the replies to replies that one event has led to.
@MainActor final class Replies {
  var count = 0
}

extension Event {
  /// Whether it is a notification's action, which may run with no window.
  var isAction: Bool { kind == .notification && actionID != nil }
}

extension PendingEvent: Equatable {
  nonisolated static func == (left: PendingEvent, right: PendingEvent) -> Bool { left === right }
}

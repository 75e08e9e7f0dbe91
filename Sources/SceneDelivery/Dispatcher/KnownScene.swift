import Foundation
import SceneCore

/// What the dispatcher knows of one scene session.
@MainActor final class KnownScene {
  let id: String
  let role: SceneRole?
  private weak var registry: SceneRegistry?

  // MARK: What the rules see

  /// Nil while the system does not list it.
  var session: SceneSession? { didSet { noteChange() } }
  /// Nil if the policy declares no scene of its role.
  var configuration: SceneConfiguration? { didSet { noteChange() } }
  var saved: SavedState { didSet { noteChange() } }
  var isClosing = false { didSet { noteChange() } }
  /// The system may go on listing a session for a moment after it has said that it is gone.
  var isDiscarded = false { didSet { noteChange() } }
  /// Whether it has been active since it last left the screen.
  var hasBeenActive = false { didSet { noteChange() } }
  /// Nil for a scene that has gone or is going, or that the policy has no place for.
  private(set) var state: OpenScene.State?
  /// Whether it has a ``configuration``.
  private(set) var isDeclared = false
  private(set) var isWindow = false
  private(set) var isGone = true
  /// The scene as the rules and the handler see it.
  private(set) var snapshot: SceneSnapshot?

  // MARK: Why it is there

  /// Whether the system made it, and no event has yet been decided for it.
  var isUnclaimed = false
  /// Whether an event or a request is bringing it forward, so that this is no plain launch.
  var hasPurpose = false
  /// Whether it has been given a destination or a `user_info` in this process.
  var isFilled = false
  /// Whether it has stopped being active, but has not left the screen.
  var hasResigned = false
  /// The scenes before it set out for the screen, for an event that is known only afterwards.
  var earlierArrangement: Arrangement?
  /// The activity that the system has announced for it, and is fetching.
  var announcement: Event?
  var reports = SceneReports()

  // MARK: What it is given

  weak var receiver: (any SceneDestinationReceiver)?
  /// Until when its destinations wait for a receiver that has been promised.
  var receiverDeadline: Date?
  /// The scene from which its conditions were last worked out, and what went wrong then.
  var conditionsSource: OpenScene?
  var conditionsError: Diagnostic?

  init(id: String, role: SceneRole?, saved: SavedState, in registry: SceneRegistry) {
    self.id = id
    self.role = role
    self.saved = saved
    self.registry = registry
  }

  var openScene: OpenScene? { snapshot?.scene }
  var isConnected: Bool { state != nil && state != .disconnected }
  var isOnScreen: Bool { state == .active || state == .inactive }

  private func noteChange() {
    isDeclared = configuration != nil
    isGone = session == nil || isDiscarded || !isDeclared
    state = isClosing || isGone ? nil : session?.state
    isWindow = configuration?.role == .application
    snapshot = nil
    if let session, let configuration {
      let scene = OpenScene(
        id: id, configuration: configuration.name, state: session.state,
        userInfo: saved.userInfo.overlaying(configuration.userInfo), activity: session.activity,
        sizeClass: session.sizeClass)
      snapshot = SceneSnapshot(scene)
    }
    registry?.scenesDidChange()
  }
}

/// A scene as it was at one moment, which all its destinations share.
final class SceneSnapshot {
  let scene: OpenScene

  init(_ scene: OpenScene) { self.scene = scene }
}

/// The order and the states of the open scenes at one moment.
@MainActor final class Arrangement {
  /// Most recently used first. A scene keeps an arrangement, so this names it and does not hold it.
  let places: [(id: String, state: OpenScene.State)]

  init(_ places: [(id: String, state: OpenScene.State)]) { self.places = places }
}

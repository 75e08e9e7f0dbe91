import Foundation
import SceneCore

// Events that a rule has put off with `hold`. They are saved with a session, since the system may
// end the app while the user is away fetching a code.
extension SceneDispatcher {
  /// How often one event may be decided at a stretch, with the app calling back each time.
  private static let mostRepeats = 8

  /// The events that rules have held and that are not yet handed over, oldest first.
  public var heldEvents: [Event] {
    catchUp()
    return pending.filter { $0.isHeld && now < $0.arrival + maximumWait }.map(\.event.asReported)
  }

  /// Decides again whatever has not been handed over, oldest first. Call it after the user signs
  /// in or out.
  public func contextDidChange() {
    guard !isCalledInLoop() else { return }
    catchUp()
    revision += 1
    for item in pending where item.wait == .context { item.wait = nil }
    run()
  }

  /// Gives up the held events, as when the user leaves the login screen or signs out.
  public func cancelHeldEvents() {
    catchUp()
    for item in pending where item.isHeld { giveUp(item, because: .cancelled) }
    run()
  }

  /// Whether the app asks for new decisions each time that it hears of one. It is told so once.
  func isCalledInLoop() -> Bool {
    guard let item = currentEvent, item.recentDecisions >= Self.mostRepeats else { return false }
    guard !item.isLoopReported else { return true }
    item.isLoopReported = true
    let message = "a callback asks for new decisions each time that it is told of one"
    onProblem(Diagnostic(.callbackLoop, message, help: ReasonToGiveUp.loop.help), item.event)
    return true
  }

  func hold(_ item: PendingEvent) {
    item.wait = .context
    // The user may turn to another window while it is held.
    item.isPresented = false
    guard !item.isHeld else { return }
    item.heldSince = clock.timeOfDay - now.timeIntervalSince(item.arrival)
    hasSavedEvents = true
    // The latest stands for the others, since it has the window that the user last saw.
    if !item.incoming.hasTypedText { dropHeldEvents(askingFor: item.event, before: item) }
  }

  func dropHeldEvents(askingFor event: Event, before item: PendingEvent) {
    for earlier in pending.prefix(while: { $0 !== item })
    where earlier.isHeld && earlier.plan == nil && earlier.event.asksForTheSame(as: event) {
      drop(earlier, inFavorOf: item)
    }
  }

  /// A window that opened for the earlier event goes to the later, or else would stay blank.
  func drop(_ earlier: PendingEvent, inFavorOf item: PendingEvent) {
    remove(earlier)
    guard let window = earlier.openedWindow, item.window != nil else { return }
    if window === item.window {
      item.openedWindow = window
    } else if !window.isFilled, !pending.contains(where: { $0.window === window }) {
      closeUnwanted(window)
    }
  }

  /// Takes an event out of the saved state. This comes before the app gets it, so that an event
  /// that crashes the app does not do so at every launch.
  func stopHolding(_ item: PendingEvent) {
    guard item.isHeld else { return }
    item.heldSince = nil
    saveHeldEvents()
  }

  /// Sets what a window shows. If that is something else, it is no longer any held event's window.
  func fill(_ scene: KnownScene, with userInfo: JSONObject) {
    if scene.configuration?.showsSomethingElse(from: scene.saved.userInfo, to: userInfo) == true {
      for item in pending where item.isHeld && item.plan == nil && item.window === scene {
        if item.event.kind != .command { item.detach() }
      }
    }
    scene.saved.userInfo = userInfo
    registry.save(scene)
    saveHeldEvents()
  }

  // MARK: Outlasting the process

  /// Saves each held event with its own window's session, or else with the last used.
  func saveHeldEvents() {
    guard hasSavedEvents else { return }
    let held = pending.filter(\.isHeld)
    let lastUsed = registry.known.first { $0.isWindow && $0.state != nil }
    for scene in registry.known where scene.session != nil {
      if registry.scenesWithSavedEvents.contains(where: { $0 === scene }) { continue }
      var saved: [JSONValue] = []
      for (order, item) in held.enumerated() where item.event.outlastsProcess {
        let own = item.window?.state == nil ? nil : item.window
        guard own ?? lastUsed === scene, let arrival = item.heldSince else { continue }
        let isEmpty = item.openedWindow === scene && !scene.isFilled
        let window: SavedEvent.Window = own == nil ? .unrelated : isEmpty ? .opened : .chosen
        saved.append(
          SavedEvent(event: item.event, arrival: arrival, order: order, window: window).json)
      }
      guard saved != scene.saved.held else { continue }
      scene.saved.held = saved
      registry.save(scene)
    }
    hasSavedEvents = !held.isEmpty
  }

  /// Queues the events that were held when an earlier process ended, ahead of this one's.
  func takeUpSavedEvents() {
    var found: [(saved: SavedEvent, scene: KnownScene)] = []
    let scenes = registry.scenesWithSavedEvents
    registry.scenesWithSavedEvents = []
    for scene in scenes.reversed() {
      let readable = scene.saved.held.compactMap(SavedEvent.init)
      found += readable.map { ($0, scene) }
      guard readable.count < scene.saved.held.count else { continue }
      let message = "an event that was held in scene \(scene.id.quoted) cannot be read back"
      registry.note(Diagnostic(.eventGivenUp, message))
    }
    hasSavedEvents = true
    for (saved, scene) in found.ordered(by: { $0.saved.order > $1.saved.order }) {
      // A process that ends while it moves an event between sessions leaves it in both.
      if pending.contains(where: { $0.heldSince == saved.arrival && $0.event == saved.event }) {
        continue
      }
      // An arrival in the future counts too, or setting the time back would keep it for ever.
      let age = abs(clock.timeOfDay.timeIntervalSince(saved.arrival))
      let item = PendingEvent(IncomingEvent(saved.event), arrival: now - age)
      item.heldSince = saved.arrival
      item.wait = .launch
      item.hasWaited = true
      item.hasBeenDecided = true
      item.window = saved.window == .unrelated ? nil : scene
      item.openedWindow = saved.window == .opened ? scene : nil
      changePending { $0.insert(item, at: 0) }
    }
  }
}

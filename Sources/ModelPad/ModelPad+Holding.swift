import Foundation
import SceneCore

// Events that a rule put off with `hold`, treated as the dispatcher treats them.
extension ModelPad {
  /// An event that waits for the app's state to change.
  package struct HeldEvent: Sendable {
    package let event: Event
    /// The iPad's ``ModelPad/time`` when it came.
    let arrival: TimeInterval
    /// The scene that the system gave it to, unless that has since been given something else.
    package var scene: String?
    /// Whether the system opened that scene for it, and nothing has filled it since.
    var isSceneEmpty: Bool
    /// The session that it is saved with, from the end of the process until the user is back.
    var savedIn: String?
  }

  /// Sets the `context` of later events, and decides the held ones again, oldest first.
  mutating func setContext(_ new: JSONObject) throws(Diagnostic) {
    context = new
    try decideHeldEvents { $0.savedIn == nil }
  }

  /// Decides the events that outlasted the last process, if a window is now active.
  mutating func takeUpSavedEvents() throws(Diagnostic) {
    guard held.contains(where: { $0.savedIn != nil }),
      sessions.contains(where: { $0.isWindow && $0.scene.state == .active })
    else { return }
    try decideHeldEvents { $0.savedIn != nil }
  }

  private mutating func decideHeldEvents(where isDue: (HeldEvent) -> Bool) throws(Diagnostic) {
    // One that is held again goes to the end, so the order lasts.
    for _ in held.indices {
      let waiting = held.removeFirst()
      if isDue(waiting) {
        draft.redeliveries.append(try decideAgain(waiting, in: context))
      } else {
        held.append(waiting)
      }
    }
  }

  /// The rules see the window that they saw the first time. Without it, the system stage runs again.
  mutating func decideAgain(_ waiting: HeldEvent, in context: JSONObject, isNew: Bool = false)
    throws(Diagnostic) -> Delivery
  {
    var event = waiting.event.asReported
    event.context = context
    if let index = waiting.scene.flatMap(find) {
      let scene = sessions[index].scene
      let others = scenes.filter { $0.id != scene.id }
      if !waiting.isSceneEmpty {
        event.deliveredTo = scene.id
      } else if !isNew, let id = try Router(policy: policy, scenes: others).scene(preferring: event)
      {
        event.deliveredTo = id
        let delivery = try redeliver(event, heldSince: waiting.arrival, without: scene.id)
        try closeUnwanted(scene.id, "which opened for the event before \(id) came to prefer it")
        return delivery
      } else {
        event.opened = Event.OpenedScene(id: scene.id, configuration: scene.configuration)
      }
    } else if let id = waiting.scene {
      draft.notes.append("\(id) was closed while the event waited, so the system stage runs again")
    }
    return try redeliver(event, heldSince: isNew ? nil : waiting.arrival, without: event.opened?.id)
  }

  /// The latest of equal events stands for them all.
  mutating func hold(_ event: HeldEvent) throws(Diagnostic) {
    var event = event
    if let position = held.firstIndex(where: { $0.event.asksForTheSame(as: event.event) }) {
      draft.notes.append("an equal event was held already, and the two are one delivery")
      if try dropHeldEvent(at: position, forOneIn: event.scene) { event.isSceneEmpty = true }
    }
    held.append(event)
    let place = event.scene.map { " in \($0)" } ?? ""
    draft.notes.append("the event waits\(place) until `set_context` decides it again")
  }

  /// Drops a held event that a later one stands for, and says whether that takes its empty window.
  mutating func dropHeldEvent(at position: Int, forOneIn scene: String?) throws(Diagnostic) -> Bool
  {
    let earlier = held.remove(at: position)
    guard earlier.isSceneEmpty, let id = earlier.scene, scene != nil else { return false }
    if id != scene, !held.contains(where: { $0.scene == id }) {
      try closeUnwanted(id, "which opened for the earlier event")
    }
    return id == scene
  }

  /// Closes a window that opened for nothing, unless that would leave the user with none.
  mutating func closeUnwanted(_ id: String, _ why: String) throws(Diagnostic) {
    guard find(id) != nil,
      sessions.contains(where: { $0.id != id && $0.isWindow && $0.scene.state != .disconnected })
    else { return }
    try close(id)
    draft.notes.append("the app closes \(id), \(why)")
  }

  mutating func markFilled(_ index: Int) {
    sessions[index].isStray = false
    for position in held.indices where held[position].scene == sessions[index].id {
      held[position].isSceneEmpty = false
    }
  }

  /// Sets what a window shows. If that is something else, it is no longer any held event's window.
  mutating func setUserInfo(_ userInfo: JSONObject, at index: Int) throws(Diagnostic) {
    let scene = sessions[index].scene
    sessions[index].scene.userInfo = userInfo
    guard held.contains(where: { $0.scene == scene.id }),
      try configuration(named: scene.configuration)
        .showsSomethingElse(from: scene.userInfo, to: userInfo)
    else { return }
    for position in held.indices
    where held[position].scene == scene.id && held[position].event.kind != .command {
      held[position].scene = nil
    }
  }

  /// Each held event is saved with its own window's session, or else with the last used.
  mutating func endProcess() {
    isRunning = false
    pushLinks = PushLinks()
    held.removeAll { !$0.event.outlastsProcess }
    let lastUsed = sessions.first(where: \.isWindow)?.id
    for position in held.indices {
      held[position].savedIn =
        held[position].scene.flatMap(find).map { sessions[$0].id } ?? lastUsed
    }
    loseHeldEvents(savedIn: nil)
    guard !held.isEmpty else { return }
    draft.notes.append("what is held is saved, and is decided again after the next launch")
  }

  mutating func loseHeldEvents(savedIn id: String?) {
    let count = held.count { $0.savedIn == id }
    guard count > 0 else { return }
    held.removeAll { $0.savedIn == id }
    let lost = count == 1 ? "a held event is lost" : "\(count) held events are lost"
    draft.notes.append("\(lost): no session is left to keep what was saved")
  }
}

import LuaPolicy
import ModelPad
import SceneCore

/// A model iPad that a script holds, with the steps that it has taken.
package final class PadHistory {
  /// What the histories of one Lua state hold in Swift, where Lua's allocator cannot count it.
  final class Footprint {
    var bytes = 0
  }

  package private(set) var pad: ModelPad
  package private(set) var steps: [PadStep] = []
  /// For the next step.
  var caption: String?
  private let footprint: Footprint
  private var bytes = 0

  init(_ pad: ModelPad, footprint: Footprint) {
    self.pad = pad
    self.footprint = footprint
  }

  deinit { footprint.bytes -= bytes }

  /// Keeps a step that a copy of the pad took, unless that would pass the memory limit.
  func commit(_ step: PadStep, leaving next: ModelPad, in lua: LuaState) throws(Diagnostic) {
    var step = step
    step.caption = caption
    let size = step.footprint
    func fits() -> Bool { footprint.bytes + size + lua.memoryUsed <= lua.limits.memory }
    // Collecting frees the histories that the script has let go.
    if !fits() { lua.collectGarbage() }
    guard fits() else { throw lua.limits.exceeded(.memory).within("the iPad's history") }
    footprint.bytes += size
    bytes += size
    steps.append(step)
    (pad, caption) = (next, nil)
  }
}

extension PadStep {
  /// About how many bytes it holds. Shared values count each time, which also bounds the output.
  fileprivate var footprint: Int {
    func size(_ value: JSONValue?) -> Int { 4 * (value?.extent.size ?? 0) }
    let scenes = sessions.map(\.scene).reduce(0) { total, scene in
      let names = 4 * (scene.id.utf8.count + scene.configuration.utf8.count)
      return total + 900 + names + size(.object(scene.userInfo)) + size(scene.activity?.json)
    }
    let words = windows.map(\.occupant.name) + notes + [caption ?? ""]
    let own = 1024 + scenes + 128 * callbacks.count + words.reduce(0) { $0 + $1.utf8.count }
    return deliveries.reduce(own) { total, delivery in
      let entries = delivery.router.policy.rules.count + delivery.router.policy.configurations.count
      return total + 2 * scenes + 256 * entries + 4 * delivery.event.size
        + delivery.decision.footprint
    }
  }
}

extension Event {
  /// About how many bytes its JSON has.
  fileprivate var size: Int {
    let texts = [target, category, threadID, actionID, type, sourceApplication, onto, deliveredTo]
    let values = [.object(userInfo), .object(context), activity?.json ?? .null] + items.map(\.json)
    return texts.reduce(64) { $0 + ($1?.utf8.count ?? 0) } + urls.reduce(0) { $0 + $1.utf8.count }
      + values.reduce(0) { $0 + $1.extent.size }
  }
}

extension Decision {
  fileprivate var footprint: Int {
    let texts = [target, rule] + candidates + via.map(\.target) + warnings.map(\.message)
    let values = ([data] + also.map(\.data)).reduce(0) { $0 + 128 + ($1?.extent.size ?? 0) }
    return 1024 + 4 * texts.reduce(values) { $0 + ($1?.utf8.count ?? 0) }
  }
}

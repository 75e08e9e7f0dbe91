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
  /// What `pad:caption` gave, which the next step takes.
  var caption: String?
  private let footprint: Footprint
  private var bytes = 0

  init(_ pad: ModelPad, footprint: Footprint) {
    self.pad = pad
    self.footprint = footprint
  }

  deinit { footprint.bytes -= bytes }

  /// An open scene, as the last step left it.
  func session(_ id: String) -> ModelPad.Session? {
    steps.last?.sessions.first { $0.id.hasSameBytes(as: id) }
  }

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
    pad = next
    caption = nil
  }
}

extension PadStep {
  /// About how many bytes it holds. Shared values count each time, which also bounds the output.
  fileprivate var footprint: Int {
    var scenes = 0
    for session in sessions { scenes += 900 + 4 * session.scene.size }
    var total = 1024 + scenes + 128 * callbacks.count + caption.size
    for window in windows { total += window.occupant.name.utf8.count }
    for note in notes { total += note.utf8.count }
    for delivery in deliveries {
      let entries = delivery.router.policy.rules.count + delivery.router.policy.configurations.count
      total +=
        2 * scenes + 256 * entries + 1024 + 4 * (delivery.event.size + delivery.decision.size)
    }
    return total
  }
}

// Each `size` is about how many bytes of text the value holds.

extension String? {
  fileprivate var size: Int { self?.utf8.count ?? 0 }
}

extension JSONObject {
  fileprivate var size: Int { JSONValue.object(self).extent.size }
}

extension OpenScene {
  fileprivate var size: Int {
    id.utf8.count + configuration.utf8.count + userInfo.size + (activity?.json.extent.size ?? 0)
  }
}

extension Event {
  fileprivate var size: Int {
    var total = 64 + target.size + category.size + threadID.size + actionID.size + type.size
    total += sourceApplication.size + onto.size + deliveredTo.size + userInfo.size + context.size
    for url in urls { total += url.utf8.count }
    for item in items { total += item.json.extent.size }
    return total + (activity?.json.extent.size ?? 0)
  }
}

extension Decision {
  fileprivate var size: Int {
    var total = target.size + rule.size + 128 + (data?.extent.size ?? 0)
    for step in also { total += 128 + (step.data?.extent.size ?? 0) }
    for id in candidates { total += id.utf8.count }
    for hop in via { total += hop.target.utf8.count }
    for warning in warnings { total += warning.message.utf8.count }
    return total
  }
}

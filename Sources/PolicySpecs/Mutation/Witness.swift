import SceneCore

/// An event for which a mutant's answer is not the policy's, with assertions that tell them apart.
struct Witness {
  /// The fields of a decision that a user would notice, and then those that only say why.
  private static let effects = [
    "action", "scene", "configuration", "data", "also", "subject", "system.action", "system.scene",
    "system.configuration", "tie", "system.tie",
  ]
  private static let causes = [
    "rule", "reason", "via", "candidates", "system.reason", "system.candidates",
  ]

  /// The event as a test gives it.
  let event: JSONValue
  let scenes: [OpenScene]
  /// About a local named `decision`. None if the policy's answer is an error.
  private(set) var assertions: [String] = []
  /// Whether a user would notice. Otherwise only the deciding rule, or the like, differs.
  private(set) var isEffect = false

  /// Nil if no spec could tell the two answers apart.
  init?(_ event: JSONValue, scenes: [OpenScene], policy: Answer, mutant: Answer) {
    self.event = event
    self.scenes = scenes
    // A limit may be the clock's, which the printed test could not count on.
    guard !policy.isSame(as: mutant), !policy.isLate, !mutant.isLate else { return nil }
    guard let decision = policy.decision else {
      guard mutant.decision != nil else { return nil }
      return
    }
    let fields = decision.json(source: nil)
    var paths = decision.data == nil ? [] : ["data"]
    if let other = mutant.decision, other.action == decision.action, other.isHeld == decision.isHeld
    {
      let others = other.json(source: nil)
      let path = (Self.effects + Self.causes).first { path in
        Self.read(path, in: fields).map { $0 != Self.read(path, in: others) ?? $0 } ?? false
      }
      guard let path else { return nil }
      isEffect = Self.effects.contains(path)
      if !paths.contains(path), path != decision.assertedField { paths.append(path) }
    } else {
      isEffect = true
    }
    assertions = [decision.assertion] + paths.compactMap { Self.assertion(on: $0, in: fields) }
  }

  /// As a spec sees it; nil if Lua cannot hold it.
  private static func read(_ path: String, in decision: JSONValue) -> JSONValue? {
    path.split(separator: ".").reduce(decision) { $0[String($1)] ?? .null }.throughLua
  }

  private static func assertion(on path: String, in decision: JSONValue) -> String? {
    guard let value = read(path, in: decision) else { return nil }
    return switch value {
    case .null: "assert.is_nil(decision.\(path))"
    case .array, .object: "assert.same(\(value.luaLiteral), decision.\(path))"
    default: "assert.equal(\(value.luaLiteral), decision.\(path))"
    }
  }
}

extension Decision {
  /// The field that ``assertion`` names, besides the action.
  fileprivate var assertedField: String? {
    action == .open ? "configuration" : scene == nil ? nil : "scene"
  }

  fileprivate var assertion: String {
    let id = scene.map { ", \($0.luaLiteral)" }
    let call =
      switch action {
      case .activate: id.map { "activates(decision\($0)" }
      case .open: "opens(decision, \(JSONValue(configuration).luaLiteral)"
      case .close: id.map { "closes(decision\($0)" }
      case .background: isHeld ? "holds(decision" : "backgrounds(decision"
      case .ignore: "ignores(decision"
      }
    guard let call else { return "assert.equal(\"\(action.rawValue)\", decision.action)" }
    return "assert.\(call)\(isTie || system.isTie ? ", { allow_tie = true }" : ""))"
  }
}

import LuaPolicy
import SceneCore

// `policy "notes.lua"`, its methods, and the decisions that they give.
extension SpecEnvironment {
  static let policyMethods = ["decide", "allow_survivor"]
  static let decisionFields =
    [
      "version", "source", "kind", "target", "action", "scene", "configuration", "reason", "rule",
      "tie", "candidates", "data", "also", "subject", "via", "system", "warnings",
    ]

  /// The policy that an argument of the function `name` stands for. In a mutation run it is mutated.
  package func policy(at index: Int32, for name: String) throws(Diagnostic) -> Policy {
    session.lend(policies[try policyHandle(at: index, for: name)])
  }

  /// Pushes a table with a decision's fields, which the decision assertions accept.
  package func push(_ made: SpecDecision) throws(Diagnostic) {
    let source = made.event.place.file == nil ? nil : made.event.place
    try lua.push(json: made.decision.json(source: source))
    lua.attach(made, to: -1)
    if let decisionMetatables {
      func guarding(_ metatable: LuaReference) {
        lua.push(metatable)
        lua.setMetatable(of: -2)
      }
      guarding(decisionMetatables.decision)
      if (try? made.router.policy.screens.screen(of: made.decision.data ?? .null)) != nil {
        lua.rawGet("data", in: -1)
        guarding(metatable(forScreensOf: made.router.policy))
        lua.pop()
      }
      lua.rawGet("system", in: -1)
      guarding(decisionMetatables.system)
      lua.rawGet("also", in: -2)
      for offset in made.decision.also.indices {
        lua.rawGet(offset + 1, in: -1)
        guarding(decisionMetatables.step)
        lua.pop()
      }
      lua.pop(2)
    }
    latestDecision = made
  }

  /// The decision that an argument of the function `name` stands for.
  package func decision(at index: Int32, for name: String) throws(Diagnostic) -> SpecDecision {
    guard let made = lua.attachment(at: index) as? SpecDecision else {
      throw Diagnostic(
        .wrongType, "`\(name)` needs a decision first, but got \(lua.typeName(at: index))",
        help: "pass what `policy:decide(event, scenes)` returns")
    }
    return made
  }

  func installPolicies() {
    define("policy") { [unowned self] lua throws(Diagnostic) in
      let path = path(fromCaller: try string(at: 1, for: "policy", "a file's path"))
      policies.append(try offTheClock { () throws(Diagnostic) in try session.policy(at: path) })
      lua.push(LuaObject(kind: Kind.policy, handle: policies.count - 1))
      return 1
    }

    pushFunction { [unowned self] _ throws(Diagnostic) in try decideFromLua() }
    let decide = lua.popReference()
    pushFunction { [unowned self] _ throws(Diagnostic) in try allowSurvivor() }
    let methods = FieldTable(
      "a policy", Array(zip(Self.policyMethods, [decide, lua.popReference()])))
    lua.defineKind(
      Kind.policy, name: "policy",
      metamethods: [
        "__index": { lua throws(Diagnostic) in
          lua.push(try methods.field(in: lua))
          return 1
        }
      ])

    decisionMetatables = (
      metatable(allowing: Self.decisionFields, of: "a decision"),
      metatable(allowing: Choice.keys, of: "the system's choice"),
      metatable(allowing: Decision.Step.keys, of: "a further decision")
    )
  }

  /// Refuses any key but `fields`, or `assert.is_nil(decision.sceen)` would pass.
  private func metatable(allowing fields: [String], of owner: String) -> LuaReference {
    lua.pushTable(fields: 1)
    lua.setFunctions([
      "__index": { lua throws(Diagnostic) in
        guard let key = lua.string(at: 2), !fields.contains(key) else { return 0 }
        throw Self.unknownField(key, of: owner, among: fields)
      }
    ])
    return lua.popReference()
  }

  /// Another screen's param reads as nil, so that one loop can test several screens.
  private func metatable(forScreensOf policy: Policy) -> LuaReference {
    let known =
      screenMetatables[policy.file ?? ""]
      ?? metatable(
        allowing: Set(policy.screens.all.flatMap(\.params).map(\.name)).sorted(),
        of: "a screen's data")
    screenMetatables[policy.file ?? ""] = known
    return known
  }

  static func unknownField(_ key: String, of owner: String, among names: [String]) -> Diagnostic {
    Diagnostic(
      .unknownKey, "\(owner) has no field \(key.quoted)",
      help: Suggestion.help(for: key, among: names))
  }

  private func policyHandle(at index: Int32, for name: String) throws(Diagnostic) -> Int {
    guard let object = lua.object(at: index), object.kind == Kind.policy else {
      throw Diagnostic(
        .wrongType, "`\(name)` needs a policy, but got \(lua.typeName(at: index))",
        help: Self.policyMethods.contains(name)
          ? "call it with a colon, as in `notes:\(name)(…)`"
          : "load one with `policy \"notes.lua\"`")
    }
    return object.handle
  }

  /// `policy:decide(event [, scenes])`.
  private func decideFromLua() throws(Diagnostic) -> Int32 {
    let handle = try policyHandle(at: 1, for: "decide")
    let event = try event(at: 2, for: "decide")
    try policies[handle].app.checkKeys(of: event.context)
    let (made, scenes) = try offTheClock { () throws(Diagnostic) in
      let scenes = try self.scenes(at: 3, for: "decide")
      let router = try router(ofPolicy: handle, among: scenes)
      return (try session.decide(event, with: router, tieWinner: nil), scenes)
    }
    if session.decisions != nil {
      let recorded = RecordedDecision(
        test: session.runningTest, place: callerPlace, policyPath: made.router.policy.file,
        scenes: scenes, event: event, decision: made.decision)
      session.decisions?.append(recorded)
    }
    try push(made)
    return 1
  }

  private func router(ofPolicy handle: Int, among scenes: [OpenScene]) throws(Diagnostic) -> Router
  {
    if let latest = latestRouter, latest.policy == handle, latest.scenes.isIdentical(to: scenes) {
      return latest.router
    }
    let router = try session.router(for: policies[handle], scenes: scenes)
    latestRouter = (handle, scenes, router)
    return router
  }

  /// `policy:allow_survivor(mutant, reason)`.
  private func allowSurvivor() throws(Diagnostic) -> Int32 {
    let name = "allow_survivor"
    let allowance = MutantAllowance(
      policyPath: policies[try policyHandle(at: 1, for: name)].file,
      mutant: try string(at: 2, for: name, "a mutant's name, as `--mutate` prints it"),
      reason: try string(at: 3, for: name, "the reason why no test can notice the mutant"),
      place: callerPlace)
    if !session.allowances.contains(allowance) { session.allowances.append(allowance) }
    return 0
  }
}

extension App {
  /// An app is only warned of a key that is not declared. In a test it is a misspelling.
  func checkKeys(of given: JSONObject) throws(Diagnostic) {
    guard let context, let key = given.keys.first(where: { context[$0] == nil }) else { return }
    throw undeclaredContext(key)
  }
}

extension [OpenScene] {
  /// Stricter than `==`, which takes `1.0` for `1` and differently composed ids for the same.
  fileprivate func isIdentical(to other: [OpenScene]) -> Bool {
    // The scenes of a table that has not changed come back as the very same array.
    let isSameArray = withUnsafeBufferPointer { mine in
      other.withUnsafeBufferPointer { $0.baseAddress == mine.baseAddress && $0.count == mine.count }
    }
    return isSameArray
      || self == other
        && zip(self, other).allSatisfy { one, other in
          one.id.hasSameBytes(as: other.id)
            && JSONValue.object(one.userInfo).isIdentical(to: .object(other.userInfo))
        }
  }
}

extension JSONValue {
  /// Whether two values are equal, even in the order of keys and the types of numbers.
  func isIdentical(to other: JSONValue) -> Bool {
    switch (self, other) {
    case (.integer, .double), (.double, .integer): false
    case (.double(let one), .double(let other)): one.bitPattern == other.bitPattern
    case (.array(let one), .array(let other)): one.elementsEqual(other) { $0.isIdentical(to: $1) }
    case (.object(let one), .object(let other)):
      one.count == other.count
        && (0..<one.count).allSatisfy {
          one[$0].key.hasSameBytes(as: other[$0].key)
            && one[$0].value.isIdentical(to: other[$0].value)
        }
    default: self == other
    }
  }
}

import LuaPolicy
import ModelPad
import SceneCore

// An iPad's scenes in Lua. Each is one plain table, so `decide` and `assert.same` can read it, and
// every step rewrites it, so a variable that holds one stays true.
extension SpecEnvironment {
  private static let sceneMethods = ["can", "prefers"]
  private static let listMethods = ["get", "of", "preferring", "able", "where"]

  /// Pushes a list of scenes. The pad is at index 1.
  func pushScenes(_ ids: [String], of history: PadHistory) throws(Diagnostic) {
    try pushList(ids) { id throws(Diagnostic) in try pushScene(id, of: history) }
    setListMethods(of: history)
  }

  /// Pushes the table of an open scene, which is made when it is first asked for. The pad is at index 1.
  func pushScene(_ id: String, of history: PadHistory) throws(Diagnostic) {
    try lua.charge(1)
    if lua.pushNote(on: 1).isNil {
      lua.pop()
      lua.pushTable()
      lua.pushCopy(of: -1)
      lua.setNote(on: 1)
    }
    defer { lua.remove(at: -2) }
    guard lua.rawGet(id, in: -1).isNil, let session = history.session(id) else { return }
    lua.pop()
    pushEmptyScene(id, of: history)
    try setFields(of: session)
    lua.pushCopy(of: -1)
    lua.rawSet(id, in: -3)
  }

  /// Brings the scenes' tables up to date, and marks those that were closed. The pad is at index 1.
  func refreshScenes(of history: PadHistory) throws(Diagnostic) {
    let tables = lua.top + 1
    defer { lua.top = tables - 1 }
    guard lua.pushNote(on: 1) == .table else { return }
    for session in history.steps.dropLast().last?.sessions ?? []
    where history.pad.find(session.id) == nil {
      if lua.rawGet(session.id, in: tables) == .table {
        lua.push("closed")
        lua.rawSet("state", in: -2)
      }
      lua.pushNil()
      lua.rawSet(session.id, in: tables)
      lua.pop()
    }
    for session in history.steps.last?.sessions ?? [] {
      if lua.rawGet(session.id, in: tables) == .table { try setFields(of: session) }
      lua.pop()
    }
  }

  private func setFields(of session: ModelPad.Session) throws(Diagnostic) {
    let fields = session.json
    for key in PreparedScene.fieldNames {
      lua.push(key)
      try lua.push(json: fields[key] ?? .null)
      lua.rawSet(in: -3)
    }
  }

  private func pushEmptyScene(_ id: String, of history: PadHistory) {
    lua.pushTable(fields: PreparedScene.fieldNames.count)
    setIndex { [unowned self] lua, key throws(Diagnostic) in
      guard !PreparedScene.fieldNames.contains(key) else { return lua.pushNil() }
      guard Self.sceneMethods.contains(key) else {
        throw Self.unknownField(
          key, of: "a scene", among: PreparedScene.fieldNames + Self.sceneMethods)
      }
      pushFunction { [unowned self] lua throws(Diagnostic) in
        try requireColon(key, on: "scene")
        lua.push(try holds(key, of: id, for: target(at: 2, for: key), on: history.pad))
        return 1
      }
    }
  }

  /// Gives the list on top the methods that a policy's `scenes` has.
  private func setListMethods(of history: PadHistory) {
    setIndex { [unowned self] _, key throws(Diagnostic) in
      guard Self.listMethods.contains(key) else {
        throw Self.unknownField(key, of: "a list of scenes", among: Self.listMethods)
      }
      pushFunction { [unowned self] _ throws(Diagnostic) in try filter(by: key, history) }
    }
  }

  private func filter(by method: String, _ history: PadHistory) throws(Diagnostic) -> Int32 {
    try requireColon(method, on: "pad.scenes")
    let matches = try test(for: method, on: history.pad)
    lua.pushTable()
    var count = 0
    for position in 0..<lua.rawLength(at: 1) {
      lua.rawGet(position + 1, in: 1)
      guard try matches(json(at: lua.top, named: "the scene")) else {
        lua.pop()
        continue
      }
      if method == "get" { return 1 }
      count += 1
      lua.rawSet(count, in: -2)
    }
    if method == "get" { lua.pushNil() } else { setListMethods(of: history) }
    return 1
  }

  /// What a method of a list asks of each scene's fields, given the method's argument.
  private func test(for method: String, on pad: ModelPad) throws(Diagnostic)
    -> (JSONValue) throws(Diagnostic) -> Bool
  {
    switch method {
    case "get":
      let id = try string(at: 2, for: method, "a scene's id")
      return { $0["id"] == .string(id) }
    case "of":
      let name = try pad.configuration(named: string(at: 2, for: method, "a configuration")).name
      return { $0["configuration"] == .string(name) }
    case "where":
      let condition = try objects.condition(at: 2, "the argument of `where`", in: lua)
      try condition.checkFields(PreparedScene.fieldNames, of: "a scene")
      return { [self] scene throws(Diagnostic) in
        let open = pad.sessions[try pad.index(of: scene["id"]?.string ?? "")].scene
        let fields = try PreparedScene(open, under: pad.policy, withConditions: false).fields
        var evaluation = Evaluation(subject: fields, in: pad.policy.environment)
        return try offTheClock { () throws(Diagnostic) in try condition.evaluate(&evaluation) }
      }
    default:
      let key = method == "able" ? "can" : "prefers"
      let target = try target(at: 2, for: method)
      return { [self] scene throws(Diagnostic) in
        try holds(key, of: scene["id"]?.string ?? "", for: target, on: pad)
      }
    }
  }

  private func holds(_ condition: String, of id: String, for target: String?, on pad: ModelPad)
    throws(Diagnostic) -> Bool
  {
    try offTheClock { () throws(Diagnostic) in
      let scene = try PreparedScene(pad.sessions[pad.index(of: id)].scene, under: pad.policy)
      var evaluation = Evaluation(subject: JSONValue(target), in: pad.policy.environment)
      return try (condition == "can" ? scene.can : scene.prefers).evaluate(&evaluation)
    }
  }

  private func target(at index: Int32, for name: String) throws(Diagnostic) -> String? {
    let value = try json(at: index, named: "the target")
    guard value.isNull || value.string != nil else {
      throw Diagnostic(.wrongType, "`\(name)` needs a target, but got \(lua.describe(at: index))")
    }
    return value.string
  }

  private func requireColon(_ method: String, on owner: String) throws(Diagnostic) {
    guard lua.type(at: 1) != .table else { return }
    throw Diagnostic(
      .wrongType, "`\(method)` is a method", help: "write `\(owner):\(method)(…)`, with a colon")
  }

  /// Serves the string keys that the table on top lacks. `member` pushes one value.
  private func setIndex(_ member: @escaping (LuaState, String) throws(Diagnostic) -> Void) {
    lua.pushTable(fields: 1)
    pushFunction { lua throws(Diagnostic) in
      guard let key = lua.string(at: 2) else { return 0 }
      try member(lua, key)
      return 1
    }
    lua.rawSet("__index", in: -2)
    lua.setMetatable(of: -2)
  }
}

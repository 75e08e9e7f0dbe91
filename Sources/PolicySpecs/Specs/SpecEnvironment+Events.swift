import AppProject
import LuaPolicy
import SceneCore

// Events and scenes are plain tables in the form of their JSON, so specs can build and change them.
extension SpecEnvironment {
  /// The event or scene that a table was made from.
  ///
  /// Lua has no null and no huge integer, so the original is used while the table is unchanged.
  private final class Original<Value> {
    let value: Value
    /// How the table read when it was new.
    let inLua: JSONValue

    init(_ value: Value, inLua: JSONValue) {
      self.value = value
      self.inLua = inLua
    }
  }

  /// The event that an argument of the function `name` stands for.
  package func event(at index: Int32, for name: String) throws(Diagnostic) -> Event {
    guard lua.type(at: index) == .table else {
      throw Diagnostic(
        .wrongType, "`\(name)` needs an event, but got \(lua.typeName(at: index))",
        help: "make one with `events.url \"…\"`, `events.notification {…}` or `fixture \"…\"`")
    }
    let value = try json(at: index, named: "the event")
    guard value.extent.size <= session.limits.eventSize else {
      throw session.limits.exceeded(.eventSize)
    }
    if let event: Event = original(at: index, reading: value) { return event }
    return try Event(written: JSONNode(value))
  }

  /// The scenes that an argument of the function `name` stands for: none for nil.
  package func scenes(at index: Int32, for name: String) throws(Diagnostic) -> [OpenScene] {
    guard !lua.type(at: index).isNil else { return [] }
    guard lua.type(at: index) == .table else {
      throw Diagnostic(
        .wrongType, "`\(name)` needs a list of scenes, but got \(lua.typeName(at: index))",
        help: "write `{ { id = \"A\", configuration = \"Main\" } }`, or `fixture \"scenes.json\"`")
    }
    return try latestScenes.value(at: index, in: lua) { () throws(Diagnostic) in
      try readScenes(at: lua.absolute(index), for: name)
    }
  }

  private func readScenes(at table: Int32, for name: String) throws(Diagnostic) -> [OpenScene] {
    let value = try json(at: table, named: "the scenes")
    guard value.array != nil || value == [:] else {
      throw Diagnostic(
        .wrongType, "`\(name)` needs a list of scenes, but got a table with keys",
        help: "put even one scene in a list: `{ { id = \"A\", configuration = \"Main\" } }`")
    }
    let nodes = try JSONNode(value).elements()
    return try nodes.indices.map { position throws(Diagnostic) -> OpenScene in
      lua.rawGet(position + 1, in: table)
      defer { lua.pop() }
      if let scene: OpenScene = original(at: lua.top, reading: nodes[position].value) {
        return scene
      }
      do throws(Diagnostic) {
        return try OpenScene(JSONNode(nodes[position].value))
      } catch {
        throw error.within("scene \(position + 1)")
      }
    }
  }

  /// Pushes the object `json`, which is the form of `value`.
  func push<Value>(_ json: JSONValue, madeFrom value: Value) throws(Diagnostic) {
    try lua.push(json: json)
    let inLua = try self.json(at: lua.top, named: "the fixture")
    lua.attach(Original(value, inLua: inLua), to: -1)
  }

  /// What the table at `index` was made from, if it still reads as it did then.
  private func original<Value>(at index: Int32, reading json: JSONValue) -> Value? {
    let original = lua.attachment(at: index) as? Original<Value>
    return original?.inLua == json ? original?.value : nil
  }

  func installEvents() {
    let names = Event.Kind.allCases.map(\.rawValue)
    lua.pushTable(fields: names.count)
    for kind in Event.Kind.allCases {
      pushFunction { [unowned self] lua throws(Diagnostic) in
        let json = JSONValue.object(try fields(of: kind))
        try push(json, madeFrom: Event(written: JSONNode(json)))
        return 1
      }
      lua.rawSet(kind.rawValue, in: -2)
    }
    lua.pushTable(fields: 1)
    lua.setFunctions([
      "__index": { lua throws(Diagnostic) in
        throw Self.unknownField(lua.repairedString(at: 2) ?? "", of: "`events`", among: names)
      }
    ])
    lua.setMetatable(of: -2)
    lua.freeze(name: "events")
    lua.setBase("events")
  }

  /// The long form of the argument of `events.KIND`.
  private func fields(of kind: Event.Kind) throws(Diagnostic) -> JSONObject {
    let given = try lua.type(at: 1).isNil ? [:] : json(at: 1, named: "the event")
    var fields: JSONObject
    if given.string != nil {
      fields = [kind.shorthand.rawValue: given]
    } else if let members = given.object {
      fields = members
    } else if kind == .url || kind == .drop, given.array != nil {
      fields = [kind == .url ? "urls" : "items": given]
    } else {
      throw Diagnostic(
        .wrongType, "`events.\(kind)` needs a table with keys or a string, not \(given.typeName)")
    }
    if let other = fields["kind"], other != .string(kind.rawValue) {
      throw Diagnostic(.invalidValue, "`events.\(kind)` cannot make an event of the kind \(other)")
    }

    // A scene stands for its id, as it does in an assertion.
    for key in ["onto", "delivered_to"] where fields.has(key) {
      if let id = fields[key]?["id"] { fields[key] = id }
    }

    let own = Event.keys(for: kind)
    if fields.has("aps"), kind.isPush, fields["payload"] == nil {
      fields = fields.nesting(under: "payload") { !own.contains($0) }
    } else if fields.has("type"), !fields.has("activity"), kind.storedFields.contains(.activity) {
      fields = fields.nesting(under: "activity") {
        !own.contains($0) || $0 == "target" || $0 == "user_info"
      }
    }
    fields["kind"] = .string(kind.rawValue)
    return fields
  }
}

extension JSONObject {
  /// This object with some of its members moved into one of their own.
  func nesting(under key: String, where moves: (String) -> Bool) -> JSONObject {
    let moved = JSONObject(unique: filter { moves($0.key) })
    guard !moved.isEmpty else { return self }
    var kept = JSONObject(unique: filter { !moves($0.key) })
    kept[key] = (kept[key] ?? .null).merging(.object(moved))
    return kept
  }
}

extension JSONValue {
  /// Objects are merged key by key, at any depth. Anything else is replaced.
  func merging(_ changes: JSONValue) -> JSONValue {
    guard let changed = changes.object else { return changes }
    guard var members = object else { return changed.isEmpty && array != nil ? [] : changes }
    for (key, value) in changed { members[key] = (members[key] ?? .null).merging(value) }
    return .object(members)
  }
}

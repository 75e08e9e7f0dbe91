import SceneCore

/// The table of an `app`, `scene`, `screen` or `rule` declaration, while it is on the stack.
struct DeclarationTable {
  let runtime: LuaRuntime
  let index: Int32
  let heading: Heading

  /// What comes before the table.
  final class Heading {
    let keyword: String
    /// Nil for `app`.
    let name: String?
    let place: SourcePlace
    var hasTable = false

    init(keyword: String, name: String?, place: SourcePlace) {
      self.keyword = keyword
      self.name = name
      self.place = place
    }

    /// What messages call it: "scene `Main`".
    var owner: String { name.map { "\(keyword) \($0.quoted)" } ?? keyword.quoted }
  }

  var owner: String { heading.owner }
  var place: SourcePlace { heading.place }
  var lua: LuaState { runtime.lua }

  /// Says whether it has each of `known`, by a bit for each, and refuses any other key.
  @discardableResult
  func checkKeys(_ known: [String]) throws(Diagnostic) -> Int {
    let top = lua.top
    defer { lua.top = top }
    var present = 0
    lua.pushNil()
    while lua.rawNext(in: index) {
      lua.pop()
      if let key = lua.bytes(at: -1), let place = known.firstIndex(withBytes: key) {
        present |= 1 << place
      } else {
        // Only the error needs the keys in order.
        _ = try keys(among: known)
      }
    }
    return present
  }

  /// The keys that it has, each of which must be one of `known`.
  func keys(among known: [String]) throws(Diagnostic) -> [String] {
    var keys: [String] = []
    try lua.forEachEntry(in: index) { key, _ throws(Diagnostic) in
      guard let name = lua.repairedString(at: key) else {
        throw Diagnostic(
          .unknownKey, "\(owner) has a value with no key", at: place,
          help: "write `key = value`, where the key is \(known.listed())")
      }
      guard known.contains(name) else {
        throw Diagnostic(
          .unknownKey, "unknown key \(name.quoted) in \(owner)", at: place,
          help: Suggestion.help(for: name, among: known))
      }
      keys.append(name)
    }
    return keys
  }

  /// Lends the stack index of `key`'s value to `read`; nil if the key is absent.
  func value<Value>(_ key: String, _ read: (Int32) throws(Diagnostic) -> Value) throws(Diagnostic)
    -> Value?
  {
    let top = lua.top
    defer { lua.top = top }
    guard !lua.rawGet(key, in: index).isNil else { return nil }
    do {
      return try read(top + 1)
    } catch {
      throw error.within(owner).placed(at: place)
    }
  }

  /// Reads a plain value through the same checks as a JSON file.
  func json<Value>(_ key: String, _ read: (JSONNode) throws(Diagnostic) -> Value) throws(Diagnostic)
    -> Value?
  {
    try value(key) { index throws(Diagnostic) in
      let value = try lua.json(at: index, named: key.quoted, objects: runtime.objects)
      try runtime.objects.hold(value.footprint, in: lua)
      return try read(JSONNode(value, path: [.key(key)]))
    }
  }

  func string(_ key: String) throws(Diagnostic) -> String? {
    try value(key) { index throws(Diagnostic) in try lua.requireString(at: index, key.quoted) }
  }

  func boolean(_ key: String) throws(Diagnostic) -> Bool? {
    try value(key) { index throws(Diagnostic) in
      guard let flag = lua.boolean(at: index) else {
        throw lua.wrongType(at: index, key.quoted, expected: "true or false")
      }
      return flag
    }
  }

  func strings(_ key: String) throws(Diagnostic) -> [String]? {
    try value(key) { index throws(Diagnostic) in try kept(lua.strings(at: index, key.quoted)) }
  }

  func route() throws(Diagnostic) -> Route? {
    try value("route") { index throws(Diagnostic) in
      if let text = lua.string(at: index) {
        let pattern = try RoutePattern.parse(text, after: runtime.lastPattern)
        runtime.lastPattern = pattern
        return try kept(Route([pattern]))
      }
      let list = try lua.json(at: index, named: "`route`", objects: runtime.objects)
      return try kept(Route(JSONNode(list, path: [.key("route")])))
    }
  }

  /// A condition that reads the event.
  func eventCondition(_ key: String, in scope: KeyPathScope = .event) throws(Diagnostic)
    -> Condition?
  {
    try condition(key) { condition throws(Diagnostic) in try condition.checkReadsEvent(in: scope) }
  }

  func condition(_ key: String, check: (Condition) throws(Diagnostic) -> Void) throws(Diagnostic)
    -> Condition?
  {
    try value(key) { index throws(Diagnostic) in
      guard lua.type(at: index) != .function else {
        throw lua.wrongType(
          at: index, key.quoted, expected: "a condition",
          help: "a function belongs in a rule's `decide`, where it returns nil to pass")
      }
      let condition = try runtime.objects.condition(at: index, key.quoted, in: lua)
      try check(condition)
      return try kept(condition)
    }
  }

  /// A value, or a `function(scene)` that returns one. `read` takes it from the top of the stack.
  func computed<Value: Declared>(
    _ key: String,
    _ read: @escaping @Sendable (LuaState, LuaObjects, _ name: String) throws(Diagnostic) -> Value
  ) throws(Diagnostic) -> Computed<Value>? {
    try value(key) { index throws(Diagnostic) in
      guard lua.type(at: index) == .function else {
        return .constant(try kept(read(lua, runtime.objects, key.quoted)))
      }
      return runtime.sceneFunction(at: index) { lua, objects throws(Diagnostic) in
        try read(lua, objects, "the result of the \(key.quoted) function")
      }
    }
  }

  private func kept<Value: Declared>(_ value: Value) throws(Diagnostic) -> Value {
    try runtime.objects.hold(value.footprint, in: lua)
    return value
  }
}

/// A value that a policy keeps outside Lua's memory, and that still counts towards its limit.
protocol Declared: Sendable {
  var footprint: Int { get }
}

extension Condition: Declared {}
extension Route: Declared {}

extension [String]: Declared {
  var footprint: Int { reduce(0) { $0 + $1.footprintInList } }
}

extension String {
  /// An item of a list may become a clause of a condition.
  fileprivate var footprintInList: Int { 256 + utf8.count }
}

extension LuaState {
  package func strings(at index: Int32, _ name: String) throws(Diagnostic) -> [String] {
    var footprint = 0
    return try list(at: index, name) { item throws(Diagnostic) in
      try charge(rawLength(at: item) / 16)
      let text = try requireString(at: item, "each item of \(name)")
      footprint += text.footprintInList
      guard footprint <= limits.memory else { throw limits.exceeded(.memory) }
      return text
    }
  }
}

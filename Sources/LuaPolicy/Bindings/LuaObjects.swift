import SceneCore

/// The objects that Lua code sees, and what their handles stand for.
///
/// Lua holds only integer handles into the lists here, which are cut back when a call into the policy
/// ends. The sandbox undoes that call's writes, so no handle outlives what it stands for, and nothing
/// needs a finalizer. Predicates and identifiers carry their text and are always valid.
package final class LuaObjects {
  /// Kinds from 16 up are free for other uses of a state.
  package enum Kind: Int {
    case event, identifier, activity, scene, sceneList, system, predicate, decision
    /// The decision `activate(scene)` with no data. Its handle is the scene's rank.
    case activation
    case field
    /// `rule "name"` or the like, which takes its table when it is called.
    case heading

    static var count: Int { heading.rawValue + 1 }

    package var name: String {
      switch self {
      case .sceneList: "scenes list"
      case .system: "system choice"
      case .decision, .activation: "decision"
      case .event: "event"
      case .identifier: "identifier"
      case .activity: "activity"
      case .scene: "scene"
      case .predicate: "predicate"
      case .field: "field"
      case .heading: "declaration"
      }
    }
  }

  /// The handle of the list of all scenes, of the event, and of its own activity.
  static let primary = -1
  /// The handle of `event.origin`.
  static let origin = 0

  var firstEvent: Event?
  /// What the running rule's function is given.
  private(set) var input: FunctionInput?
  /// How many functions this decision has called.
  private(set) var callCount = 0
  /// Nil unless a rule is running.
  var router: Router?
  var system: Choice?
  var scenes: [PreparedScene] = []
  private(set) var lists: [[Int]] = []
  package private(set) var directives: [Directive] = []
  package private(set) var fields: [Template] = []
  private var footprint = 0
  private var loaded = (directives: 0, fields: 0, footprint: 0)
  /// The tables made for this call, so that reading a field twice gives the same one.
  private var tables: LuaReference?
  /// Objects that serve again and again, by handle and then kind.
  private var reusable: [LuaReference?] = []

  /// Makes it an error to read a key that `app.context` lacks.
  var contextMetatable: LuaReference?
  var environment: Evaluation.Environment
  var conditions = ConditionCache()
  var paths: FieldPathReader
  /// The last identifier taken apart: rules read several fields of one.
  var identifier: Identifier?

  /// How many redirects came before the running function.
  var hop: Int { input?.hop ?? 0 }

  /// Adds `identifier`, `predicate` and `json` to `lua`.
  package init(in lua: LuaState) {
    environment = Evaluation.Environment(limits: lua.limits, types: TypeHierarchy())
    paths = FieldPathReader(limits: lua.limits)
    installIdentifiers(in: lua)
    installPredicates(in: lua)
    lua.defineLibrary("json", functions: ["decode": Self.decodeJSON])
  }

  /// Keeps what loading made for good.
  func endLoading() { loaded = (directives.count, fields.count, footprint) }

  func beginFunction(with input: FunctionInput) {
    self.input = input
    if let known = input.identifier { identifier = known }
    callCount += 1
  }

  /// Forgets what one call into the policy made.
  func endCall(in lua: LuaState) {
    // The router owns this object, by way of its policy.
    router = nil
    firstEvent = nil
    input = nil
    callCount = 0
    while !lists.isEmpty { lists.removeLast() }
    while directives.count > loaded.directives { directives.removeLast() }
    while fields.count > loaded.fields { fields.removeLast() }
    footprint = loaded.footprint
    if let tables {
      lua.release(tables)
      self.tables = nil
    }
  }

  // MARK: Handles

  func handle(of kind: Kind, at index: Int32, in lua: LuaState) -> Int? {
    guard let object = lua.object(at: index), object.kind == kind.rawValue else { return nil }
    return object.handle
  }

  /// The handle of the object that a method was called on.
  func receiver(_ kind: Kind, of method: StaticString, in lua: LuaState) throws(Diagnostic) -> Int {
    guard let handle = handle(of: kind, at: 1, in: lua) else {
      throw Diagnostic(
        .wrongType, "`\(method)` must be called on a \(kind.name)",
        help: "call it with a colon, as in `value:\(method)(…)`")
    }
    return handle
  }

  /// There is one object for each scene, so that scenes can be compared and used as keys. The first
  /// few of other kinds are kept too, so that an ordinary decision allocates nothing in Lua.
  func push(_ kind: Kind, _ handle: Int, in lua: LuaState) {
    let place = (handle + 1) * Kind.count + kind.rawValue
    if place < reusable.count, let known = reusable[place] { return lua.push(known) }
    pushNew(kind, handle, keeping: place, in: lua)
  }

  @inline(never)
  private func pushNew(_ kind: Kind, _ handle: Int, keeping place: Int, in lua: LuaState) {
    lua.push(LuaObject(kind: kind.rawValue, handle: handle))
    guard kind == .scene || kind == .activation || handle < 64 else { return }
    reusable += repeatElement(nil, count: max(0, place + 1 - reusable.count))
    reusable[place] = lua.reference(at: -1)
  }

  func push(list ranks: [Int], in lua: LuaState) throws(Diagnostic) {
    try hold(8 + ranks.count * 8, in: lua)
    lists.append(ranks)
    push(.sceneList, lists.count - 1, in: lua)
  }

  func push(_ directive: consuming Directive, footprint: Int, in lua: LuaState) throws(Diagnostic) {
    try hold(MemoryLayout<Directive>.stride + footprint, in: lua)
    directives.append(directive)
    push(.decision, directives.count - 1, in: lua)
  }

  /// The rules of a table mostly repeat the same few fields, which then share an object.
  func push(field: Template, in lua: LuaState) {
    if case .field(let path) = field {
      for handle in fields.indices.suffix(4) {
        if case .field(let known) = fields[handle], known === path {
          return push(.field, handle, in: lua)
        }
      }
    }
    fields.append(field)
    push(.field, fields.count - 1, in: lua)
  }

  /// Lua cannot see this memory, so it is held to the same limit here.
  func hold(_ bytes: Int, in lua: LuaState) throws(Diagnostic) {
    footprint += bytes
    guard footprint <= lua.limits.memory else { throw lua.limits.exceeded(.memory) }
  }

  /// Pushes a JSON value. A table is made on first use, and kept under `slot` for the call.
  func push(_ value: @autoclosure () -> JSONValue, slot: Int, in lua: LuaState) throws(Diagnostic) {
    if let tables {
      lua.push(tables)
    } else {
      lua.pushTable()
      tables = lua.reference(at: -1)
    }
    guard lua.rawGet(slot, in: -1).isNil else { return }
    lua.pop()
    try lua.push(json: value())
    lua.pushCopy(of: -1)
    lua.rawSet(slot, in: -3)
  }

  /// What an object stands for inside `data`; nil for one that has no place there.
  func template(at index: Int32, in lua: LuaState) throws(Diagnostic) -> Template? {
    guard let object = lua.object(at: index) else { return nil }
    switch Kind(rawValue: object.kind) {
    case .scene: return .value(.string(scenes[object.handle].id))
    case .sceneList: return .value(JSONValue(ranks(in: object.handle).map { scenes[$0].id }))
    case .identifier: return .value(JSONValue(text(of: index, in: lua)))
    case .activity: return .value(activity(object.handle)?.json ?? .null)
    case .field: return fields[object.handle]
    default: return nil
    }
  }

  /// The text that an identifier or a predicate carries.
  func text(of index: Int32, in lua: LuaState) -> String {
    String(decoding: textBytes(of: index, in: lua), as: UTF8.self)
  }

  /// The same, as bytes that live as long as the object does.
  func textBytes(of index: Int32, in lua: LuaState) -> Bytes {
    lua.pushUserValue(of: index)
    defer { lua.pop() }
    return lua.bytes(at: -1) ?? Bytes(start: nil, count: 0)
  }

  func define(
    _ kind: Kind, in lua: LuaState, _ metamethods: KeyValuePairs<String, LuaState.Function>
  ) {
    lua.defineKind(kind.rawValue, name: kind.name, metamethods: metamethods)
  }

  /// Keeps a function for `__index` to hand out.
  func method(in lua: LuaState, _ body: @escaping LuaState.Function) -> LuaReference {
    lua.pushFunction(body)
    return lua.popReference()
  }

  private static func decodeJSON(_ lua: LuaState) throws(Diagnostic) -> Int32 {
    guard let bytes = lua.bytes(at: 1) else {
      throw lua.wrongType(at: 1, "the argument of `json.decode`", expected: "a string")
    }
    guard bytes.count <= lua.limits.eventSize else {
      throw lua.limits.exceeded(.eventSize).within("`json.decode`")
    }
    try lua.charge(bytes.count / 2)
    var reader = JSONReader(JSONText(bytes), limits: lua.limits)
    let value: JSONValue
    do {
      value = try reader.read()
    } catch {
      throw error.within("`json.decode`")
    }
    try lua.push(json: value)
    return 1
  }
}

import LuaPolicy
internal import LuaSandbox
import SceneCore

/// Describes all that a function can reach, numbering tables and closures in the order of their
/// discovery, so that the description depends on no address.
///
/// Where code uses an upvalue only as `name.key`, which is how it reads every global, only those keys
/// are reached. So editing one global helper leaves the other functions' fingerprints as they were.
struct FingerprintWalk {
  private let lua: LuaState
  private let objects: LuaObjects
  /// The sandbox's own functions and libraries, by address.
  private let builtIns: [Int: String]
  private var result = FunctionFingerprint()
  private var numbers: [Int: Int] = [:]
  private var described: Set<Int> = []
  private var pending: [LuaReference] = []

  init(_ lua: LuaState, _ objects: LuaObjects) {
    self.lua = lua
    self.objects = objects
    builtIns = Self.builtIns(of: lua)
  }

  private static func builtIns(of lua: LuaState) -> [Int: String] {
    var names: [Int: String] = [:]
    func addEntries(prefix: String) {
      lua.forEachSortedEntry {
        guard let name = lua.string(at: -2), name != "_G",
          lua.type(at: -1) == .table || lua.type(at: -1) == .function
        else { return }
        names[lua.address(at: -1)] = prefix + name
        if prefix.isEmpty, sandbox_push_view_contents(lua.raw, -1) {
          addEntries(prefix: name + ".")
        }
      }
      lua.pop()
    }
    lua.pushBase()
    addEntries(prefix: "")
    return names
  }

  mutating func fingerprint(of function: LuaReference) -> FunctionFingerprint {
    lua.push(function)
    result.comparedFields = lua.prototype(at: -1)?.comparedFields
    popValue()
    var next = 0
    while next < pending.count {
      lua.push(pending[next])
      lua.release(pending[next])
      if lua.type(at: -1) == .table { describeTable() } else { describeFunction() }
      lua.pop()
      next += 1
    }
    if result.contents == nil { result.comparedFields = nil }
    guard result.comparedFields != nil else { return result }
    // Any string has the methods of `string`, and an activity's identifier has parts.
    result.keysThatMakeText =
      ["identifier"]
      + builtIns.values.filter { $0.hasPrefix("string.") }.map { String($0.dropFirst(7)) }
    return result
  }

  private mutating func write(_ tag: String, _ bytes: some Collection<UInt8> = [UInt8]()) {
    result.contents? += Array("\(tag) \(bytes.count):".utf8) + bytes
  }

  /// Writes the number of what is at `address`.
  private mutating func mention(_ address: Int) {
    if numbers[address] == nil {
      numbers[address] = numbers.count
      result.addresses.append(address)
    }
    write("#\(numbers[address] ?? 0)")
  }

  private mutating func popValue() {
    defer { lua.pop() }
    let type = lua.type(at: -1)
    if let bytes = lua.bytes(at: -1) {
      write("string", bytes)
      if let text = lua.string(at: -1) { result.literals.append(.string(text)) }
    } else if lua_isinteger(lua.raw, -1) != 0, let integer = lua.integer(at: -1) {
      write("integer \(integer)")
      result.literals.append(.integer(integer))
    } else if let number = lua.number(at: -1) {
      write("float \(number.bitPattern)")
    } else if type.isNil || type == .boolean {
      write(type.isNil ? "nil" : "\(lua.isTruthy(at: -1))")
    } else if let name = builtIns[lua.address(at: -1)] {
      describeBuiltIn(name)
    } else if type == .object {
      mention(lua.address(at: -1))
      describeObject()
    } else {
      mention(lua.address(at: -1))
      if described.insert(lua.address(at: -1)).inserted { pending.append(lua.reference(at: -1)) }
    }
  }

  private mutating func describeBuiltIn(_ name: String) {
    write("built-in", name.utf8)
    let isDecision = Directive.Verb(rawValue: name).map { $0 != .redirect } ?? false
    if !isDecision, !["ipairs", "pairs", "next"].contains(name) { result.comparedFields = nil }
    if name == "pcall" || name == "xpcall" { result.catchesErrors = true }
    if name == Directive.Verb.redirect.rawValue { result.mayRedirect = true }
    guard name == "require" else { return }
    sandbox_push_table(lua.raw, .modules)
    popValue()
  }

  private mutating func describeObject() {
    result.comparedFields = nil
    guard let object = lua.object(at: -1), let kind = LuaObjects.Kind(rawValue: object.kind) else {
      result.contents = nil
      return
    }
    switch kind {
    case .identifier, .predicate:
      lua.pushUserValue(of: -1)
      write(kind.name)
      popValue()
    case .decision:
      let directive = objects.directives[object.handle]
      if directive.verb == .redirect { result.mayRedirect = true }
      write("decision", "\(directive.verb) \(directive.argument) \(directive.data)".utf8)
    case .field: write("field", objects.fields[object.handle].description.utf8)
    default: result.contents = nil
    }
  }

  private var isGlobals: Bool {
    lua.pushGlobals()
    defer { lua.pop() }
    return lua.rawEqual(-1, -2)
  }

  private mutating func describeTable() {
    // With holes in a table, its length depends on how it was filled.
    write("table \(lua.rawLength(at: -1))")
    if let note = lua.arrayNote(at: -1) { lua.push(note.rawValue) } else { lua.pushNil() }
    popValue()
    if isGlobals {
      for name in ["require", "pcall", Directive.Verb.redirect.rawValue] { describeBuiltIn(name) }
    } else if lua_getmetatable(lua.raw, -1) != 0 {
      write("metatable")
      popValue()
    }
    let lua = lua
    lua.forEachSortedEntry {
      for _ in 0..<2 {
        lua.pushCopy(of: -2)
        popValue()
        lua.insert(at: -2)
      }
    }
    write("end")
  }

  private mutating func describeFunction() {
    guard let prototype = lua.prototype(at: -1) else {
      result.contents = nil
      return
    }
    write("function", prototype.code)
    if prototype.joinsText { result.comparedFields = nil }
    prototype.addHints(to: &result)
    for upvalue in prototype.upvalues.indices {
      mention(Int(bitPattern: sandbox_push_upvalue(lua.raw, -1, Int32(upvalue + 1))))
      guard let keys = prototype.keys(ofUpvalue: upvalue), isPlainTable else {
        popValue()
        continue
      }
      write("keys")
      mention(lua.address(at: -1))
      for key in keys { describeEntry(key) }
      lua.pop()
    }
  }

  /// Whether reading a key of the value on top can reach nothing but that key's value.
  private var isPlainTable: Bool {
    guard lua.type(at: -1) == .table else { return false }
    guard lua_getmetatable(lua.raw, -1) != 0 else { return true }
    lua.pop()
    return isGlobals
  }

  private mutating func describeEntry(_ key: [UInt8]) {
    func pushEntry() -> LuaType {
      key.withUnsafeBufferPointer(lua.push(bytes:))
      return lua.rawGet(in: lua.top - 1)
    }
    let fallsBack = isGlobals
    _ = pushEntry()
    popValue()
    // The built-in of that name counts too: another function may clear the global that hides it.
    guard fallsBack else { return }
    lua.pushBase()
    _ = pushEntry()
    popValue()
    lua.pop()
  }
}

extension LuaState {
  fileprivate func address(at index: Int32) -> Int { Int(bitPattern: identity(at: index)) }

  /// Runs `body` with each key and value of the table on top pushed, in the order of `pairs`.
  fileprivate func forEachSortedEntry(_ body: () -> Void) {
    let table = top
    pushSortedKeys(of: table)
    for position in 0..<rawLength(at: table + 1) {
      rawGet(position + 1, in: table + 1)
      pushCopy(of: -1)
      rawGet(in: table)
      body()
      top = table + 1
    }
    top = table
  }
}

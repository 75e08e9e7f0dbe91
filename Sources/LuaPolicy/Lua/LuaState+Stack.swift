internal import LuaSandbox
import SceneCore

/// The type of a value on the stack, numbered as in Lua.
package enum LuaType: Int32 {
  /// An index past the top, such as an argument that was not passed.
  case absent = -1
  case `nil` = 0
  case boolean = 1
  case number = 3
  case string, table, function, object

  package var isNil: Bool { rawValue <= 0 }

  /// The name that Lua's `type` gives.
  package var name: String {
    switch self {
    case .absent, .nil: "nil"
    case .boolean: "boolean"
    case .number: "number"
    case .string: "string"
    case .table: "table"
    case .function: "function"
    case .object: "userdata"
    }
  }

  init(code: Int32) { self = LuaType(rawValue: code) ?? .object }
}

/// A value that is kept alive until it is released, or its state closes.
package struct LuaReference: Hashable, Sendable {
  let slot: Int32
}

// Indexes are Lua's: 1 is the bottom, or the first argument, and -1 is the top. Reading converts
// nothing: a number is no string, and a string no number. Ten values can always be pushed; code that
// recurses or pushes more calls `reserve` first.
extension LuaState {
  /// The number of values on the stack. In a function, it starts as the number of arguments.
  package var top: Int32 {
    get { lua_gettop(raw) }
    set { lua_settop(raw, newValue) }
  }

  package func pop(_ count: Int32 = 1) { lua_settop(raw, -count - 1) }

  package func absolute(_ index: Int32) -> Int32 { lua_absindex(raw, index) }

  /// Makes room for `count` more values, and for the few that these methods use themselves.
  package func reserve(_ count: Int) throws(Diagnostic) {
    guard lua_checkstack(raw, Int32(clamping: min(count, 1 << 24) + 10)) == 0 else { return }
    sandbox_stop(raw, .stack)
    try charge(0)
  }

  /// Moves the top value to `index`, shifting those above it up.
  package func insert(at index: Int32) { lua_rotate(raw, index, 1) }

  package func remove(at index: Int32) {
    lua_rotate(raw, index, -1)
    pop()
  }

  /// Pops the top value into `index`.
  package func replace(at index: Int32) {
    lua_copy(raw, -1, index)
    pop()
  }

  // MARK: Reading

  package func type(at index: Int32) -> LuaType { LuaType(code: lua_type(raw, index)) }

  /// Whether the value is neither nil nor false.
  package func isTruthy(at index: Int32) -> Bool { lua_toboolean(raw, index) != 0 }

  package func boolean(at index: Int32) -> Bool? {
    type(at: index) == .boolean ? isTruthy(at: index) : nil
  }

  /// The value if it is of Lua's integer subtype. A float, even `1.0`, gives nil.
  package func integer(at index: Int32) -> Int? {
    lua_isinteger(raw, index) != 0 ? Int(lua_tointegerx(raw, index, nil)) : nil
  }

  package func number(at index: Int32) -> Double? {
    type(at: index) == .number ? lua_tonumberx(raw, index, nil) : nil
  }

  /// A string's own bytes, which are valid only while Lua holds the string.
  package func bytes(at index: Int32) -> UnsafeBufferPointer<UInt8>? {
    guard type(at: index) == .string else { return nil }
    var count = 0
    let start = UnsafeRawPointer(lua_tolstring(raw, index, &count))
    return UnsafeBufferPointer(start: start?.assumingMemoryBound(to: UInt8.self), count: count)
  }

  /// The text that Lua's `..` makes of a number, or nil for another type.
  func numberText(at index: Int32) -> [UInt8]? {
    guard type(at: index) == .number else { return nil }
    // Lua converts the value in place, so it is given a copy.
    pushCopy(of: index)
    defer { pop() }
    lua_tolstring(raw, -1, nil)
    return bytes(at: -1).map(Array.init)
  }

  /// A copy of a string, or nil for another type or for invalid UTF-8.
  package func string(at index: Int32) -> String? {
    bytes(at: index)?.validText
  }

  /// A copy of a string for a message, with invalid UTF-8 replaced.
  package func repairedString(at index: Int32) -> String? {
    bytes(at: index).map { String(decoding: $0, as: UTF8.self) }
  }

  /// What tells a table, function, object or string from all others that are alive.
  package func identity(at index: Int32) -> UnsafeRawPointer? { lua_topointer(raw, index) }

  package func rawEqual(_ first: Int32, _ second: Int32) -> Bool {
    lua_rawequal(raw, first, second) != 0
  }

  // MARK: Pushing

  package func pushNil() { lua_pushnil(raw) }

  package func push(_ value: Bool) { lua_pushboolean(raw, value ? 1 : 0) }

  package func push(_ value: Int) { lua_pushinteger(raw, Int64(value)) }

  package func push(_ value: Double) { lua_pushnumber(raw, value) }

  package func push(_ text: String) {
    text.withBytes { push(bytes: $0) }
  }

  /// Pushes the text, or nil.
  package func push(_ text: String?) {
    if let text { push(text) } else { pushNil() }
  }

  package func push(bytes: UnsafeBufferPointer<UInt8>) {
    let start = UnsafeRawPointer(bytes.baseAddress)?.assumingMemoryBound(to: CChar.self)
    lua_pushlstring(raw, start, bytes.count)
  }

  package func pushCopy(of index: Int32) { lua_pushvalue(raw, index) }

  // MARK: References

  /// Pops a value and keeps it alive.
  package func popReference() -> LuaReference { LuaReference(slot: sandbox_retain(raw)) }

  /// Keeps a value alive, leaving it on the stack.
  package func reference(at index: Int32) -> LuaReference {
    pushCopy(of: index)
    return popReference()
  }

  package func push(_ reference: LuaReference) { sandbox_push_retained(raw, reference.slot) }

  /// Lets a value go. The reference must not be used again.
  package func release(_ reference: LuaReference) { sandbox_release(raw, reference.slot) }
}

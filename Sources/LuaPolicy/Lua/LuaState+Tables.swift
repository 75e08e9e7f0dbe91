internal import LuaSandbox
import SceneCore

// Access is raw: no metamethod runs. `table` is the index of a table, as it is before the call.
extension LuaState {
  /// Pushes an empty table with room for that many list items and other fields.
  package func pushTable(items: Int = 0, fields: Int = 0) {
    lua_createtable(raw, Int32(clamping: items), Int32(clamping: fields))
  }

  /// The length of a table or string, without `__len`.
  package func rawLength(at index: Int32) -> Int { Int(lua_rawlen(raw, index)) }

  /// Replaces the key on top with its value.
  @discardableResult
  package func rawGet(in table: Int32) -> LuaType {
    assert(type(at: table) == .table)
    return LuaType(code: lua_rawget(raw, table))
  }

  /// Pushes a list item, counted from 1.
  @discardableResult
  package func rawGet(_ position: Int, in table: Int32) -> LuaType {
    assert(type(at: table) == .table)
    return LuaType(code: lua_rawgeti(raw, table, Int64(position)))
  }

  /// Pushes a field.
  @discardableResult
  package func rawGet(_ key: String, in table: Int32) -> LuaType {
    push(key)
    return rawGet(in: table < 0 ? table - 1 : table)
  }

  /// Pops a value, and the key beneath it, into a table. The key must be neither nil nor NaN.
  package func rawSet(in table: Int32) {
    assert(type(at: table) == .table)
    let keyType = type(at: -2)
    precondition(!keyType.isNil && !(keyType == .number && lua_tonumberx(raw, -2, nil).isNaN))
    lua_rawset(raw, table)
  }

  /// Pops a value into a list item, counted from 1.
  package func rawSet(_ position: Int, in table: Int32) {
    assert(type(at: table) == .table)
    lua_rawseti(raw, table, Int64(position))
  }

  /// Pops a value into a field.
  package func rawSet(_ key: String, in table: Int32) {
    assert(type(at: table) == .table)
    push(key)
    insert(at: -2)
    lua_rawset(raw, table < 0 ? table - 1 : table)
  }

  /// Pops a key, nil at first, and pushes the next key and its value; or nothing, at the end.
  ///
  /// The order differs between runs. Where it could show, use ``forEachEntry(in:_:)``.
  package func rawNext(in table: Int32) -> Bool {
    assert(type(at: table) == .table)
    return lua_next(raw, table) != 0
  }

  /// Pushes a list of a table's keys, in the order of `pairs`.
  package func pushSortedKeys(of table: Int32) {
    assert(type(at: table) == .table)
    sandbox_push_keys(raw, table)
  }

  /// Calls `body` with the indexes of each key and value, in the order of `pairs`.
  ///
  /// Whatever `body` leaves on the stack is removed.
  package func forEachEntry(
    in table: Int32, _ body: (_ key: Int32, _ value: Int32) throws(Diagnostic) -> Void
  ) throws(Diagnostic) {
    let table = absolute(table)
    let keys = top + 1
    try reserve(13)
    defer { top = keys - 1 }
    pushSortedKeys(of: table)
    for offset in 0..<rawLength(at: keys) {
      rawGet(offset + 1, in: keys)
      pushCopy(of: -1)
      rawGet(in: table)
      try body(keys + 1, keys + 2)
      top = keys
    }
  }

  /// Pops a metatable, which has no `__gc`, and gives it to a table.
  package func setMetatable(of table: Int32) {
    assert(type(at: table) == .table && type(at: -1) == .table)
    lua_setmetatable(raw, table)
  }

  // MARK: Notes

  /// What the table at `index` lacks of the JSON array that it was made from; nil for any other.
  package func arrayNote(at index: Int32) -> ArrayNote? {
    assert(type(at: index) == .table)
    let mark = Int(sandbox_mark(raw, index))
    return mark == 0 ? nil : ArrayNote(rawValue: ~mark)
  }

  func setArrayNote(_ note: ArrayNote, at index: Int32) {
    assert(type(at: index) == .table)
    sandbox_set_mark(raw, index, Int64(~note.rawValue))
  }

  /// Marks the table on top as a JSON array of `count` values, none of which is null.
  func markAsArray(count: Int) { setArrayNote(ArrayNote(rawValue: count), at: -1) }

  /// Ties a Swift object to a table until Lua collects that.
  ///
  /// The object's `deinit` must not use this state.
  package func attach(_ object: AnyObject, to table: Int32) {
    assert(type(at: table) == .table)
    sandbox_attach(raw, table, Unmanaged.passRetained(object).toOpaque())
  }

  /// Nil for a table with none, and for any other value.
  package func attachment(at index: Int32) -> AnyObject? {
    guard type(at: index) == .table, let object = sandbox_attachment(raw, index) else { return nil }
    return Unmanaged<AnyObject>.fromOpaque(object).takeUnretainedValue()
  }

  /// Pops a Lua value and ties it to a table, where Lua code cannot see it.
  ///
  /// The note does not keep the table alive.
  package func setNote(on table: Int32) {
    let table = absolute(table)
    assert(type(at: table) == .table)
    sandbox_push_table(raw, .notes)
    pushCopy(of: table)
    lua_rotate(raw, -3, -1)
    lua_rawset(raw, -3)
    pop()
  }

  /// Pushes the note on a table, or nil.
  @discardableResult
  package func pushNote(on table: Int32) -> LuaType {
    let table = absolute(table)
    sandbox_push_table(raw, .notes)
    pushCopy(of: table)
    defer { remove(at: -2) }
    return rawGet(in: -2)
  }
}

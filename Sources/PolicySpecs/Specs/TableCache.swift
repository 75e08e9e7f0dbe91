import LuaPolicy
import SceneCore

/// What was last read from a Lua table, for as long as the table holds the same values.
///
/// A spec gives the same scenes to thousands of decisions, and may change them between any two.
/// Walking them to see that is many times faster than reading them again.
final class TableCache<Value> {
  /// What tells a value from every other that is alive.
  private enum Item: Equatable {
    case table(UnsafeRawPointer?)
    case string(UnsafeRawPointer?)
    case integer(Int)
    case float(bits: UInt64?)
    case boolean(Bool)
    case endOfTable
  }

  /// `contents` is a Lua list that keeps the items alive, so that no address is used again.
  private var latest: (value: Value, items: [Item], contents: LuaReference)?

  func value(at index: Int32, in lua: LuaState, read: () throws(Diagnostic) -> Value)
    throws(Diagnostic) -> Value
  {
    let table = lua.absolute(index)
    let top = lua.top
    defer { lua.top = top }
    if let (value, items, contents) = latest {
      var rest = items.makeIterator()
      if try walk(table, in: lua, { item, _ in item == rest.next() }) { return value }
      lua.release(contents)
      latest = nil
      lua.top = top
    }
    let value = try read()
    var items: [Item] = []
    lua.pushTable()
    let isPlain = try walk(table, in: lua) { item, index in
      items.append(item)
      lua.pushCopy(of: index)
      lua.rawSet(items.count, in: top + 1)
      return true
    }
    if isPlain { latest = (value, items, lua.reference(at: top + 1)) }
    return value
  }

  /// Visits a value, and in a table each key and value, until `visit` is false. It stops at a
  /// userdata too, which may read otherwise the next time.
  private func walk(_ index: Int32, in lua: LuaState, _ visit: (Item, Int32) -> Bool)
    throws(Diagnostic) -> Bool
  {
    switch lua.type(at: index) {
    case .string: return visit(.string(lua.identity(at: index)), index)
    case .boolean: return visit(.boolean(lua.isTruthy(at: index)), index)
    case .number:
      let integer = lua.integer(at: index).map(Item.integer)
      return visit(integer ?? .float(bits: lua.number(at: index)?.bitPattern), index)
    case .table: break
    case .absent, .nil, .function, .object: return false
    }
    guard visit(.table(lua.identity(at: index)), index) else { return false }
    try lua.reserve(4)
    lua.pushNil()
    let key = lua.top
    while lua.rawNext(in: index) {
      guard try walk(key, in: lua, visit), try walk(key + 1, in: lua, visit) else { return false }
      lua.top = key
    }
    return visit(.endOfTable, index)
  }
}

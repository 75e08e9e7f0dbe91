import LuaPolicy
import SceneCore

/// What was last read from a Lua table, for as long as the table holds the same values.
///
/// A spec gives the same scenes to thousands of decisions, and may change them between any two.
/// Walking them to see that is many times faster than reading them again.
final class TableCache<Value> {
  /// `keeper` is a Lua list that keeps the items alive, so that no address is used again.
  private var latest: (value: Value, items: [TableWalk.Item], keeper: LuaReference)?

  func value(at index: Int32, in lua: LuaState, read: () throws(Diagnostic) -> Value)
    throws(Diagnostic) -> Value
  {
    let table = lua.absolute(index)
    let top = lua.top
    defer { lua.top = top }
    if let (value, items, keeper) = latest {
      var walk = TableWalk(greatestCount: items.count)
      walk.items.reserveCapacity(items.count)
      if try walk.add(table, in: lua), walk.items == items { return value }
      lua.release(keeper)
      latest = nil
      lua.top = top
    }
    let value = try read()
    lua.pushTable()
    var walk = TableWalk(keeper: top + 1)
    if try walk.add(table, in: lua) { latest = (value, walk.items, lua.reference(at: top + 1)) }
    return value
  }
}

/// Lists a value, and in a table each key and value.
private struct TableWalk {
  /// What tells a value from every other that is alive.
  enum Item: Equatable {
    case address(UnsafeRawPointer?)
    case integer(Int)
    case float(bits: UInt64)
    case boolean(Bool)
    case endOfTable
  }

  /// It stops beyond this many items, and at the limit of depth: a table may hold itself.
  var greatestCount = Int.max
  /// The index of a Lua list that is to hold each item.
  var keeper: Int32?
  var items: [Item] = []

  /// False if it has stopped. It does at a userdata too, which may read otherwise the next time.
  mutating func add(_ index: Int32, in lua: LuaState, depth: Int = 0) throws(Diagnostic) -> Bool {
    let type = lua.type(at: index)
    switch type {
    case .string, .table: items.append(.address(lua.identity(at: index)))
    case .boolean: items.append(.boolean(lua.isTruthy(at: index)))
    case .number:
      let integer = lua.integer(at: index).map(Item.integer)
      items.append(integer ?? .float(bits: lua.number(at: index)?.bitPattern ?? 0))
    case .absent, .nil, .function, .object: return false
    }
    if let keeper {
      lua.pushCopy(of: index)
      lua.rawSet(items.count, in: keeper)
    }
    return type == .table ? try addEntries(of: index, in: lua, depth: depth + 1) : true
  }

  private mutating func addEntries(of table: Int32, in lua: LuaState, depth: Int) throws(Diagnostic)
    -> Bool
  {
    guard items.count <= greatestCount, depth <= lua.limits.depth else { return false }
    try lua.reserve(4)
    lua.pushNil()
    let key = lua.top
    while lua.rawNext(in: table) {
      guard try add(key, in: lua, depth: depth), try add(key + 1, in: lua, depth: depth) else {
        return false
      }
      lua.top = key
    }
    items.append(.endOfTable)
    return true
  }
}

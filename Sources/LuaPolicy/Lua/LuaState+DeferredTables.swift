internal import LuaSandbox
import SceneCore

/// Makes the entries of deferred tables from their attachments.
package protocol TableFiller: AnyObject {
  /// Pushes the value of the key at index 2, if that is no table and is known without filling.
  func pushPlainValue(of attachment: AnyObject) throws(Diagnostic) -> Bool

  /// Gives the table on top its entries, and pushes its metatable or nil.
  func fill(from attachment: AnyObject) throws(Diagnostic)
}

// A spec makes thousands of events and decisions, and mostly hands them back to Swift unread.
extension LuaState {
  /// Lets this state have deferred tables. `filler` must outlive its use.
  package func deferTables(to filler: some TableFiller) {
    self.filler = filler
    pushTable(fields: 3)
    setFunctions([
      "__index": { [unowned filler] lua throws(Diagnostic) in
        if let attachment = lua.attachment(at: 1), try filler.pushPlainValue(of: attachment) {
          return 1
        }
        return try lua.indexAfterFilling()
      },
      "__newindex": { lua throws(Diagnostic) in
        try lua.fillIfDeferred(at: 1)
        guard !lua.type(at: 2).isNil, lua.number(at: 2)?.isNaN != true else {
          throw Diagnostic(.luaRuntime, "table index is \(lua.type(at: 2).isNil ? "nil" : "NaN")")
        }
        lua.rawSet(in: 1)
        return 0
      },
    ])
    pushFunction { lua throws(Diagnostic) in
      try lua.fillIfDeferred(at: 1)
      return 0
    }
    sandbox_set_filler(raw)
    deferredMetatable = popReference()
  }

  /// Pushes a table that is filled from `attachment` when Lua code first looks inside it.
  package func pushDeferredTable(attaching attachment: AnyObject) {
    guard let deferredMetatable else { preconditionFailure("`deferTables(to:)` comes first") }
    pushTable()
    attach(attachment, to: -1)
    push(deferredMetatable)
    setMetatable(of: -2)
  }

  /// Whether the value is a table that is not filled yet, and so certainly unchanged.
  package func isDeferred(at index: Int32) -> Bool {
    deferredMetatable != nil && sandbox_is_deferred(raw, index)
  }

  /// Swift code calls this before it reads all of a table that Lua code gave it.
  func fillIfDeferred(at index: Int32) throws(Diagnostic) {
    guard isDeferred(at: index), let filler, let attachment = attachment(at: index) else { return }
    let (table, before) = (absolute(index), top)
    defer { top = before }
    try reserve(8)
    pushCopy(of: table)
    try filler.fill(from: attachment)
    _ = lua_setmetatable(raw, table)
  }

  /// Serves `__index`. The table's own metatable may have a function for a key that it lacks.
  private func indexAfterFilling() throws(Diagnostic) -> Int32 {
    try fillIfDeferred(at: 1)
    pushCopy(of: 2)
    guard rawGet(in: 1).isNil, lua_getmetatable(raw, 1) != 0 else { return 1 }
    guard rawGet("__index", in: -1) == .function else { return 0 }
    for index: Int32 in 1...2 { pushCopy(of: index) }
    try call(arguments: 2, results: 1)
    return 1
  }
}

// As in busted, a global that a test or a block sets ends with it, and `_G` is for those that last.
extension SpecFile {
  /// Puts `_G` between the spec's globals and the base environment.
  func installSharedGlobals() {
    lua.pushGlobals()
    lua.pushTable()
    lua.pushBase()
    fallBack()
    lua.pushCopy(of: -1)
    lua.setBase("_G")
    fallBack()
    lua.pop()
  }

  /// Runs `body`, and then gives every global the value that it had before.
  func scopingGlobals<Result>(_ body: () -> Result) -> Result {
    lua.pushTable()
    lua.pushGlobals()
    copyEntries()
    let saved = lua.popReference()
    defer {
      lua.pushGlobals()
      lua.pushNil()
      while lua.rawNext(in: -2) {
        lua.pop()
        lua.pushCopy(of: -1)
        lua.pushNil()
        lua.rawSet(in: -4)
      }
      lua.push(saved)
      copyEntries()
      lua.pop()
      lua.release(saved)
    }
    return body()
  }

  /// Pops a table, and makes it the `__index` of the one beneath.
  private func fallBack() {
    lua.pushTable(fields: 2)
    lua.insert(at: -2)
    lua.rawSet("__index", in: -2)
    lua.push(false)
    lua.rawSet("__metatable", in: -2)
    lua.setMetatable(of: -2)
  }

  /// Pops a table, and copies its entries into the one beneath.
  private func copyEntries() {
    lua.pushNil()
    while lua.rawNext(in: -2) {
      lua.pushCopy(of: -2)
      lua.insert(at: -2)
      lua.rawSet(in: -5)
    }
    lua.pop()
  }
}

import LuaPolicy
import TestSupport
import Testing

@testable import PolicySpecs

struct TableCacheTests {
  @Test(arguments: [
    "list[1].tabs[2] = 'c'", "list[1].tabs[3] = 'c'", "list[1].tabs[2] = nil", "list[1].id = 'B'",
    "list[1].state = 1", "list[1].tabs = {}", "list[2] = {}", "list = { list[1], 1 }",
    "list[1].tabs[1] = nil list[1].tabs[1] = ('y'):rep(50)", "list[1].n = 1.0",
  ])
  func aTableIsReadAgainOnceItChanges(change: String) throws {
    let lua = LuaState(limits: Limits())
    let cache = TableCache<String>()
    var reads = 0
    func read(after source: String) throws -> String {
      lua.beginUnit()
      try lua.load(source + " return list", path: "a.lua")
      try lua.call(arguments: 0, results: 1)
      lua.collectGarbage()
      return try cache.value(at: -1, in: lua) { () throws(Diagnostic) in
        reads += 1
        return try lua.json(at: -1).description
      }
    }
    let first = try read(after: "list = { { id = 'A', n = 1, tabs = { ('x'):rep(50), 'b' } } }")
    for _ in 0..<5 { #expect(try read(after: "") == first) }
    #expect(reads == 1)
    #expect(try read(after: change) == lua.json(at: -1).description && reads == 2)
  }

  @Test func aLongListThatComesToHoldItselfIsRefused() async {
    await onSmallStack {
      let lua = LuaState(limits: Limits())
      let cache = TableCache<JSONValue>()
      func read(after source: String) throws -> JSONValue {
        lua.beginUnit()
        try lua.load(source + " return list", path: "a.lua")
        try lua.call(arguments: 0, results: 1)
        return try cache.value(at: -1, in: lua) { () throws(Diagnostic) in try lua.json(at: -1) }
      }
      expectDiagnostic(mentioning: "cycle") {
        _ = try read(after: "list = {} for n = 1, 50000 do list[n] = n end")
        return try read(after: "list[1] = list")
      }
    }
  }
}

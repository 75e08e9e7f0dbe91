import LuaPolicy
import Testing

@Suite struct LuaStateTests {
  private static let colourCode = "unexpected escape character, as in a terminal's colour code"
  private let lua = LuaState.small()

  @Test(arguments: [
    ("\nx = = 1", "test.lua:2: error: unexpected symbol near '='"),
    ("\u{FEFF}#!/usr/bin/lua\nerror('here')", "test.lua:2: error: here"),
    ("\u{1B}Lua", "test.lua: error: this is compiled Lua, and only text can be loaded"),
    ("\u{1B}LJ\u{2}", "test.lua: error: this is compiled Lua, and only text can be loaded"),
    ("\u{1B}[32mx = 1", "test.lua:1: error: \(colourCode)"),
    ("\u{FEFF}\u{1B}[0m", "test.lua:1: error: \(colourCode)"),
    ("x = '\u{1B}[0m'\n\u{1B}[1my = 2", "test.lua:2: error: \(colourCode)"),
    ("\nerror('plain', 0)", "test.lua:2: error: plain"),
    ("local function f() error('up', 2) end\nf()", "test.lua:2: error: up"),
    ("error()", "test.lua:1: error: an error was raised with no message"),
    ("error(42)", "test.lua:1: error: 42"),
    ("error{}", "test.lua:1: error: an error was raised with a table"),
    ("error{message = 'inner'}", "test.lua:1: error: inner"),
    (
      "error(setmetatable({}, {__tostring = function() return 'own' end}))",
      "test.lua:1: error: own"
    ),
  ])
  func errorsHaveTheirPlace(script: String, expected: String) {
    #expect(lua.failure(of: script)?.description == expected)
    #expect(lua.top == 0)
  }

  @Test(arguments: 55...64)
  func longPathsStayWhole(length: Int) {
    let path = "/" + String(repeating: "d", count: length - 7) + "/a.lua"
    for path in [path, "/one" + path, "/two" + path] {
      #expect(lua.failure(of: "error('x')", path: path)?.description == "\(path):1: error: x")
      #expect(lua.failure(of: "\n(", path: path)?.location == SourcePlace(file: path, line: 2))
    }
  }

  @Test func aMisspeltGlobalGetsASuggestion() {
    lua.define("activate") { _ in 0 }
    #expect(lua.failure(of: "activte()")?.help == "did you mean `activate`?")
    #expect(lua.failure(of: "strnig.rep()")?.help == "did you mean `string`?")
    #expect(lua.failure(of: "(")?.code == .luaSyntax)
  }

  @Test func aThrownDiagnosticComesOutWhole() throws {
    let thrown = Diagnostic(
      .unknownKey, "no key", help: "help", excerpt: .init(text: "k", caret: 0))
    lua.define("fail") { _ throws(Diagnostic) in throw thrown }
    let placed = thrown.placed(at: SourcePlace(file: "test.lua", line: 2))
    #expect(lua.failure(of: "\nreturn fail()") == placed)
    #expect(lua.failure(of: "\nlocal _, e = pcall(fail)\nerror(e, 0)") == placed)
    #expect(try lua.evaluate("return pcall(fail)") == "false test.lua:1: no key")
    #expect(lua.failure(of: "pcall(fail) error('other')")?.code == .luaRuntime)
  }

  @Test func anotherStatesLimitCanBeCaught() throws {
    let inner = LuaState.small()
    lua.pushFunction(limitsAreCatchable: true) { lua throws(Diagnostic) in
      lua.push(try inner.evaluate(lua.string(at: 1) ?? "", path: "inner.lua"))
      return 1
    }
    lua.setBase("run")
    #expect(try lua.evaluate("return (pcall(run, 'while 1 do end')), run 'return 7'") == "false 7")
  }

  @Test func functionsKnowTheirPlaces() throws {
    lua.define("places") { lua in
      lua.push("\(lua.definitionPlace(at: 1)) \(lua.callerPlace())")
      return 1
    }
    #expect(
      try lua.evaluate("local function f()\nend\nreturn places(f)") == "test.lua:1 test.lua:3")
  }

  @Test func objectsActAsReadOnlyLists() throws {
    lua.defineKind(
      3, name: "scenes",
      metamethods: [
        "__len": { lua in
          lua.push(lua.object(at: 1)?.handle ?? 0)
          return 1
        },
        "__index": { lua in
          guard let list = lua.object(at: 1), let position = lua.integer(at: 2),
            position <= list.handle
          else { return 0 }
          lua.push(position * list.detail)
          return 1
        },
      ])
    lua.push("carried")
    lua.push(LuaObject(kind: 3, handle: 2, detail: 10), takingUserValue: true)
    lua.pushUserValue(of: -1)
    #expect(lua.string(at: -1) == "carried")
    lua.pop()
    lua.setBase("list")
    let script = """
      local sum = 0
      for i, v in pairs(list) do sum = sum + i * v end
      return list, sum, table.concat(list, '+'), getmetatable(list), next(list, 1)
      """
    #expect(try lua.evaluate(script) == "scenes 50 10+20 false 2 20")
    #expect(lua.failure(of: "list.x = 1")?.message == "cannot set `x`: `scenes` is read-only")
  }

  @Test func librariesAreCallableAndReadOnly() throws {
    let count: LuaState.Function = { lua in
      lua.push(Int(lua.top))
      return 1
    }
    lua.defineLibrary("predicate", functions: ["any": count], call: count)
    #expect(try lua.evaluate("return predicate(1, 2), predicate.any(1)") == "2 1")
    #expect(lua.failure(of: "predicate.any = nil")?.message.contains("read-only") == true)
  }

  @Test func tablesStringsAndNotes() throws {
    try lua.load(#"return {7, b = '\xf0\x9f\x98', a = 'é\0'}"#, path: "test.lua")
    try lua.call(arguments: 0, results: 1)
    var values: [String?] = []
    try lua.forEachEntry(in: -1) { _, value in values.append(lua.string(at: value)) }
    #expect(values == [nil, "é\0", nil])
    #expect(lua.pushNote(on: -1).isNil)
    lua.pop()
    lua.push(true)
    lua.setNote(on: -2)
    #expect(lua.pushNote(on: -1) == .boolean && lua.top == 2)
  }

  @Test func anAttachmentLivesAsLongAsItsTable() {
    final class Value {}
    weak var attached: Value?
    lua.pushTable()
    #expect(lua.attachment(at: -1) == nil)
    do {
      let value = Value()
      attached = value
      lua.attach(value, to: -1)
    }
    lua.collectGarbage()
    #expect(attached != nil && lua.attachment(at: -1) === attached)
    lua.pop()
    lua.collectGarbage()
    #expect(attached == nil)
    lua.pushTable()
    #expect(lua.attachment(at: -1) == nil)
  }

  @Test func modulesLoadOnceAndCyclesAreNamed() throws {
    let sources = [
      "once": "n = (n or 0) + 1", "a": "require 'b'", "b": "\nrequire 'a'", "bad": "\n\nerror('x')",
    ]
    lua.enableRequire { name throws(Diagnostic) in
      guard let source = sources[name] else { throw Diagnostic(.unreadableFile, "no module") }
      return ("\(name).lua", Array(source.utf8))
    }
    #expect(try lua.evaluate("return require 'once', require 'once', n") == "true true 1")
    #expect(
      lua.failure(of: "require 'a'")?.description
        == "b.lua:2: error: modules require each other in a cycle: `a` → `b` → `a`")
    #expect(lua.failure(of: "require 'bad'")?.description == "bad.lua:3: error: x")
    #expect(lua.failure(of: "require 'none'")?.description == "test.lua:1: error: no module")
    lua.disableRequire()
    #expect(try lua.evaluate("return require 'once'") == "true")
    #expect(lua.failure(of: "require 'bad'")?.message.contains("only while loading") == true)
  }

  @Test func coverageCountsLinesAndKnowsThoseThatNeverRan() throws {
    let script = """
      local function unused()
        return function()
          return 1.5, 1 << 40
        end
      end
      -- a comment
      local function used(...)
        return 'text'
      end
      used()\(String(repeating: "\n", count: 300))used()
      """
    try lua.evaluate(script)
    #expect(lua.lineHits.isEmpty)
    lua.recordsCoverage = true
    try lua.evaluate(script)
    #expect(lua.lineHits == ["test.lua": [3: 0, 4: 0, 5: 1, 8: 2, 9: 1, 10: 1, 310: 1]])
    #expect(lua.failure(of: "while true do end")?.code == .limitExceeded)
  }
}

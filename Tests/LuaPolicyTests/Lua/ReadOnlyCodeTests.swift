import LuaPolicy
import TestSupport
import Testing

/// A restore compares nothing when the code only reads, so no write may be taken for a read.
@Suite struct ReadOnlyCodeTests {
  private static let preamble = """
    local shared, count, yes, no = { 3, 1, 2, inner = {} }, 0, true, false
    local proxy = setmetatable({}, { __newindex = shared })
    local function run()

    """

  /// Whether the code was taken to only read, and whether calling it changed what it had loaded.
  private func run(_ body: String) throws -> (onlyReads: Bool, wrote: Bool) {
    let lua = LuaState.small()
    lua.expectNoWrites()
    let function = try lua.prepare("\(Self.preamble)\(body) end return run")
    lua.beginUnit()
    lua.push(function)
    try? lua.call(arguments: 0, results: 0)
    let wrote = lua.changeCount > 0
    lua.restore()
    #expect(lua.changeCount == 0, "\(body)")
    return (lua.codeOnlyReads, wrote)
  }

  @Test(arguments: [
    "return shared[1] + count", "return { id = shared[1], 1, 2, [count] = yes and 1 or 2 }",
    "return { a = { b = { shared.inner } }, c = #shared, d = 'x' .. count, e = tostring(1) }",
    "local t = {} t.a = 1 if yes then t.b = 2 end t[3] = t return t",
    "for _, value in pairs(shared) do if value == 2 then return { value = value } end end",
  ])
  func fillingNewTablesIsNoWrite(body: String) throws {
    #expect(try run(body) == (onlyReads: true, wrote: false))
  }

  @Test(arguments: [
    "count = 1", "global = 1", "shared.a = 1", "shared[1] = 0", "shared[count] = 1", "proxy.a = 1",
    "local t = {} t = shared t.a = 1", "local t = yes and shared or {} t.a = 1",
    "local t = shared or {} t.a = 1", "local t = { shared } t[1].a = 1",
    "local t = {} if yes then t = shared end t.a = 1", "local t = {} t, count = shared, 0 t.a = 1",
    "local t = {} for i = 1, 2 do t.a = 1 t = shared end",
    "local t = {} for _ in ipairs(shared) do t.a = 1 t = shared end",
    "local t = {} repeat t.a = 1 local old = t t = shared until old == shared",
    "local t = {} ::again:: t.a = 1 if t ~= shared then t = shared goto again end",
    "local t = {} local function swap() t = shared end swap() t.a = 1",
    "do local t = {} end local t = shared t.a = 1", "pcall(function(t) t.a = 1 end, shared)",
    "local t = {} t = select(2, t, shared) t.a = 1",
  ])
  func anInstructionThatWritesIsFound(body: String) throws {
    #expect(try run(body) == (onlyReads: false, wrote: true))
  }

  @Test(arguments: [
    "table.insert(shared, 1)", "table.remove(shared)", "table.sort(shared)", "rawset(shared, 1, 0)",
    "table.move({ 9 }, 1, 1, 1, shared)", "setmetatable(shared, {})",
    "string.gsub('a', 'a', function() table.remove(shared) end)",
  ])
  func aLibraryFunctionSaysWhenItWrites(body: String) throws {
    #expect(try run(body) == (onlyReads: true, wrote: true))
  }

  @Test func aNewTableThatLeadsToAnOldOneIsRestored() throws {
    #expect(try run("local t = {} setmetatable(t, getmetatable(proxy)) t.a = 1").wrote)
  }

  @Test(arguments: ["('a b'):gmatch '%a'", "pairs { a = 1, b = 2 }"])
  func anIteratorMadeAtLoadIsRestored(iterator: String) throws {
    let lua = LuaState.small()
    lua.expectNoWrites()
    let function = try lua.prepare(
      "local step = \(iterator) return function() return (step(nil, 'a')) end")
    #expect(try (0..<3).map { _ in try lua.decide(with: function) } == ["a", "a", "a"])
  }

  /// Each run checks that nothing is left changed.
  @Test func seededFunctionsLeaveNothingBehind() throws {
    var random = SeededGenerator(seed: 1)
    func statements(depth: Int) -> String {
      (0...random.below(3)).map { _ in
        let name = random.pick(["a", "b"])
        let value = random.pick(["{}", "{}", "{ 1 }", "shared", "a", "no or {}", "yes and b or {}"])
        switch random.below(depth < 2 ? 9 : 5) {
        case 0, 1: return "local \(name) = \(value)"
        case 2: return "\(name) = \(value)"
        case 3, 4: return "\(name).x = 1"
        case 5: return "if \(random.pick(["yes", "no"])) then \(statements(depth: depth + 1)) end"
        case 6: return "for i = 1, \(random.below(3)) do \(statements(depth: depth + 1)) end"
        case 7: return "do \(statements(depth: depth + 1)) end"
        default: return "local n = 0 while n < 2 do n = n + 1 \(statements(depth: depth + 1)) end"
        }
      }.joined(separator: " ")
    }
    let results = try (0..<600).map { _ in
      try run("local a = \(random.pick(["{}", "shared"])) local b = {} \(statements(depth: 0))")
    }
    #expect(results.count(where: \.onlyReads) > 100 && results.count(where: \.wrote) > 100)
  }
}

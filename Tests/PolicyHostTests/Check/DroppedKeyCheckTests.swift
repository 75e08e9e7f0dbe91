import TestSupport
import Testing

@testable import PolicyHost

struct DroppedKeyCheckTests {
  private func findings(_ text: String, module: String = "") throws -> [String] {
    let folder = try TemporaryFolder([
      "more.lua": module,
      "policy.lua": """
      local gates = { signed_in = "context.user != nil" } scene "Main" {} require "more"
      \(text)
      """,
    ])
    defer { folder.remove() }
    let file = try SourceFile(path: folder.path("policy.lua"), limits: Limits())
    return try PolicyCheck.findings(in: file, loader: .forCheckout()).map {
      "\($0.line ?? 0): \($0.severity.rawValue): \($0.message)"
    }
  }

  @Test(arguments: [
    (
      "screen 'a' { route = '/a', requires = gates.signedin }",
      "2: error: this value is nil, so screen `a` has no `requires`"
    ),
    (
      "local gate = gates.signedin\nrule('a', {\n when = gate, decide = keep() })",
      "4: warning: this value is nil, so rule `a` has no `when`"
    ),
    (
      "screen 'a' { route = '/a', requires = gates['signed-in'] }",
      "2: error: this value is nil, so screen `a` has no `requires`"
    ),
    (
      "screen 'a' { route = '/a', parent = setmetatable({}, {}).order }",
      "2: error: this value is nil, so screen `a` has no `parent`"
    ),
    (
      "screen 'a' { route = gates.a }",
      "2: warning: this value is nil, so screen `a` has no `route`"
    ),
    (
      "rule 'a' { route = gates.a, decide = keep() }",
      "2: warning: this value is nil, so rule `a` has no `route`"
    ),
  ])
  func aKeyThatANilDropsIsFound(text: String, finding: String) throws {
    #expect(try findings(text) == [finding])
  }

  @Test func soIsOneInAModule() throws {
    #expect(
      try findings("", module: "local t = {} rule 'm' { when = t.a, decide = keep() }")
        == ["1: warning: this value is nil, so rule `m` has no `when`"])
  }

  @Test(arguments: [
    "screen 'a' { route = '/a', requires = gates.signed_in }",
    "screen 'a' { route = '/a', requires = gates.other or nil }",
    "for name, s in pairs { a = {} } do screen(name) { route = '/a', requires = s.requires } end",
    "rule 'a' { decide = keep { when = gates.other } }",
    "if DEBUG then rule 'a' { when = gates.signed_in, decide = keep() } "
      + "else rule 'a' { decide = keep() } end",
  ])
  func aKeyThatIsSetOrMeantToBeAbsentIsFine(text: String) throws {
    #expect(try findings(text) == [])
  }
}

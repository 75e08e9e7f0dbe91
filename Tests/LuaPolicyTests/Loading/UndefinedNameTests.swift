import Foundation
import LuaPolicy
import TestSupport
import Testing

struct UndefinedNameTests {
  private let head = "scene 'A' {} local signedIn = 'context.user != nil'\n"

  @Test(arguments: [
    "screen 's' { route = 'a://s', requires = signedin }",
    "rule 'r' { when = signedin, decide = keep() }",
    "rule 'r' { when = signedin; decide = keep() }",
    "rule 'r' { when = (signedin), decide = keep() }",
    "rule 'r' { route = { 'a://b', signedin }, decide = keep() }",
    "local function gate(when) rule 'r' { when = when, decide = keep() } end gate(signedin)",
    "local when = signedin", "local when = signedin scene 'B' {}",
    "local when = false or signedin",
  ])
  func theValueOfAMisspeltNameIsRefused(line: String) {
    expectDiagnostic(mentioning: "policy.lua:2:", "`signedin` is not defined", "`signedIn`?") {
      try Policy(lua: head + line)
    }
  }

  @Test(arguments: ["\n", "\r\n", "\r"])
  func soIsANameThatIsDefinedOnlyLater(lineEnd: String) {
    let lines = ["scene 'A' {}", "scene 'B' {", "can = late", "}", "local late = false"]
    expectDiagnostic(mentioning: "policy.lua:3:", "`late` is not defined", "above this line") {
      try Policy(lua: lines.joined(separator: lineEnd))
    }
  }

  @Test func soIsOneInAModule() throws {
    let folder = try TemporaryFolder([
      "policy.lua": "scene 'A' { can = require('gates').can }",
      "gates.lua": "\nreturn { can = yes }",
    ])
    defer { folder.remove() }
    expectDiagnostic(mentioning: "gates.lua:2:", "`yes` is not defined") {
      try Policy(contentsOf: URL(fileURLWithPath: folder.path("policy.lua")))
    }
  }

  @Test(arguments: [
    "if DEBUG then scene 'B' { can = DEBUG } end", "if (DEBUG) then error 'no' end",
    "LIMIT = LIMIT or 3", "local a = DEBUG and 1", "local a = not DEBUG", "assert(DEBUG == nil)",
    "local a = type(DEBUG)", "local a = _G.DEBUG", "local a = nil == DEBUG",
    "local a = true and DEBUG or 1",
  ])
  func aNameMayBeTested(line: String) throws {
    #expect(try Policy(lua: head + line).decide(.launch).configuration == "A")
  }

  @Test func aFunctionReadsNilAsBefore() throws {
    let rule = "rule 'r' { decide = function() return keep { a = 1, b = unset } end }"
    #expect(try Policy(lua: head + rule).decide(.launch).data == ["a": 1])
  }

  @Test func aBundleThatHasShippedStillLoads() throws {
    let policy = try Policy(lua: head + "rule 'r' { when = nil, decide = keep() }")
    let bundle = try #require(policy.bundled).description
    let shipped = bundle.replacingOccurrences(of: "when = nil", with: "when = signedin")
    #expect(shipped != bundle)
    #expect(try Policy(bundle: Data(shipped.utf8)).decide(.launch).rule == "r")
  }

  @Test func aGateThatForgetsTheContextIsToldOfIt() {
    expectDiagnostic(mentioning: "can read only `context`", "`context.NAME`") {
      try Policy(lua: head + "screen 's' { requires = 'user != nil' }")
    }
  }
}

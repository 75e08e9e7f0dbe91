import Foundation
import LuaPolicy
import TestSupport
import Testing

struct PolicyLoaderTests {
  @Test(arguments: [
    ("scene 'B' {\n prefer = true }", "unknown-key", "did you mean `prefers`?"),
    ("scene 'A' {}", "duplicate-name", "the first is at policy.lua:1"),
    ("scene 'B'", "missing-key", "has no table"),
    ("local b = scene 'B'; b {}; b {}", "duplicate-name", "scene `B` is declared twice"),
    ("local b, c = scene 'B', scene 'C'; c {}", "missing-key", "scene `B` has no table"),
    ("scene 'B' 'C'", "wrong-type", "the body of scene `B`"),
    ("scene { can = true }", "wrong-type", "needs a name"),
    ("scene 'B' { true }", "unknown-key", "no key"),
    ("scene 'B' { can = 1 }", "wrong-type", "a condition"),
    ("scene 'B' { can = 'SELF.length > 3' }", "unusable-on-device", "only the target"),
    ("scene 'B' { prefers = \"identifier.host == 'a'\" }", "unusable-on-device", "`when`"),
    ("scene 'B' { can = \"SELF MATCHES 'a'\" }", "unusable-on-device", "use `LIKE`"),
    ("scene 'B' { can = \"SELF + 'a' == 'b'\" }", "unusable-on-device", "arithmetic"),
    ("scene 'B' { can = 'SELF BEGINWITH 1' }", "predicate-syntax", "`BEGINSWITH`"),
    ("scene 'B' { limit = 0 }", "invalid-value", "at least 1"),
    ("scene 'B' { limit = 1.5 }", "wrong-type", "whole"),
    ("scene 'B' { role = 'carply' }", "invalid-value", "`carplay`"),
    ("scene 'B' { accepts = 'public.text' }", "wrong-type", "a list"),
    ("scene 'B' { user_info = { 1 } }", "wrong-type", "an object"),
    ("scene 'B' { default = true } scene 'C' { default = true }", "invalid-value", "both"),
    ("scene 'B' { opens_for = 'SELF == $doc' }", "missing-variable", "`$doc`"),
    ("rule 'r' { when = 'actoin_id == 1', decide = keep() }", "unknown-key", "`action_id`"),
    ("rule 'r' { when = 'identifier.hots == 1', decide = keep() }", "unknown-key", "`host`"),
    ("rule 'r' { when = 'host == 1', decide = keep() }", "unknown-key", "`identifier.host`"),
    ("rule 'r' { when = function() end, decide = keep() }", "wrong-type", "`decide`"),
    ("rule 'r' { on = 'notifcation', decide = keep() }", "invalid-value", "`notification`"),
    ("rule 'r' { on = {}, decide = keep() }", "invalid-value", "no kind"),
    ("rule 'r' {}", "missing-key", "no `decide`"),
    ("rule 'r' { decide = background }", "invalid-decision", "call it"),
    ("rule 'r' { decide = open 'Z' }", "unknown-configuration", "`Z`"),
    ("rule 'r' { decide = keep { field 'paylod.x' } }", "unknown-key", "`payload`"),
    ("rule 'r' { decide = keep() } rule 'r' { decide = keep() }", "duplicate-name", "rule `r`"),
    ("app { url_scheme = {} }", "unknown-key", "`url_schemes`"),
    ("app {} app {}", "duplicate-name", "twice"),
    ("scene 'B' {,}", "lua-syntax", "near"), ("error 'stop'", "lua-runtime", "stop"),
    ("os.exit()", "lua-runtime", "`os`"),
    ("while true do scene(tostring {}) {} end", "limit-exceeded", "limit"),
  ])
  func faultsArePlacedAtTheDeclaration(line: String, code: String, advice: String) {
    expectDiagnostic(mentioning: code, "policy.lua:2:", advice) {
      try Policy(lua: "scene 'A' {}\n\(line)")
    }
  }

  @Test func aPolicyNeedsAScene() {
    expectDiagnostic(mentioning: "declares no scene") { try Policy(lua: "") }
  }

  @Test(arguments: [
    ("scene 'A' { opens_for = false } scene 'B' {} scene 'C' {}", "B"),
    ("scene 'A' {} scene('B', { default = true })", "B"),
    (
      "scene 'T' { role = 'UIWindowSceneSessionRoleExternalDisplay' } scene 'A' { opens_for = false }",
      "A"
    ),
  ])
  func theDefaultConfiguration(source: String, name: String) throws {
    #expect(try Policy(lua: source).decide(.launch).configuration == name)
  }

  @Test func modulesComeFromThePolicysFolderOrBelow() throws {
    let folder = try TemporaryFolder([
      "app/lib/names.lua": "return { main = 'Home' }", "secret.lua": "return 1",
    ])
    defer { folder.remove() }
    try FileManager.default.createSymbolicLink(
      atPath: folder.path("app/link.lua"), withDestinationPath: "../secret.lua")
    func load(_ source: String) throws -> Policy {
      try Policy(contentsOf: URL(filePath: folder.write("app/p.lua", source)))
    }

    #expect(try load("scene(require 'lib.names'.main) {}").decide(.launch).configuration == "Home")
    for name in ["../secret", "link", folder.path("secret")] {
      expectDiagnostic(mentioning: "p.lua:1", "not in this file's folder") {
        try load("require '\(name)'")
      }
    }
    expectDiagnostic(mentioning: "p.lua:1", "no such file", "names.lua") {
      try load("require 'lib.name'")
    }
  }

  @Test func aDroppedBackslashWarns() throws {
    let policy = try Policy(lua: #"scene 'A' { can = [[SELF LIKE 'a\?b']] }"#)
    #expect(policy.warnings.map(\.code.rawValue) == ["dropped-backslash"])
  }
}

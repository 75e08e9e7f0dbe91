import PolicyHost
import TestSupport
import ToolSupport

extension Remedy {
  /// The mended policy must open B for `target`.
  private init(
    _ code: String, _ help: String, policy: String, _ old: String, _ new: String,
    target: String = "a://b?id=1"
  ) {
    self.init(
      code, help, in: ["policy.lua": "scene 'Main' {}\n\(policy)"], (old, new),
      works: Self.decides(
        "{'kind': 'url', 'url': '\(target)'}", "{'action': 'open', 'configuration': 'B'}"))
  }

  private static func opening(_ condition: String) -> String {
    "scene 'B' { opens_for = [[\(condition)]] }"
  }

  private static func prefers(_ target: String) -> Property {
    decides(
      "{'kind': 'notification', 'target': '\(target)'}", "{'reason': 'prefers'}",
      scenes: "[{'id': 'A', 'configuration': 'Main'}]")
  }

  private static let swiftUI = "app { lifecycle = 'swiftui' } scene 'A' { matching = { 'dock' } }"
  private static let plist =
    "{'NSUserActivityTypes': [], \(PlistFixture.manifest(PlistFixture.window("Main")))}"

  static let policies = [
    Remedy("lua-syntax", "'}' expected", policy: "scene 'B' { default = true", "true", "true }"),
    Remedy("unknown-key", "`default`?", policy: "scene 'B' { defalt = true }", "defalt", "default"),
    Remedy(
      "lua-runtime", "`open`?", policy: "scene 'B' {} rule 'r' { decide = opn 'B' }", "opn", "open"),
    Remedy(
      "invalid-decision", "`open(…)`", policy: "scene 'B' {} rule 'r' { decide = 'B' }", "= 'B'",
      "= open('B')"),
    Remedy(
      "predicate-syntax", "text goes in quotes", policy: opening("SELF == a://b?id=1"),
      "a://b?id=1", "'a://b?id=1'"),
    Remedy(
      "dropped-backslash", "double it", policy: opening(#"SELF MATCHES '.*\d'"#), #"\d"#, #"\\d"#),
    Remedy(
      "missing-variable", "belongs in `can` and `prefers`",
      in: ["policy.lua": "scene 'Main' { opens_for = [[SELF == $id]] }"],
      ("opens_for", "prefers"), works: prefers("A")),
    Remedy(
      "mismatched-types", "`'' + $n`",
      in: ["policy.lua": "scene 'Main' { prefers = [[SELF ENDSWITH $n]], user_info = { n = 7 } }"],
      ("$n", "'' + $n"), works: prefers("a/7")),
    Remedy(
      "duplicate-name", "`Main`", policy: "scene 'Main' { default = true }", "'Main' { d", "'B' { d"
    ),
    Remedy(
      "unknown-configuration", "`B`", policy: "scene 'B' {} rule 'r' { decide = open 'b' }", "'b'",
      "'B'"),
    Remedy(
      "quoted-placeholder", "leave the quotes out",
      policy: #"scene 'B' { opens_for = predicate("SELF == '%@'") }"#,
      #"'%@'")"#, #"%@", "a://b?id=1")"#),
    Remedy(
      "identifier-compared", "`identifier.text`", policy: opening("identifier == 'a://b?id=1'"),
      "identifier", "identifier.text"),
    Remedy(
      "empty-operand", "`SELF != nil`", policy: opening("SELF BEGINSWITH ''"), "BEGINSWITH ''",
      "!= nil"),
    Remedy(
      "impossible-value", "write `b`", policy: opening("identifier.host == 'B'"), "== 'B'", "== 'b'"
    ),
    Remedy(
      "literal-star", "leave it out", policy: "\(swiftUI) scene 'B' { matching = { '://b/*' } }",
      "/*", "/", target: "a://b/1"),
    Remedy(
      "broad-match", "make it longer", policy: "\(swiftUI) scene 'B' { matching = { 'docket' } }",
      "'dock'", "'dock/'",
      target: "a://docket"),
    Remedy(
      "query-wildcard", "use `BEGINSWITH`",
      in: ["policy.lua": "scene 'Main' {} \(opening("SELF LIKE 'a://b?id=*'"))"],
      ("LIKE 'a://b?id=*'", "BEGINSWITH 'a://b?id='"),
      works: decides("{'kind': 'url', 'url': 'a://b/id=1'}", "{'configuration': 'Main'}")),
    Remedy(
      "unusable-on-device", "SELF",
      in: ["policy.lua": #"scene 'Main' { prefers = "identifier.host == 'b'" }"#],
      ("identifier.host == 'b'", "SELF BEGINSWITH 'a://b/'"),
      works: prefers("a://b/1")),
    Remedy(
      "undeclared-activity-type", "add it",
      in: [
        "Info.plist": plist,
        "policy.lua":
          #"app { plist = 'Info.plist' } scene 'Main' { opens_for = "activity.type == 'a'" }"#,
      ],
      ("[]", "['a']"),
      works: decides(
        "{'kind': 'drop', 'items': [{'activity': {'type': 'a'}}]}", "{'action': 'open'}")),
    Remedy(
      "field-as-value", "default =",
      policy: "scene 'B' {} rule 'r' { decide = open(field 'type' or 'B') }", "field 'type' or 'B'",
      "field { 'type', default = 'B' }"),
    Remedy(
      "dropped-key", "respell",
      policy: "local t = { locked = 'context.locked == TRUE' } scene 'B' {} "
        + "rule 'gate' { when = t.lockd, decide = ignore() } rule 'r' { decide = open 'B' }",
      "t.lockd", "t.locked"),
    Remedy(
      "route-syntax", "`/:id`",
      policy: "scene 'B' {} rule 'r' { route = '/{id}', decide = open 'B' }", "{id}", ":id",
      target: "/7"),
    Remedy(
      "unlikely-route", "ends in a space",
      policy: "scene 'B' {} rule 'r' { route = '/:id ', decide = open 'B' }", ":id ", ":id",
      target: "/7"),
    Remedy(
      "undeclared-url-scheme", "`notes`?",
      policy: """
        app { url_schemes = { 'notes' } } scene 'B' {}
        rule 'r' { route = 'note://b', decide = open 'B' }
        """, "note://", "notes://", target: "notes://b"),
    Remedy(
      "route-not-associated", "no component",
      in: [
        "site.aasa": """
        {"applinks": {"details": [
          {"appIDs": ["ABCDE12345.com.example.app"], "components": [{"/": "/a"}]}]}}
        """,
        "policy.lua": """
        app { associations = { ['example.com'] = 'site.aasa' } } scene 'Main' {}
        rule 'r' { route = 'https://example.com/:page<a|b>', decide = keep() }
        """,
      ], (#"{"/": "/a"}"#, #"{"/": "/a"}, {"/": "/b"}"#),
      works: decides("{'kind': 'url', 'url': 'https://example.com/b'}", "{'rule': 'r'}")),
    Remedy(
      "claimed-but-unrouted", "add a screen",
      in: [
        "site.aasa": """
        {"applinks": {"details": [
          {"appIDs": ["ABCDE12345.com.example.app"], "components": [{"/": "/b/*"}]}]}}
        """,
        "policy.lua": "app { associations = { ['example.com'] = 'site.aasa' } } scene 'Main' {}",
      ], ("'Main' {}", "'Main' {} screen 'b' { route = 'https://example.com/b/*rest' }"),
      works: decides("{'kind': 'url', 'url': 'https://example.com/b/1'}", "{'rule': 'b'}")),
    Remedy(
      "configuration-not-in-plist", "`Main`?",
      in: ["Info.plist": plist, "policy.lua": "app { plist = 'Info.plist' } scene 'Man' {}"],
      ("'Man'", "'Main'"), works: decides("{'kind': 'launch'}", "{'configuration': 'Main'}")),
  ]
}

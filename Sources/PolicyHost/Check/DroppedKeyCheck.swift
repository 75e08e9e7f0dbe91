import PolicySpecs
import SceneCore

extension Diagnostic.Code {
  package static let droppedKey = Self("dropped-key")
}

/// Finds `requires = gates.signedin` where that was nil. Lua leaves such a key out of its table, so
/// the screen has no gate, or the rule takes every event.
enum DroppedKeyCheck {
  private struct Heading: Hashable {
    let keyword: String
    let name: String
  }

  static func findings(in source: LuaSourceCheck, of policy: Policy) -> [Diagnostic] {
    let declarations = LuaSyntax.parse(source.tokens).map(declarations) ?? []
    let counts = Dictionary(declarations.map { ($0.heading, 1) }, uniquingKeysWith: +)
    let absent = absentKeys(in: policy, file: source.path)
    var findings = Findings()
    // Each branch of an `if` may declare the same name, and only one has run.
    for (heading, table) in declarations where counts[heading] == 1 {
      for entry in table.children {
        guard case .field(let key) = entry.kind, entry.children[0].isVariable,
          absent[heading]?.contains(key) == true
        else { continue }
        findings.add(.droppedKey) {
          source.diagnostic(
            .droppedKey,
            "this value is nil, so \(heading.keyword) \(heading.name.quoted) has no `\(key)`",
            severity: key == "requires" || key == "parent" ? .error : .warning,
            at: entry.children[0].tokens.lowerBound,
            help: "respell it; if it may be absent, write `or nil` after it")
        }
      }
    }
    return findings.all
  }

  /// One with a computed name is left out: a loop passes on keys that are optional.
  private static func declarations(in node: LuaSyntax) -> [(heading: Heading, table: LuaSyntax)] {
    let inner = node.children.flatMap(declarations)
    guard let keyword = node.callee, keyword == "rule" || keyword == "screen" else { return inner }
    let arguments = node.children.dropFirst().flatMap(\.children)
    guard arguments.count == 2, case .string(let name) = arguments[0].kind else { return inner }
    return inner + [(Heading(keyword: keyword, name: name), arguments[1])]
  }

  private static func absentKeys(in policy: Policy, file: String) -> [Heading: [String]] {
    var keys: [Heading: [String]] = [:]
    let routed = Set(policy.rules.compactMap(\.screen))
    for screen in policy.screens.all where screen.place.file == file {
      let has = [
        "requires": screen.requires != nil, "parent": screen.parent != nil,
        "route": routed.contains(screen.name),
      ]
      keys[Heading(keyword: "screen", name: screen.name)] = has.keys.filter { has[$0] == false }
    }
    for rule in policy.rules where rule.screen == nil && rule.place.file == file {
      let has = ["when": rule.when != nil, "route": rule.route != nil]
      keys[Heading(keyword: "rule", name: rule.name)] = has.keys.filter { has[$0] == false }
    }
    return keys
  }
}

extension LuaSyntax {
  /// Whether it is a name, or ends in a key, as `a.b`, `a["b"]` and `require("a").b` do.
  fileprivate var isVariable: Bool {
    switch kind == .suffixed ? children.last?.kind : kind {
    case .name, .key: true
    case .other: kind == .suffixed
    default: false
    }
  }
}

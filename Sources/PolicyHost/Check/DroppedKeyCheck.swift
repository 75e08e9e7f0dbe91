import PolicySpecs
import SceneCore

extension Diagnostic.Code {
  package static let droppedKey = Self("dropped-key")
}

/// Finds `requires = gates.signedin` where that was nil. Lua leaves such a key out of its table, so
/// the screen has no gate, or the rule takes every event.
struct DroppedKeyCheck {
  private let source: LuaSourceCheck
  private let policy: Policy
  private var findings = Findings()

  static func findings(in source: LuaSourceCheck, of policy: Policy) -> [Diagnostic] {
    var check = DroppedKeyCheck(source: source, policy: policy)
    if let tree = LuaSyntax.parse(source.tokens) { check.visit(tree) }
    return check.findings.all
  }

  /// A declaration with a computed name is left alone: a loop passes on keys that are optional.
  private mutating func visit(_ node: LuaSyntax) {
    for child in node.children { visit(child) }
    guard let keyword = node.callee, keyword == "rule" || keyword == "screen" else { return }
    let arguments = node.children.dropFirst().flatMap(\.children)
    guard arguments.count == 2, case .string(let name) = arguments[0].kind else { return }
    for entry in arguments[1].children {
      guard case .field(let key) = entry.kind, entry.children[0].isVariable,
        let place = place(of: keyword, named: name, lacking: key), place.file == source.path,
        // Each branch of an `if` may declare the same name.
        source.line(ofToken: node.tokens.lowerBound) == place.line
      else { continue }
      findings.add(.droppedKey) { [source] in
        source.diagnostic(
          .droppedKey, "this value is nil, so \(keyword) \(name.quoted) has no `\(key)`",
          severity: key == "requires" ? .error : .warning, at: entry.children[0].tokens.lowerBound,
          help: "respell it; if it may be absent, write `or nil` after it")
      }
    }
  }

  /// Nil unless the declaration was loaded without `key`, and that lets more events through.
  private func place(of keyword: String, named name: String, lacking key: String) -> SourcePlace? {
    guard keyword == "rule" else {
      return policy.screens.all.first {
        key == "requires" && $0.requires == nil && $0.name == name
      }?
      .place
    }
    return policy.rules.first { rule in
      (key == "when" && rule.when == nil || key == "route" && rule.route == nil)
        && rule.screen == nil && rule.name == name
    }?.place
  }
}

extension LuaSyntax {
  /// Whether it is `a` or `a.b.c`.
  fileprivate var isVariable: Bool {
    if case .name = kind { return true }
    return kind == .suffixed && children.dropFirst().allSatisfy { $0.isKey }
  }

  private var isKey: Bool { if case .key = kind { true } else { false } }
}

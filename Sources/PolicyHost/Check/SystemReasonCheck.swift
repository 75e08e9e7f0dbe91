import SceneCore

extension Diagnostic.Code {
  package static let notKnownOnDevice = Self("not-known-on-device")
}

/// Finds rules that read why the system chose as it did. A device only says which scene it chose,
/// so such a rule passes its tests and then decides otherwise in the app.
enum SystemReasonCheck {
  private static let remedies = [
    "reason": (
      "`delivered`",
      "ask the scene, as in `system.scene and system.scene:prefers(event.target)`, "
        + "or test `system.action`"
    ),
    "tie": ("false", "count the scenes yourself, as in `#scenes:preferring(event.target) > 1`"),
    "candidates": ("empty", "use `scenes:preferring(event.target)` or `scenes:able(event.target)`"),
  ]

  /// Nil for a key of `system` that a device gives too.
  static func finding(forKey key: String) -> Diagnostic? {
    remedies[key].map { value, help in
      Diagnostic(
        .notKnownOnDevice, "on a device `system.\(key)` is always \(value)", severity: .warning,
        help: help)
    }
  }

  /// Those in each rule's `when` and `field`s.
  static func findings(in policy: Policy) -> [Diagnostic] {
    policy.rules.flatMap { rule in
      let fields = (rule.directives ?? []).flatMap { $0.argument.paths + $0.data.paths }
      let terms = (rule.when?.node.comparisons ?? []).flatMap(\.terms) + fields.map(\.term)
      let keys = terms.compactMap { term -> String? in
        guard let steps = term.subjectPath, steps.first == .key("system") else { return nil }
        return steps.dropFirst().first?.key
      }
      return Set(keys).sorted().compactMap { finding(forKey: $0)?.placed(at: rule.place) }
    }
  }

  /// Those in functions, each with the index of its token. Scopes are not followed: the system's
  /// choice is whatever is named as some `decide` function's third parameter, or as `system`.
  static func findings(in tokens: [LuaToken]) -> [(index: Int, finding: Diagnostic)] {
    var names: Set<String> = []
    for index in tokens.indices where tokens[index].word == "function" {
      let header = tokens[index...].prefix(100).prefix { !$0.isSymbol(")") }
      let parameters = header.drop { !$0.isSymbol("(") }.compactMap(\.word)
      let decides = index >= 2 && tokens[index - 2].word == "decide"
      if decides, parameters.count > 2 { names.insert(parameters[2]) }
      if parameters.contains("system") { names.insert("system") }
    }
    return tokens.indices.dropFirst(3).compactMap { index in
      guard tokens[index - 1].isSymbol("."), names.contains(tokens[index - 2].word ?? ""),
        !tokens[index - 3].isSymbol("."), let key = tokens[index].word
      else { return nil }
      return finding(forKey: key).map { (index, $0) }
    }
  }
}

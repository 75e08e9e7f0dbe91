import SceneCore

extension Diagnostic.Code {
  package static let quotedPlaceholder = Self("quoted-placeholder")
  package static let queryWildcard = Self("query-wildcard")
  package static let identifierCompared = Self("identifier-compared")
  package static let impossibleValue = Self("impossible-value")
  package static let emptyOperand = Self("empty-operand")
}

/// Clauses that parse and run, but do not mean what they seem to.
enum ConditionCheck {
  /// - Parameters:
  ///   - condition: As its author wrote it.
  ///   - variables: The names that `$name` could read here.
  ///   - scope: Where it reads an event, if it does.
  static func findings(
    in condition: Condition, variables: [String] = [], reading scope: KeyPathScope? = nil
  ) -> [Diagnostic] {
    condition.node.comparisons.flatMap { clause in
      let faults = [
        placeholder(in: clause, variables: variables), queryWildcard(in: clause),
        comparedIdentifier(in: clause), emptyOperand(in: clause), impossibleValue(in: clause),
        scope.flatMap { unlikeTypes(in: clause, scope: $0) },
      ]
      return faults.compactMap { fault in
        fault.map {
          condition.diagnostic($0.code, $0.message, severity: .warning, at: clause, help: $0.help)
        }
      }
    }
  }

  private typealias Fault = (code: Diagnostic.Code, message: String, help: String)

  private static func placeholder(in clause: Comparison, variables: [String]) -> Fault? {
    for text in clause.terms.flatMap(\.strings) {
      if let mark = ["%@", "%K"].first(where: text.contains) {
        return (
          .quotedPlaceholder, "`\(mark)` inside quotes is plain text, and is never replaced",
          "leave the quotes out, as in `predicate(\"SELF == %@\", value)`"
        )
      }
      for piece in text.split(separator: "$", omittingEmptySubsequences: false).dropFirst() {
        let name = String(piece.prefix { $0.isLetter || $0.isNumber || $0 == "_" })
        guard variables.contains(name) else { continue }
        return (
          .quotedPlaceholder,
          "\("$\(name)".quoted) inside quotes is plain text, and is never replaced",
          "join it to the string, as in `'app://doc/' + $\(name)`"
        )
      }
    }
    return nil
  }

  /// A `?` that is followed by `name=`, or by the closing `*` of a URL, starts a query.
  private static func queryWildcard(in clause: Comparison) -> Fault? {
    guard clause.op == .like else { return nil }
    for pattern in clause.right.flattened.flatMap(\.strings) {
      let bytes = Array(pattern.utf8)
      guard let mark = bytes.firstIndex(of: UInt8(ascii: "?")), mark > 0,
        bytes[mark - 1] != UInt8(ascii: "\\")
      else { continue }
      let rest = bytes[(mark + 1)...]
      let endsURL =
        rest.elementsEqual("*".utf8) && pattern.contains("://") && bytes[mark - 1].isASCIILetter
      guard endsURL || rest.prefix(while: { $0 != UInt8(ascii: "/") }).contains(UInt8(ascii: "="))
      else { continue }
      return (
        .queryWildcard,
        "the `?` in \(pattern.quoted) matches any character, not only a query's start",
        "use `BEGINSWITH` or `CONTAINS`, or in a rule `identifier.query`"
      )
    }
    return nil
  }

  private static func comparedIdentifier(in clause: Comparison) -> Fault? {
    for (path, other) in [(clause.left, clause.right), (clause.right, clause.left)] {
      guard let steps = path.subjectPath,
        steps == [.key("identifier")] || steps == [.key("activity"), .key("identifier")],
        !other.strings.isEmpty
      else { continue }
      return (
        .identifierCompared, "\(path.format.quoted) is an object, so it never matches a string",
        "compare `SELF`, or \("\(path.format).text".quoted)"
      )
    }
    return nil
  }

  private static func impossibleValue(in clause: Comparison) -> Fault? {
    guard [.equal, .notEqual, .in].contains(clause.op), clause.folding.isEmpty,
      clause.op != .in || clause.right.constant?.array != nil, let steps = clause.left.subjectPath
    else { return nil }
    let kinds = Event.Kind.allCases.map(\.rawValue)
    let isHost = steps.suffix(2) == [.key("identifier"), .key("host")]
    let isScheme = steps.suffix(2) == [.key("identifier"), .key("scheme")]
    for text in clause.right.strings {
      let message = "\(clause.left.format.quoted) is never \(text.quoted)"
      if steps == [.key("kind")], !kinds.contains(text) {
        return (.impossibleValue, message, Suggestion.help(for: text, among: kinds) ?? "")
      }
      if isHost, text == text.lowercased(), text != text.unicodeDomain {
        return (
          .impossibleValue, message,
          "it is always in Unicode, with no last dot: write \(text.unicodeDomain.quoted)"
        )
      }
      if isHost || isScheme, text != text.lowercased() {
        return (
          .impossibleValue, message, "it is always in lower case: write \(text.lowercased().quoted)"
        )
      }
    }
    return nil
  }

  /// A string never equals a number, and is neither less nor greater.
  private static func unlikeTypes(in clause: Comparison, scope: KeyPathScope) -> Fault? {
    for (path, other) in [(clause.left, clause.right), (clause.right, clause.left)] {
      guard let type = scope.type(of: path), let constant = other.constant else { continue }
      let name = path.format.quoted
      let values = constant.array ?? [constant]
      if type == .text, let number = values.first(where: { $0.double != nil || $0.bool != nil }) {
        let isEquality = [.equal, .notEqual, .in, .beginsWith, .endsWith, .contains].contains(
          clause.op)
        return (
          .mismatchedTypes, "\(name) is a string, so comparing it with \(number) always fails",
          isEquality
            ? "put the value in quotes, as in `'\(number)'`"
            : "capture it as `:name<int>` in a route, or use `tonumber` in a function"
        )
      }
      if type == .integer, let text = values.compactMap(\.string).first {
        return (
          .mismatchedTypes, "\(name) is a number, so comparing it with \(text.quoted) always fails",
          "leave the quotes out"
        )
      }
    }
    return nil
  }

  private static func emptyOperand(in clause: Comparison) -> Fault? {
    let value = clause.right.constant
    let isEmpty =
      switch clause.op {
      case .beginsWith, .endsWith: value == "" || value == .null
      // On a collection it asks for a member, which may well be empty.
      case .contains: value == "" || value == .null && clause.left == .subject
      case .in: value == "" || value == []
      default: false
      }
    guard isEmpty else { return nil }
    return (
      .emptyOperand, "`\(clause.op.rawValue)` with an empty right side is false for every string",
      "give it a value; to match any target, write `SELF != nil`"
    )
  }
}

extension Term {
  /// The text of a string constant, or of each one in a list.
  var strings: [String] {
    guard let constant else { return [] }
    return (constant.array ?? [constant]).compactMap(\.string)
  }
}

extension KeyPathScope {
  fileprivate enum ValueType { case text, integer }

  /// What the key path `term` reads when it is not nil, if that is the same for every event.
  fileprivate func type(of term: Term) -> ValueType? {
    guard var steps = term.subjectPath?[...] else { return term == .subject ? .text : nil }
    if term.ruleField == .params, case .rule(let route?) = self, steps.count == 2 {
      let sources = route.patterns.flatMap(\.captures).filter { $0.name == steps.last?.key }
      let types = Set(
        sources.map { capture -> ValueType in
          if case .integer = capture.source { .integer } else { .text }
        })
      return types.count == 1 ? types.first : nil
    }
    if term.ruleField == .origin { steps.removeFirst() }
    if steps.starts(with: [.key("activity"), .key("identifier")]) { steps.removeFirst() }
    let field = steps.popFirst()?.key.flatMap(EventField.init)
    guard field == .identifier else {
      return field?.valueType == .text && steps.isEmpty ? .text : nil
    }
    switch (steps.popFirst()?.key.flatMap(Identifier.Field.init), steps.first, steps.count) {
    case (.port?, _, 0): return .integer
    case (.text?, _, 0), (.scheme?, _, 0), (.host?, _, 0), (.user?, _, 0), (.path?, _, 0),
      (.fragment?, _, 0),
      (.query?, .key?, 1), (.raw?, .key?, 1), (.segments?, .index?, 1), (.segments?, .first?, 1),
      (.segments?, .last?, 1):
      return .text
    default: return nil
    }
  }
}

extension PredicateParser {
  private static let wordOperators = Comparison.Operator.allCases.map(\.rawValue).filter {
    $0.utf8.first?.isASCIILetter == true
  }

  /// Names from other languages that are too far from ours to count as typos.
  private static let foreignOperators = [
    "STARTSWITH": "BEGINSWITH", "STARTS": "BEGINSWITH", "BEGINS": "BEGINSWITH",
    "HASPREFIX": "BEGINSWITH", "ENDS": "ENDSWITH", "HASSUFFIX": "ENDSWITH", "IS": "==",
    "EQUALS": "==", "EQ": "==", "INCLUDES": "CONTAINS", "REGEX": "MATCHES",
  ]

  func errorHere(_ message: String, help: String? = nil) -> Diagnostic {
    source.error(message, at: token.range.lowerBound, help: help)
  }

  func unexpected(_ expected: String, help: String? = nil) -> Diagnostic {
    guard token.kind != .end else {
      guard position > 0 else {
        return errorHere("the predicate is empty", help: "`TRUEPREDICATE` matches everything")
      }
      return errorHere("expected \(expected), but the predicate ends", help: help)
    }
    let found = source.text(token.range)
    return errorHere("expected \(expected), found \(found.quoted)", help: help ?? advice)
  }

  private var advice: String? {
    if case .word(let word) = token.kind,
      let keyword = Suggestion.closest(to: word, among: ["AND", "OR"]), keyword != token.spelling
    {
      return "did you mean `\(keyword)`?"
    }
    guard position > 0 else { return nil }
    switch (tokens[position - 1].spelling, token.spelling) {
    case ("==", "=="): return "equality is written `==`"
    case ("*", _): return "a wildcard goes inside the quotes, as in `LIKE 'notes://*'`"
    case (_, ",") where expectsClosingParenthesis: return "a list is written `{'a', 'b'}`"
    default: return nil
    }
  }

  private var expectsClosingParenthesis: Bool {
    tokens[..<position].last { ["(", "{"].contains($0.spelling) }?.spelling == "("
  }

  func missingOperator(after left: Term) -> Diagnostic {
    let expected = "an operator such as `==`, `IN` or `BEGINSWITH`"
    if token.spelling == "NOT" {
      return unexpected(expected, help: "`NOT` goes before the clause, as in `NOT SELF IN {'a'}`")
    }
    guard case .word(let word) = token.kind, !PredicateLexer.isReserved(word) else {
      let help =
        switch left.constant?.bool {
        case let flag?: "did you mean `\(PredicateNode.constant(flag).format)`?"
        case nil:
          "a value alone is no predicate: compare it, as in \("\(left.format) == TRUE".quoted)"
        }
      return unexpected(expected, help: help)
    }
    let meant =
      Self.foreignOperators[token.spelling.filter { $0 != "_" }]
      ?? Suggestion.closest(to: word, among: Self.wordOperators)
    return errorHere(
      "unknown operator \(word.quoted)",
      help: meant.map { "did you mean `\($0)`?" } ?? "expected \(expected)")
  }

  func misplacedKeyword(_ word: String) -> Diagnostic {
    if let refusal = refusal(of: word) { return refusal }
    return errorHere(
      "expected a value, found the reserved word \(word.quoted)",
      help: "to use it as a key, write `#\(word)`")
  }

  func unknownFunction(_ name: String) -> Diagnostic {
    if let refusal = refusal(of: name) { return refusal }
    if PredicateLexer.isReserved(name) { return unexpected("a value") }
    return errorHere(
      "unknown function \(name.quoted)",
      help: Suggestion.help(for: name, among: MathFunction.allCases.map(\.rawValue)))
  }

  private func refusal(of name: String) -> Diagnostic? {
    let help: String
    switch name.uppercased() {
    case "SUBQUERY": help = "use `ANY`, `ALL` or `NONE`, or a Lua function"
    case "FUNCTION", "CAST", "FETCH", "ANYKEY": help = "it needs Objective-C; use a Lua function"
    case "NOW", "RANDOM", "RANDOMN":
      help = "a decision must be repeatable; pass such a value in the event's `context`"
    default: return nil
    }
    return errorHere("\(name.quoted) is not supported", help: help)
  }
}

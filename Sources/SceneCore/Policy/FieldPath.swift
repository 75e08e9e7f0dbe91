/// A key path into the event. Two are equal when they parse alike.
package final class FieldPath: Sendable, Equatable {
  package let term: Term
  /// The names that it reads in `params`.
  let params: [String]
  /// Whether this is `field "system"`, which only `close` takes.
  package let isSystem: Bool
  private let compiled: CompiledTerm
  /// The name in `params.name`, which is what most fields are.
  private let wholeParam: String?

  package init(_ text: String, limits: Limits) throws(Diagnostic) {
    var parser = try PredicateParser(text, limits: limits)
    term = try parser.parseWholeTerm()
    let excerpt = Diagnostic.Excerpt(text: text, caret: 0)
    guard term == .subject || term.subjectPath != nil else {
      throw Diagnostic(
        .invalidValue, "`field` takes a key path, and \(text.quoted) is none",
        help: "write one such as `payload.link` or `identifier.segments[0]`", excerpt: excerpt)
    }
    var params: [String] = []
    for inner in term.flattened {
      if case .variable(let name) = inner { throw Condition.missingVariable(name) }
      if let (message, help) = KeyPathScope.anyRule.fault(in: inner) {
        throw Diagnostic(.unknownKey, message, help: help, excerpt: excerpt)
      }
      guard inner.ruleField == .params, let name = inner.subjectPath?.dropFirst().first?.key
      else { continue }
      params.append(name)
    }
    self.params = params
    isSystem = term.subjectPath?.count == 1 && term.ruleField == .system
    wholeParam =
      term.subjectPath?.count == 2 && term.ruleField == .params ? term.subjectPath?[1].key : nil
    compiled = CompiledTerm(Self.asData(term))
  }

  /// In `data` an identifier is its text, and a scene is its id.
  package static func asData(_ term: Term) -> Term {
    guard let steps = term.subjectPath else { return term }
    let own = steps.dropFirst(term.ruleField == .origin ? 1 : 0)
    if own == [.key("identifier")] || own == [.key("activity"), .key("identifier")] {
      return .path(nil, steps + [.key("text")])
    }
    guard term.ruleField == .system, steps.count > 1 else { return term }
    let picksOne =
      switch steps[steps.count - 1] {
      case .first, .last, .index: steps.count == 3
      case .key, .size, .collection: false
      }
    let isScene =
      steps[1] == .key("candidates") && (steps.count == 2 || picksOne)
      || steps[1] == .key("scene") && steps.count == 2
    return isScene ? .path(nil, steps + [.key("id")]) : term
  }

  package var text: String { term.format }

  func value(_ evaluation: inout Evaluation) throws(Diagnostic) -> JSONValue {
    let value =
      if let wholeParam { evaluation.param(wholeParam) } else { compiled.value(&evaluation) }
    try evaluation.checkFailure()
    return value
  }

  package static func == (left: FieldPath, right: FieldPath) -> Bool { left.term == right.term }
}

/// Parses each text once: the rules of a table of links mostly read the same few fields.
package struct FieldPathReader {
  let limits: Limits
  private var places = ByteTable()
  private var paths: [FieldPath] = []

  package init(limits: Limits) { self.limits = limits }

  package mutating func read(_ text: String) throws(Diagnostic) -> FieldPath {
    if let place = places.value(for: text) { return paths[place] }
    let path = try FieldPath(text, limits: limits)
    // A Lua function can make up paths for as long as the app runs.
    guard paths.count < 256, text.utf8.count < 256 else { return path }
    places.insert(text, value: paths.count)
    paths.append(path)
    return path
  }
}

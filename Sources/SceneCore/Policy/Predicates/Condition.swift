/// A predicate, parsed once and compiled once.
package final class Condition: Sendable {
  package let node: PredicateNode
  /// The original format string, so that a diagnostic can point into it.
  package let source: String?
  package let warnings: [Diagnostic]
  /// About how many bytes of memory it holds.
  package let footprint: Int
  private let compiled: CompiledPredicate.Deferred

  package static let always = Condition(true)
  package static let never = Condition(false)

  package convenience init(_ format: String, arguments: [JSONValue] = [], limits: Limits = Limits())
    throws(Diagnostic)
  {
    var parser = try PredicateParser(format, arguments: arguments, limits: limits)
    try self.init(parser.parsePredicate(), source: format, warnings: parser.warnings)
  }

  package init(_ node: PredicateNode, source: String? = nil, warnings: [Diagnostic] = [])
    throws(Diagnostic)
  {
    self.node = node
    self.source = source
    self.warnings = warnings
    var cost = CompilationCost()
    try cost.add(node)
    footprint = cost.footprint
    compiled = CompiledPredicate.Deferred(cost.isSlight ? nil : try CompiledPredicate(node))
  }

  package init(_ value: Bool) {
    node = .constant(value)
    source = nil
    warnings = []
    footprint = 0
    compiled = CompiledPredicate.Deferred(CompiledPredicate(constant: value))
  }

  /// Text that parses back to the same predicate.
  package var format: String { node.format }

  /// As its author wrote it.
  package var text: String { source ?? format }

  package func evaluate(_ evaluation: inout Evaluation) throws(Diagnostic) -> Bool {
    let result = try compiled.holds(node, &evaluation)
    try evaluation.checkFailure()
    return result
  }

  /// Evaluates with `subject` as `SELF` and as the start of key paths.
  package func evaluate(on subject: JSONValue, in environment: Evaluation.Environment = .standard)
    throws(Diagnostic) -> Bool
  {
    var evaluation = Evaluation(subject: subject, in: environment)
    return try evaluate(&evaluation)
  }

  /// A diagnostic with a caret at `comparison`.
  package func diagnostic(
    _ code: Diagnostic.Code, _ message: String, severity: Diagnostic.Severity = .error,
    at comparison: Comparison, help: String? = nil
  ) -> Diagnostic {
    let excerpt =
      source.map { PredicateSource($0).excerpt(at: comparison.offset.value) }
      ?? Diagnostic.Excerpt(text: comparison.format, caret: 0)
    return Diagnostic(code, message, severity: severity, help: help, excerpt: excerpt)
  }

  static func missingVariable(_ name: String) -> Diagnostic {
    Diagnostic(
      .missingVariable, "\("$\(name)".quoted) has no value here",
      help: "`$name` reads an open scene's `user_info`, so it belongs in `can` and `prefers`")
  }

  /// Refuses `$name` where no scene could give it a value, even in a clause that is never reached.
  package func checkHasNoVariables() throws(Diagnostic) {
    for comparison in node.comparisons {
      for case .variable(let name) in comparison.terms {
        let error = Self.missingVariable(name)
        throw diagnostic(error.code, error.message, at: comparison, help: error.help)
      }
    }
  }
}

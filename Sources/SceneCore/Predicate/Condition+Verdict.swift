/// A condition's result for one event, and the part of it that settled the matter.
package struct Verdict: Sendable {
  package let condition: Condition
  package let holds: Bool
  /// The first true part of an `OR` or false part of an `AND`; a whole chain if all parts counted.
  package let clause: PredicateNode
  /// Whether `clause` itself was true: under `NOT` it differs from `holds`.
  package let clauseHolds: Bool
  /// What the key paths in `clause` read.
  package let readings: [(path: String, value: JSONValue)]
}

extension Condition {
  package func verdict(_ evaluation: inout Evaluation) throws(Diagnostic) -> Verdict {
    let holds = try evaluate(&evaluation)
    var (clause, clauseHolds) = (node, holds)
    while let next = try Self.settlingPart(of: clause, holding: clauseHolds, &evaluation) {
      (clause, clauseHolds) = next
    }
    var readings: [(path: String, value: JSONValue)] = []
    let paths = clause.comparisons.prefix(8).flatMap(\.terms).filter { $0.subjectPath != nil }
    for term in paths.prefix(16) {
      let path = term.format
      guard !readings.contains(where: { $0.path == path }) else { continue }
      readings.append((path, CompiledTerm(term).value(&evaluation)))
    }
    return Verdict(
      condition: self, holds: holds, clause: clause, clauseHolds: clauseHolds, readings: readings)
  }

  private static func settlingPart(
    of node: PredicateNode, holding holds: Bool, _ evaluation: inout Evaluation
  ) throws(Diagnostic) -> (PredicateNode, Bool)? {
    switch (node, holds) {
    case (.not(let inner), _): return (inner, !holds)
    case (.or(let parts), true), (.and(let parts), false):
      for part in parts {
        let condition = try Condition(part)
        _ = evaluation.meter.charge(condition.footprint)
        if try condition.evaluate(&evaluation) == holds { return (part, holds) }
      }
      return nil
    default: return nil
    }
  }
}

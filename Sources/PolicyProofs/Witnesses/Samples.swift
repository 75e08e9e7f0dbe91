import SceneCore

/// Values built from policies' own literals, to try where nothing can be proved.
final class Samples {
  /// URLs that an app opens, and ones that it does not.
  private(set) lazy var links: [String] = {
    let all = policies.map(\.app.sampleLinks)
    // Of a long list, those that only one app has come first.
    let shared = all.count == 2 ? Set(all[0]).intersection(all[1]) : []
    let links = all.flatMap { $0 }.withoutRepeats
    guard links.count > 100 else { return links }
    return (links.filter { !shared.contains($0) }.prefix(64) + links.suffix(36)).withoutRepeats
  }()

  private let policies: [Policy]
  private(set) var extraConditions: [Condition] = []

  init(from policies: [Policy]) { self.policies = policies }

  /// Adds the literals of a condition that no policy holds as it is. Call it before any search.
  func include(_ condition: Condition) { extraConditions.append(condition) }

  func include(conditionsOf scenes: some Sequence<PreparedScene>) {
    extraConditions += scenes.flatMap { [$0.prefers, $0.can] }
  }

  /// Values for the fields that inexact clauses read: for each clause, and for all of a condition's.
  private(set) lazy var guesses: [[(path: FieldSteps, value: JSONValue)]] =
    (extraConditions + policies.flatMap(\.conditions)).flatMap { condition in
      let each = condition.node.comparisons.map(\.guesses).filter { !$0.isEmpty }
      let rounds = each.count > 1 ? each.map(\.count).max() ?? 0 : 0
      let together = (0..<rounds).map { round in each.map { $0[round % $0.count] } }
      return together + each.joined().map { [$0] }
    }
}

extension Condition {
  var literals: [String] { node.comparisons.flatMap(\.literals) }
}

extension Comparison {
  private var constants: [JSONValue] { terms.compactMap(\.constant).flatMap { $0.array ?? [$0] } }

  fileprivate var literals: [String] {
    let texts = constants.compactMap(\.string)
    if op == .matches { return texts.flatMap { PatternExample.texts(matching: $0, escape: "\\") } }
    return op == .like ? texts.map(\.withWildcardsFilled) : texts
  }

  /// Values that may make it true, if it is not analysed and reads a field.
  var guesses: [(path: FieldSteps, value: JSONValue)] {
    let computes = terms.contains { if case .arithmetic = $0 { true } else { false } }
    guard computes || quantifier != nil || [.matches, .conformsTo, .typeEquals].contains(op),
      let steps = terms.compactMap(\.subjectPath).first(where: { !$0.isEmpty })
        ?? (terms.contains(.subject) ? FieldSteps.target.steps : nil)
    else { return [] }
    var path = FieldSteps(steps: steps)
    var isList = quantifier != nil
    if isList, let rest = path.after("items"), case .key? = rest.first {
      path = FieldSteps("items") + [.first] + rest
      isList = false
    }
    let numbers = constants.compactMap(\.exactDouble).flatMap { [$0 + 1, $0, $0 - 1] }
    let values = literals.map(JSONValue.string) + numbers.map(JSONValue.double)
    return values.prefix(8).map { (path, isList ? .array([$0]) : $0) }
  }
}

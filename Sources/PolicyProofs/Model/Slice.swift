import SceneCore

/// The rules of two policies that a model looks into, so that the cost of a diff follows the edit
/// and not the size of the table.
///
/// The other rules stand as a few `unedited` steps. Like a Lua function that has not changed, such
/// a step may decide or pass, and does the same for the same event.
struct Slice {
  enum Entry: Equatable {
    case rule(Int)
    /// The rules that are left out, from here up to the next edit. Both policies number them alike.
    case unedited(run: Int)
  }

  /// For each policy, in the order of its rules.
  var entries: [[Entry]]
  /// No rule that is left out takes an event of these rules' kinds and routes.
  var focus: [Rule]
}

extension Translator {
  /// The steps of the rules, or of those in the space's slice.
  var stepsOfRules: [RuleStep] {
    guard let slice = space.slice else { return policy.rules.indices.flatMap(steps(ofRule:)) }
    let patterns = slice.focus.filter { $0.kinds.contains(kind) }
      .flatMap { $0.route?.patterns ?? [] }
    let elsewhere = !store.any(patterns.map(formula(for:)))
    return slice.entries[side].flatMap { entry in
      switch entry {
      case .rule(let index): steps(ofRule: index)
      case .unedited(let run):
        [RuleStep(elsewhere, .unedited(run: run, input: journey), rule: nil, self)]
      }
    }
  }
}

import SceneCore

/// One small change to a policy, which some test ought to notice.
package struct Mutant: Sendable {
  package enum Kind: String, Sendable {
    case rule, negation, clause, `operator`, member, on, route, verb, data
    case scene, screen, param, code
  }

  package let kind: Kind
  /// What specs call it. It has no line number, so it outlives edits elsewhere in the policy.
  package internal(set) var name: String
  package let place: SourcePlace
}

/// A mutant, with the means to make it.
struct MutantRecipe {
  /// The decisions that the change may alter.
  enum Reach {
    case everything
    /// Those that the rule at this index makes.
    case decisions(ofRule: Int)
    /// Those that no earlier rule makes.
    case events(reachingRule: Int)
    /// These, by their place in the trace.
    case probes([Int])
  }

  var mutant: Mutant
  let reach: Reach
  /// The index of the rule that it changes.
  var rule: Int?
  /// Targets that are likely to show the change.
  let targets: [String]
  /// Gives the changed policy, which is valid until another is made; nil if it would not load.
  let make: () -> Policy?
  /// Gives it as if it had been written so; nil if the proofs could not see the change.
  var makeForProof: (() -> Policy?)?

  init(
    _ kind: Mutant.Kind, _ name: String, at place: SourcePlace, reach: Reach,
    targets: [String] = [], make: @escaping () -> Policy?
  ) {
    mutant = Mutant(kind: kind, name: name, place: place)
    self.reach = reach
    self.targets = targets
    self.make = make
    makeForProof = make
    switch reach {
    case .decisions(let index), .events(let index): rule = index
    case .everything, .probes: break
    }
  }
}

/// What `policy:allow_survivor` says: that no test can notice a mutant, and why.
package struct MutantAllowance: Sendable, Hashable {
  package let policyPath: String?
  package let mutant: String
  package let reason: String
  package let place: SourcePlace
}

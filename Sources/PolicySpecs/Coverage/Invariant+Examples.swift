import PolicyProofs
import PolicyText
import SceneCore

extension Invariant {
  /// How many earlier rules are steered around, in the search for one rule's event.
  private static let mostDetours = 8

  /// Events that this claim is about, with one for each rule that can be found to decide some.
  ///
  /// A proof decides nothing, so these are what count for its coverage.
  func examples(with router: Router) -> [Explanation] {
    let rules = router.policy.rules
    var examples: [Explanation] = []
    var deciders: Set<String?> = []
    /// The rule that decides `event`, if the claim is about it.
    func add(_ event: Event?) -> Rule? {
      guard let event, (try? router.evaluate(when, for: event)) == true,
        let explanation = try? router.explain(event)
      else { return nil }
      let decision = explanation.decision
      let name = decision.via.first?.rule ?? decision.rule
      if deciders.insert(name).inserted { examples.append(explanation) }
      return rules.first { $0.name == name }
    }

    _ = add(event(of: kinds, meeting: [], with: router))
    let named = decision.members["rule"]?.string
    for rule in rules where !deciders.contains(rule.name) && (named ?? rule.name) == rule.name {
      let shared = Event.KindSet(rule.kinds.kinds.filter(kinds.contains))
      guard !shared.kinds.isEmpty else { continue }
      let targets = (rule.route?.patterns ?? []).map {
        PredicateNode.comparison(Comparison(.subject, .equal, .constant(.string($0.example))))
      }
      var parts = targets.isEmpty ? [] : [PredicateNode.any(of: targets)]
      if rule.readsOnlyTheEvent, let own = rule.when { parts.append(own.node) }
      for _ in 0...Self.mostDetours {
        guard let other = add(event(of: shared, meeting: parts, with: router)),
          other.name != rule.name, other.readsOnlyTheEvent, let taken = other.when
        else { break }
        parts.append(.not(taken.node))
      }
    }
    return examples
  }

  /// Finds an event that meets this claim's `when` and all of `parts`.
  ///
  /// It asks for a proof that such events get an impossible decision, and takes the counterexample.
  private func event(of kinds: Event.KindSet, meeting parts: [PredicateNode], with router: Router)
    -> Event?
  {
    guard let narrowed = try? Condition(.all(of: [when.node] + parts)) else { return nil }
    var claim = Invariant(.always, DecisionPattern(["rule": ""]))
    claim.kinds = kinds
    claim.when = narrowed
    claim.sender = sender
    claim.allowsTies = true
    guard case .broken(let witness, _) = try? claim.check(router.policy, windows: router) else {
      return nil
    }
    return witness.event
  }
}

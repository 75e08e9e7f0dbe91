import SceneCore

/// The recorded decisions of one policy, by the rule that made them.
struct ProbeIndex {
  let policy: Policy
  let probes: [SpecTrace.Probe]
  /// The numbers of the probes that each rule decided. The last list has those that none did.
  private(set) var byRule: [[Int]]
  /// The probes that failed or were redirected, in which any rule may have had a part.
  private var unplaced: [Int] = []
  private let plainRouter: Router?

  init(_ probes: [SpecTrace.Probe], of policy: Policy) {
    self.policy = policy
    self.probes = probes
    plainRouter = try? Router(policy: policy, scenes: [])
    byRule = Array(repeating: [], count: policy.rules.count + 1)
    var places = ByteTable()
    for (index, rule) in policy.rules.enumerated() { places.insert(rule.name, value: index) }
    for (number, probe) in probes.enumerated() {
      guard let decision = probe.answer.decision else {
        unplaced.append(number)
        continue
      }
      if !decision.via.isEmpty { unplaced.append(number) }
      for hop in decision.via where hop.rule != decision.rule {
        byRule[places.value(for: hop.rule) ?? policy.rules.count].append(number)
      }
      byRule[decision.rule.flatMap(places.value) ?? policy.rules.count].append(number)
    }
  }

  /// The probes whose answers may change under `mutated`, which the recipe made.
  func reached(by recipe: MutantRecipe, in mutated: Policy) -> AnySequence<Int> {
    switch recipe.reach {
    case .everything: return AnySequence(probes.indices)
    case .decisions(let rule): return AnySequence(byRule[rule] + unplaced)
    case .probes(let numbers): return AnySequence(numbers)
    case .events(let index):
      // A later rule keeps every event that the changed one does not apply to.
      let rule = mutated.rules[index]
      let when = rule.readsOnlyTheEvent ? rule.when : nil
      let route = Rule(name: rule.name, kinds: rule.kinds, route: rule.route, body: rule.body)
      let later = byRule[(index + 1)...].joined().lazy.filter { number in
        guard rule.kinds.contains(probes[number].event.kind) else { return false }
        if rule.route != nil, (try? plainRouter?.applies(route, to: probes[number].event)) == false
        {
          return false
        }
        return when.flatMap { try? plainRouter?.evaluate($0, for: probes[number].event) } != false
      }
      return AnySequence([AnySequence(byRule[index] + unplaced), AnySequence(later)].joined())
    }
  }

  /// The probes that are closest to the change.
  func likeliest(for recipe: MutantRecipe) -> [Int] {
    switch recipe.reach {
    case .everything: []
    case .decisions(let rule), .events(let rule): byRule[rule]
    case .probes(let numbers): numbers
    }
  }

  /// One probe for each rule that decided, and for each way in which the system chose.
  var representatives: [Int] {
    byRule.reversed().flatMap { numbers in
      var seen: Set<[String?]> = []
      return numbers.filter { number in
        let decision = probes[number].answer.decision
        let system = [decision?.system.reason.rawValue, decision?.system.configuration]
        return seen.insert([decision?.kind.rawValue] + system).inserted
      }
    }
  }
}

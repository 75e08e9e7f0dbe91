import LuaPolicy
import PolicyProofs
import SceneCore

// The mutants of what a policy declares. Specs allow survivors by name, so no name may change.
extension Policy {
  /// - Parameter computedClauses: How many clauses each `function(scene)` was seen to return.
  func mutants(computedClauses: [ConditionSite: Int]) -> [MutantRecipe] {
    let conditions = sceneConditionSites.flatMap {
      mutants(at: $0, computedClauses: computedClauses[$0] ?? 0)
    }
    return conditions + configurations.indices.flatMap(mutants(ofScene:))
      + rules.indices.filter { rules[$0].screen == nil }.flatMap(mutants(ofRule:)) + screenMutants
  }

  /// Nil if the change would not load.
  private func changing(rule index: Int, _ change: (Rule) -> Rule) -> Policy? {
    let rule = change(rules[index])
    guard (try? checkTypes(of: rule)) != nil else { return nil }
    return try? replacingRule(at: index, with: rule)
  }

  private func changing(scene index: Int, _ change: (inout SceneConfiguration) -> Void) -> Policy {
    var policy = self
    change(&policy.configurations[index])
    return policy
  }

  private func setting(_ site: ConditionSite, to condition: Computed<Condition>) -> Policy? {
    switch site.key {
    case .prefers: changing(scene: site.index) { $0.prefers = condition }
    case .can: changing(scene: site.index) { $0.can = condition }
    case .opensFor: changing(scene: site.index) { $0.opensFor = condition.constant }
    case .when: changing(rule: site.index) { $0.with(when: .some(condition.constant)) }
    case .requires: changing(screen: site.index) { $0.requires = condition.constant }
    }
  }

  // MARK: Rules

  private func mutants(ofRule index: Int) -> [MutantRecipe] {
    let rule = rules[index]
    var mutants: [MutantRecipe] = []
    func add(
      _ kind: Mutant.Kind, _ name: String, widens: Bool = false, targets: [String] = [],
      _ change: @escaping (Rule) -> Rule
    ) {
      // A rule also passes where its screen lacks a param.
      let mayPass = rule.directives?.contains(where: \.mayPass) != false || !screens.all.isEmpty
      let reach: MutantRecipe.Reach =
        widens || mayPass ? .events(reachingRule: index) : .decisions(ofRule: index)
      mutants.append(
        MutantRecipe(kind, name, at: rule.place, reach: reach, targets: targets) {
          changing(rule: index, change)
        })
    }

    // The rule keeps its name, which a spec may mention without depending on what the rule does.
    add(.rule, "drop rule `\(rule.name)`") { $0.with(kinds: Event.KindSet([])) }
    for key in Rule.Key.allCases {
      let owner = "`\(key.rawValue)` of rule `\(rule.name)`"
      switch key {
      case .on:
        guard rule.kinds != .standard else { continue }
        let kinds = rule.kinds.kinds
        let toggled = Set(kinds).symmetricDifference(Event.KindSet.standard.kinds)
        if !toggled.allSatisfy({ rule.cannotApply(to: $0, in: environment) }) {
          add(.on, "remove \(owner)", widens: true) { $0.with(kinds: .standard) }
        }
        for kind in kinds where kinds.count > 1 {
          add(.on, "remove `\(kind)` from \(owner)") {
            $0.with(kinds: Event.KindSet(kinds.filter { $0 != kind }))
          }
        }
      case .route:
        for edit in rule.route?.edits ?? [] {
          add(.route, "\(edit.wording) \(owner)", widens: true, targets: edit.targets) {
            $0.with(route: .some(edit.result))
          }
        }
      case .when:
        // To negate a `when` that is true is to drop the rule.
        guard let when = rule.when, when.node != .constant(true) else { continue }
        mutants += self.mutants(at: ConditionSite(key: .when, index: index))
      case .decide:
        let directives = rule.directives ?? []
        for (position, directive) in directives.enumerated() {
          let part = directives.count == 1 ? owner : "decision \(position + 1) in \(owner)"
          func replacing(with others: [Directive]) -> (Rule) -> Rule {
            {
              $0.with(
                body: .constant(directives[..<position] + others + directives[(position + 1)...]))
            }
          }
          if directives.count > 1 { add(.verb, "drop \(part)", replacing(with: [])) }
          for edit in directive.edits(in: rule, of: self) {
            add(edit.kind, "\(edit.wording) in \(part)", replacing(with: [edit.result]))
          }
        }
      }
    }
    return mutants
  }

  // MARK: Scenes

  private func mutants(ofScene index: Int) -> [MutantRecipe] {
    let scene = configurations[index]
    var mutants: [MutantRecipe] = []
    func add(_ wording: String, _ change: @escaping (inout SceneConfiguration) -> Void) {
      mutants.append(
        MutantRecipe(
          .scene, "\(wording) of scene `\(scene.name)`", at: scene.place, reach: .everything
        ) { changing(scene: index, change) })
    }
    if let limit = scene.limit {
      add("remove `limit`") { $0.limit = nil }
      if limit < .max { add("add 1 to `limit`") { $0.limit = limit + 1 } }
      if limit > 1 { add("take 1 from `limit`") { $0.limit = limit - 1 } }
    }
    let types = scene.accepts.constant ?? []
    for type in types {
      add("remove `\(type)` from `accepts`") { $0.accepts = .constant(types.filter { $0 != type }) }
    }
    for key in scene.userInfo.keys {
      add("remove `\(key)` from `user_info`") { $0.userInfo[key] = nil }
    }
    if scene.role != .application { add("remove `role`") { $0.role = .application } }
    if scene.isDefault,
      changing(scene: index, { $0.isDefault = false }).defaultConfigurationIndex != index
    {
      add("remove `default`") { $0.isDefault = false }
    }
    // SwiftUI's `allowing` is true by default only where `preferring` is not given either.
    if app.lifecycle == .swiftui, scene.can.constant?.node == .constant(true),
      scene.prefers.constant?.node != .constant(false)
    {
      add("remove `*` from `allowing`") { $0.can = .constant(.never) }
    }
    return mutants
  }

  // MARK: Conditions

  func mutants(at site: ConditionSite, computedClauses: Int = 0) -> [MutantRecipe] {
    negations(at: site, computedClauses: computedClauses) + clauseMutants(at: site)
  }

  private func name(of site: ConditionSite, key: String) -> String {
    let sort = site.key == .when ? "rule" : site.key == .requires ? "screen" : "scene"
    return "`\(key)` of \(sort) `\(owner(of: site).name)`"
  }

  private func mutant(
    _ kind: Mutant.Kind, _ name: String, at site: ConditionSite,
    _ change: @escaping @Sendable (PredicateNode) -> PredicateNode
  ) -> MutantRecipe {
    var mutant = MutantRecipe(
      kind, name, at: owner(of: site).place,
      reach: site.key == .when ? .events(reachingRule: site.index) : .everything
    ) {
      switch self[site] {
      case .constant(let condition):
        return (try? Condition(change(condition.node))).flatMap { setting(site, to: .constant($0)) }
      case .function(let place, let function):
        let computed = Computed<Condition>.function(place) { scene, role throws(Diagnostic) in
          try Condition(change(function(scene, role).node))
        }
        return setting(site, to: computed)
      }
    }
    // The function's code is the same, so a proof would take it to be unchanged.
    if self[site].constant == nil { mutant.makeForProof = nil }
    return mutant
  }

  private func negations(at site: ConditionSite, computedClauses: Int) -> [MutantRecipe] {
    let whole = name(of: site, key: site.key.rawValue)
    let clauses =
      self[site].constant?.node.clauseNames
      ?? (computedClauses > 1 ? (1...computedClauses).map { "clause \($0)" } : [])
    guard !clauses.isEmpty else {
      return [mutant(.negation, "negate \(whole)", at: site) { .not($0) }]
    }
    return clauses.enumerated().map { position, clause in
      mutant(.negation, "negate \(clause) in \(whole)", at: site) { node in
        guard let old = node.comparisons.dropFirst(position).first else { return node }
        return node.replacingClause(position, with: .not(.comparison(old)))
      }
    }
  }

  private func clauseMutants(at site: ConditionSite) -> [MutantRecipe] {
    guard let node = self[site].constant?.node else { return [] }
    let whole = name(of: site, key: spelling(of: site.key.rawValue))
    guard app.lifecycle == .swiftui, site.key != .when, site.key != .requires else {
      // A `when` that is never true drops its rule, and a `requires` that is always true drops itself.
      let edits = node.edits(includingNever: site.key != .when).filter {
        site.key != .requires || $0.result != .constant(true)
      }
      return edits.map { edit in
        mutant(edit.kind, "\(edit.wording) in \(whole)", at: site) { _ in edit.result }
      }
    }
    let clauses = node.comparisons
    let removals = clauses.map { clause in
      let text = clause.right.constant?.string ?? clause.format
      return mutant(.member, "remove `\(text)` from \(whole)", at: site) { _ in
        .any(of: clauses.filter { $0 != clause }.map(PredicateNode.comparison))
      }
    }
    guard !clauses.isEmpty else { return [] }
    return removals + [mutant(.member, "add `*` to \(whole)", at: site) { _ in .constant(true) }]
  }
}

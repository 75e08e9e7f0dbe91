import LuaPolicy
import SceneCore

// Where formulas cannot look, as inside a function, situations are changed at random. Those that reach
// a new line or a new sort of decision are changed further. The seed is fixed, so every run is the same.
extension WitnessSearch {
  func vary(_ starts: [Situation], for leads: [Lead], _ isWitness: Test) -> Trial? {
    let limit = space.effort.limitForNextSearch
    let steps = leads.flatMap(\.steps)
    let wanted = Set(steps.compactMap { $0.rule?.name })
    let rules = space.policies.flatMap { policy in
      policy.rules.filter { wanted.contains($0.name) }.map { ($0, policy) }
    }
    let kinds = Event.KindSet(leads.map(\.shape.kind))
    let probes = rules.compactMap { rule, policy in
      (try? Router(policy: policy, scenes: [])).map { (rule, $0) }
    }
    let isIndirect = steps.contains { $0.translator.hop != nil || $0.rule?.readsSystem == true }
    func isRelevant(_ event: Event) -> Bool {
      kinds.contains(event.kind)
        && (probes.isEmpty || isIndirect
          || probes.contains { (try? $1.applies($0, to: event)) != false })
    }
    var variator = Variator(hints(for: rules), varyingScenes: givenScenes == nil) {
      [self] number, target in
      names.isEmpty ? [] : windows(of: names[number % names.count], for: target)
    }
    var found: Trial?
    countingLines { linesReached in
      var corpus: [JSONValue] = []
      var sorts: Set<JSONValue> = []
      var lines = 0
      var queue: [JSONValue] = []
      /// Whether it showed something new.
      func attempt(_ situation: Situation) -> Bool {
        let trial = Trial(situation, in: self)
        if isWitness(trial) { found = simplest(like: trial, isWitness) }
        let sort = trial.result(by: space.newestSide).sort
        let reached = linesReached()
        defer { lines = reached }
        guard sorts.insert(sort).inserted || reached > lines else { return false }
        // The same event again, in the window that this decision would leave behind.
        guard givenScenes == nil, situation.scenes.count < 3 else { return true }
        let data = try? trial.result(by: 0).get().data
        for name in names.prefix(8) {
          guard let window = windows(of: name, for: nil).first?.filled(with: data) else { continue }
          var again = situation
          again.scenes = (situation.scenes + [window]).named()
          queue.append(again.json)
        }
        return true
      }
      for situation in starts.prefix(24) + seeds.filter({ isRelevant($0.event) }).prefix(500)
      where found == nil {
        guard space.effort.spent < limit + 500 else { break }
        if attempt(situation) || corpus.count < 32 { corpus.append(situation.json) }
      }
      var latest: JSONValue?
      while found == nil, !corpus.isEmpty, space.effort.spent < limit {
        space.effort.chargeForTry()
        let next = queue.popLast() ?? variator.variation(of: latest, among: corpus)
        latest = nil
        guard let situation = situation(next), isRelevant(situation.event) else { continue }
        if attempt(situation) { corpus.append(next) }
        latest = next
      }
    }
    return found
  }

  private func hints(for rules: [(Rule, Policy)]) -> Variator.Hints {
    var hints = Variator.Hints(values: likelyValues)
    for (rule, policy) in rules {
      if let handle = rule.function { hints.add(space.functions.fingerprint(handle, in: policy)) }
      if let route = rule.route { hints.add(route) }
      if let when = rule.when { hints.add(when) }
      for screen in policy.screens.all.prefix(rule.function == nil ? 0 : 32) {
        if let requires = screen.requires { hints.add(requires) }
      }
      for mark in (rule.directives ?? []).flatMap({ [$0.argument, $0.data] }) { hints.add(mark) }
    }
    if rules.isEmpty {
      for policy in space.policies {
        for condition in policy.conditions.prefix(200) { hints.add(condition) }
        for handle in policy.configurations.flatMap(\.functions) {
          hints.add(space.functions.fingerprint(handle, in: policy))
        }
      }
    }
    for condition in space.samples.extraConditions.prefix(8) { hints.add(condition) }
    hints.finish()
    return hints
  }

  /// Runs `body`, which can ask how many different lines of both policies' Lua have run so far.
  private func countingLines(_ body: (() -> Int) -> Void) {
    func count(in policy: Policy?, _ body: (() -> Int) -> Void) {
      guard let runtime = policy?.runtime as? LuaRuntime else { return body { 0 } }
      runtime.countingLines(body)
    }
    let old = space.policies[0]
    let new = space.policies[space.newestSide]
    withoutActuallyEscaping(body) { body in
      count(in: old) { first in
        withoutActuallyEscaping(first) { first in
          count(in: old.runtime === new.runtime ? nil : new) { second in
            withoutActuallyEscaping(second) { second in body { first() + second() } }
          }
        }
      }
    }
  }

  private func situation(_ json: JSONValue) -> Situation? {
    guard let event = try? Event(JSONNode(json["event"] ?? .null)),
      let scenes = givenScenes ?? (try? OpenScene.list(JSONNode(json["scenes"] ?? []))),
      isPossible(scenes), space.allows(contextOf: event)
    else { return nil }
    return Situation(event: event, scenes: scenes)
  }

  /// The witness as `run` would read it back, without the parts that it does not need.
  private func simplest(like witness: Trial, _ isWitness: Test) -> Trial? {
    func errors(of trial: Trial) -> [Bool] {
      space.policies.indices.map { trial.result(by: $0).isError }
    }
    func confirmed(_ json: JSONValue) -> Trial? {
      guard let first = situation(json), let read = situation(first.json) else { return nil }
      let trial = Trial(read, in: self)
      return isWitness(trial) && errors(of: trial) == errors(of: witness) ? trial : nil
    }
    guard var best = confirmed(witness.situation.json) else { return nil }
    var smallest = best.situation.json
    let limit = space.effort.spent + 2000
    for path in smallest.keyPaths.reversed().prefix(200) where space.effort.spent < limit {
      let smaller = smallest.removing(path)
      guard givenScenes == nil || path.first != .key("scenes"), let other = confirmed(smaller)
      else {
        continue
      }
      best = other
      smallest = smaller
    }
    return best
  }
}

extension Situation {
  fileprivate var json: JSONValue { ["event": event.json, "scenes": scenes.briefJSON] }
}

extension Change.Side {
  fileprivate var isError: Bool { (try? get()) == nil }

  /// What a decision is like, without the values in it.
  fileprivate var sort: JSONValue {
    switch self {
    case .failure(let error): return JSONValue(error.line)
    case .success(let decision):
      let keys = decision.data?.object?.map {
        "\($0.key) \($0.value.bool.map(String.init) ?? $0.value.typeName)"
      }
      return [
        JSONValue(decision.rule), .string(decision.action.rawValue),
        .string(decision.system.reason.rawValue),
        .integer(min(decision.also.count, 3)), JSONValue(keys?.prefix(12).sorted() ?? []),
      ]
    }
  }
}

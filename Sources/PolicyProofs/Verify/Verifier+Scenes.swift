import SceneCore

// Ties and dead conditions: the questions about `can` and `prefers`.
extension Verifier {
  /// A condition of one scene, between what is sure to satisfy it and what may.
  private struct Bounds {
    let key: SceneConfiguration.ConditionKey
    let scene: PreparedScene
    let place: SourcePlace
    let certain: Condition
    let possible: Formula
    /// Why `certain` and `possible` differ, if they do.
    let gap: Obstacle?
    let isPlainFalse: Bool
  }

  /// A scene of each configuration, named for it, whose conditions hold whatever `$name` is.
  static func routerWithOneOfEach(_ policy: Policy) throws(Diagnostic) -> Router {
    var certain = policy
    for (index, configuration) in policy.configurations.enumerated() {
      certain.configurations[index].can = .constant(try configuration.can.bound(assuming: false))
      certain.configurations[index].prefers =
        .constant(try configuration.prefers.bound(assuming: false))
      certain.configurations[index].accepts = .constant(configuration.accepts.constant ?? [])
    }
    return try Router(
      policy: certain, scenes: policy.configurations.map(OpenScene.init(standingFor:)))
  }

  func checkScenes() throws(Diagnostic) {
    var scenes = router.scenes
    if hasScenes {
      let open = Set(scenes.map(\.configurationIndex))
      scenes += try Self.routerWithOneOfEach(policy).scenes.filter {
        !open.contains($0.configurationIndex)
      }
    }
    var prefers: [Bounds] = []
    var can: [Bounds] = []
    for (rank, scene) in scenes.enumerated() {
      let isGiven = hasScenes && rank < router.scenes.count
      prefers.append(try bounds(.prefers, of: scene, isGiven: isGiven))
      can.append(try bounds(.can, of: scene, isGiven: isGiven))
    }
    if policy.app.supportsMultipleScenes {
      let takesPart = { (bounds: Bounds) in bounds.scene.isApplication && bounds.possible != .no }
      let preferring = prefers.prefix(router.scenes.count).filter(takesPart)
      checkTies(among: preferring, .prefers, within: .yes)
      let unclaimed = !store.any(preferring.map(\.possible))
      checkTies(
        among: can.prefix(router.scenes.count).filter(takesPart), .can, within: unclaimed)
    }
    let groups = [prefers, can].map { Dictionary(grouping: $0, by: \.scene.configurationIndex) }
    for index in policy.configurations.indices {
      for group in groups { checkAlive(group[index] ?? []) }
    }
  }

  private var shape: EventShape { EventShape(kind: .notification) }

  private func formula(_ condition: Condition, at place: SourcePlace) -> Formula {
    Translator(in: space, shape: shape).formula(for: condition, at: place)
  }

  private func bounds(
    _ key: SceneConfiguration.ConditionKey, of scene: PreparedScene, isGiven: Bool
  ) throws(Diagnostic) -> Bounds {
    let configuration = policy.configurations[scene.configurationIndex]
    let declared = configuration[key]
    let certain = scene[key]
    let gap =
      isGiven ? nil : declared.obstacle(as: policy.spelling(of: key.name), of: configuration)
    let possible = gap == nil ? certain : try declared.bound(assuming: true)
    return Bounds(
      key: key, scene: scene, place: configuration.place, certain: certain,
      possible: formula(possible, at: configuration.place), gap: gap,
      isPlainFalse: (declared.constant ?? possible).node == .constant(false))
  }

  /// Each pair is asked about, unless an earlier witness already shows the two together.
  private func checkTies(
    among scenes: [Bounds], _ reason: Decision.Reason, within events: Formula
  ) {
    let ranks = scenes.map { router.rank(of: $0.scene.id) ?? 0 }
    // For each rank, the reported ties that it is in.
    var reported = Array(repeating: Set<Int>(), count: router.scenes.count)
    var sizes: [Int] = []
    let certain = scenes.map { $0.gap == nil ? $0.possible : formula($0.certain, at: $0.place) }
    let index = OverlapIndex(in: store, scenes.map(\.possible))
    for first in scenes.indices {
      progress("ties of scene \(first + 1) of \(scenes.count)")
      guard !reported[ranks[first]].contains(where: { sizes[$0] >= scenes.count }) else { continue }
      var doubts: [(name: String, obstacle: Obstacle)] = []
      for second in index.overlapping(scenes[first].possible)
      where second > first && reported[ranks[first]].isDisjoint(with: reported[ranks[second]]) {
        let both = store.all(certain[first], certain[second])
        func tie(on event: Event) -> Choice? {
          guard let choice = try? router.systemChoice(for: event), choice.reason == reason,
            [first, second].allSatisfy({ choice.candidateRanks.contains(ranks[$0]) })
          else { return nil }
          return choice
        }
        let answer =
          reason == .can && space.solver.isImpossible(both)
          ? .impossible
          : targetSearch.find([Lead(shape, store.all(events, both))]) { tie(on: $0.event) != nil }
        switch answer {
        case .found(let witness):
          guard let choice = tie(on: witness.event) else { continue }
          for rank in choice.candidateRanks { reported[rank].insert(sizes.count) }
          sizes.append(Set(ranks).intersection(choice.candidateRanks).count)
          reportTie(choice, on: witness.event, at: scenes[first].place)
        case .unknown(let obstacle): doubts.append((scenes[second].scene.id, obstacle))
        case .impossible:
          guard let gap = scenes[first].gap ?? scenes[second].gap,
            !space.solver.isImpossible(store.all(scenes[first].possible, scenes[second].possible))
          else { continue }
          doubts.append((scenes[second].scene.id, gap))
        }
      }
      guard reason == .prefers, let obstacle = doubts.first?.obstacle else { continue }
      let question =
        "whether scene \(scenes[first].scene.id.quoted) ties with \(doubts.map(\.name).listed())"
      report.addUnknown(.tie, question, obstacle, at: scenes[first].place)
    }
  }

  private func reportTie(_ choice: Choice, on event: Event, at place: SourcePlace) {
    let names = "scenes \(choice.candidates.listed(joinedBy: "and"))"
    let each = choice.candidates.count == 2 ? "both" : "all"
    let diagnostic =
      choice.reason == .prefers
      ? Diagnostic(
        .tie, "\(names) \(each) prefer \(event.targetPhrase)", at: place,
        help: "Apple does not say which one wins, so narrow a `\(policy.spelling(of: "prefers"))`")
      : Diagnostic(
        .tie, "\(names) can \(each) take \(event.targetPhrase), and no scene prefers it",
        severity: .note, at: place)
    var details: JSONObject = ["candidates": JSONValue(choice.candidates)]
    var lines: [(label: String, text: String)] = []
    if case .failure(let error) = router.result(for: event) {
      details["error"] = error.json
      lines = [("note", "the rules then fail on this event, so `run` gives an error: \(error)")]
    }
    report.add(diagnostic, witness: event, details: details, lines: lines)
  }

  /// `scenes` share a configuration. A condition that is empty for only some of them is a note.
  private func checkAlive(_ scenes: [Bounds]) {
    guard let first = scenes.first else { return }
    let name = first.scene.scene.configuration
    let key = policy.spelling(of: first.key.name)
    let subject = "`\(key)` of \(name.quoted)"
    let configuration = policy.configurations[first.scene.configurationIndex]
    let declared = configuration[first.key]
    var dead: [String] = []
    for bounds in scenes where !bounds.isPlainFalse {
      if space.solver.isImpossible(bounds.possible) {
        dead.append(bounds.scene.id)
        continue
      }
      let answer = search(satisfying: bounds.certain, at: bounds.place)
      // With scenes given, a `$name` of a configuration that none of them has is of no concern.
      var obstacle = hasScenes ? nil : bounds.gap
      if case .found = answer { continue }
      if case .unknown(let cause) = answer { obstacle = cause }
      guard let obstacle else { continue }
      if bounds.gap != nil, someValueSatisfies(declared, within: bounds) { continue }
      report.addUnknown(
        .deadCondition, "whether anything satisfies \(subject)", obstacle, at: first.place)
    }
    guard !dead.isEmpty else { return }
    let isPerScene =
      hasScenes && first.gap == nil && declared.obstacle(as: "", of: configuration) != nil
    let scope =
      isPerScene ? " in scene\(dead.count == 1 ? "" : "s") \(dead.listed(joinedBy: "and"))" : ""
    report.add(
      Diagnostic(
        .deadCondition, "nothing satisfies \(subject)\(scope)",
        severity: dead.count == scenes.count ? .error : .note, at: first.place,
        help: isPerScene
          ? "check the scene's `user_info`"
          : "correct it, or write `\(policy.spelling(of: "false"))` if that is what is meant"),
      details: ["configuration": .string(name), "key": .string(key)])
  }

  private func search(satisfying condition: Condition, at place: SourcePlace)
    -> WitnessSearch.Answer
  {
    targetSearch.find([Lead(shape, formula(condition, at: place))]) {
      (try? router.evaluate(condition, for: $0.event)) == true
    }
  }

  /// Whether the engine confirms a target for `written`, with one of a few values for each `$name`.
  private func someValueSatisfies(_ declared: Computed<Condition>, within bounds: Bounds) -> Bool {
    guard let condition = declared.constant else { return false }
    var texts = ["x"]
    if case .possible(let values) = space.solver.solve(bounds.possible),
      let target = values[EventSpace.target]?.string, !target.isEmpty
    {
      texts.append(target)
    }
    for text in texts.map(JSONValue.string) {
      for defaults in [bounds.scene.scene.userInfo, JSONObject()] {
        for value in [text, .array([text])] {
          let bound = try? condition.bound(
            to: { $0 == "id" ? text : defaults.present($0) ?? value }, owner: "",
            in: policy.environment)
          if let bound, case .found = search(satisfying: bound, at: bounds.place) { return true }
        }
      }
    }
    return false
  }
}

extension OpenScene {
  init(standingFor configuration: SceneConfiguration) {
    self.init(
      id: configuration.name.isEmpty ? "unnamed" : configuration.name,
      configuration: configuration.name)
  }
}

extension Computed<Condition> {
  /// The condition with all that depends on the scene made as true, or as false, as it can be.
  fileprivate func bound(assuming truth: Bool) throws(Diagnostic) -> Condition {
    func bound(_ node: PredicateNode, _ truth: Bool) -> PredicateNode {
      switch node {
      case .constant: node
      case .not(let inner): .not(bound(inner, !truth))
      case .and(let parts): .and(parts.map { bound($0, truth) })
      case .or(let parts): .or(parts.map { bound($0, truth) })
      case .comparison(let clause): clause.variableNames.isEmpty ? node : .constant(truth)
      }
    }
    guard let constant else { return Condition(truth) }
    return try Condition(bound(constant.node, truth))
  }

  /// What keeps it from being known without a scene; nil if nothing does.
  func obstacle(as key: String, of configuration: SceneConfiguration) -> Obstacle? {
    switch self {
    case .constant(let condition):
      let name = condition.node.comparisons.lazy.flatMap(\.variableNames).first
      return name.map { .variable($0, at: configuration.place) }
    case .function(let place, _): return .function(key, of: configuration, at: place)
    }
  }
}

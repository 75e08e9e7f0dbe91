import SceneCore

// The system stage for any windows, without listing them.
//
// It sorts windows into those that prefer the target, those that can take it, and the rest. It
// chooses alike among any number of windows if it does with none, with every one and with every
// two. So those are the questions, with a `$name` left unknown.
extension Differ {
  /// The events for which the system may choose otherwise, with the windows of these two models.
  func suspectChoices(between models: [PolicyModel], _ shape: EventShape, weight: Suspect.Weight) {
    let stages = models.map { $0.systemEffects(shape) }
    for difference in space.differences(from: stages[0], to: stages[1], shape) {
      let effects = difference.found.map { [$0.new, $0.old] } ?? []
      let names = effects.compactMap { $0["configuration"]?.string }
      suspect("chooses \(effects)", lead(shape, difference.events, about: names), weight: weight)
    }
  }

  /// Whether the same windows can be open under both policies.
  func suspectPossibleWindows() {
    for (policy, other, age) in [(old, new, "old"), (new, old, "new")] {
      for configuration in policy.configurations
      where other.configuration(named: configuration.name) == nil {
        // A new scene has a window only once a decision has opened one, and that is a change.
        if age == "new", configuration.role == .application || options.asksOnlyCompatibility {
          continue
        }
        addUnknown(
          Obstacle(
            "windows of \(configuration.name.quoted) were left out, since only the \(age) policy declares it",
            at: configuration.place, help: Obstacle.scenesHelp))
      }
    }
    func suspect(_ cause: String, _ scene: SceneConfiguration?, _ weight: Suspect.Weight) {
      for kind in [Event.Kind.launch, .request, .command] {
        var lead = lead(EventShape(kind: kind), .yes, about: scene.map { [$0.name] } ?? [])
        lead.obstacle = Obstacle(cause, at: lead.place)
        self.suspect(cause, lead, weight: weight)
      }
    }
    if !space.agreement.isSame(.supportsMultipleScenes) {
      suspect("only one of the apps has multiple scenes", nil, .own)
    }
    let translators = models.map { $0.translator(EventShape(kind: .launch)) }
    for (earlier, later) in space.agreement.shared {
      if earlier.role != later.role {
        suspect("scene \(later.name.quoted) has another role", later, .own)
      } else if translators[0].needs(of: earlier) != translators[1].needs(of: later) {
        let cause = "scene \(later.name.quoted) asks something else of a window's `user_info`"
        suspect(cause, later, .sideEffect)
      }
    }
  }

  /// The events for which an open window may be chosen under one policy and not under the other.
  func suspectWindows(_ shape: EventShape) {
    let before = WindowChances(in: models[0].systemStage(shape), store)
    let after = WindowChances(in: models[1].systemStage(shape), store)
    let shared = space.agreement.shared
    for (earlier, later) in shared {
      let name = later.name
      let was = before.events(choosing: name)
      let now = after.events(choosing: name)
      if was != now {
        suspect("chooses \(name) less", lead(shape, store.all(was, !now), about: [name]))
        suspect("chooses \(name) more", lead(shape, store.all(!was, now), about: [name]))
      }
      if earlier.limit != later.limit {
        // The windows that fill the limit must not draw the event to themselves.
        let isFull = store.any([before, after].map { $0.events(choosing: name, for: .limit) })
        var lead = lead(shape, store.all(isFull, !now), about: [name])
        lead.counts = [earlier.limit, later.limit].compactMap { $0 }
        suspect("limit \(name)", lead)
      }

      let preferred = before.events(choosing: name, for: .prefers)
      let prefers = after.events(choosing: name, for: .prefers)
      guard preferred != prefers else { continue }
      // Between `can` and `prefers`, only a second window that does not make the same move can tell.
      let moved = store.all(was, now, store.differ(preferred, prefers))
      let hasUnlikeWindows = !zip(models, [earlier, later]).allSatisfy {
        $0.translator(shape).needs(of: $1).isEmpty
      }
      guard space.mayHold(moved, in: shape) else { continue }
      for rival in shared.map(\.new.name) {
        let movesAlike = store.all(
          !store.differ(preferred, before.events(choosing: rival, for: .prefers)),
          !store.differ(prefers, after.events(choosing: rival, for: .prefers)))
        let isRival =
          rival == name && hasUnlikeWindows
          ? .yes : store.all(after.events(choosing: rival), !movesAlike)
        suspect("prefers \(name)", lead(shape, store.all(moved, isRival), about: [name, rival]))
      }
    }
  }

  /// Which item leads a drop depends on the app, so its fields may differ between the two.
  func suspectDrops(_ shape: EventShape) {
    guard shape.kind == .drop, !space.agreement.holds(on: .drops) else { return }
    // With one scene no item can open a window, so the first leads.
    guard
      space.policies.contains(where: \.app.supportsMultipleScenes)
        || !space.agreement.holds(on: .types)
    else { return }
    let obstacle = Obstacle("they declare different apps, which may take drops differently")
    suspect("drops", Lead(shape, .yes, obstacle: obstacle), weight: .sideEffect)
  }

  private func lead(_ shape: EventShape, _ events: Formula, about configurations: [String]) -> Lead
  {
    let place = configurations.first.flatMap(new.configuration(named:))?.place
    return Lead(shape, events, at: place, configurations: configurations)
  }
}

/// For each configuration, the events for which the system may choose an open window of it.
private struct WindowChances {
  private let store: FormulaStore
  private var branches: [JSONValue: [Branch<Decision.Reason>]] = [:]

  init(in stage: Ranking<Choice?>, _ store: FormulaStore) {
    self.store = store
    for (place, option) in stage.options.enumerated() {
      guard let choice = option.value, choice.action == .activate else { continue }
      branches[JSONValue(choice.configuration), default: []].append(
        (stage.events(takenBy: place), choice.reason))
    }
  }

  /// - Parameter reason: Nil for any that one window is enough for, which `limit` is not.
  func events(choosing name: String, for reason: Decision.Reason? = nil) -> Formula {
    let own = branches[.string(name)] ?? []
    return store.any(
      own.filter { reason == nil ? $0.value != .limit : $0.value == reason }.map(\.events))
  }
}

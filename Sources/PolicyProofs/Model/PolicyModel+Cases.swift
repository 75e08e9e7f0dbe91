import SceneCore

// Both stages together: what each step of the rules comes to, after each choice of the system's.
extension PolicyModel {
  struct Case {
    var events: Formula
    var forecast: Forecast
    /// Nil where the system does not ask the rules.
    var step: RuleStep?
  }

  /// Every decision that the events of `focus` may get from `stage`.
  ///
  /// - Parameters:
  ///   - stage: The steps of the rules.
  ///   - shape: The shape of the first event.
  ///   - focus: The only events of which the cases need be true.
  ///   - isWanted: Whether the cases of a step are wanted, given the events that it takes.
  func cases(
    of stage: Ranking<RuleStep>, _ shape: EventShape, within focus: Formula,
    where isWanted: (RuleStep, () -> Formula) -> Bool = { _, _ in true }
  ) -> [Case] {
    let all = branches(shape, within: focus)
    var cases = all.filter { !$0.value.reachesRules }.map { events, choice in
      let decision = choice.flatMap {
        try? router.decision(by: "", [], kind: shape.kind, system: $0)
      }
      return Case(events: events, forecast: Forecast(decision))
    }
    let going = all.compactMap { events, choice in
      choice.flatMap { $0.action == .ignore ? nil : (events: events, value: $0) }
    }
    func add(_ stage: Ranking<RuleStep>, after branches: [Branch<Choice>]) {
      for place in stage.places(overlapping: focus) {
        let step = stage.options[place].value
        guard isWanted(step, { stage.events(takenBy: place) }), space.mayOverlap(focus, step.events)
        else { continue }
        for (events, choice) in branches {
          let both = store.all(stage.events(takenBy: place), events)
          guard both != .no else { continue }
          cases += forecasts(of: step, after: choice).map {
            Case(events: store.all(both, $0.events), forecast: $0.value, step: step)
          }
        }
      }
    }
    if stage.steps.contains(where: isFinite) {
      for branch in going {
        add(
          Ranking(runningFunctions(in: stage.steps, after: branch.value), in: store),
          after: [branch])
      }
    } else {
      add(stage, after: going)
    }
    return cases.filter { $0.events != .no }
  }

  private func forecasts(of step: RuleStep, after system: Choice)
    -> [Branch<Forecast>]
  {
    guard let directives = step.directives else {
      return [(.yes, Forecast(outlining: step, after: system))]
    }
    let kind = step.translator.shape.kind
    if let questions = step.resolutions {
      return questions.flatMap { events, asking in
        forecasts(of: directives[0], asking, kind: kind, after: system).map {
          (store.all(events, $0.events), $0.value)
        }
      }
    }
    func forecast(_ router: Router, _ system: Choice) -> Forecast {
      Forecast(try? router.decision(by: "", directives, kind: kind, system: system))
    }
    if areWindowsGiven, isSettledByWindows(directives, in: step) {
      return [(.yes, forecast(router, system))]
    }
    guard !areWindowsGiven, let named = FewWindows.names(in: directives),
      let trials = space.fewWindows(naming: named + [configurationInQuestion].compactMap { $0 })?
        .trials(after: system)
    else {
      return [(.yes, Forecast(outlining: step, after: system))]
    }
    return trials.map { forecast($0.routers[0], $0.system) }.firstOfEach.map { (.yes, $0) }
  }

  /// Whether the engine needs nothing of the event to apply these decisions.
  private func isSettledByWindows(_ directives: [Directive], in step: RuleStep) -> Bool {
    if directives.contains(where: {
      $0.verb.argument != .why && $0.argument.constant?.hasField == true
    }) {
      return false
    }
    // `resolve` may end in a tie, and may ask a window that an earlier decision filled with data.
    return !directives.contains { $0.verb == .resolve }
      || !followsTies && step.translator.hop == nil && step.fields.isEmpty
  }

  private func forecasts(
    of resolve: Directive, _ asking: Translator, kind: Event.Kind, after system: Choice
  ) -> [Branch<Forecast>] {
    var isText = Formula.yes
    if case .variable(let target)? = asking.resolving { isText = store.isText(target) }
    // After a redirect, the window that is in front already wins a tie.
    let favourite = asking.hop != nil && areWindowsGiven ? system.rank : nil
    let key: JSONValue = [.string("\(asking.shape)"), .string(asking.scope), JSONValue(favourite)]
    let branches =
      knownResolutions[key]
      ?? space.branches(
        of: Ranking(optionsByTarget(asking, favouring: favourite), in: store), within: .yes)
    knownResolutions[key] = branches
    return [(!isText, Forecast(nil))]
      + branches.map { events, choice in
        var forecast = Forecast(
          choice.map { router.decision(resolving: $0, resolve, kind: kind, system: system) })
        if !areWindowsGiven, choice?.action == .open { forecast.forgetWhichNewWindow() }
        return (store.all(isText, events), forecast)
      }
  }
}

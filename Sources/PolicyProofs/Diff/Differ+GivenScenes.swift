import SceneCore

// With the open scenes known, each policy is a list of cases, and the two lists are compared.
extension Differ {
  func compareCases(_ shape: EventShape) {
    let stages = models.map { $0.appStage(shape) }
    let systems = models.map { $0.systemEffects(shape) }
    var edit = Edit(from: stages[0], to: stages[1], in: self)
    let reached = models[1].reached(shape)
    suspectFunctions(in: edit, shape, within: reached)
    suspectDependants(stages[1].steps.filter(\.mayPass), shape, within: reached)
    // The cases take it that functions pass, and that `system` reads the same under both.
    if !space.systemPaths.isEmpty
      || stages.contains(where: { $0.steps.contains(where: \.mayPass) })
    {
      suspectChoices(between: models, shape, weight: .sideEffect)
    }

    let dependants = stages[1].steps.filter { !$0.mayPass }.map(eventsExposingEditedDeclarations)
    edit.events = store.any(
      [edit.events, systems[0].editedEvents(making: systems[1])] + dependants)
    guard edit.events != .no else { return }
    let cases = zip(models, stages).map { model, stage in
      let constant = Ranking(stage.steps.filter { !$0.mayPass }, in: store)
      return model.cases(of: constant, shape, within: edit.events).map {
        ($0.events, $0.forecast.effect)
      }
    }
    let pinned = space.systemPaths.isEmpty ? .yes : store.any(cases[1].map(\.0))
    space.forEachDifference(
      from: cases[0], to: cases[1], within: store.all(edit.events, pinned), shape,
      isSettled: { shown.contains(EffectPair($0, $1)) }, body: { settle($0, in: edit, shape) })
  }

  /// Reports a witness of this very difference, or else suspects its events.
  private func settle(
    _ difference: EventSpace.Difference<JSONValue>, in edit: Edit, _ shape: EventShape
  ) {
    guard let (earlier, later, example) = difference.found else {
      return suspect("budget", Lead(shape, difference.events, obstacle: .budget))
    }
    var (subject, lead) = blame(difference.events, like: example, in: edit, shape)
    space.fieldsToFill = lead.steps.flatMap(\.fields)
    var found: WitnessSearch.Trial?
    space.tryEvents(for: example, of: space.possible(difference.events, in: shape), in: shape) {
      event in
      found = search.witness(in: Situation(event: event, scenes: search.givenScenes ?? [])) {
        trial in
        showsChange(trial) && earlier.describes(trial.result(by: 0).effect)
          && later.describes(trial.result(by: 1).effect)
      }
      return found != nil
    }
    guard let found else {
      if earlier["unresolved"] != nil, lead.steps.allSatisfy({ $0.body == lead.steps[0].body }) {
        lead.obstacle = Obstacle(
          "a decision with `field` depends on scenes that are not declared alike", at: lead.place)
      }
      return suspect(subject, lead, pair: EffectPair(earlier, later))
    }
    let change = Change(found)
    shownSubjects.insert(subject)
    if !shown.contains(change.effects) { add(change, in: found.situation) }
    shown.formUnion([EffectPair(earlier, later), change.effects])
  }
}

extension JSONValue {
  /// Whether this effect, with values for its fields, may be `actual`.
  fileprivate func describes(_ actual: JSONValue) -> Bool {
    guard self["unresolved"] == nil else { return true }
    guard hasField else { return self == actual }
    return ["action", "scene", "configuration"].allSatisfy { self[$0] == actual[$0] }
  }
}

import SceneCore

// A function that only compares one field of the event, and makes no text of its own, can tell apart
// just the texts that it and the scenes hold. So running it once for each covers every event.
extension PolicyModel {
  private static let mostTexts = 200

  /// `steps` after one choice of the system's, with such functions replaced by what they decide.
  func runningFunctions(in steps: [RuleStep], after system: Choice) -> [RuleStep] {
    steps.enumerated().flatMap { place, step -> [RuleStep] in
      // An earlier function may have left values for it.
      guard step.isFunction,
        !steps[..<place].contains(where: {
          $0.isFunction && space.mayOverlap($0.events, step.events)
        })
      else { return [step] }
      return results(of: step, after: system) ?? [step]
    }
  }

  /// Whether the step is a function that only compares fields, so that a few runs may cover it.
  func isFinite(_ step: RuleStep) -> Bool {
    guard areWindowsGiven, step.isFunction, step.translator.hop == nil,
      let handle = step.rule?.function
    else {
      return false
    }
    return space.functions.fingerprint(handle, in: policy).comparedFields != nil
  }

  private func results(of step: RuleStep, after system: Choice) -> [RuleStep]? {
    guard isFinite(step), let index = step.ruleIndex, let handle = step.rule?.function else {
      return nil
    }
    let fingerprint = space.functions.fingerprint(handle, in: policy)
    let names = (fingerprint.comparedFields ?? []).withoutRepeats.filter {
      $0 != EventField.kind.rawValue
    }
    let chosen = [system.action.rawValue, system.reason.rawValue, system.configuration ?? ""]
    let held = (fingerprint.literals + router.scenes.map(\.fields)).flatMap(\.keysAndTexts) + chosen
    let texts = held.withoutRepeats
    // Who else tied is not known here.
    let revealing = fingerprint.keysThatMakeText + [Choice.Key.tie, .candidates].map(\.rawValue)
    guard names.count <= 1, texts.count <= Self.mostTexts, !held.contains(where: revealing.contains)
    else { return nil }

    var options = [(events: Formula.yes, event: Event(kind: step.translator.shape.kind))]
    if let name = names.first {
      guard let field = EventField(rawValue: name) else { return nil }
      let other = String(repeating: "x", count: 1 + (texts.map(\.utf8.count).max() ?? 0))
      let values: [String?] = [nil] + texts
      let events = values.map { step.translator.test(FieldSteps(name), is: JSONValue($0)) }
      let samples = (values + [other]).compactMap { options[0].event.setting(field, to: $0) }
      guard samples.count > values.count else { return nil }
      options = Array(zip(events + [!store.any(events)], samples))
    }
    var results: [RuleStep] = []
    for (events, event) in options where space.mayOverlap(events, step.events) {
      let taken = store.all(step.events, events)
      do {
        let directives = try router.directives(ofFunction: handle, for: event, after: system)
        // The engine refuses a bad list before it asks whether the rule passes.
        if directives.count > 1, directives.contains(where: \.verb.standsAlone) { return nil }
        results += step.translator.steps(ofRule: index, giving: directives, within: taken)
      } catch {
        if error.code == .limitExceeded { return nil }
        results.append(RuleStep(taken, .failure, rule: index, step.translator))
      }
    }
    return results
  }
}

extension Event {
  /// Nil unless the field holds a text that the event keeps as it is given.
  fileprivate func setting(_ field: EventField, to text: String?) -> Event? {
    var event = self
    switch field {
    case .target: event.target = text
    case .type: event.type = text
    case .url: event.urls = text.map { [$0] } ?? []
    case .category: event.category = text
    case .threadID: event.threadID = text
    case .actionID: event.tap(action: text)
    case .sourceApplication: event.sourceApplication = text
    default: return nil
    }
    return event
  }
}

extension JSONValue {
  fileprivate var keysAndTexts: [String] {
    string.map { [$0] } ?? array?.flatMap(\.keysAndTexts)
      ?? object?.flatMap { [$0.key] + $0.value.keysAndTexts } ?? []
  }
}

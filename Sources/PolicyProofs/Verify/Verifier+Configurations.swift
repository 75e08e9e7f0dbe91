import SceneCore

// Unreachable scenes: the configurations of which no event can open a window.
extension Verifier {
  /// The ways in which the events of one shape may open a window, each worked out when it is wanted.
  private struct Openers {
    typealias Way = () -> Lead

    var byName: [JSONValue: [Way]] = [:]
    /// Those that may open any configuration, given its place.
    var ofAny: [(Int) -> Lead] = []
  }

  func checkConfigurations() {
    var known: [EventShape: Openers] = [:]
    let hasFunctions = policy.hasRuleFunctions
    let fallback = policy.defaultConfigurationIndex
    for (index, configuration) in policy.configurations.enumerated() {
      progress("scene \(index + 1) of \(policy.configurations.count)")
      guard configuration.role == .application, index != fallback else { continue }
      let name = configuration.name
      func openers(in shape: EventShape) -> Openers {
        let openers = known[shape] ?? self.openers(in: shape)
        known[shape] = openers
        return openers
      }
      let named = EventShape.all.lazy.flatMap { openers(in: $0).byName[.string(name)] ?? [] }.map {
        $0()
      }
      let others = EventShape.all.lazy.flatMap { openers(in: $0).ofAny }.map { $0(index) }
      let answer = findEvidence(
        among: [AnySequence(named), AnySequence(others)].joined(), real: policy,
        unhindered: unhindered,
        needsFunctions: hasFunctions
      ) { trial, result in
        guard case .success(let decision) = result else {
          let system = try? Router(policy: policy, scenes: trial.situation.scenes).systemChoice(
            for: trial.event)
          return system?.action == .open && system?.configuration == name
        }
        return decision.openedConfigurations.contains(name)
      }
      switch answer {
      case .found: break
      case .unknown(let obstacle):
        report.addUnknown(
          .unreachableScene, "whether scene \(name.quoted) can ever open", obstacle,
          at: configuration.place)
      case .impossible: reportUnreachable(configuration)
      }
    }
  }

  private func openers(in shape: EventShape) -> Openers {
    var openers = Openers()
    let system = model.systemStage(shape)
    for (place, option) in system.options.enumerated() where option.value?.action == .open {
      openers.byName[JSONValue(option.value?.configuration), default: []].append {
        Lead(shape, system.events(takenBy: place))
      }
    }
    let scope = model.reached(shape)
    for reached in steps(in: shape) {
      let step = reached.step
      if step.isFunction, let rule = step.rule {
        openers.ofAny.append { [self] _ in
          var lead = lead(to: reached, within: scope)
          lead.obstacle = .function(of: rule)
          return lead
        }
      }
      for directive in step.directives ?? [] where directive.verb.mayOpenWindow {
        if let name = directive.configurationName {
          openers.byName[.string(name), default: []].append { [self] in
            lead(to: reached, within: scope)
          }
          continue
        }
        let resolutions = step.resolutions
        let variable =
          directive.verb == .resolve ? nil : directive.argument.constant?.variable
        openers.ofAny.append { [self] index in
          let name = policy.configurations[index].name
          let events =
            resolutions.map { store.any($0.map { store.all($0.events, opens(index, $0.value)) }) }
            ?? variable.map { store.text($0, is: name) }
            ?? Formula(directive.verb != .resolve || policy.configurations[index].opensFor != nil)
          return lead(to: reached, within: store.all(scope, events))
        }
      }
    }
    return openers
  }

  /// The events for which a new window has the configuration at `index`.
  private func opens(_ index: Int, _ translator: Translator) -> Formula {
    guard policy.configurations[index].opensFor != nil else { return .no }
    let openings = Ranking(translator.openings, in: store)
    return store.any(
      openings.options.indices.filter { openings.options[$0].value == index }.map(openings.events))
  }

  private func reportUnreachable(_ configuration: SceneConfiguration) {
    let key = policy.spelling(of: "opens_for").quoted
    let cause = configuration.opensFor == nil ? "it has no \(key)" : "its \(key) never wins"
    let diagnostic = Diagnostic(
      .unreachableScene,
      "scene \(configuration.name.quoted) can never open: \(cause), and no rule opens it",
      at: configuration.place,
      help: "the first \(key) that matches wins; a rule opens a scene with `open` or `reuse`")
    report.add(diagnostic, details: ["configuration": .string(configuration.name)])
  }
}

extension Decision {
  /// The configurations of the windows that the system and the rule open.
  var openedConfigurations: [String] {
    let steps =
      [(system.action, system.configuration), (action, configuration)]
      + also.map { ($0.action, $0.configuration) }
    return steps.compactMap { $0 == .open ? $1 : nil }
  }
}

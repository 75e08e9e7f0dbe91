import SceneCore

// The windows with which an event is tried, when none were given.
extension WitnessSearch {
  func isPossible(_ scenes: [OpenScene]) -> Bool {
    guard givenScenes == nil else { return true }
    let versions = scenes.map { scene in
      space.policies.map { $0.configuration(named: scene.configuration) }
    }
    let windows = versions.count { $0.allSatisfy { $0?.role == .application } }
    return versions.joined().allSatisfy { $0 != nil }
      && (windows <= 1 || allowsManyWindows)
  }

  func windows(of name: String, for target: String?) -> [OpenScene] {
    let policies = space.policies.reversed()
    let versions = policies.compactMap { $0.configuration(named: name) }
    guard versions.count == policies.count, let oldest = versions.last else { return [] }
    let keys = zip(versions, policies).flatMap { space.functions.userInfoKeys(readBy: $0, in: $1) }
    var windows = WindowSamples(of: versions, for: target, keys: keys).windows
    let variables = versions.lazy.map { Set($0.clausesWithVariables.flatMap(\.variableNames)) }
    // A changed default shows only in a window that has no value of its own.
    if versions[0].userInfo != oldest.userInfo
      || !windows[0].userInfo.isEmpty && variables.first != variables.last
    {
      windows.append(OpenScene(id: "", configuration: name))
    }
    return windows
  }

  /// `event` with arrangements of windows, the simplest first.
  func situations(for event: Event, _ lead: Lead) -> AnySequence<Situation> {
    if let givenScenes { return AnySequence([Situation(event: event, scenes: givenScenes)]) }
    let namesWindow = (event.onto ?? event.deliveredTo) != nil
    // The first is nearly always enough, so the others are made only if they are asked for.
    let simplest = (lead.firstWindow.map { [[$0]] } ?? []) + [[]]
    let batches = [
      { namesWindow ? [] : simplest.map { Situation(event: event, scenes: $0) } },
      { [self] in situationsWithWindows(for: event, lead) },
    ]
    return AnySequence(batches.lazy.flatMap { $0() })
  }

  private func situationsWithWindows(for event: Event, _ lead: Lead) -> [Situation] {
    let directives = lead.steps.flatMap { $0.rule?.directives ?? [] }
    let named = (lead.configurations + directives.compactMap(\.configurationName)).withoutRepeats
    let seen = space.policies[space.newestSide].app.completing(event)
    func arguments(naming kind: Directive.Argument) -> [String] {
      directives.filter { $0.verb.argument == kind }.flatMap { directive in
        [directive.argument.constant ?? .null]
          + directive.argument.paths.map { seen.value(of: FieldPath.asData($0.term)) }
      }.compactMap(\.string)
    }
    let alone = Trial(Situation(event: event, scenes: []), in: self).result(by: space.newestSide)
    let further =
      arguments(naming: .target) + ((try? alone.get().via.suffix(1).map(\.target)) ?? [])
    let targets: [String?] = [seen.target] + further
    func variants(_ names: some Sequence<String>) -> [OpenScene] {
      var variants: [OpenScene] = []
      for name in names {
        for window in targets.flatMap({ windows(of: name, for: $0) })
        where !variants.contains(window) { variants.append(window) }
      }
      return variants
    }
    let chief = variants(named.prefix(4))
    let all = chief + variants(names.lazy.filter { !named.contains($0) }.prefix(8))
    var arrangements = all.map { [$0] }
    for count in Set(lead.counts + lead.counts.map { $0 - 1 }).sorted()
    where (2...1000).contains(count) {
      arrangements += chief.map { Array(repeating: $0, count: count) }
      arrangements += chief.prefix(1).flatMap { window in
        all.prefix(3).map { [$0] + Array(repeating: window, count: count) }
      }
    }
    for first in chief.isEmpty ? all : chief {
      arrangements += all.flatMap { first == $0 ? [[first, $0]] : [[$0, first], [first, $0]] }
    }
    arrangements += all.prefix(3).flatMap { first in all.prefix(3).map { [first, $0, $0] } }

    // The window that the event names is the first. "x" is only the solver's filler, not an id.
    let own = [event.onto, event.deliveredTo].compactMap { $0 }.filter { $0 != "x" }
    return arrangements.prefix(300).filter(isPossible).map { windows in
      var situation = Situation(
        event: event, scenes: windows.named(own + arguments(naming: .scene)))
      if event.onto != nil { situation.event.onto = situation.scenes[0].id }
      if event.deliveredTo != nil { situation.event.deliveredTo = situation.scenes[0].id }
      return situation
    }
  }
}

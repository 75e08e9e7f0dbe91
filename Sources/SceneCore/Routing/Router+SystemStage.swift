// What iPadOS does before the app is asked.
extension Router {
  func systemChoice(for event: Event, meter: inout WorkMeter) throws(Diagnostic) -> Choice {
    var link: App.LinkVerdict?
    return try systemChoice(for: event, link: &link, meter: &meter, trace: nil)
  }

  /// - Parameter link: Takes the verdict on the event's web link, if one is needed.
  @_optimize(speed) func systemChoice(
    for event: Event, link: inout App.LinkVerdict?, meter: inout WorkMeter,
    trace: DecisionTrace?
  ) throws(Diagnostic) -> Choice {
    // A device names a scene for these too, but does not bring it forward.
    if event.staysInBackground, case .background(let reason) = event.systemStep {
      return Choice(.background, reason: reason)
    }
    if event.wasOpenedFor, let opened = event.opened {
      return try choice(opened: opened, for: event)
    }
    if let id = event.deliveredTo, event.kind.canShowWindow {
      return deliveredChoices[try rank(of: id, namedBy: "`delivered_to`")]
    }
    switch event.systemStep {
    case .background(let reason): return Choice(.background, reason: reason)
    case .leftToApp: return Choice(.background, reason: .command)
    case .drop: return try choice(forDrop: event, meter: &meter, trace: trace)
    case .newWindow:
      if let singleScene { return singleScene }
      return try opening(for: event, reason: .request, meter: &meter, trace: trace)
    case .link:
      // With no associations every link is the app's, and only an explanation needs to say so.
      guard checksLinks || trace != nil else { break }
      link = try verdict(onLinkOf: event, meter: &meter)
      guard link?.isOwned != false else {
        return Choice(.ignore, reason: .linkNotAssociated)
      }
    case .predicates: break
    }
    return try choice(resolving: event, meter: &meter, trace: trace)
  }

  @inline(never) private func choice(opened: Event.OpenedScene, for event: Event)
    throws(Diagnostic) -> Choice
  {
    guard event.kind.canBeOpenedFor else {
      throw Diagnostic(
        .invalidValue, "the system opens no window for \(event.kind.phrase)",
        help: "leave out `opened`")
    }
    guard event.deliveredTo == nil else {
      throw Diagnostic(
        .invalidValue, "an event cannot have both `opened` and `delivered_to`",
        help: "keep one of them")
    }
    guard rank(of: opened.id) == nil else {
      throw Diagnostic(
        .invalidValue,
        "`opened` names the scene \(opened.id.quoted), which is among the open scenes",
        help: "give the scenes as they were before the event, or use `delivered_to`")
    }
    do {
      let index = try policy.indexOfConfiguration(named: opened.configuration)
      return Choice(.open, configuration: policy.configurations[index].name, reason: .delivered)
    } catch {
      throw error.within("`opened`")
    }
  }

  /// Where a command that no window sent goes, unless a rule says otherwise.
  func choiceForCommand() throws(Diagnostic) -> Choice {
    if let rank = scenes.firstIndex(where: \.isApplication) {
      return scenes.choice(.activate, rank, reason: .command)
    }
    return try openingDefault(reason: .command)
  }

  /// Whether the associations give a web link to the app; nil for any other event.
  @inline(never) private func verdict(onLinkOf event: Event, meter: inout WorkMeter)
    throws(Diagnostic) -> App.LinkVerdict?
  {
    guard let url = event.universalLink else { return nil }
    let verdict = policy.app.verdict(onLink: url, meter: &meter)
    guard !meter.isExhausted else { throw policy.limits.exceeded(.time) }
    return verdict
  }

  /// Nil when no scene prefers the target or can take it.
  @inline(never) private func choice(byPredicatesFor target: Bytes?, meter: inout WorkMeter)
    throws(Diagnostic) -> Choice?
  {
    switch try prefersIndex.matches(target, in: policy.environment, meter: &meter) {
    case .group(let group): return prefersChoices[group]
    case .several(let ranks): return scenes.choice(among: ranks, reason: .prefers)
    case .nothing: break
    }
    switch try canIndex.matches(target, in: policy.environment, meter: &meter) {
    case .group(let group): return canChoices[group]
    case .several(let ranks): return scenes.choice(among: ranks, reason: .can)
    case .nothing: return nil
    }
  }

  /// What the scenes' conditions, and then `opens_for`, make of `event`.
  @inline(__always) func choice(
    resolving event: Event, meter: inout WorkMeter, trace: DecisionTrace? = nil
  ) throws(Diagnostic) -> Choice {
    if let choiceForAnyTarget { return choiceForAnyTarget }
    let choice = try event.target.withBytes { target throws(Diagnostic) in
      try self.choice(byPredicatesFor: target, meter: &meter)
    }
    if let choice { return choice }
    return try opening(for: event, reason: .noScene, meter: &meter, trace: trace)
  }

  @inline(never) private func choice(
    forDrop event: Event, meter: inout WorkMeter, trace: DecisionTrace?
  ) throws(Diagnostic) -> Choice {
    guard let id = event.onto else {
      if let obstacle = policy.app.obstacle(toEdgeDrop: event) {
        return Choice(.ignore, reason: obstacle)
      }
      return try opening(for: event, reason: .drop, meter: &meter, trace: trace)
    }
    let rank = try rank(of: id, namedBy: "`onto`")
    let accepted = scenes[rank].accepts
    return event.items.contains { policy.app.acceptance(of: $0, by: accepted) != nil }
      ? scenes.choice(.activate, rank, reason: .dropAccepted)
      : Choice(.ignore, reason: .dropTypeNotAccepted)
  }

  /// The id of the scene that the system would choose for `event` by `prefers`, if it came now.
  package func scene(preferring event: Event) throws(Diagnostic) -> String? {
    let choice = try systemChoice(for: event.with(context: event.context, deliveredTo: nil))
    return choice.reason == .prefers ? choice.scene : nil
  }

  /// The name of the configuration for a window that a device is opening for `event`.
  package func configuration(openedFor event: Event) throws(Diagnostic) -> String {
    var meter = WorkMeter(seconds: policy.limits.time)
    let event = policy.app.completing(event)
    return try opening(for: event, reason: .delivered, meter: &meter, trace: nil).configuration
      ?? ""
  }

  /// Opens the first configuration whose `opens_for` matches, else the default.
  @inline(never) private func opening(
    for event: Event, reason: Decision.Reason, meter: inout WorkMeter,
    trace: DecisionTrace?
  ) throws(Diagnostic) -> Choice {
    var evaluation = Evaluation(of: event, in: policy.environment, meter: meter)
    defer { meter = evaluation.meter }
    for (index, configuration) in policy.configurations.enumerated() {
      guard let condition = configuration.opensFor else { continue }
      do throws(Diagnostic) {
        let holds = try condition.evaluate(&evaluation)
        trace?.openings.append((index, condition, holds))
        if holds { return opening(index, reason: reason) }
      } catch {
        throw error.within("`opens_for` of \(configuration.name.quoted)").placed(
          at: configuration.place)
      }
    }
    return try openingDefault(reason: reason)
  }

  private func openingDefault(reason: Decision.Reason) throws(Diagnostic) -> Choice {
    guard let index = policy.defaultConfigurationIndex else {
      throw Diagnostic(
        .unknownConfiguration, "a window must open, but no scene has the `application` role",
        at: SourcePlace(file: policy.file, line: 1), help: "add one, such as `scene \"Main\" {}`")
    }
    return opening(index, reason: reason)
  }

  /// Opens a configuration, or activates a scene if the app or the configuration allows no more.
  func opening(_ index: Int, reason: Decision.Reason) -> Choice {
    let substitute = policy.substitute(
      forNew: index, among: scenes.lazy.map(\.configurationIndex))
    if let substitute {
      return scenes.choice(.activate, substitute.rank, reason: substitute.reason)
    }
    return Choice(.open, configuration: policy.configurations[index].name, reason: reason)
  }

  func frontmost(ofConfiguration index: Int) -> Int? {
    scenes.firstIndex { $0.configurationIndex == index }
  }
}

import SceneCore

// The system stage, in the engine's order. Every proof takes it from here.
//
// With the windows given, each option is certain, and keeps its events from those after it. With
// any windows there is an option for each configuration, which keeps nothing from the rest: such a
// window may or may not be open.
extension PolicyModel {
  /// A choice of the system's; nil where the stage fails.
  typealias SystemOption = Option<Choice?>

  /// Stands for any of the reasons why no item of a drop can open a window.
  static let someDropReason = Decision.Reason("drop-")

  func systemOptions(_ translator: Translator) -> [SystemOption] {
    let unasked = [
      SystemOption(translator.isDismissal, Choice(.background, reason: .dismissed)),
      SystemOption(translator.staysInBackground, Choice(.background, reason: .action)),
    ]
    guard let opened else { return unasked + optionsByKind(translator) }
    var event = Event(kind: translator.shape.kind)
    event.opened = opened
    return unasked + [SystemOption(.yes, try? router.systemChoice(for: event))]
  }

  /// What `resolve` chooses from, and the system for most events.
  ///
  /// - Parameter favourite: The rank of a window that wins any tie that it is in.
  func optionsByTarget(_ translator: Translator, favouring favourite: Int? = nil) -> [SystemOption]
  {
    onlyWindow + windowOptions(translator, favourite) + openings(translator, reason: .noScene)
  }

  private func optionsByKind(_ translator: Translator) -> [SystemOption] {
    switch translator.shape.kind.systemStep {
    case .background(let reason): return [SystemOption(.yes, Choice(.background, reason: reason))]
    case .leftToApp:
      let senders = options(forWindowIn: .sender) { rank in
        [SystemOption(.yes, router.choice(.activate, rank, reason: .delivered))]
      }
      return senders + [SystemOption(.yes, Choice(.background, reason: .command))]
    case .predicates: return optionsByTarget(translator)
    case .link:
      let isRefused = store.all(translator.hasForeignLink, !space.flag(.handoff))
      return [SystemOption(isRefused, Choice(.ignore, reason: .linkNotAssociated))]
        + optionsByTarget(translator)
    case .newWindow:
      let byRole = space.flag(.byRole)
      return onlyWindow + narrowing(openings(translator, reason: .request), to: !byRole)
        + windowOptions(translator, nil) + openings(translator, reason: .noScene)
    case .drop:
      let landings = options(forWindowIn: FieldSteps("onto")) { rank in
        let accepted =
          areWindowsGiven
          ? translator.isDropped(oneOf: router.scenes[rank].accepts)
          : translator.isAccepted(by: configuration(at: rank))
        return [
          SystemOption(accepted, router.choice(.activate, rank, reason: .dropAccepted)),
          SystemOption(!accepted, Choice(.ignore, reason: .dropTypeNotAccepted)),
        ]
      }
      let refusals = [
        (Formula(!policy.app.supportsMultipleScenes), Decision.Reason.singleScene),
        (space.flag(.restricted), .dropRestricted),
        (!translator.hasWindowContent, Self.someDropReason),
      ]
      return landings + refusals.map { SystemOption($0, Choice(.ignore, reason: $1)) }
        + openings(translator, reason: .drop)
    }
  }

  /// The options for the events that name an open window at `path`, by that window's rank.
  private func options(forWindowIn path: FieldSteps, _ each: (Int) -> [SystemOption])
    -> [SystemOption]
  {
    let id = space.variable(for: path)
    let options = router.scenes.indices.flatMap { rank in
      let isNamed = areWindowsGiven ? store.text(id, is: router.scenes[rank].id) : space.isSet(id)
      return each(rank).map {
        SystemOption(store.all(isNamed, $0.events), $0.value, isCertain: areWindowsGiven)
      }
    }
    // No device names a window that is not open, so such an event has no option at all.
    var others = SystemOption(.no, nil)
    others.blocks = space.isSet(id)
    return options + [others]
  }

  /// An app with one scene gives it everything, if it is open.
  private var onlyWindow: [SystemOption] {
    guard !policy.app.supportsMultipleScenes else { return [] }
    return applicationRanks.map {
      SystemOption(
        .yes, router.choice(.activate, $0, reason: .singleScene), isCertain: areWindowsGiven)
    }
  }

  private func windowOptions(_ translator: Translator, _ favourite: Int?) -> [SystemOption] {
    guard policy.app.supportsMultipleScenes else { return [] }
    let key: JSONValue = [.string(translator.scope), JSONValue(favourite)]
    if let known = knownWindowOptions[key] { return known }
    let ranks =
      applicationRanks.filter { $0 == favourite } + applicationRanks.filter { $0 != favourite }
    var options: [SystemOption] = []
    for (key, reason) in [
      (SceneConfiguration.ConditionKey.prefers, Decision.Reason.prefers), (.can, .can),
    ] {
      var tier = ranks.map { rank in
        SystemOption(
          formula(for: key, ofWindow: rank, translator),
          router.choice(.activate, rank, reason: reason),
          isCertain: areWindowsGiven && (!followsTies || rank == favourite))
      }
      // Any of them may win a tie, but one of them does.
      if areWindowsGiven, followsTies, !tier.isEmpty {
        tier[tier.count - 1].blocks = store.any(tier.map(\.events))
      }
      options += tier
    }
    knownWindowOptions[key] = options
    return options
  }

  private func formula(
    for key: SceneConfiguration.ConditionKey, ofWindow rank: Int, _ translator: Translator
  ) -> Formula {
    guard areWindowsGiven else { return translator.formula(for: key, of: configuration(at: rank)) }
    return translator.formula(for: router.scenes[rank][key], at: configuration(at: rank).place)
  }

  private func openings(_ translator: Translator, reason: Decision.Reason) -> [SystemOption] {
    translator.openings.flatMap { opening -> [SystemOption] in
      guard let index = opening.value else { return [SystemOption(opening.events, nil)] }
      guard !areWindowsGiven else {
        return [SystemOption(opening.events, router.choice(opening: index, reason: reason))]
      }
      let configuration = policy.configurations[index]
      let mayBeFull = configuration.limit != nil && policy.app.supportsMultipleScenes
      return [
        SystemOption(
          mayBeFull ? opening.events : .no, router.choice(.activate, index, reason: .limit),
          isCertain: false),
        SystemOption(
          opening.events, Choice(.open, configuration: configuration.name, reason: reason)),
      ]
    }
  }

  private func narrowing(_ options: [SystemOption], to events: Formula) -> [SystemOption] {
    options.map {
      SystemOption(store.all(events, $0.events), $0.value, isCertain: $0.blocks != .no)
    }
  }

  private var applicationRanks: [Int] {
    router.scenes.indices.filter { router.scenes[$0].isApplication }
  }

  private func configuration(at rank: Int) -> SceneConfiguration {
    policy.configurations[router.scenes[rank].configurationIndex]
  }
}

extension Choice? {
  /// Whether the rules are asked after it.
  var reachesRules: Bool { self != nil && self?.action != .ignore }
}

import SceneCore

/// What two policies declare alike.
///
/// Where a proof takes something as a whole, such as the association files or a Lua function, it
/// may assume that it acts alike under both policies only if every input that bears on it is the
/// same in both.
final class Agreement {
  enum Topic {
    /// Which web links are the app's.
    case links
    /// Which item leads a drop, and whether it opens a window.
    case drops
    /// Which types conform to which.
    case types
    /// Which windows are the app's own, and whether it may have several.
    case roles
    /// All that a rule can find out about the open windows, or do with them.
    case windows
    /// What else a function can read, and what is made of its result.
    case functions
  }

  private unowned let space: EventSpace
  private var known: [Topic: Bool] = [:]
  private var openings: [JSONValue: Formula] = [:]

  init(in space: EventSpace) { self.space = space }

  private var old: Policy { space.policies[0] }
  private var new: Policy { space.policies[space.newestSide] }

  /// The configurations that both declare.
  private(set) lazy var shared: [(old: SceneConfiguration, new: SceneConfiguration)] =
    new.configurations.compactMap { configuration in
      old.configuration(named: configuration.name).map { ($0, configuration) }
    }

  func holds(on topic: Topic) -> Bool {
    if space.policies.count == 1 { return true }
    if let holds = known[topic] { return holds }
    let appKeys = Input.AppKey.allCases.filter { topics(of: $0).contains(topic) }
    let sceneKeys = topic == .windows ? Input.SceneKey.allCases : topic == .roles ? [.role] : []
    let holds =
      appKeys.allSatisfy(isSame) && sceneKeys.allSatisfy(isAlike)
      && (topic != .functions || changedScreens.isEmpty)
    known[topic] = holds
    return holds
  }

  /// Whether both declare the same configurations, so that a name which is computed means the same.
  var hasSameScenes: Bool { space.policies.allSatisfy { $0.configurations.count == shared.count } }

  /// Outside these events, a step that is written alike does the same under both policies, with any
  /// windows open.
  func exceptions(to step: RuleStep) -> Formula {
    guard space.policies.count > 1 else { return .no }
    let translator = step.translator
    let defaults = space.policies.map { JSONValue($0.defaultConfiguration?.name) }
    guard holds(on: .windows), hasSameScenes || !step.mayOpenAnyScene,
      translator.shape.kind != .command || defaults[0] == defaults[1]
    else { return .yes }
    if let resolutions = step.resolutions {
      return space.store.any(resolutions.map { space.store.all($0, openingDifferences($1)) })
    }
    guard openingDifferences(translator.resolving(.variable(EventSpace.target))) == .no
    else { return .yes }
    return translator.hop == nil ? .no : openingDifferences(translator)
  }

  private func topics(of key: Input.AppKey) -> [Topic] {
    switch key {
    // With no association files, every web link is the app's, and a function may redirect to any.
    case .id, .urlSchemes, .associatedDomains, .associations:
      space.policies.contains { $0.app.associations != nil }
        ? [.links, .drops, .windows] : [.drops]
    case .activityTypes, .documentTypes: [.drops]
    case .supportsMultipleScenes: [.drops, .roles, .windows]
    case .types: [.types, .drops, .windows]
    // The system stage is modelled exactly for the one, and `diff` compares the other by itself.
    case .notificationActions, .shortcuts: []
    // What a condition or a `field` makes of these is in the formulas.
    case .context, .baseURL, .plusIsSpace: [.functions]
    // These change only the words of a policy, and its warnings.
    case .lifecycle, .allowed: []
    }
  }

  func isSame(_ key: Input.AppKey) -> Bool {
    func isSame<Value: Equatable>(_ value: (App) -> Value) -> Bool {
      value(old.app) == value(new.app)
    }
    func unordered(_ names: [String]?) -> Set<JSONValue>? {
      names.map { Set($0.map(JSONValue.string)) }
    }
    return switch key {
    // Only an association file asks for it.
    case .id: isSame { JSONValue($0.associations == nil ? nil : $0.id) }
    case .urlSchemes: isSame { unordered($0.urlSchemes?.map(\.asciiLowercased)) }
    case .activityTypes: isSame { unordered($0.activityTypes) }
    case .documentTypes: isSame { unordered($0.documentTypes) }
    case .associatedDomains: isSame { unordered($0.associatedDomains) }
    // A file is taken as text, since its order matters.
    case .associations:
      isSame {
        $0.associations.map { JSONValue($0.flatMap { [$0.domain, $0.file.json.description] }) }
      }
    case .context: isSame { $0.context?.map { [.string($0.name), $0.type.json] as JSONValue } }
    case .supportsMultipleScenes, .types, .shortcuts, .notificationActions, .lifecycle, .allowed,
      .baseURL, .plusIsSpace:
      isSame { $0.json[key.rawValue] }
    }
  }

  /// The screens that only one policy has, or that do not admit the same data in the same contexts.
  private(set) lazy var changedScreens = (new.screens.all + old.screens.all).map(\.name)
    .withoutRepeats.filter { name in
      guard let before = old.screens[name], let after = new.screens[name] else { return true }
      return before.params.map(\.meaning) != after.params.map(\.meaning)
        || !space.solver.isImpossible(gateDifferences(before, after))
    }

  /// The events whose context lets only one of the two be shown, or is an error for only one.
  func gateDifferences(_ before: Screen, _ after: Screen) -> Formula {
    let gates = zip(space.policies, [before, after]).map { policy, screen in
      policy.screens.lineage(of: screen).compactMap(\.requires?.node)
    }
    guard
      gates[0].map({ JSONValue($0.format) }) != gates[1].map({ JSONValue($0.format) })
        || !holds(on: .types)
    else { return .no }
    let shape = EventShape(kind: .launch)
    let sides = zip([0, 1], [before, after]).map { side, screen in
      let translator = Translator(in: space, side: side, shape: shape)
      return (opens: translator.gate(of: screen), fails: translator.failure(of: .and(gates[side])))
    }
    return space.possible(
      space.store.any(
        space.store.differ(sides[0].opens, sides[1].opens),
        space.store.differ(sides[0].fails, sides[1].fails)),
      in: shape)
  }

  /// Whether a rule finds no difference in this key of any scene.
  private func isAlike(_ key: Input.SceneKey) -> Bool {
    let before = Translator(in: space, side: 0, shape: EventShape(kind: .launch))
    let after = Translator(in: space, side: 1, shape: EventShape(kind: .launch))
    switch key {
    // A rule finds a scene that only one policy has by opening it, which `hasSameScenes` is about.
    case .name: return true
    case .role: return shared.allSatisfy { $0.role == $1.role }
    case .limit: return shared.allSatisfy { $0.limit == $1.limit }
    case .userInfo: return shared.allSatisfy { $0.userInfoText == $1.userInfoText }
    case .can, .prefers:
      let key: SceneConfiguration.ConditionKey = key == .can ? .can : .prefers
      return shared.allSatisfy {
        space.solver.isImpossible(
          space.store.differ(before.formula(for: key, of: $0), after.formula(for: key, of: $1)))
      }
    // No rule can read `accepts`. But preparing a window that a rule opens may fail, in a function
    // or for a `$name`.
    case .accepts: return shared.allSatisfy { before.needs(of: $0) == after.needs(of: $1) }
    // What these come to depends on the event, so they are compared for each.
    case .opensFor, .isDefault: return true
    case .plistName: return true
    }
  }

  /// Where a new window for the event that `translator` reads may have another configuration.
  private func openingDifferences(_ translator: Translator) -> Formula {
    let key: JSONValue = [.string("\(translator.shape)"), .string(translator.scope)]
    if let known = openings[key] { return known }
    let rankings = space.policies.indices.map { side in
      var own = Translator(in: space, side: side, shape: translator.shape).following(translator.hop)
      own.resolving = translator.resolving
      return Ranking(own.openings, in: space.store).map { index in
        JSONValue(index.map { own.policy.configurations[$0].name })
      }
    }
    let differences = space.differences(from: rankings[0], to: rankings[1], translator.shape)
    let events = space.store.any(differences.map(\.events))
    openings[key] = events
    return events
  }
}

extension RuleStep {
  fileprivate var mayOpenAnyScene: Bool {
    isFunction || directives?.contains(where: \.opensComputedScene) == true
  }
}

extension Directive {
  var opensComputedScene: Bool { verb.argument == .configuration && configurationName == nil }
}

extension Param {
  /// Equal for two that make the same of every value. Only a screen's route reads `from`.
  var meaning: JSONValue { [.string(name), type.json, fallback] }
}

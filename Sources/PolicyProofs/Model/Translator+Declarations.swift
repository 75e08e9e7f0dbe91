import SceneCore

// What the declarations of the app and of its scenes say about an event, whichever scenes are open.
extension Translator {
  // MARK: Scenes

  /// The place of the configuration that a new window gets. Nil is an error.
  var openings: [Option<Int?>] {
    var options: [Option<Int?>] = []
    for (index, configuration) in policy.configurations.enumerated() {
      guard let condition = configuration.opensFor else { continue }
      options.append(Option(failure(of: condition.node), nil))
      options.append(Option(formula(for: condition, at: configuration.place), index))
    }
    return options.filter { $0.events != .no } + [Option(.yes, policy.defaultConfigurationIndex)]
  }

  /// A `can` or `prefers` of any one scene of `configuration`.
  func formula(for key: SceneConfiguration.ConditionKey, of configuration: SceneConfiguration)
    -> Formula
  {
    switch configuration[key] {
    case .constant(let condition):
      var own = self
      own.owner = configuration
      return own.formula(for: condition, at: configuration.place)
    case .function(let place, let function):
      return space.flag(
        "\(scope) \(identity(of: function, in: configuration))\(stamp(of: .types))",
        obstacle: .function(policy.spelling(of: key.name), of: configuration, at: place))
    }
  }

  /// The drops that some scene of `configuration` accepts.
  func isAccepted(by configuration: SceneConfiguration) -> Formula {
    switch configuration.accepts {
    case .constant(let types): return isDropped(oneOf: types)
    case .function(let place, let function):
      let literals = function.handle.map { space.functions.fingerprint($0, in: policy).literals }
      let likeliest = literals?.compactMap(\.string).first { $0.contains(".") }
      return space.flag(
        "accepts \(identity(of: function, in: configuration))\(stamp(of: .types))",
        .droppedType(likeliest ?? "public.data"),
        obstacle: .function("accepts", of: configuration, at: place))
    }
  }

  /// What may make a window of `configuration` an error: each `$name`'s use, and each function.
  func needs(of configuration: SceneConfiguration) -> Set<JSONValue> {
    var needs: Set<JSONValue> = []
    for case .function(_, let function) in [configuration.can, configuration.prefers] {
      needs.insert(identity(of: function, in: configuration))
    }
    for clause in configuration.clausesWithVariables {
      let defaults = clause.variableNames.map { configuration.userInfo[$0] ?? .null }
      needs.insert(.array([.string(clause.format)] + defaults))
    }
    if case .function(_, let function) = configuration.accepts {
      needs.insert(["accepts", identity(of: function, in: configuration)])
    }
    return needs
  }

  /// Equal for two functions that give the same for every scene.
  private func identity<Value>(
    of function: SceneFunction<Value>, in configuration: SceneConfiguration
  ) -> JSONValue {
    [
      .integer(space.functions.number(of: function, in: policy)), .string(configuration.name),
      .string(configuration.role.name), configuration.userInfoText,
    ]
  }

  // MARK: Notifications

  var isDismissal: Formula {
    guard shape.kind == .notification else { return .no }
    return first.test(FieldSteps("action_id"), is: .string(Event.dismissalActionID))
  }

  /// The dismissals, and the actions that do not bring the app forward.
  var staysInBackground: Formula {
    guard shape.kind == .notification, hop == nil else { return .no }
    let action = space.variable(for: FieldSteps("action_id"))
    let declared = policy.app.notificationActions.filter { $0.value == .background }.keys.sorted()
    // What the event says comes before what the policy declares.
    let isDeclared = store.all(store.text(action, isOneOf: declared), !space.flag(.foreground))
    return store.any(
      isDismissal, store.all(space.isSet(action), space.flag(.foreground, is: false)), isDeclared)
  }

  // MARK: Web links

  /// The `url` events whose link the associations do not give to the app.
  var hasForeignLink: Formula {
    shape.kind == .url ? isForeign(link: operand(FieldSteps.url.term)) : .no
  }

  /// The `url` events whose link gets past the associations only by its spelling.
  var hasDisguisedLink: Formula {
    shape.kind == .url ? isDisguised(link: operand(FieldSteps.url.term)) : .no
  }

  func isForeign(link: Operand) -> Formula {
    isWebLink(link, "foreign") { !$0.verdict(onLink: $1).isOwned }
  }

  func isDisguised(link: Operand) -> Formula {
    isWebLink(link, "disguised") { app, url in
      var meter = WorkMeter(seconds: Limits().time)
      return app.refusal(ofNormalFormOf: url, meter: &meter) != nil
    }
  }

  /// The associations are taken as a whole: `test` is run only on a link that is spelt out.
  private func isWebLink(
    _ link: Operand, _ name: String, _ test: @escaping (App, Identifier) -> Bool
  ) -> Formula {
    let app = policy.app
    guard app.associations != nil else { return .no }
    let holds = { (text: String) in text.isWebURL && test(app, Identifier(text)) }
    guard case .variable(let source) = link else {
      return Formula(link.constant?.string.map(holds) == true)
    }
    let flag = space.flag(
      "\(name) \(source)\(stamp(of: .links))",
      obstacle: .app("which web URLs the app's associations give it is not analysed"),
      derivation: .init(source: source) { holds($0) ? "" : .null })
    return store.all(space.isWebURL(source), flag)
  }

  // MARK: Drops

  /// The drops with an item that could open a window. The event has that item's activity and URL.
  var hasWindowContent: Formula {
    let hasActivity = !test(.activityType, is: .null)
    let declared = policy.app.activityTypes?.map { type in
      guard type.hasUnresolvedVariable else { return test(.activityType, is: .string(type)) }
      let obstacle = Obstacle.app(
        "the activity type \(type.quoted) holds a variable", help: "give its value with `--define`")
      return store.all(hasActivity, space.flag("declared \(type)", obstacle: obstacle))
    }
    var isHandled = Formula.no
    if case .variable(let url) = operand(FieldSteps.url.term) {
      let flag = space.flag(
        "handled \(url)\(stamp(of: .drops))",
        obstacle: .app("which dropped URLs the app opens is not analysed"),
        derivation: .init(source: url) { [app = policy.app] in
          app.handles(Identifier($0)) ? "" : .null
        })
      isHandled = store.all(space.isSet(url), flag)
    }
    // A hidden item leads a drop only if it is the first, and no other can open a window.
    let leading = space.variable(for: Self.firstVisibility)
    let isHidden = store.all(
      space.flag("a hidden item leads", .value("own_process", of: .field(Self.firstVisibility))),
      !store.text(leading, is: DropItem.Visibility.all.rawValue),
      store.any(DropItem.Visibility.allCases.filter { $0 != .all }.map(hasItem)))
    return store.all(!isHidden, store.any((declared ?? [hasActivity]) + [isHandled]))
  }

  private static let firstVisibility =
    FieldSteps("items") + [.index(.constant(0)), .key("visibility")]

  private func hasItem(_ visibility: DropItem.Visibility) -> Formula {
    func flag(_ visibility: DropItem.Visibility) -> Formula {
      space.flag(
        "an item is visible to \(visibility)",
        .value(.string(visibility.rawValue), of: .field(Self.firstVisibility)))
    }
    let hasAnyItem = store.any(DropItem.Visibility.allCases.map(flag))
    space.variables[store.variable(of: flag(visibility))].fact = hasAnyItem
    return flag(visibility)
  }

  /// A clause such as `ALL items.visibility == 'all'`, by which visibilities there are.
  func formula(forVisibilities clause: Comparison, against value: JSONValue) -> Formula {
    let isAll = clause.quantifier == .all
    let deciding = DropItem.Visibility.allCases.filter { visibility in
      let one = Comparison(
        .constant(.string(visibility.rawValue)), clause.op, .constant(value),
        folding: clause.folding)
      return (formula(for: one) == .yes) != isAll
    }
    return store.any(deciding.map(hasItem)).negated(if: clause.quantifier != .any)
  }

  /// Some item has a type that conforms to one of these, and so to each of its ancestors.
  func isDropped(oneOf accepted: [String]) -> Formula {
    let types = policy.app.types
    let descendants = space.acceptedTypes.filter { other in
      accepted.contains { types.conforms(other, to: $0) }
    }
    return store.any(
      (accepted + descendants).map {
        space.flag("dropped \($0.asciiLowercased)\(stamp(of: .types))", .droppedType($0))
      })
  }
}

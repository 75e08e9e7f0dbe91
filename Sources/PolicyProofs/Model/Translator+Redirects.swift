import SceneCore

// After a redirect, and for a command's own link, the rules run again. So their steps are taken
// again, reading the new target.
extension Translator {
  /// A run of the rules on a `url` event that the app made.
  struct Hop {
    /// What `keep` comes to, since the system chose for another event.
    enum Keep {
      case resolve, background
      /// The window that sent the command.
      case sender
    }

    let target: Operand
    let keep: Keep
    /// The redirects that led here, each as its rule's place and its target.
    let via: [(rule: Int, target: Operand)]
    /// Whether it stands for every hop after a redirect that is not followed.
    var isBeyond = false
    /// The target taken apart, if it is a constant.
    var link: Identifier?
  }

  /// Equal for two translators that got to the same event by the same links, and go on alike.
  var journey: String {
    guard let hop else { return scope }
    return "\(scope) \(hop.keep) \(JSONValue.array(hop.via.map { $0.target.mark ?? .null }))"
  }

  /// What `keep` would come to after a redirect from here, with the events for which it does.
  func keepsAfterRedirect(by rule: Rule) -> [Branch<Hop.Keep>] {
    if let hop { return [(.yes, hop.keep)] }
    guard shape.kind.canShowWindow else { return [(.yes, .background)] }
    let stays = staysInBackground
    return [(!stays, .resolve), (rule.readsActionID ? stays : .no, .background)]
  }

  /// The steps for the rule at `index`, which says `redirect(text)` for these events.
  func steps(ofRule index: Int, redirectingTo text: JSONValue, within events: Formula) -> [RuleStep]
  {
    let target: Operand =
      text.variable.map { .variable(space.variable(forLinkIn: $0, base: policy.app.baseURL)) }
      ?? .constant(JSONValue(text.string.flatMap(policy.app.absoluteLink)))
    let isAccepted = isAppsLink(target)
    let via = hop?.via ?? []
    let isFollowed = hop?.isBeyond != true && via.count < space.greatestDepth
    return keepsAfterRedirect(by: policy.rules[index]).flatMap { kept, keep -> [RuleStep] in
      let taken = store.all(events, kept, isAccepted)
      guard taken != .no else { return [] }
      guard isFollowed else {
        let body = RuleStep.Body.redirect(to: target.mark ?? .null, from: "\(journey) \(keep)")
        return [RuleStep(taken, body, rule: index, self)]
      }
      let loops = store.all(taken, store.any(via.map { areEqual($0.target, target) }))
      let link = target.constant?.string.map(policy.environment.identifier)
      return [RuleStep(loops, .failure, rule: index, self)]
        + steps(
          after: Hop(target: target, keep: keep, via: via + [(index, target)], link: link),
          within: taken)
    }
  }

  /// The steps for a command that no rule decides, whose target may be a link.
  var stepsOfOwnLink: [RuleStep] {
    guard shape.kind == .command, hop == nil else { return [] }
    let link = Operand.variable(space.variable(forLinkIn: EventSpace.target))
    return steps(after: Hop(target: link, keep: .sender, via: []), within: isAppsLink(link))
  }

  /// A translator for any link that a redirect may lead to, for the redirects that are not followed.
  func beyond(_ keep: Hop.Keep) -> Translator {
    let text = space.variable(named: "beyond", EventSpace.Variable(meaning: .unmodelled))
    let link = Operand.variable(space.variable(forLinkIn: text))
    return following(Hop(target: link, keep: keep, via: [], isBeyond: true))
  }

  /// The events for which `link` is a URL, and no web link that the app would not be given.
  func isAppsLink(_ link: Operand) -> Formula {
    var isURL = Formula(link.constant?.isNull == false)
    if case .variable(let source) = link {
      isURL = space.isSet(part(["scheme"], of: source))
    }
    return store.all(isURL, !isForeign(link: link), !isDisguised(link: link))
  }

  private func steps(after hop: Hop, within events: Formula) -> [RuleStep] {
    let steps = events == .no ? [] : following(hop).steps
    return steps.indices.compactMap { place in
      var step = steps[place]
      step.events = store.all(events, step.events)
      step.nesting.enter(events, isLast: place == steps.count - 1)
      return step.events == .no ? nil : step
    }
  }

  func replacingKeep(_ directive: Directive) -> Directive {
    guard let hop, directive.verb == .keep else { return directive }
    return switch hop.keep {
    case .resolve: Directive(.resolve, .value(target.mark ?? .null), data: directive.data)
    case .background: Directive(.background, data: directive.data)
    case .sender: directive
    }
  }

  /// The events for which two targets are equal. `first` must be a link.
  fileprivate func areEqual(_ first: Operand, _ second: Operand) -> Formula {
    switch (first, second) {
    case _ where first == second: return .yes
    case (.constant(let value), .variable(let variable)),
      (.variable(let variable), .constant(let value)):
      return value.string.map { store.text(variable, is: $0) } ?? .no
    case (.variable(let outer), .variable(let inner)):
      // A part of a URL is shorter than the URL, until a base or a `text` adds to it.
      let lineage = space.lineage(of: inner)
      let ways = lineage.prefix { $0 != outer }.compactMap { space.variables[$0].derivation }
      if lineage.contains(outer), ways.allSatisfy({ $0.base == nil && $0.conversion != .joined }) {
        return .no
      }
      let clause = Comparison(.subject, .equal, .subject)
      return space.flag(
        "\(outer) is \(inner)",
        .clause(clause, space.variables[outer].meaning, space.variables[inner].meaning),
        obstacle: .relatedFields)
    default: return .no
    }
  }

  // MARK: Key paths

  /// What a key path reads in the `url` event of a hop.
  func operand(ofLink path: FieldSteps) -> Operand {
    if path.field == .context { return first.operand(path.term) }
    if let text = target.constant?.string {
      return .constant(
        Event(redirecting: .launch, to: text).value(of: path.term, in: policy.environment))
    }
    guard let field = path.field else { return .unknown }
    return [.target, .identifier, .url, .urls].contains(field)
      ? operand(ofTarget: path) : .constant(Event(kind: .url).value(of: path.term))
  }

  /// What a key path reads of ``target``, which is the event's URL too if it has one.
  func operand(ofTarget path: FieldSteps) -> Operand {
    guard let path = EventShape(kind: .url, origin: .url).canonical(path) else { return .unknown }
    if path == .target { return target }
    guard let steps = path.after("identifier") else { return .unknown }
    guard case .variable(let source) = target else {
      return .constant(
        Event(kind: .launch, target: target.constant?.string).value(
          of: path.term, in: policy.environment))
    }
    return .variable(
      space.variable(forPart: steps, of: source, plusIsSpace: plusIsSpace, at: place))
  }

  /// After a redirect `origin` is the first event, and so it is for a route that takes a push.
  var hasOrigin: Bool { hop != nil || pattern != nil && shape.kind.isPush }

  /// What a key path that starts with `params`, `origin` or `system` reads.
  func operand(_ path: FieldSteps, startingWith field: RuleField, forPresence: Bool) -> Operand {
    let rest = Array(path.steps.dropFirst())
    switch field {
    case .params:
      guard rest.count == 1, let name = rest[0].key else { return .unknown }
      return capture(named: name)
    case .system:
      let whole = forPresence && rest == [.key("scene")] ? path + [.key("id")] : path
      return .variable(variable(forSystem: whole))
    case .origin:
      guard hasOrigin else { return .constant(Event(kind: .url).value(of: path.term)) }
      if rest.isEmpty, forPresence { return .constant(true) }
      guard FieldSteps(steps: rest).field != nil else { return .unknown }
      return first.operand(.path(nil, rest), forPresence: forPresence)
    }
  }

  /// The system's choice is no part of the event, so this is free until a branch pins it.
  private func variable(forSystem path: FieldSteps) -> Int {
    let name = path.term.format
    let stamp = stamp(of: .windows)
    let obstacle = Obstacle(
      "\(name.quoted) depends on the open windows, and none were found that show it", at: place)
    let index = space.variable(
      named: name + stamp,
      EventSpace.Variable(meaning: .unmodelled, obstacle: obstacle, isObject: path.isObject))
    if space.solver.untyped.insert(index).inserted {
      space.systemPaths.append((index, path, stamp))
    }
    return index
  }
}

extension RuleStep {
  /// The events that the scenes' conditions are asked about; nil unless its one decision is `resolve`.
  var resolutions: [Branch<Translator>]? {
    guard let directives, directives.count == 1, directives[0].verb == .resolve,
      let given = directives[0].argument.constant
    else { return nil }
    let variable = given.variable
    guard variable != nil || given.string != nil else { return nil }
    let target = variable.map(Translator.Operand.variable) ?? .constant(given)
    let bare = translator.resolving(target)
    guard let hop = translator.hop else { return [(.yes, bare)] }
    // For the hop's own link, it is the hop's whole event.
    let isOwnLink = translator.areEqual(hop.target, target)
    return [(isOwnLink, translator.following(hop)), (!isOwnLink, bare)].filter { $0.0 != .no }
  }
}

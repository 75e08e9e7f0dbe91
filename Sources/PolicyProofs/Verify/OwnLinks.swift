import Foundation
import SceneCore

/// The links that `link` writes for a screen, as formulas that take in all of them and few others.
struct OwnLinks {
  /// One of the screen's patterns that can be written out.
  private struct Form {
    let pattern: RoutePattern
    /// Its link, with ``placeholder`` for each capture.
    let sample: Identifier
    let shape: EventShape
    /// The step in which the screen's rule takes such a link.
    let step: RuleStep
    let place: Int
    var events = Formula.yes

    var data: JSONValue { step.directives?.first?.data.constant ?? .null }
  }

  /// It stays as it is in every part of a link.
  private static let placeholder = "zq0qz"

  let screen: Screen
  private let index: Int
  private let model: PolicyModel
  private var forms: [Form] = []
  private var space: EventSpace { model.space }
  private var store: FormulaStore { model.store }
  private var policy: Policy { model.policy }

  /// - Parameter index: The place of the screen's rule.
  init(of screen: Screen, rule index: Int, in model: PolicyModel) {
    self.screen = screen
    self.index = index
    self.model = model
    let patterns = policy.rules[index].route?.patterns ?? []
    for written in patterns {
      guard let sample = link(by: written).map(Identifier.init) else { continue }
      let shape = EventShape(kind: .url, origin: sample.isWebURL ? .activityURL : .url)
      let stage = model.appStage(shape)
      // Another of the screen's patterns may be the one that reads the link.
      for place in stage.places(
        overlapping: store.any(patterns.map(model.translator(shape).formula)))
      {
        let step = stage.options[place].value
        guard step.ruleIndex == index, step.translator.hop == nil,
          let pattern = step.translator.pattern,
          step.directives?.first?.data.constant?.isNull == false
        else { continue }
        var form = Form(pattern: written, sample: sample, shape: shape, step: step, place: place)
        // The first pattern that can carry the values is the one that is written.
        let earlier = patterns.prefix { $0 !== written }.map {
          !surelyCarries($0, form, readBy: pattern, among: patterns)
        }
        form.events = store.all([stage.options[place].events, spelling(of: form)] + earlier)
        if space.mayHold(form.events, in: shape) { forms.append(form) }
      }
    }
  }

  /// The screen's own link for the values that its rule reads in `other`, with the same context.
  func own(like other: Event) -> (event: Event, values: JSONValue)? {
    guard let text = other.target,
      let values = try? alone?.decide(Event(kind: .url, target: text)).data,
      let link = policy.link(to: values)
    else { return nil }
    var event = Event(link: link)
    event.context = other.context
    return (event, values)
  }

  /// A policy with nothing but the screen's route.
  private var alone: Policy? {
    var app = App()
    app.plusIsSpace = policy.app.plusIsSpace
    let ungated = Screen(
      name: screen.name, place: screen.place, params: screen.params, requires: nil, parent: nil)
    return try? Policy(
      app: app, configurations: [SceneConfiguration(name: "Main")], rules: [policy.rules[index]],
      screens: [ungated],
      limits: policy.limits)
  }

  // MARK: What may come first

  /// The links that the system or an earlier rule may keep from the screen, the associations aside.
  var leads: [Lead] {
    forms.flatMap { form -> [Lead] in
      let stage = model.appStage(form.shape)
      let events = store.all(form.events, isAssociated(form))
      let failures = space.branches(of: model.systemStage(form.shape), within: events).filter {
        !$0.value.reachesRules
      }
      var leads = failures.map { Lead(form.shape, plain(store.all(events, $0.events), form)) }
      for place in stage.places(overlapping: events) where place < form.place {
        let step = stage.options[place].value
        let isOwn = step.ruleIndex == index && step.translator.hop == nil && step.body != .failure
        let showsSame = step.directives?.allSatisfy {
          ($0.verb == .keep || $0.configurationName != nil) && $0.data.constant == form.data
        }
        guard !isOwn, showsSame != true || step.directives?.count != 1 else { continue }
        let taken = store.all(events, stage.events(takenBy: place))
        let function = step.isFunction ? step.rule.map(Obstacle.function) : nil
        leads.append(
          Lead(form.shape, plain(taken, form), steps: [step, form.step], obstacle: function))
      }
      return leads
    }
  }

  /// Its web links, each with an obstacle if the proof about the routes' links says nothing of it.
  var leadsPastAssociations: [Lead] {
    forms.filter(\.sample.isWebURL).map { form in
      let names = queryParams(of: form.pattern).filter { !$0.isRequired }.map {
        $0.queryName.lowercased()
      }
      let files = policy.app.associations(serving: form.sample.host ?? "")
      let components = files.flatMap { $0.file.entries(for: policy.app.id) }.flatMap(\.components)
      let readsParam =
        !names.isEmpty
        && components.contains { component in
          switch component.query {
          case .whole(let pattern): pattern != .anything
          case .items(let items):
            items.contains { names.contains($0.name.percentDecoded.lowercased()) }
          }
        }
      let isUnproved =
        readsParam || policy.app.allowed["route-not-associated"] != nil
        || form.sample.host?.contains(Self.placeholder) == true
      let obstacle = Obstacle(
        "the association files may refuse it for some of its values", at: screen.place)
      return Lead(
        form.shape, plain(form.events, form), steps: [form.step],
        obstacle: isUnproved ? obstacle : nil)
    }
  }

  private func isAssociated(_ form: Form) -> Formula {
    let translator = model.translator(form.shape)
    return store.all(!translator.hasForeignLink, !translator.hasDisguisedLink)
  }

  // MARK: How it is written

  private func queryParams(of pattern: RoutePattern) -> [Param] {
    screen.params.filter { !pattern.captures($0.name) }
  }

  private func link(by pattern: RoutePattern, hasItems: Bool = false, hasRest: Bool = true)
    -> String?
  {
    let rests = hasRest ? [] : [pattern.rest, pattern.fragment?.pattern.rest]
    return pattern.link(adding: hasItems ? [(Self.placeholder, Self.placeholder)] : []) {
      rests.contains($0) ? "" : Self.placeholder
    }
    .flatMap(policy.app.link(ofRoute:))
  }

  /// The link's text, with any run for each value.
  private func spelling(of form: Form) -> Formula {
    let withItems = queryParams(of: form.pattern).isEmpty ? [false] : [false, true]
    let texts = withItems.flatMap { hasItems in
      [true, false].map { link(by: form.pattern, hasItems: hasItems, hasRest: $0) }
    }
    // Of two `*rest`s, only one may be empty.
    guard form.pattern.rest == nil || form.pattern.fragment?.pattern.rest == nil else {
      return .yes
    }
    let outlines = texts.compactMap { $0 }.map { text in
      let pieces = text.components(separatedBy: Self.placeholder).map(PatternPiece.literal)
      return store.pattern(
        Array(pieces.joined(separator: [.anyRun])), folding: [], of: EventSpace.target)
    }
    return store.any(outlines)
  }

  /// `events`, of a link that has nothing but the screen's values, in an event that has only a context.
  private func plain(_ events: Formula, _ form: Form) -> Formula {
    let event = Event(link: form.sample.text)
    let items = Dictionary(queryParams(of: form.pattern).map { ($0.queryName, $0) }) { first, _ in
      first
    }
    let used = Set(store.atoms(in: space.possible(events, in: form.shape)).map(\.variable)).sorted()
    let facts = used.map { variable -> Formula in
      if case .field(let path) = space.variables[variable].meaning,
        space.variables[variable].derivation == nil
      {
        let isOfLink =
          [.context, .target, .url, .urls].contains(path.field)
          || path.steps.contains(.key("identifier")) || path == FieldSteps("activity")
          || path == FieldSteps("activity", "url")
        return isOfLink ? .yes : space.formula(variable, is: event.value(of: path.term))
      }
      if space.variables[variable].meaning == .part([.key("wrapped")], of: .field(.target)) {
        // Only a host can make it another link's wrapping, since its values are percent-encoded.
        if case .capture = form.pattern.host { return .yes }
        return ["http", "https"].contains(form.sample.host) ? .yes : !space.isSet(variable)
      }
      guard let derivation = space.variables[variable].derivation,
        derivation.source == EventSpace.target,
        let part = derivation.part
      else { return .yes }
      switch part {
      case .query(let name) where form.pattern.query.contains { $0.name == name }: return .yes
      case .query(let name):
        guard let param = items[name] else { return !space.isSet(variable) }
        let one = ValueType(param.type.base, choices: param.type.choices)
        return store.implies(
          space.isSet(variable), space.converting(JSONValue(variable: variable), to: one).fits)
      case .fragment where form.pattern.fragment == nil, .user, .port:
        return space.formula(variable, is: part.value(in: form.sample))
      default: return .yes
      }
    }
    return store.all([events, !space.flag(.handoff)] + facts)
  }

  // MARK: Which pattern is written

  /// The events whose values `pattern` is sure to carry, so that no later one is written for them.
  ///
  /// - Parameter reader: The pattern that has read those values from a link.
  private func surelyCarries(
    _ pattern: RoutePattern, _ form: Form, readBy reader: RoutePattern, among all: [RoutePattern]
  ) -> Formula {
    let translator = model.translator(form.shape)
    let base = policy.app.baseURL.map(Identifier.init)
    let matches = translator.formula(for: pattern)
    guard link(by: pattern) != nil,
      pattern.head != .anyTarget || base?.host != nil,
      !all.prefix(while: { $0 !== pattern }).contains(where: {
        space.mayOverlap(matches, translator.formula(for: $0))
      })
    else { return .no }
    return store.all(
      pattern.captures.map { capture in
        guard let type = screen.params[capture.name]?.type, type.count != .list else { return .no }
        let slot = pattern.slot(of: capture.name)
        // A text that has just come out of one `*rest` fits another.
        if slot == .rest, type.base == .string, reader === form.pattern,
          reader.slot(of: capture.name) == .rest
        {
          return .yes
        }
        guard case .one(let constraint) = slot else { return .no }
        return space.events(for: form.data[capture.name] ?? .null) {
          fits($0, of: type, constraint, translator)
        }
      })
  }

  private func fits(
    _ value: JSONValue, of type: ValueType, _ constraint: RoutePattern.Constraint,
    _ translator: Translator
  ) -> Formula {
    guard let variable = value.variable else {
      let text = value.plainText ?? ""
      return Formula(
        !text.isEmpty && !text.leavesFolder
          && RoutePattern.Segment.capture("", constraint).matches(text))
    }
    let isSafe = store.all(
      store.isText(variable), !translator.leavesFolder(variable, or: ["", ".", ".."]))
    switch (constraint, type.base) {
    case (.text, .int), (.text, .number), (.text, .bool), (.text, .uuid), (.uuid, .uuid):
      return space.isSet(variable)
    case (.text, .string), (.text, .oneOf), (.text, .url): return isSafe
    case (.integer, .int): return store.atom(.atLeast(0), of: variable)
    case (.oneOf(let texts), _):
      return store.all(isSafe, store.text(variable, isOneOf: texts))
    default: return .no
    }
  }
}

extension RoutePattern {
  /// The sort of place that a capture has.
  fileprivate enum Slot: Equatable {
    case host, rest
    /// A segment or a query item, or the middle of one. Each can hold what a segment can.
    case one(Constraint)
  }

  fileprivate func slot(of name: String) -> Slot? {
    if case .capture(name, _) = host { return .host }
    if rest == name { return .rest }
    for segment in segments + query.compactMap(\.value) {
      switch segment {
      case .capture(name, let constraint), .affixed(name, let constraint, _, _):
        return .one(constraint)
      default: break
      }
    }
    return fragment?.pattern.slot(of: name)
  }
}

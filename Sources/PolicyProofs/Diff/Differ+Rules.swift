import SceneCore

// The rules, given the same choice of the system's.
//
// Only the edited steps are compared. That is sound because a step counts as edited unless all that
// it rests on is the same: its events, its body, and its `Footing` in the declarations.
extension Differ {
  /// What of the policy's declarations the engine reads to apply a step.
  enum Footing: Hashable {
    /// These values, and nothing else.
    case only([JSONValue])
    /// Anything that a rule can find out.
    case everything
  }

  /// A step's decisions, with all else that their effect depends on.
  struct Ruling: Hashable {
    let body: RuleStep.Body
    let footing: Footing
    /// For `resolve`, which event it is on.
    let scope: String?

    init(_ body: RuleStep.Body, of step: RuleStep) {
      self.body = body
      footing = step.footing
      scope =
        step.directives?.contains { $0.verb == .resolve } == true ? step.translator.scope : nil
    }
  }

  /// The steps of both policies for one shape of event.
  struct Edit {
    let old: Ranking<RuleStep>
    let new: Ranking<RuleStep>
    /// Outside these events, the same steps apply in the same order.
    var events: Formula
    /// The edited steps, the new policy's first.
    let edited: [RuleStep]

    init(from old: Ranking<RuleStep>, to new: Ranking<RuleStep>, in differ: Differ) {
      self.old = old
      self.new = new
      let places = old.map(differ.ruling).edits(making: new.map(differ.ruling))
      edited = places.new.map { new.options[$0].value } + places.old.map { old.options[$0].value }
      events = differ.store.any(edited.map(\.events))
    }
  }

  /// Compares two lists of steps for any windows.
  func suspectRules(
    from old: Ranking<RuleStep>, to new: Ranking<RuleStep>, _ shape: EventShape,
    within scope: Formula,
    after entrances: [RuleStep] = []
  ) {
    let edit = Edit(from: old, to: new, in: self)
    suspectDependants(new.steps, shape, within: scope)
    guard edit.events != .no else { return }
    let constants = [old, new].map { Ranking($0.steps.filter { !$0.mayPass }, in: store) }
    let differences = space.differences(
      from: constants[0].map(ruling), to: constants[1].map(ruling),
      within: scope, shape
    ) { $0.body.mayPromise || !options.asksOnlyCompatibility }
    for difference in differences {
      guard let (earlier, later, example) = difference.found else {
        suspect("budget", Lead(shape, difference.events, obstacle: .budget))
        continue
      }
      let events = store.all(
        difference.events, eventsTellingApart(earlier, later, among: difference.events, shape))
      var (subject, lead) = blame(events, like: example, in: edit, shape)
      lead.counts = [earlier.footing, later.footing].flatMap(\.limits)
      if let source = entrances.first?.rule, let edited = cause(among: edit.edited) {
        let cause =
          "rule \(edited.name.quoted) has changed, and rule \(source.name.quoted) may redirect to it"
        subject = "redirects"
        lead.steps = entrances + lead.steps
        lead.obstacle = Obstacle(cause, at: edited.place, help: Obstacle.searchHelp)
      }
      let isIndirect = options.asksOnlyCompatibility && subject == Self.declarationsSubject
      suspect(subject, lead, weight: entrances.isEmpty && !isIndirect ? .own : .sideEffect)
    }
    suspectFunctions(in: edit, shape, within: scope, after: entrances)
  }

  /// A function's redirect, or one that is not followed, may lead to any rule for URLs.
  func suspectRulesBeyond(_ stage: Ranking<RuleStep>, _ shape: EventShape) {
    for (events, translator, entrances) in models[1].stagesBeyond(stage) {
      let stages = models.map {
        Ranking($0.translator(shape).following(translator.hop).steps, in: store)
      }
      suspectRules(from: stages[0], to: stages[1], shape, within: events, after: entrances)
    }
  }

  /// Finds the edit that makes the policies decide `events` differently, from the constant steps
  /// that take `example` if every function passes.
  func blame(_ events: Formula, like example: Assignment, in edit: Edit, _ shape: EventShape)
    -> (subject: String, lead: Lead)
  {
    let stages = [edit.old, edit.new].map { stage in
      stage.places(overlapping: events).map { stage.options[$0].value }
    }
    let steps = stages.compactMap {
      $0.first { !$0.mayPass && store.holds($0.events, under: example) }
    }
    let cause = steps.reversed().lazy.compactMap(edits.cause).first
    var lead = Lead(shape, events, steps: steps, at: cause?.place ?? new.app.place)
    guard let cause else {
      lead.obstacle = Obstacle(Self.editedDeclarations, help: Obstacle.searchHelp)
      return (Self.declarationsSubject, lead)
    }
    if steps.count == 2,
      steps[0].events == steps[1].events || steps.allSatisfy({ !$0.fields.isEmpty })
    {
      lead.obstacle = Obstacle(
        steps.contains { !$0.fields.isEmpty }
          ? "decisions with `field` are not written alike"
          : "the decisions are not written alike, and no event was found that shows a difference",
        at: lead.place)
    } else if stages.joined().contains(where: {
      $0.isFunction && space.mayOverlap(events, $0.events)
    }) {
      lead.obstacle = Obstacle(
        "rule \(cause.name.quoted) has changed, and no event was found that shows a difference and "
          + "that the Lua functions before it pass on", at: cause.place, help: Obstacle.searchHelp)
    }
    // One edit is one change. But a release's findings name each old route whose links would break.
    if options.asksOnlyCompatibility, shape.kind == .url, let route = steps.first?.taker,
      route.route != nil
    {
      return ("route \(route.name)", lead)
    }
    return (Self.subject(forEditTo: cause), lead)
  }

  private static let declarationsSubject = "declarations"
  private static let editedDeclarations =
    "the app or its scenes are declared otherwise, and no event was found that shows a difference"

  static func subject(forEditTo rule: Rule) -> String { "edit \(rule.name)" }

  /// The rule to blame for steps that differ: one that was edited, if any of them has one.
  func cause(among steps: [RuleStep]) -> Rule? {
    steps.lazy.compactMap(edits.cause).first ?? steps.lazy.compactMap(\.rule).first
  }

  /// Outside these events, two decisions that are written differently come to the same with any
  /// windows, as `keep` and `reuse` do in an app with one.
  private func eventsTellingApart(
    _ old: Ruling, _ new: Ruling, among events: Formula, _ shape: EventShape
  ) -> Formula {
    let branches = models[1].branches(shape, within: events).filter(\.value.reachesRules)
    let anyChoice = space.systemPaths.isEmpty ? .yes : store.any(branches.map(\.events))
    guard case (.constant(let before), .constant(let after)) = (old.body, new.body),
      let oldNames = FewWindows.names(in: before), let newNames = FewWindows.names(in: after),
      let few = space.fewWindows(naming: oldNames + newNames)
    else { return anyChoice }
    var known: [JSONValue: Bool] = [:]
    let telling = branches.filter { _, choice in
      guard let choice else { return true }
      let tells =
        known[few.sort(of: choice)]
        ?? few.trials(after: choice).contains { routers, system in
          let effects = zip(routers, [before, after]).map {
            (try? $0.decision(by: "", $1, kind: shape.kind, system: system))?.effect
          }
          return effects[0] != effects[1]
        }
      known[few.sort(of: choice)] = tells
      return tells
    }
    return telling.count == branches.count ? anyChoice : store.any(telling.map(\.events))
  }

  // MARK: Steps that are written alike

  /// The events for which a step may act otherwise, only because the app or its scenes are declared
  /// otherwise.
  func eventsExposingEditedDeclarations(to step: RuleStep) -> Formula {
    guard step.footing == .everything else { return .no }
    if step.isFunction, !space.agreement.holds(on: .functions) { return step.events }
    return store.all(step.events, space.agreement.exceptions(to: step))
  }

  /// Suspects the steps that are written alike, but may act otherwise under other declarations.
  func suspectDependants(_ steps: [RuleStep], _ shape: EventShape, within scope: Formula) {
    lazy var edited = space.agreement.shared.filter {
      $0.userInfo != $1.userInfo || $0.limit != $1.limit
    }
    for step in steps {
      // A function that catches an error can see its lines, which fingerprints leave out.
      let catches =
        step.isFunction && old.runtime !== new.runtime
        && step.rule?.function.map { space.functions.fingerprint($0, in: new).catchesErrors }
          == true
      let exposing = eventsExposingEditedDeclarations(to: step)
      let isExposed = exposing != .no
      guard isExposed || catches else { continue }
      let subject = step.rule.map { "rule \($0.name.quoted)" } ?? "a rule"
      let obstacle = Obstacle(
        "the app or its scenes are declared otherwise, and \(subject) may depend on that",
        at: step.rule?.place ?? SourcePlace(), help: Obstacle.searchHelp)
      var lead = Lead(
        shape, store.all(scope, isExposed ? exposing : step.events), steps: [step],
        obstacle: obstacle, configurations: edited.map(\.new.name))
      lead.counts = edited.flatMap { [$0.old.limit, $0.new.limit] }.compactMap { $0 }
      suspect(isExposed ? "scenes" : "errors", lead, weight: isExposed ? .sideEffect : .precaution)
    }
  }
}

extension RuleStep {
  var footing: Differ.Footing {
    let policy = translator.policy
    switch body {
    // The steps beyond a redirect have footings of their own.
    case .failure, .redirect: return .only([])
    case .function, .unedited: return .everything
    case .constant(let directives):
      var values: [JSONValue] = []
      for directive in directives.isEmpty ? [Directive(.keep)] : directives {
        switch directive.verb {
        case .activate, .close, .closeSystem, .background, .ignore, .hold, .external: break
        case .resolve, .redirect: return .everything
        case .keep:
          // A command that no window sent goes to one of the app's, or opens the default.
          guard translator.shape.kind == .command else { break }
          values += [JSONValue(policy.defaultConfiguration?.name), translator.frame]
        case .open, .reuse:
          guard let name = directive.configurationName else { return .everything }
          values += [JSONValue(policy.configuration(named: name)?.limit), translator.frame]
        }
      }
      return .only(values)
    }
  }
}

extension Translator {
  /// Equal for two policies that allow as many of the app's windows, and count the same as such.
  fileprivate var frame: JSONValue { .string(stamp(of: .roles)) }
}

extension Differ.Footing {
  fileprivate var limits: [Int] {
    if case .only(let values) = self { values.compactMap(\.integer) } else { [] }
  }
}

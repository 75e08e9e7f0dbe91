import SceneCore

/// One way in which a rule can take an event of some shape, if no earlier step has.
struct RuleStep {
  enum Body: Hashable {
    case failure
    /// The decisions, with a mark in place of each `field`. None leaves the system's choice.
    case constant([Directive])
    /// By its number in the ``FunctionCatalog``, and all that bears on it and on what it returns.
    /// It may pass.
    case function(Int, input: JSONValue)
    /// Rules that a ``Slice`` leaves out, and the event that they get. They may all pass.
    case unedited(run: Int, input: String)
    /// A redirect that is not followed.
    case redirect(to: JSONValue, from: String)
  }

  var events: Formula
  let body: Body
  /// The rule's place in its policy; nil where none decides.
  let ruleIndex: Int?
  /// What its key paths mean.
  let translator: Translator
  /// Whether the engine refuses the link here, and asks the rule nothing.
  private(set) var isRefusal = false
  var nesting = Nesting()

  init(_ events: Formula, _ body: Body, rule: Int?, _ translator: Translator) {
    self.events = events
    self.body = body
    self.translator = translator
    ruleIndex = rule
  }

  init(refusing events: Formula, atRule rule: Int?, _ translator: Translator) {
    self.init(events, .constant([Directive(.ignore)]), rule: rule, translator)
    isRefusal = true
  }

  var rule: Rule? { ruleIndex.map { translator.policy.rules[$0] } }

  var directives: [Directive]? {
    if case .constant(let directives) = body { directives } else { nil }
  }

  var isFunction: Bool {
    if case .function = body { true } else { false }
  }

  /// Whether the model cannot see into it, so that it may decide anything or leave the event to the
  /// later steps.
  var mayPass: Bool {
    if case .unedited = body { true } else { isFunction }
  }

  /// The rule that takes the link; nil if a rule only redirected to a link that none takes.
  var taker: Rule? { ruleIndex == translator.hop?.via.last?.rule ? nil : rule }

  /// Whether the rules may run again after it, on a link that the steps know nothing of.
  var mayLeadBeyond: Bool {
    if case .redirect = body { return true }
    guard isFunction, let rule else { return false }
    return translator.space.functions.mayRedirect(rule, in: translator.policy)
  }

  /// The variables that the fields of its decisions read.
  var fields: [Int] {
    (directives ?? []).flatMap { [$0.argument, $0.data] }.flatMap { $0.constant?.variables ?? [] }
  }
}

extension Ranking<RuleStep> {
  convenience init(_ steps: [RuleStep], in store: FormulaStore) {
    let options = steps.map { step in
      var option = Option(step.events, step, isCertain: !step.mayPass)
      option.nesting = step.nesting
      return option
    }
    self.init(options, in: store)
  }

  var steps: [RuleStep] { options.map(\.value) }
}

// The app stage, in the order of the engine's `AppStage`.
extension Translator {
  /// Every rule's steps in order, and then those for no rule.
  var steps: [RuleStep] {
    let isDisguised = hop == nil ? store.all(hasDisguisedLink, !space.flag(.handoff)) : .no
    // When no rule takes a redirect's link, the rule that redirected keeps it.
    let isRedirected = hop.map { $0.isBeyond || !$0.via.isEmpty } == true
    let undecided = RuleStep.Body.constant(isRedirected ? [replacingKeep(Directive(.keep))] : [])
    let all =
      [RuleStep(refusing: isDisguised, atRule: nil, self)]
      + stepsOfRules + stepsOfOwnLink
      + [RuleStep(.yes, undecided, rule: hop?.via.last?.rule, self)]
    return all.filter { $0.events != .no }
  }

  func steps(ofRule index: Int) -> [RuleStep] {
    let rule = policy.rules[index]
    var own = self
    own.place = rule.place
    own.isForScreen = rule.screen != nil
    var ways = [(events: Formula.yes, translator: own)]
    for key in Rule.Key.allCases {
      switch key {
      case .on: if !rule.kinds.contains(kind) { return [] }
      case .route:
        guard let patterns = rule.route?.patterns else { continue }
        let matches = store.firsts(of: patterns.map(own.formula(for:)))
        ways = zip(patterns, matches).filter { $1 != .no }.map { pattern, events in
          var matching = own
          matching.pattern = pattern
          return (store.all(events, mayGoSomewhere(by: rule)), matching)
        }
      case .when, .decide: break
      }
    }
    return ways.flatMap { $0.translator.steps(ofRule: index, within: $0.events) }
  }

  /// The events for which `rule` may follow a link or need a window.
  func mayGoSomewhere(by rule: Rule) -> Formula {
    shape.kind != .notification || hop != nil || rule.readsActionID ? .yes : !staysInBackground
  }

  private func steps(ofRule index: Int, within events: Formula) -> [RuleStep] {
    let rule = policy.rules[index]
    var steps = [
      RuleStep(refusing: store.all(events, hasUnsafeCapture), atRule: index, self),
      RuleStep(store.all(events, failure(of: rule.when?.node)), .failure, rule: index, self),
    ]
    let applies = store.all(events, formula(for: rule.when, at: rule.place))
    guard applies != .no else { return steps }
    switch rule.body {
    case .function(let handle, _):
      let number = space.functions.number(ofRuleFunction: handle, in: policy)
      // Where the rule may not go anywhere, the engine drops such a result.
      let goes = mayGoSomewhere(by: rule)
      for (events, mayGo) in [(goes, true), (!goes, false)] {
        let body = RuleStep.Body.function(number, input: [input(of: rule), .bool(mayGo)])
        steps.append(RuleStep(store.all(applies, events), body, rule: index, self))
      }
    case .constant(let written):
      steps += self.steps(ofRule: index, giving: written, within: applies)
    }
    return steps
  }

  /// What a rule's function is given. A `field` in its result may name a capture of any of the
  /// route's patterns, and is an error for any other.
  private func input(of rule: Rule) -> JSONValue {
    let names = Set((rule.route?.patterns ?? []).flatMap(\.captures).map(\.name))
    return [
      .string(journey + meaning(of: .params) + meaning(of: .origin)), JSONValue(names.sorted()),
    ]
  }

  /// The steps in which the rule at `index` comes to `written` for these events, and does not pass.
  func steps(ofRule index: Int, giving written: [Directive], within given: Formula) -> [RuleStep] {
    let goes =
      written.contains(where: \.verb.goesSomewhere) ? mayGoSomewhere(by: policy.rules[index]) : .yes
    let marked = written.map {
      Directive(
        $0.verb, .value(marking($0.argument, isLink: $0.verb == .redirect)),
        data: .value(marking($0.data)))
    }
    guard let first = marked.first else { return [] }
    let targets = marked.filter { $0.verb.argument == .target }.map {
      space.isPresent($0.argument.constant ?? .null)
    }
    let events = store.all([given, goes] + targets)
    if first.verb == .external {
      return webLinks.map {
        RuleStep(
          store.all(events, $0), .constant([Directive(.external, .value($1))]), rule: index, self)
      }
    }
    let argument = first.argument.constant ?? .null
    return (marked.count == 1 ? argument.cases : [(.yes, argument)]).flatMap { chosen, argument in
      let takes = store.all(events, chosen)
      let directives =
        [Directive(first.verb, .value(argument), data: first.data)] + marked.dropFirst()
      return first.verb == .redirect
        ? steps(ofRule: index, redirectingTo: argument, within: takes)
        : steps(ofRule: index, admitting: directives, within: takes)
    }
  }

  /// The link that `external()` gives to the browser, for the events that have one.
  private var webLinks: [Branch<JSONValue>] {
    guard shape.kind.canShowWindow else { return [] }
    var links = [FieldSteps.url, FieldSteps("activity", "url")].map { operand($0.term) }
    if case .variable(let text) = target {
      links.append(.variable(space.variable(forLinkIn: text)))
    }
    let areWeb = links.map { link in
      if case .variable(let text) = link {
        space.isWebURL(text)
      } else {
        Formula(link.constant?.string?.isWebURL == true)
      }
    }
    return Array(zip(store.firsts(of: areWeb), links.map { $0.mark ?? .null }))
  }
}

import SceneCore

/// The variables that stand for an event, and the search for an event that makes a formula true.
///
/// Variables are taken as independent, and a clause that is not regular is a free truth value. So
/// the formulas allow every real event and some unreal ones: "there is none" is a proof, while a
/// solution counts only once the engine confirms it.
final class EventSpace {
  struct Variable {
    indirect enum Meaning: Equatable {
      case field(FieldSteps)
      /// A key path of `identifier`, for the text of another variable.
      case part([Term.PathStep], of: Meaning)
      /// True when it is not nil, as are the rest: this list has this member.
      case member(Meaning, JSONValue)
      /// Something that holds when another variable has this value.
      case value(JSONValue, of: Meaning)
      /// A clause that is not analysed holds. Its sides are given where they are variables.
      case clause(Comparison, Meaning?, Meaning?)
      /// Some item of a drop has this type.
      case droppedType(String)
      /// A fact that a witness cannot be built to have.
      case unmodelled
    }

    var meaning: Meaning
    /// Why a solution that relies on it may not be real.
    var obstacle: Obstacle?
    var derivation: Derivation?
    /// What holds between it and others in every event.
    var fact = Formula.yes
    /// Whether it is another variable's text, spelt otherwise. A witness needs only one of the two.
    var isRespelling = false
    /// Whether it is a table with keys, or nil.
    var isObject = false
    /// For a link made with `text`: its pieces, with nil for each percent-encoded field.
    var outline: [String?]?
  }

  /// The target's variable. The solver settles it first, so a witness has the shortest target.
  static let target = 0

  let solver: Solver
  /// One, or an old one and a new one. A policy's place here is its *side*.
  let policies: [Policy]
  var variables: [Variable] = []
  private var indexes = ByteTable()
  private(set) lazy var samples = Samples(from: policies)
  private(set) lazy var functions = FunctionCatalog(policies)
  let effort: Effort
  private(set) lazy var agreement = Agreement(in: self)
  private(set) lazy var acceptedTypes =
    policies.flatMap(\.configurations).flatMap { $0.accepts.constant ?? [] }.withoutRepeats
  /// The variables that stand for parts of the system's choice.
  var systemPaths: [(variable: Int, path: FieldSteps, stamp: String)] = []
  /// The most segments that a route spells out.
  private(set) lazy var longestRoute =
    policies.flatMap(\.rules).flatMap { $0.route?.patterns ?? [] }.map(\.segments.count).max() ?? 0
  /// Redirects are followed this far, or only once where many rules could multiply the ways.
  private(set) lazy var greatestDepth =
    policies.contains { $0.rules.count(where: \.mayBranch) > 4 } ? 1 : 3
  /// The variables that the decisions in question copy into their data.
  var fieldsToFill: [Int] = []
  /// What an atom implies about a derived variable, by the atom's code and that variable.
  var consequences: [[Int]: Formula] = [:]
  /// How a route's pattern matches a variable's text, by the two of them.
  var matches: [JSONValue: RouteMatch] = [:]
  /// The variables whose numbers have no fraction.
  var wholeNumbers: Set<Int> = []
  /// The rules that models look into; nil for all.
  var slice: Slice?
  var knownFewWindows: [JSONValue: FewWindows?] = [:]

  var store: FormulaStore { solver.store }
  /// The side of the new policy, or of the only one.
  var newestSide: Int { policies.count - 1 }

  init(policies: [Policy], budget: Int) {
    self.policies = policies
    solver = Solver(budget: budget)
    effort = Effort(budget: budget, for: policies)
    _ = variable(for: .target)
    // Before the activity, so that a drop is tried with no URL first.
    _ = variable(for: .url)
  }

  /// - Parameter fact: What holds between it and others in every event. Asked only for a new one.
  func variable(
    named name: String, _ make: @autoclosure () -> Variable, fact: (Int) -> Formula = { _ in .yes }
  ) -> Int {
    if let known = indexes.value(for: name) { return known }
    let variable = make()
    let index = variables.count
    variables.append(variable)
    indexes.insert(name, value: index)
    let holds = fact(index)
    variables[index].fact = holds
    return index
  }

  /// For a key path that does not start with `identifier`.
  func variable(
    for path: FieldSteps, at place: SourcePlace = SourcePlace(), plusIsSpace: Bool = false
  ) -> Int {
    let name = path.term.format
    let isDerived = path.after("activity", "identifier") != nil
    let obstacle = Obstacle("\(name.quoted) is taken apart from the activity", at: place)
    return variable(
      named: "field \(name)\(isDerived && plusIsSpace ? "+" : "")",
      Variable(meaning: .field(path), obstacle: isDerived ? obstacle : nil, isObject: path.isObject)
    ) { index in
      // Proofs cover only the contexts that every policy's `app.context` allows.
      let key = path.after("context").flatMap { $0.count == 1 ? $0[0].key : nil }
      let types = policies.compactMap { policy in key.flatMap { policy.app.context?[$0]?.type } }
      if types.isEmpty, !path.isText { solver.untyped.insert(index) }
      return store.all(types.map { typing(index, as: $0) })
    }
  }

  /// Whether no policy takes the event's context for an error.
  func allows(contextOf event: Event) -> Bool {
    policies.allSatisfy { policy in
      event.context.allSatisfy { $1.isNull || policy.app.context?[$0]?.type.describes($1) != false }
    }
  }

  func isSet(_ variable: Int) -> Formula { !store.atom(.isNil, of: variable) }

  /// A truth value that nothing constrains. Those with the same name are the same.
  func flag(
    _ name: String, _ meaning: Variable.Meaning = .unmodelled, obstacle: Obstacle? = nil,
    derivation: Derivation? = nil
  ) -> Formula {
    let flag = Variable(meaning: meaning, obstacle: obstacle, derivation: derivation)
    return isSet(variable(named: "flag \(name)", flag))
  }

  /// The event gives this value for one of its flags.
  func flag(_ field: EventField, is value: Bool = true) -> Formula {
    flag("\(field.rawValue) \(value)", .value(.bool(value), of: .field(FieldSteps(field.rawValue))))
  }

  /// Whether some event of `shape` may satisfy `formula`.
  func mayHold(_ formula: Formula, in shape: EventShape) -> Bool {
    !solver.isImpossible(possible(formula, in: shape))
  }

  /// Whether the two may hold together. It is called often, so it skips the facts that relate an
  /// event's fields, and may say yes where ``mayHold(_:in:)`` would say no.
  func mayOverlap(_ first: Formula, _ second: Formula) -> Bool {
    first != .no && second != .no
      && (first == .yes || second == .yes || !solver.isImpossible(store.all(first, second)))
  }

  /// The likeliest reason that a solution of `formula` is not real.
  func obstacle(in formula: Formula) -> Obstacle {
    // What two apps do alike is the least likely cause of a difference between them.
    if policies.count > 1, agreement.holds(on: .drops), let clause = clauseObstacle(in: formula) {
      return clause
    }
    return appObstacle(in: formula) ?? clauseObstacle(in: formula) ?? .relatedFields
  }

  /// What is not known about the app, if no solution can do without it. The formula of every drop
  /// and link mentions some such thing, and it seldom matters.
  private func appObstacle(in formula: Formula) -> Obstacle? {
    let used = usedVariables(in: formula).filter { variables[$0].obstacle?.isAboutApp == true }
    guard !used.isEmpty, solver.isImpossible(store.regardless(of: used.contains, formula)) else {
      return nil
    }
    return used.last.flatMap { variables[$0].obstacle }
  }

  /// A clause of `formula` that is not analysed exactly.
  private func clauseObstacle(in formula: Formula) -> Obstacle? {
    let used = usedVariables(in: formula).filter { variables[$0].obstacle?.isAboutApp == false }
    let unmodelled = used.last {
      switch variables[$0].meaning {
      case .unmodelled, .clause: true
      default: false
      }
    }
    return (unmodelled ?? used.last).flatMap { variables[$0].obstacle }
  }

  private func usedVariables(in formula: Formula) -> [Int] {
    Set(store.atoms(in: store.simplifying(formula)).map(\.variable)).sorted()
  }

  /// `formula`, with what holds between its fields in every event of `shape`.
  func possible(_ formula: Formula, in shape: EventShape) -> Formula {
    guard formula != .no else { return .no }
    let hasTarget = isSet(Self.target)
    var facts = [formula]
    func has(_ path: FieldSteps) -> Formula {
      shape.canonical(path).map { isSet(variable(for: $0)) } ?? .no
    }
    if shape.varies(.type) { facts.append(has(FieldSteps("type"))) }
    if shape.kind == .intent { facts.append(hasTarget) }
    if shape.kind == .url { facts.append(has(.url)) }
    if shape.isRetargetedLink { facts.append(isWebURL(variable(for: .url))) }
    if shape.kind == .activity { facts.append(has(.activityType)) }
    if shape.origin == .activityTarget || shape.origin == .activityURL {
      facts += [hasTarget, has(.activityType)]
    }
    if shape.origin == .url, !shape.varies(.url) { facts.append(!hasTarget) }

    var atoms = variables.count > 2 ? store.atoms(in: store.all(facts)) : []
    var visited: Set<Int> = []
    var latest = atoms
    while !latest.isEmpty {
      let fresh = Set(latest.map(\.variable)).sorted().flatMap(lineage).filter {
        visited.insert($0).inserted
      }
      let known = fresh.map { variables[$0].fact }.filter { $0 != .yes }
      facts += known
      latest = known.isEmpty ? [] : store.atoms(in: store.all(known))
      atoms += latest
    }
    var seen: Set<Formula> = []
    atoms = atoms.filter { seen.insert($0.formula).inserted }
    facts += atoms.filter { wholeNumbers.contains($0.variable) }.map(isWhole)
    for index in Set(atoms.map(\.variable)).sorted() {
      guard case .field(let path) = variables[index].meaning, path.isText else { continue }
      if path.field == .activity { facts.append(store.implies(isSet(index), has(.activityType))) }
      let givesTarget = [.url, FieldSteps("activity", "target"), FieldSteps("activity", "url")]
      if givesTarget.contains(path) { facts.append(store.implies(isSet(index), hasTarget)) }
    }
    facts += atoms.filter { spellsNoURL($0.formula, of: $0.variable, in: shape) }.map {
      !$0.formula
    }
    if shape.kind == .activity {
      // With a URL, it would be a `url` event.
      let isBrowsing = store.text(variable(for: .activityType), is: SceneActivity.browsingWebType)
      if atoms.contains(where: { $0.formula == isBrowsing }) {
        facts.append(!store.all(isBrowsing, has(FieldSteps("activity", "url"))))
      }
    }
    return store.all(facts + self.facts(aboutDerivedIn: atoms))
  }

  /// That a whole number is not between the two that are nearest to an atom's bound.
  private func isWhole(variable: Int, atom: Formula) -> Formula {
    let below: Double
    switch store.nodes[atom.node].content {
    case .atom(.atLeast(let bound)): below = bound.rounded(.up) - 1
    case .atom(.atMost(let bound)): below = bound.rounded(.down)
    default: return .yes
    }
    return store.any(
      !isSet(variable), store.atom(.atMost(below), of: variable),
      store.atom(.atLeast(below + 1), of: variable))
  }

  /// Whether `atom` asks a valid URL for a space or a letter that is not ASCII, which none has.
  private func spellsNoURL(_ atom: Formula, of index: Int, in shape: EventShape) -> Bool {
    let urls = [FieldSteps.url, FieldSteps("activity", "url")]
    let isURL =
      index == Self.target
      ? shape.origin == .url || shape.origin == .activityURL
      : isLink(index) || urls.contains { variables[index].meaning == .field($0) }
    return isURL && store.names(atom) { $0 <= 0x20 || $0 >= 0x7F }
  }
}

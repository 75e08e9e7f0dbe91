import SceneCore

/// Turns conditions into formulas, for one shape of event.
struct Translator {
  /// What a term comes to.
  enum Operand: Equatable {
    case constant(JSONValue)
    case variable(Int)
    case unknown

    var constant: JSONValue? {
      if case .constant(let value) = self { value } else { nil }
    }

    /// How it stands in a decision's data.
    var mark: JSONValue? {
      if case .variable(let variable) = self { JSONValue(variable: variable) } else { constant }
    }
  }

  let space: EventSpace
  /// The policy's place in the space.
  let side: Int
  let shape: EventShape
  /// What `resolve` was given. The event then has that target and nothing else.
  var resolving: Operand?
  /// Set for the `url` event on which the rules run again.
  var hop: Hop?
  /// The pattern of the rule's route that matched, whose captures `params` reads.
  var pattern: RoutePattern?
  /// Whether that is a screen's route, whose `*rest` is decoded.
  var isForScreen = false
  /// Where the condition is declared, for messages.
  var place = SourcePlace()
  /// The configuration whose `$name`s are not known.
  var owner: SceneConfiguration?
  /// The values that the event's flags are assumed to have.
  private var flags: [EventField: Bool] = [:]
  /// The clause as its author wrote it, where another is translated in its place.
  private var quoted: Comparison?

  init(in space: EventSpace, side: Int = 0, shape: EventShape) {
    self.space = space
    self.side = side
    self.shape = shape
  }

  var policy: Policy { space.policies[side] }
  var store: FormulaStore { space.store }
  var plusIsSpace: Bool { space.policies[side].environment.plusIsSpace }
  var target: Operand { resolving ?? hop?.target ?? .variable(EventSpace.target) }

  /// For the event that came first, outside any rule.
  var first: Translator { Translator(in: space, side: side, shape: shape) }

  /// For the event of `hop`, outside any rule. With nil, for the event that came first.
  func following(_ hop: Hop?) -> Translator {
    var next = first
    next.hop = hop
    return next
  }

  /// The kind of event that the rules see.
  var kind: Event.Kind { hop == nil ? shape.kind : .url }

  /// Equal for two translators of one shape that read the same event.
  var scope: String {
    "\(resolving == nil ? "" : shape.kind.rawValue) \(hop != nil) \(target.mark ?? .null)"
  }

  /// For the event that `resolve(target)` asks about, which has its kind and nothing else.
  func resolving(_ target: Operand) -> Translator {
    var bare = Translator(in: space, side: side, shape: EventShape(kind: kind))
    bare.resolving = target
    return bare
  }

  /// Equal for two translators in which these terms read the same.
  func reading(of terms: [Term]) -> String {
    let fields = Set(terms.flatMap(\.flattened).compactMap(\.ruleField))
    let readsQuery =
      plusIsSpace
      && terms.flatMap(\.flattened).contains {
        $0.subjectPath?.contains(.key("identifier")) == true
      }
    return scope + RuleField.allCases.filter(fields.contains).map(meaning(of:)).joined()
      + (readsQuery ? "+" : "")
  }

  /// All that settles what a key path that starts with `field` reads, besides the event.
  func meaning(of field: RuleField) -> String {
    switch field {
    case .params: " \(params) \(isForScreen)"
    case .origin: " \(hasOrigin)"
    case .system: stamp(of: .windows)
    }
  }

  /// For the name of a variable, so that two policies share it only if they agree on `topic`.
  func stamp(of topic: Agreement.Topic) -> String {
    space.agreement.holds(on: topic) ? "" : " side \(side)"
  }

  /// The events whose flag `field` is true, as rules see it.
  func truth(of field: EventField) -> Formula {
    field == .foreground ? !staysInBackground : space.flag(field)
  }

  func test(_ path: FieldSteps, is value: JSONValue) -> Formula {
    formula(for: Comparison(path.term, .equal, .constant(value)))
  }

  func formula(for condition: Condition?, at place: SourcePlace) -> Formula {
    var placed = self
    placed.place = place
    return condition.map { placed.formula(for: $0.node) } ?? .yes
  }

  func formula(for node: PredicateNode) -> Formula {
    switch node {
    case .constant(let truth): Formula(truth)
    case .not(let inner): !formula(for: inner)
    case .and(let parts): store.all(parts.map(formula(for:)))
    case .or(let parts): store.any(parts.map(formula(for:)))
    case .comparison(let clause): formula(for: clause)
    }
  }

  func formula(for clause: Comparison) -> Formula {
    if let field = unassumedFlag(in: clause) {
      // A flag has two values, so the clause is exact for each.
      return store.any(
        [true, false].map { value in
          var assuming = self
          assuming.flags[field] = value
          return store.all(truth(of: field).negated(if: !value), assuming.formula(for: clause))
        })
    }
    if clause.op == .notEqual, clause.quantifier == nil {
      var equality = clause
      equality.op = .equal
      var quoting = self
      quoting.quoted = quoted ?? clause
      return !quoting.formula(for: equality)
    }
    let testsNil = clause.op == .equal && clause.quantifier == nil
    let left = operand(clause.left, forPresence: testsNil && clause.right == .constant(.null))
    let right = operand(clause.right, forPresence: testsNil && clause.left == .constant(.null))
    switch (left, right) {
    case (.constant(let left), .constant(let right)):
      var closed = clause
      closed.left = .constant(left)
      closed.right = .constant(right)
      let truth = try? Condition(.comparison(closed)).evaluate(on: .null, in: policy.environment)
      return truth.map(Formula.init) ?? unmodelled(clause)
    case (.constant(let list), _) where clause.quantifier != nil:
      let each = list.innerValues.map { member in
        formula(
          for: Comparison(.constant(member), clause.op, clause.right, folding: clause.folding))
      }
      return clause.quantifier == .all
        ? store.all(each) : store.any(each).negated(if: clause.quantifier == .notAny)
    case (.variable(let variable), .constant(let value)):
      return formula(for: clause, testing: variable, against: value) ?? unmodelled(clause)
    case (.constant(let value), .variable(let variable)):
      return formula(for: clause, testing: value, against: variable) ?? unmodelled(clause)
    default: return unmodelled(clause)
    }
  }

  /// - Parameter forPresence: Whether all that is asked is if the term is nil.
  func operand(_ term: Term, forPresence: Bool = false) -> Operand {
    if let value = term.constant { return .constant(value) }
    if term == .subject { return target }
    if let field = term.eventField, let value = flags[field] { return .constant(.bool(value)) }
    if isFixed(term) { return .constant(Event(kind: shape.kind).value(of: term)) }
    guard let steps = term.subjectPath,
      term.children.allSatisfy({ $0 == .subject || $0.constant != nil }),
      !steps.contains(.index(.subject))
    else { return .unknown }
    var path = FieldSteps(steps: steps)
    if let field = term.ruleField {
      return operand(path, startingWith: field, forPresence: forPresence)
    }
    if forPresence, path == FieldSteps("identifier") { path = .target }
    if forPresence, path == FieldSteps("activity") { path = .activityType }
    if hop != nil { return operand(ofLink: path) }
    if resolving != nil { return operand(ofTarget: path) }
    if shape.isBrowsing, path == .activityType {
      return .constant(.string(SceneActivity.browsingWebType))
    }
    guard let canonical = shape.canonical(path) else { return .constant(.null) }
    return canonical.field == .identifier
      ? operand(ofTarget: canonical)
      : .variable(space.variable(for: canonical, at: place, plusIsSpace: plusIsSpace))
  }

  /// A free truth value, shared by the clauses that are sure to agree with this one.
  func unmodelled(_ clause: Comparison) -> Formula {
    var name = name(of: clause)
    var obstacle = Obstacle.clause(quoted ?? clause, at: place)
    if clause.op == .conformsTo { name += stamp(of: .types) }
    for key in clause.variableNames {
      name += " \(JSONValue(owner?.name)) \(owner?.userInfo[key] ?? .null)"
      obstacle = .variable(key, at: place)
    }
    guard clause.variableNames.isEmpty else {
      return store.all(space.flag(name, obstacle: obstacle), targetsThatMayMeet(clause))
    }
    let sides = [clause.left, clause.right].map { term -> Int? in
      if case .variable(let variable) = operand(term) { variable } else { nil }
    }
    let meanings = sides.map { $0.map { space.variables[$0].meaning } }
    var derivation: EventSpace.Derivation?
    if let source = sides[0], clause.right.constant != nil {
      // The same clause may read another variable in events of another shape.
      name += " \(source)"
      derivation = EventSpace.Derivation(source: source) { [environment = policy.environment] in
        var closed = clause
        closed.left = .constant(.string($0))
        return Self.flagValue(of: closed, in: environment)
      }
    }
    return space.flag(
      name, .clause(clause, meanings[0], meanings[1]), obstacle: obstacle, derivation: derivation)
  }

  private func name(of clause: Comparison) -> String {
    "\(reading(of: [clause.left, clause.right])) \(clause.format)"
  }

  /// The value of the flag that stands for a clause of two constants.
  static func flagValue(of clause: Comparison, in environment: Evaluation.Environment = .standard)
    -> JSONValue?
  {
    (try? Condition(.comparison(clause)).evaluate(on: .null, in: environment)).map {
      $0 ? "" : JSONValue.null
    }
  }

  /// What `SELF == 'doc/' + $id` and its like say of the target, whatever the scene.
  private func targetsThatMayMeet(_ clause: Comparison) -> Formula {
    guard clause.left == .subject, clause.quantifier == nil,
      case .arithmetic = clause.right, case .variable(let subject) = target,
      [.equal, .beginsWith, .endsWith, .contains].contains(clause.op)
    else { return .yes }
    let middle = clause.right.children.flatMap { piece in
      piece.constant?.string.map { PatternPiece.literal(clause.folding.fold($0)) } ?? [.anyRun]
    }
    guard middle.contains(where: { $0 != .anyRun }) else { return .yes }
    let before: [PatternPiece] = clause.op == .equal || clause.op == .beginsWith ? [] : [.anyRun]
    let after: [PatternPiece] = clause.op == .equal || clause.op == .endsWith ? [] : [.anyRun]
    return store.pattern(before + middle + after, folding: clause.folding, of: subject)
  }

  /// The events for which evaluating `node` is an error: a field gives `MATCHES` a bad pattern.
  func failure(of node: PredicateNode?) -> Formula {
    switch node {
    case nil, .constant: return .no
    case .not(let inner): return failure(of: inner)
    case .and(let parts), .or(let parts):
      let failures = parts.map(failure(of:))
      guard failures.contains(where: { $0 != .no }) else { return .no }
      let stopsAtTruth = if case .or = node { true } else { false }
      let goesOn = parts.map { formula(for: $0).negated(if: stopsAtTruth) }
      return store.any(parts.indices.map { store.all(goesOn[..<$0] + [failures[$0]]) })
    case .comparison(let clause):
      guard clause.op == .matches, clause.right.constant == nil else { return .no }
      var meaning = EventSpace.Variable.Meaning.unmodelled
      var needs: [Formula] = []
      switch operand(clause.right) {
      case .constant(let value): needs.append(Formula(value.string != nil))
      case .variable(let pattern):
        meaning = .value("(", of: space.variables[pattern].meaning)
        needs.append(store.isText(pattern))
      case .unknown: break
      }
      switch operand(clause.left) {
      case .constant(let value): needs.append(Formula(!value.isNull))
      case .variable(let text):
        needs.append(clause.quantifier == nil ? store.isText(text) : space.isSet(text))
      case .unknown: break
      }
      let name = "fails \(name(of: clause))"
      return store.all(needs + [space.flag(name, meaning, obstacle: .clause(clause, at: place))])
    }
  }

  private func unassumedFlag(in clause: Comparison) -> EventField? {
    guard resolving == nil, hop == nil else { return nil }
    return [clause.left, clause.right].compactMap(\.eventField).first {
      $0.valueType == .flag && shape.varies($0) && flags[$0] == nil
    }
  }

  /// Whether the term has the same value for every event of the shape.
  private func isFixed(_ term: Term) -> Bool {
    if case .variable = term { return false }
    if term == .subject { return false }
    guard let steps = term.subjectPath else { return term.children.allSatisfy(isFixed) }
    guard hop == nil, let field = FieldSteps(steps: steps).field else { return false }
    let varies = resolving == nil ? shape.varies(field) : field == .target || field == .identifier
    return !varies
      && steps.allSatisfy { if case .index(let index) = $0 { isFixed(index) } else { true } }
  }
}

extension Term {
  /// The field of the event that this term reads whole.
  fileprivate var eventField: EventField? {
    subjectPath.flatMap { $0.count == 1 ? FieldSteps(steps: $0).field : nil }
  }
}

extension Event {
  func value(of term: Term, in environment: Evaluation.Environment = .standard) -> JSONValue {
    var evaluation = Evaluation(of: self, in: environment)
    return CompiledTerm(term).value(&evaluation)
  }
}

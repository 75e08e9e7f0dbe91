import SceneCore

// What each operator means between a variable and a constant. Nil is for what is not modelled.
extension Translator {
  /// `'text' CONTAINS SELF` lists every part of the text, so the text must be short.
  private static let longestListedText = 120

  func formula(for clause: Comparison, testing variable: Int, against value: JSONValue) -> Formula?
  {
    let folding = clause.folding
    if let quantifier = clause.quantifier {
      if space.variables[variable].meaning == .field(FieldSteps("items", "visibility")) {
        return formula(forVisibilities: clause, against: value)
      }
      guard isUntyped(variable) else { return Formula(quantifier != .any) }
      guard clause.op == .equal, quantifier != .all else { return nil }
      return membership(of: value, in: variable, folding).negated(if: quantifier == .notAny)
    }
    switch clause.op {
    case .equal: return equality(variable, value, folding)
    case .in: return membership(of: variable, in: value, folding)
    case .contains: return containment(of: value, in: variable, folding)
    case .beginsWith: return text(variable, [], value, [.anyRun], folding)
    case .endsWith: return text(variable, [.anyRun], value, [], folding)
    case .like:
      guard let pattern = value.string else { return .no }
      var meter = WorkMeter(seconds: .infinity)
      let wildcard = Wildcard(like: pattern, folding: folding, meter: &meter)
      return store.pattern(PatternPiece.pieces(of: wildcard), folding: folding, of: variable)
    case .less, .lessOrEqual, .greater, .greaterOrEqual: return order(variable, clause.op, value)
    case .between:
      guard let bounds = value.array, bounds.count == 2 else { return .no }
      guard let low = order(variable, .greaterOrEqual, bounds[0]),
        let high = order(variable, .lessOrEqual, bounds[1])
      else { return nil }
      return store.all(low, high)
    case .matches:
      let start = folding.isEmpty ? PatternExample.requiredStart(of: value.string ?? "") : ""
      return store.all(store.text(variable, is: start, then: [.anyRun]), unmodelled(clause))
    case .notEqual, .conformsTo, .typeEquals: return nil
    }
  }

  func formula(for clause: Comparison, testing value: JSONValue, against variable: Int) -> Formula?
  {
    let folding = clause.folding
    switch clause.op {
    case .equal: return equality(variable, value, folding)
    case .contains: return membership(of: variable, in: value, folding)
    case .in: return containment(of: value, in: variable, folding)
    case .beginsWith, .endsWith: return parts(of: value, clause.op, equalTo: variable, folding)
    case .less: return order(variable, .greater, value)
    case .lessOrEqual: return order(variable, .greaterOrEqual, value)
    case .greater: return order(variable, .less, value)
    case .greaterOrEqual: return order(variable, .lessOrEqual, value)
    default: return nil
    }
  }

  private func isUntyped(_ variable: Int) -> Bool { space.solver.untyped.contains(variable) }

  /// An operand that is empty once folded makes such a test false.
  private func text(
    _ variable: Int, _ before: [PatternPiece], _ operand: JSONValue, _ after: [PatternPiece],
    _ folding: Folding
  ) -> Formula {
    let middle = PatternPiece.literal(folding.fold(operand.string ?? ""))
    guard !middle.isEmpty else { return .no }
    return store.pattern(before + middle + after, folding: folding, of: variable)
  }

  private func equality(_ variable: Int, _ value: JSONValue, _ folding: Folding) -> Formula? {
    if value.isNull { return !space.isSet(variable) }
    if let wanted = value.string {
      return store.pattern(
        PatternPiece.literal(folding.fold(wanted)), folding: folding, of: variable)
    }
    guard isUntyped(variable) else { return .no }
    return value.exactDouble.map { store.number(variable, is: $0) }
  }

  private func order(_ variable: Int, _ op: Comparison.Operator, _ value: JSONValue) -> Formula? {
    guard value.string == nil else { return nil }
    guard isUntyped(variable) else { return .no }
    guard let bound = value.exactDouble else { return nil }
    let atLeast = store.atom(.atLeast(bound), of: variable)
    let atMost = store.atom(.atMost(bound), of: variable)
    switch op {
    case .less: return store.all(atMost, !atLeast)
    case .greater: return store.all(atLeast, !atMost)
    default: return op == .lessOrEqual ? atMost : atLeast
    }
  }

  private func membership(of variable: Int, in value: JSONValue, _ folding: Folding) -> Formula? {
    guard let members = value.array ?? value.object?.values else {
      return parts(of: value, .contains, equalTo: variable, folding)
    }
    let options = members.compactMap { equality(variable, $0, folding) }
    return options.count == members.count ? store.any(options) : nil
  }

  private func containment(of value: JSONValue, in variable: Int, _ folding: Folding) -> Formula {
    store.any(
      text(variable, [.anyRun], value, [.anyRun], folding),
      membership(of: value, in: variable, folding))
  }

  private func membership(of value: JSONValue, in variable: Int, _ folding: Folding) -> Formula {
    guard isUntyped(variable) else { return .no }
    let list = space.variables[variable]
    let derivation = list.derivation.map { derivation in
      EventSpace.Derivation(source: derivation.source) { text in
        let test = derivation.value(text).map {
          Comparison(.constant($0), .equal, .constant(value), folding: folding, quantifier: .any)
        }
        return test.flatMap { Self.flagValue(of: $0) }
      }
    }
    let member = space.flag(
      "\(variable) has \(folding.rawValue) \(value)", .member(list.meaning, value),
      derivation: derivation)
    return store.all(store.atom(.isCollection, of: variable), member)
  }

  /// The variable is a start, an end or any part of a constant text, and is not empty.
  private func parts(
    of value: JSONValue, _ op: Comparison.Operator, equalTo variable: Int, _ folding: Folding
  ) -> Formula? {
    let whole = PatternPiece.literal(folding.fold(value.string ?? ""))
    guard whole.count <= Self.longestListedText else { return nil }
    var options: [Formula] = []
    for start in whole.indices where start == 0 || op != .beginsWith {
      for end in start..<whole.count where end == whole.count - 1 || op != .endsWith {
        options.append(store.pattern(Array(whole[start...end]), folding: folding, of: variable))
      }
    }
    return store.any(options)
  }
}

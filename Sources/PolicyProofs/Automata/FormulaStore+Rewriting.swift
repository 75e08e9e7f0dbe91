import SceneCore

extension FormulaStore {
  /// What is left of `formula` once `variable` has `value`. It must have no lower variable.
  func settling(_ variable: Int, to value: JSONValue, in formula: Formula) -> Formula {
    rewriting(formula) { part in
      guard self.variable(of: part) == variable else { return part }
      guard case .atom(let atom) = nodes[part.node].content else { return nil }
      return Formula(holds(atom, at: part, of: value) != part.isNegated)
    }
  }

  func holds(_ formula: Formula, under assignment: Assignment) -> Bool {
    var rest = formula
    while rest != .yes, rest != .no {
      let first = variable(of: rest)
      rest = settling(first, to: assignment[first] ?? .null, in: rest)
    }
    return rest == .yes
  }

  /// A formula that implies `formula` whatever values the `doubtful` variables have.
  func regardless(of doubtful: (Int) -> Bool, _ formula: Formula) -> Formula {
    rewriting(formula) { part in
      parts(of: part) != nil ? nil : doubtful(variable(of: part)) ? .no : part
    }
  }

  /// The same statement, with each part of the conjunction taken as true inside the others.
  ///
  /// This settles, without a search, most of what two versions of a policy have in common.
  func simplifying(_ formula: Formula) -> Formula {
    var current = formula
    for _ in 0..<8 {
      guard !current.isNegated, let conjuncts = parts(of: current) else { break }
      let facts = Set(conjuncts)
      // Only a smaller fact can occur inside a part, so no two are used to remove each other.
      let next = all(
        conjuncts.map { conjunct in
          guard parts(of: conjunct) != nil else { return conjunct }
          return rewriting(conjunct) { part in
            if part == conjunct { return nil }
            return facts.contains(part) ? .yes : facts.contains(!part) ? .no : nil
          }
        })
      if next == current { break }
      current = next
    }
    return current
  }

  /// Every atom in `formula`, with its variable.
  func atoms(in formula: Formula) -> [(variable: Int, formula: Formula)] {
    var found: [(variable: Int, formula: Formula)] = []
    var pending = [formula]
    var seen = Set([formula.node])
    while let next = pending.popLast() {
      switch nodes[next.node].content {
      case .atom: found.append((variable(of: next), next.negated(if: next.isNegated)))
      case .all(let parts): pending += parts.filter { seen.insert($0.node).inserted }
      }
    }
    return found
  }

  /// Replaces parts from the top down. `replace` sees each with the sign that it has in the whole,
  /// and returns nil to look inside it.
  private func rewriting(_ formula: Formula, _ replace: (Formula) -> Formula?) -> Formula {
    var done: [Formula: Formula] = [:]
    func visit(_ part: Formula) -> Formula {
      work += 1
      if let replacement = replace(part) { return replacement }
      guard let inner = parts(of: part) else { return part }
      if let known = done[part] { return known }
      let sign = part.isNegated
      var rewritten: [Formula] = []
      for child in inner {
        rewritten.append(visit(child.negated(if: sign)).negated(if: sign))
        if rewritten.last == .no { break }
      }
      let result = rewritten == inner ? part : all(rewritten).negated(if: sign)
      done[part] = result
      return result
    }
    return visit(formula)
  }

  private func holds(_ atom: Atom, at formula: Formula, of value: JSONValue) -> Bool {
    switch atom {
    case .isNil: return value.isNull
    case .isCollection: return value.array != nil || value.object != nil
    case .atLeast(let bound): return value.exactDouble.map { $0 >= bound } ?? false
    case .atMost(let bound): return value.exactDouble.map { $0 <= bound } ?? false
    case .text(let folding, _, _):
      guard let text = value.string else { return false }
      if text.isEmpty { return nodes[formula.node].toHold.least == 0 }
      let scalars = folding.fold(text).unicodeScalars.map(\.value)
      return remainders(of: formula.negated(if: formula.isNegated), after: scalars)
        .contains { nodes[$0.node].toHold.least == 0 }
    }
  }
}

extension JSONValue {
  /// A number or a boolean as predicates compare it, if a `Double` tells it from its neighbours.
  var exactDouble: Double? {
    let number: Double? =
      switch self {
      case .bool(let flag): flag ? 1 : 0
      case .integer(let number): Double(number)
      case .double(let number): number
      default: nil
      }
    return number.flatMap { abs($0) < 0x1p52 ? $0 : nil }
  }
}

import SceneCore

extension FormulaStore {
  func implies(_ premise: Formula, _ conclusion: Formula) -> Formula { any(!premise, conclusion) }

  /// Exactly one of the two holds.
  func differ(_ first: Formula, _ second: Formula) -> Formula {
    first == second ? .no : any(all(first, !second), all(!first, second))
  }

  /// For each option, where it is the first to hold.
  func firsts(of options: [Formula]) -> [Formula] {
    var rest = Formula.yes
    return options.map { option in
      defer { rest = all(rest, !option) }
      return all(rest, option)
    }
  }

  /// The text that an atom's variable must start with, and whether that is all of it. Nil unless the
  /// atom is a pattern with no folding.
  func literal(of atom: Formula) -> (text: String, isWhole: Bool)? {
    var text = String.UnicodeScalarView()
    var next = atom
    while case .atom(.text(let folding, let piece, let rest)) = nodes[next.node].content,
      folding.isEmpty
    {
      guard case .scalar(let value) = piece, let scalar = Unicode.Scalar(value) else {
        return (String(text), piece == .end)
      }
      text.append(scalar)
      next = rest
    }
    return nil
  }

  func text(_ variable: Int, is text: String, then rest: [PatternPiece] = []) -> Formula {
    pattern(PatternPiece.literal(text) + rest, folding: [], of: variable)
  }

  func text(_ variable: Int, isOneOf texts: [String]) -> Formula {
    any(texts.map { text(variable, is: $0) })
  }

  /// Whether an atom is a pattern that spells out a scalar which passes `test`.
  func names(_ atom: Formula, scalarWhere test: (UInt32) -> Bool) -> Bool {
    var next = atom
    while case .atom(.text(_, let piece, let rest)) = nodes[next.node].content {
      if case .scalar(let scalar) = piece, test(scalar) { return true }
      next = rest
    }
    return false
  }

  func names(_ atom: Formula, otherThan alphabet: String) -> Bool {
    names(atom) { scalar in !alphabet.unicodeScalars.contains { $0.value == scalar } }
  }

  /// The variable is a text that fits `outline`, in which each `*` stands for any run.
  func text(_ variable: Int, fits outline: String) -> Formula {
    let pieces = outline.unicodeScalars.map { $0 == "*" ? PatternPiece.anyRun : .scalar($0.value) }
    return pattern(pieces, folding: [], of: variable)
  }

  func number(_ variable: Int, is value: Double) -> Formula {
    all(atom(.atLeast(value), of: variable), atom(.atMost(value), of: variable))
  }

  func isText(_ variable: Int) -> Formula { pattern([.anyRun], folding: [], of: variable) }
}

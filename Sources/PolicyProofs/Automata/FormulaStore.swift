import SceneCore

/// Builds formulas, and keeps each distinct one once.
///
/// There is one connective, the conjunction, with its parts flattened and sorted. That normal form
/// is what makes a formula's derivatives finite, so that they serve as an automaton's states.
final class FormulaStore {
  enum Content {
    case all([Formula])
    case atom(Atom)
  }

  /// How many more scalars a node's first variable needs.
  struct Distance {
    /// A lower bound, which leads to the shortest text.
    var least = 0
    /// A guess, which leads to some text sooner.
    var likely = 0
  }

  struct Node {
    let content: Content
    /// The lowest variable in it. Variables are settled in that order.
    let variable: Int
    var toHold = Distance()
    var toFail = Distance()
  }

  private struct AtomKey: Hashable {
    let variable: Int
    let atom: Atom
  }

  private(set) var nodes = [Node(content: .all([]), variable: .max)]
  private var conjunctions = ConjunctionTable()
  private var atoms: [AtomKey: Formula] = [:]

  /// The scalars that patterns name, for each folding in use.
  private(set) var scalars: [Folding: Set<UInt32>] = [:]
  /// Built on demand, and dropped with `knownMoves` when a pattern names a new scalar.
  var knownAlphabet: Alphabet?
  var knownMoves: [Moves?] = []
  /// The nodes whose moves the running search has worked out.
  var recentMoves: [Int] = []
  /// Steps so far. Each takes bounded time and memory.
  var work = 0

  func variable(of formula: Formula) -> Int { nodes[formula.node].variable }

  func distance(of formula: Formula, along variable: Int) -> Distance {
    guard nodes[formula.node].variable == variable else { return Distance() }
    return formula.isNegated ? nodes[formula.node].toFail : nodes[formula.node].toHold
  }

  /// The parts of a conjunction, or of a negated one; nil for an atom.
  func parts(of formula: Formula) -> [Formula]? {
    if case .all(let parts) = nodes[formula.node].content { parts } else { nil }
  }

  func atom(_ atom: Atom, of variable: Int) -> Formula {
    let key = AtomKey(variable: variable, atom: atom)
    if let known = atoms[key] { return known }
    var node = Node(content: .atom(atom), variable: variable)
    if case .text(_, let piece, let rest) = atom, piece != .end {
      let length = nodes[rest.node].toHold.least + (piece == .anyRun ? 0 : 1)
      node.toHold = Distance(least: length, likely: length)
    }
    let formula = add(node)
    atoms[key] = formula
    return formula
  }

  /// The variable is a string that, once folded, is all of `pieces`.
  func pattern(_ pieces: [PatternPiece], folding: Folding, of variable: Int) -> Formula {
    var named = scalars.removeValue(forKey: folding)
    let countBefore = named?.count
    named = named ?? []
    var formula = atom(.text(folding, .end, rest: .yes), of: variable)
    var following = PatternPiece.end
    for piece in pieces.reversed() where piece != .anyRun || following != .anyRun {
      if case .scalar(let scalar) = piece { named?.insert(scalar) }
      formula = atom(.text(folding, piece, rest: formula), of: variable)
      following = piece
    }
    if named?.count != countBefore {
      knownAlphabet = nil
      knownMoves = []
    }
    scalars[folding] = named
    return formula
  }

  func all(_ formulas: Formula...) -> Formula { all(formulas) }
  func any(_ formulas: Formula...) -> Formula { any(formulas) }
  func any(_ formulas: [Formula]) -> Formula { !all(formulas.map { !$0 }) }

  func all(_ formulas: [Formula]) -> Formula {
    if formulas.count == 1 { return formulas[0] }
    if formulas.contains(.no) { return .no }
    var flat: [Formula] = []
    flat.reserveCapacity(formulas.count)
    for formula in formulas {
      if !formula.isNegated, case .all(let parts) = nodes[formula.node].content {
        flat += parts
      } else {
        flat.append(formula)
      }
    }
    work += 4 + flat.count
    guard flat.count > 1 else { return flat.first ?? .yes }
    flat.sort { $0.code < $1.code }
    var count = 1
    for index in 1..<flat.count where flat[index] != flat[count - 1] {
      if flat[index] == !flat[count - 1] { return .no }
      flat[count] = flat[index]
      count += 1
    }
    flat.removeLast(flat.count - count)
    guard count > 1 else { return flat[0] }
    let hash = ConjunctionTable.hash(of: flat)
    let known = conjunctions.node(withHash: hash) { parts(of: Formula(code: $0 << 1)) == flat }
    return known.map { Formula(code: $0 << 1) } ?? addConjunction(flat, hash: hash)
  }

  /// Forgets what the running search has added: its moves, and the nodes from `count` on.
  func truncate(to count: Int) {
    conjunctions.removeNodes(from: count)
    nodes.removeLast(nodes.count - count)
    for index in recentMoves { knownMoves[index] = nil }
    recentMoves.removeAll()
  }

  private func addConjunction(_ parts: [Formula], hash: Int) -> Formula {
    var first = Int.max
    for part in parts { first = min(first, variable(of: part)) }
    var node = Node(content: .all(parts), variable: first)
    node.toFail = Distance(least: .max, likely: .max)
    for part in parts {
      let hold = distance(of: part, along: first)
      let fail = distance(of: !part, along: first)
      node.toHold.least = max(node.toHold.least, hold.least)
      node.toHold.likely = min(node.toHold.likely + hold.likely, 1 << 30)
      node.toFail.least = min(node.toFail.least, fail.least)
      node.toFail.likely = min(node.toFail.likely, fail.likely)
    }
    let formula = add(node)
    conjunctions.insert(formula.node, hash: hash)
    return formula
  }

  private func add(_ node: Node) -> Formula {
    work += 16
    nodes.append(node)
    return Formula(code: (nodes.count - 1) << 1)
  }
}

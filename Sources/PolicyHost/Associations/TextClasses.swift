import SceneCore

/// Sorts all texts by which of some patterns they match, and finds the shortest of each sort.
///
/// Two texts of one sort are alike to every pattern, so trying one of each is as good as trying all.
struct TextClasses {
  indirect enum Piece {
    case scalar(Unicode.Scalar)
    /// One character, or with `repeats` any number of them.
    case any(repeats: Bool, crossesSlash: Bool)
    case oneOf([[Piece]])
    case oneOrMore([Piece])

    static func text(_ text: String) -> [Piece] { text.unicodeScalars.map(scalar) }
    static func character(among text: String) -> Piece {
      .oneOf(text.unicodeScalars.map { [.scalar($0)] })
    }
  }

  struct Sample {
    let text: String
    /// The places of the patterns that match it.
    let matches: Set<Int>
  }

  private struct State {
    var moves: [Unicode.Scalar: [Int]] = [:]
    var onAny: [(next: Int, crossesSlash: Bool)] = []
    /// The states that it reaches with no character.
    var free: [Int] = []
    var accepts: Int?
  }

  /// How far into a segment a path is. No sample has an empty segment, `.` or `..`.
  private enum Spot: Hashable {
    case beforeRoot, root, start, dot, twoDots, name

    var mayEnd: Bool { self == .root || self == .name }

    func after(_ scalar: Unicode.Scalar) -> Spot? {
      switch (self, scalar) {
      case (.beforeRoot, _): scalar == "/" ? .root : nil
      case (_, "?"), (_, "#"): nil
      case (_, "/"): self == .name ? .start : nil
      case (.root, "."), (.start, "."): .dot
      case (.dot, "."): .twoDots
      default: .name
      }
    }
  }

  private struct Position: Hashable {
    let states: [Int]
    /// Nil for text that is no path.
    let spot: Spot?
  }

  private var states = [State()]

  init(_ patterns: [[Piece]]) {
    for (index, pattern) in patterns.enumerated() {
      let end = link(add(pattern, after: link(0)))
      states[end].accepts = index
    }
  }

  /// One text of each sort, the shortest first. Nil if that takes more than `budget`, which it spends.
  func samples(arePaths: Bool, budget: inout Int) -> [Sample]? {
    let start = Position(states: closure([0]), spot: arePaths ? .beforeRoot : nil)
    var queue = [(position: start, text: "")][...]
    var seen: Set = [start]
    var sorts: Set<Set<Int>> = []
    var samples: [Sample] = []
    while let (position, text) = queue.popFirst() {
      let matches = Set(position.states.compactMap { states[$0].accepts })
      if position.spot?.mayEnd != false, sorts.insert(matches).inserted {
        samples.append(Sample(text: text, matches: matches))
      }
      for scalar in alphabet(at: position) {
        let spot = position.spot?.after(scalar)
        guard spot != nil || !arePaths else { continue }
        let next = Position(states: closure(step(from: position.states, by: scalar)), spot: spot)
        budget -= 10 + position.states.count + next.states.count
        guard budget > 0 else { return nil }
        if seen.insert(next).inserted { queue.append((next, text + String(scalar))) }
      }
    }
    return samples
  }

  /// The characters that some pattern names here, after one that stands for all the others.
  private func alphabet(at position: Position) -> [Unicode.Scalar] {
    let named = Set(position.states.flatMap { states[$0].moves.keys }).union(["/"])
    let other = "xyzabcdefghijklmnopqrstuvw1234567890-_~XYZ!,;".unicodeScalars.first {
      !named.contains($0)
    }
    return (other.map { [$0] } ?? []) + named.sorted()
  }

  private func step(from current: [Int], by scalar: Unicode.Scalar) -> [Int] {
    current.flatMap { state in
      states[state].moves[scalar, default: []]
        + states[state].onAny.filter { $0.crossesSlash || scalar != "/" }.map(\.next)
    }
  }

  /// Only the states that read or accept are kept, so that equal positions are seen to be.
  private func closure(_ given: [Int]) -> [Int] {
    var reached = Set(given)
    var pending = given
    while let state = pending.popLast() {
      pending += states[state].free.filter { reached.insert($0).inserted }
    }
    return reached.filter {
      !states[$0].moves.isEmpty || !states[$0].onAny.isEmpty || states[$0].accepts != nil
    }.sorted()
  }

  // MARK: Building

  private mutating func newState() -> Int {
    states.append(State())
    return states.count - 1
  }

  /// A new state that `state` reaches with no character.
  private mutating func link(_ state: Int) -> Int {
    let next = newState()
    states[state].free.append(next)
    return next
  }

  /// Returns the state at which the pieces end.
  private mutating func add(_ pieces: [Piece], after start: Int) -> Int {
    var end = start
    for piece in pieces {
      let from = end
      switch piece {
      case .scalar(let scalar):
        end = newState()
        states[from].moves[scalar, default: []].append(end)
      case .any(let repeats, let crossesSlash):
        end = repeats ? link(from) : newState()
        states[repeats ? end : from].onAny.append((end, crossesSlash))
      case .oneOf(let options):
        end = newState()
        for option in options {
          let last = add(option, after: from)
          states[last].free.append(end)
        }
      case .oneOrMore(let inner):
        let first = link(from)
        let last = add(inner, after: first)
        states[last].free.append(first)
        end = link(last)
      }
    }
    return end
  }
}

extension LinkPattern {
  /// - Parameter keepsToSegments: Whether only a last `*` crosses slashes, as its author likely meant.
  func pieces(in component: LinkComponent, variables: Variables, keepsToSegments: Bool = false)
    -> [TextClasses.Piece]
  {
    elements.enumerated().flatMap { index, element -> [TextClasses.Piece] in
      switch element {
      case .anyScalar: return [.any(repeats: false, crossesSlash: !keepsToSegments)]
      case .anyRun:
        let run = TextClasses.Piece.any(
          repeats: true, crossesSlash: !keepsToSegments || index == elements.count - 1)
        return keepsToSegments && index == 0 ? [.oneOf([[], [.scalar("/")]]), run] : [run]
      case .variable(let name):
        let values = variables[name] ?? Self.builtIn(name) ?? []
        return [.oneOf(values.map { $0.pieces(in: component, variables: [:]) })]
      case .scalar(let scalar):
        let text = String(scalar)
        guard scalar.isASCII, scalar != " " else {
          return TextClasses.Piece.text(
            component.isPercentEncoded ? text : text.percentEncoded(as: .value))
        }
        let hasCases =
          !component.isCaseSensitive && !keepsToSegments && scalar.properties.isAlphabetic
        return [
          hasCases ? .character(among: text.lowercased() + text.uppercased()) : .scalar(scalar)
        ]
      }
    }
  }
}

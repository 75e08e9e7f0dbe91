/// Finds the scenes whose condition holds for a target, without trying them one by one.
///
/// A condition is split at its top-level `OR`s. Equality and prefix clauses from all scenes go into
/// two tables; only what is left over is evaluated. Scenes are known by rank, frontmost first.
final class ConditionIndex: Sendable {
  enum Matches {
    case nothing
    /// An index into `groups`: the usual answer, which needs no allocation.
    case group(Int)
    case several([Int])
  }

  /// Each distinct set of scenes that one key leads to, in order of rank.
  let groups: [[Int]]
  private let unconditional: Int?
  private let exact: ByteTable
  private let prefixes: ByteTable
  /// Each length that some prefix has, shortest first.
  private let prefixLengths: [PrefixLength]
  private let leftOver: [(rank: Int, condition: Condition)]

  /// Most prefixes end in a separator, so a target's byte there rules most lengths out unhashed.
  private struct PrefixLength {
    let length: Int
    /// A bit for the last byte of each prefix of this length, modulo 64.
    var lastBytes: UInt64
  }

  init(_ conditions: [(rank: Int, condition: Condition)]) throws(Diagnostic) {
    var always: [Int] = []
    var leftOver: [(rank: Int, condition: Condition)] = []
    var texts = Keys()
    var starts = Keys()
    for (rank, condition) in conditions {
      var rest: [PredicateNode] = []
      let clauses = Self.alternatives(of: condition.node)
      for clause in clauses {
        switch Self.key(for: clause) {
        case .always: if always.last != rank { always.append(rank) }
        case .oneOf(let options): for text in options { texts.add(rank, for: text) }
        case .prefix(let text): starts.add(rank, for: text)
        case nil: rest.append(clause)
        }
      }
      guard !rest.isEmpty else { continue }
      leftOver.append(
        (rank, rest.count == clauses.count ? condition : try Condition(.any(of: rest))))
    }

    self.leftOver = leftOver

    var groups: [[Int]] = []
    var known = ByteTable()
    func group(_ ranks: [Int]) -> Int {
      let index = ranks.withUnsafeBytes {
        $0.withMemoryRebound(to: UInt8.self) { known.insert($0, in: 0, value: groups.count) }
      }
      if let index { return index }
      groups.append(ranks)
      return groups.count - 1
    }
    func table(_ keys: Keys) -> ByteTable {
      keys.entries.reduce(into: ByteTable()) { $0.insert($1.text, value: group($1.ranks)) }
    }
    unconditional = always.isEmpty ? nil : group(always)
    exact = table(texts)
    prefixes = table(starts)
    self.groups = groups
    var lengths: [PrefixLength] = []
    for text in starts.entries.map(\.text.utf8).ordered(by: { $0.count < $1.count }) {
      if lengths.last?.length != text.count {
        lengths.append(.init(length: text.count, lastBytes: 0))
      }
      lengths[lengths.count - 1].lastBytes |= 1 &<< UInt64(text.last ?? 0)
    }
    prefixLengths = lengths
  }

  /// `target` is nil for an event with none.
  func matches(_ target: Bytes?, in environment: Evaluation.Environment, meter: inout WorkMeter)
    throws(Diagnostic) -> Matches
  {
    var matches = unconditional.map(Matches.group) ?? .nothing
    if let target {
      if exact.count > 0, let group = exact.value(for: target) { add(group, to: &matches) }
      for index in 0..<prefixLengths.count {
        let prefix = prefixLengths[index]
        guard prefix.length <= target.count else { break }
        guard prefix.lastBytes & 1 &<< UInt64(target[prefix.length &- 1]) != 0,
          let group = prefixes.value(for: Bytes(start: target.baseAddress, count: prefix.length))
        else { continue }
        add(group, to: &matches)
      }
    }
    guard hasLeftOver else { return matches }
    return try addingLeftOver(to: matches, target, environment, &meter)
  }

  var hasLeftOver: Bool { !leftOver.isEmpty }

  /// If not, its one group, if it has any, matches every target.
  var readsTarget: Bool { hasLeftOver || exact.count > 0 || prefixes.count > 0 }

  func ranks(of matches: Matches) -> [Int] {
    switch matches {
    case .nothing: []
    case .group(let index): groups[index]
    case .several(let ranks): ranks
    }
  }

  private func add(_ group: Int, to matches: inout Matches) {
    switch matches {
    case .nothing, .group(group): matches = .group(group)
    default: matches = union(matches, groups[group])
    }
  }

  private func union(_ matches: Matches, _ more: [Int]) -> Matches {
    let known = ranks(of: matches)
    return .several(known.isEmpty ? more : (known + more).orderedSet)
  }

  private func addingLeftOver(
    to matches: Matches, _ target: Bytes?, _ environment: Evaluation.Environment,
    _ meter: inout WorkMeter
  ) throws(Diagnostic) -> Matches {
    var evaluation = Evaluation(
      subject: JSONValue(target.map { String(decoding: $0, as: UTF8.self) }), in: environment,
      meter: meter)
    defer { meter = evaluation.meter }
    var more: [Int] = []
    for (rank, condition) in leftOver where try condition.evaluate(&evaluation) {
      more.append(rank)
    }
    return more.isEmpty ? matches : union(matches, more)
  }

  private enum Key {
    case always
    case oneOf([String])
    case prefix(String)
  }

  private static func alternatives(of node: PredicateNode) -> [PredicateNode] {
    if case .or(let parts) = node { parts.flatMap(alternatives) } else { [node] }
  }

  private static func key(for node: PredicateNode) -> Key? {
    if case .constant(let value) = node { return value ? .always : .oneOf([]) }
    guard case .comparison(let clause) = node, clause.quantifier == nil, clause.folding.isEmpty
    else { return nil }
    switch (clause.left, clause.op, clause.right) {
    case (.subject, .equal, .constant(.string(let text))),
      (.constant(.string(let text)), .equal, .subject):
      return .oneOf([text])
    case (.subject, .in, .constant(.array(let members))),
      (.constant(.array(let members)), .contains, .subject):
      return members.contains(where: \.isNull) ? nil : .oneOf(members.compactMap(\.string))
    case (.subject, .beginsWith, .constant(.string(let text))):
      return text.isEmpty ? .oneOf([]) : .prefix(text)
    default: return nil
    }
  }

  /// The scenes for each text, gathered in order of rank.
  private struct Keys {
    private(set) var entries: [(text: String, ranks: [Int])] = []
    private var places = ByteTable()

    mutating func add(_ rank: Int, for text: String) {
      guard let place = places.insert(text, value: entries.count) else {
        return entries.append((text, [rank]))
      }
      if entries[place].ranks.last != rank { entries[place].ranks.append(rank) }
    }
  }
}

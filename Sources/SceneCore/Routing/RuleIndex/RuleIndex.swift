import Foundation

/// Finds the rules that may apply to an event, without trying them one by one.
///
/// It is a tree. Each node reads one thing from the event, such as its host or a field, and looks
/// its bytes up to find the next node. A rule is listed at the nodes that its ``RuleRequirement``s
/// lead to, so one with none is at the root. Tests that many rules share come first.
final class RuleIndex: Sendable {
  /// The most tests on a path. The evaluator sees to any others.
  static let greatestDepth = 16

  /// Lists are linked by place, so the whole tree is a few flat arrays. Zero ends a list.
  struct Node {
    enum Reading {
      /// That of a leaf.
      case nothing
      case kind, segmentCount
      case part(Identifier.Part)
      /// A place in `values`.
      case value(Int)
    }

    var reading = Reading.nothing
    var extent = RuleRequirement.Probe.Extent.whole
    /// The place in a ``PlainLink`` of the part that it reads whole; else negative.
    var linkPart: Int8 = -1
    /// For prefixes or suffixes, the place of their lengths in `lengths`.
    var lengths: Int32 = 0
    var firstEntry: Int32 = 0
    /// A node that the same events reach, and that reads something else.
    var sibling: Int32 = 0
  }

  /// A node's entries are in the order of their rules.
  struct Entry {
    var rule: Int32 = 0
    var next: Int32 = 0
    var shown = Shown()
  }

  /// What the path to an entry shows, and so need not be tested again.
  struct Shown {
    /// Whether the rule's `when` is true.
    var when = false
    /// The place in the rule's route of the first pattern that matches.
    var pattern: Int32?
  }

  private let nodes: [Node]
  private let entries: [Entry]
  /// Every node's keys, each with the node that it leads to.
  private let edges: ByteTable
  /// Each in rising order.
  private let lengths: [[Int]]
  private let values: [(term: CompiledTerm, folding: Folding)]
  /// Whether the event's target must be taken apart.
  private let readsIdentifier: Bool
  /// Whether a route captures a query item, the fragment or a part of a segment.
  private let capturesMoreThanPaths: Bool
  /// Whether any rule may read `system`.
  let readsSystem: Bool

  init(_ rules: [Rule]) {
    let builder = RuleIndexBuilder(rules)
    nodes = builder.nodes
    entries = builder.entries
    edges = builder.edges
    values = builder.values
    readsIdentifier = builder.readsIdentifier
    readsSystem = rules.contains { $0.directives == nil || $0.readsSystem }
    capturesMoreThanPaths = rules.contains {
      $0.route?.patterns.contains { $0.captures.contains(where: \.source.readsMoreThanPath) }
        == true
    }
    lengths = builder.lengths.map(\.orderedSet)
  }

  /// `other`, with the rule at `index` a candidate for every event, whatever it has become.
  init(_ other: RuleIndex, exempting index: Int) {
    var nodes = other.nodes
    var entries = other.entries
    // Entries stay in the order of their rules, so those after the new one move up.
    let place = Int32(entries.dropFirst().firstIndex { $0.rule >= index } ?? entries.count)
    for node in nodes.indices where nodes[node].firstEntry >= place { nodes[node].firstEntry += 1 }
    for entry in entries.indices {
      if entries[entry].next >= place { entries[entry].next += 1 }
      if entries[entry].rule == index { entries[entry].shown = Shown() }
    }
    entries.insert(
      Entry(rule: Int32(index)), at: Int(place))
    var before = Int32(0)
    var after = nodes[0].firstEntry
    while after != 0, after < place {
      before = after
      after = entries[Int(after)].next
    }
    entries[Int(place)].next = after
    if before == 0 { nodes[0].firstEntry = place } else { entries[Int(before)].next = place }
    self.nodes = nodes
    self.entries = entries
    edges = other.edges
    lengths = other.lengths
    values = other.values
    readsIdentifier = true
    readsSystem = true
    capturesMoreThanPaths = true
  }

  /// The keys of a node are kept apart from all others, and its texts from its numbers.
  static func scope(ofNode node: Int, forNumbers: Bool) -> UInt32 {
    UInt32(truncatingIfNeeded: node) &* 2 &+ (forNumbers ? 1 : 0)
  }

  /// Nil if every rule must be tried: an unsafe link is refused at a route, whatever `when` says.
  @_optimize(speed) func candidates(_ evaluation: inout Evaluation) throws(Diagnostic)
    -> Candidates?
  {
    if readsIdentifier { evaluation.takeTargetApart() }
    guard evaluation.identifier?.hasUnsafePart != true,
      !capturesMoreThanPaths || evaluation.identifier?.hasTwoDots != true
    else { return nil }
    var found = Candidates()
    let parts = evaluation.identifier?.plain ?? PlainLink()
    (evaluation.identifier?.text ?? "").withBytes {
      visit(0, Link(bytes: $0, parts: parts), &evaluation, &found)
    }
    guard evaluation.meter.isExhausted else { return found }
    throw evaluation.environment.limits.exceeded(.time).placed(
      at: evaluation.event?.place ?? .init())
  }

  /// Takes the earliest rule that is left, as the entry for its first pattern.
  @inline(__always) func take(from candidates: inout Candidates) -> Entry? {
    guard candidates.first != nil else { return nil }
    var found = candidates.takeFirst(of: entries)
    while let next = candidates.first, entries[next].rule == found.rule {
      found.shown.when = candidates.takeFirst(of: entries).shown.when || found.shown.when
    }
    return found
  }

  /// The event's target, with the ranges of those parts that need no decoding.
  private struct Link {
    let bytes: Bytes
    let parts: PlainLink
  }

  @_optimize(speed) private func visit(
    _ index: Int, _ link: Link, _ evaluation: inout Evaluation, _ found: inout Candidates
  ) {
    var index = index
    // The last of the nodes that follow is visited by going round, and the others by a call.
    while true {
      let node = nodes[index]
      if node.firstEntry != 0 { found.add(node.firstEntry) }
      let child =
        if let range = link.parts[Int(node.linkPart)] {
          child(of: index, for: link.bytes.part(range))
        } else {
          child(of: index, reading: node.reading, link, &evaluation, &found)
        }
      if node.sibling != 0 {
        if let child { visit(child, link, &evaluation, &found) }
        index = Int(node.sibling)
      } else if let child {
        index = child
      } else {
        return
      }
    }
  }

  /// The node that another leads to. One that may lead to several visits them itself.
  @inline(__always) private func child(
    of index: Int, reading: Node.Reading, _ link: Link, _ evaluation: inout Evaluation,
    _ found: inout Candidates
  ) -> Int? {
    let number: Int?
    switch reading {
    case .nothing: number = nil
    case .kind: number = evaluation.event.map { Int($0.kind.id.rawValue) }
    case .segmentCount: number = evaluation.identifier?.segmentCount
    case .part, .value:
      visitChildren(of: index, link, &evaluation, &found)
      number = nil
    }
    return number.flatMap { child(of: index, for: $0) }
  }

  @inline(never) private func visitChildren(
    of index: Int, _ link: Link, _ evaluation: inout Evaluation, _ found: inout Candidates
  ) {
    let node = nodes[index]
    let value = read(node.reading, &evaluation)
    if let child = value.wholeNumber.flatMap({ child(of: index, for: $0) }) {
      visit(child, link, &evaluation, &found)
    }
    value.string?.withBytes { text in
      for length in node.extent == .whole ? [text.count] : lengths[Int(node.lengths)] {
        guard length <= text.count, evaluation.meter.charge(10 + length / 8) else { break }
        let start = node.extent == .suffix ? text.count - length : 0
        guard let child = child(of: index, for: text.part(start..<start + length)) else { continue }
        visit(child, link, &evaluation, &found)
      }
    }
  }

  private func read(_ reading: Node.Reading, _ evaluation: inout Evaluation) -> JSONValue {
    switch reading {
    case .value(let index):
      let value = values[index].term.value(&evaluation)
      return value.string.map { .string(values[index].folding.fold($0, meter: &evaluation.meter)) }
        ?? value
    case .part(let part) where part != .text: return JSONValue(evaluation.identifier?.string(part))
    default: return JSONValue(evaluation.event?.target)
    }
  }

  @inline(__always) private func child(of node: Int, for text: Bytes) -> Int? {
    edges.value(for: text, in: Self.scope(ofNode: node, forNumbers: false))
  }

  @inline(__always) private func child(of node: Int, for number: Int) -> Int? {
    edges.value(for: number, in: Self.scope(ofNode: node, forNumbers: true))
  }
}

extension RuleIndex {
  /// The lists of entries that an event reached, to be merged into file order.
  struct Candidates {
    /// The next entry of each list, the earliest first. So few are usual that they need no allocation.
    private var heads: (Int32, Int32, Int32, Int32) = (.max, .max, .max, .max)
    /// Those that are later than all of `heads`, the earliest last.
    private var later: [Int32]?

    /// Entries are numbered in the order of their rules.
    fileprivate mutating func add(_ entry: Int32) {
      var entry = entry
      if entry < heads.0 { swap(&entry, &heads.0) }
      guard entry != .max else { return }
      if entry < heads.1 { swap(&entry, &heads.1) }
      if entry < heads.2 { swap(&entry, &heads.2) }
      if entry < heads.3 { swap(&entry, &heads.3) }
      if entry != .max { addLater(entry) }
    }

    @inline(never)
    private mutating func addLater(_ entry: Int32) {
      var list = later.take() ?? []
      list.insert(entry, at: list.lastIndex { $0 > entry }.map { $0 + 1 } ?? 0)
      later = list
    }

    fileprivate var first: Int? { heads.0 == .max ? nil : Int(heads.0) }

    fileprivate mutating func takeFirst(of entries: [Entry]) -> Entry {
      let entry = entries[Int(heads.0)]
      heads = (heads.1, heads.2, heads.3, heads.3 == .max ? .max : later?.popLast() ?? .max)
      if entry.next != 0 { add(entry.next) }
      return entry
    }
  }

  /// Holds the index of a policy's rules from its first use on, for all the policy's routers.
  final class Shared: @unchecked Sendable {
    private let lock = NSLock()
    private var index: RuleIndex?

    init(_ index: RuleIndex? = nil) { self.index = index }

    func index(of rules: [Rule]) -> RuleIndex {
      lock.withLock {
        let made = index ?? RuleIndex(rules)
        index = made
        return made
      }
    }
  }
}

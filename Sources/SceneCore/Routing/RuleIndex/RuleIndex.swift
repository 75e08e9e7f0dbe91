import Foundation

/// Finds the rules that may apply to an event, without trying them one by one.
///
/// It is a tree. Each branch reads one thing from the event, such as its host or a field, and looks
/// its bytes up to find the next node. A rule is listed at the nodes that its ``RuleRequirement``s
/// lead to, so one with none is at the root. Tests that many rules share come first.
final class RuleIndex: Sendable {
  /// The most tests on a path. The evaluator sees to any others.
  static let greatestDepth = 16

  /// Lists are linked by place, so the whole tree is a few flat arrays. Zero ends a list.
  struct Node {
    var firstBranch: Int32 = 0
    var firstEntry: Int32 = 0
  }

  struct Branch {
    enum Reading {
      case kind, segmentCount
      case part(Identifier.Part)
      /// A place in `values`.
      case value(Int)
    }

    var reading = Reading.kind
    var extent = RuleRequirement.Probe.Extent.whole
    /// For prefixes or suffixes, the place of their lengths in `lengths`.
    var lengths: Int32 = 0
    var next: Int32 = 0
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
  private let branches: [Branch]
  fileprivate let entries: [Entry]
  /// Every branch's keys, each with the node that it leads to.
  private let edges: ByteTable
  /// Each in rising order.
  private let lengths: [[Int]]
  private let values: [(term: CompiledTerm, folding: Folding)]
  /// Whether the event's target must be taken apart before ``candidates(_:)`` is asked.
  let readsIdentifier: Bool
  /// Whether a route captures a query item, the fragment or a part of a segment.
  let capturesMoreThanPaths: Bool

  init(_ rules: [Rule]) {
    let builder = RuleIndexBuilder(rules)
    nodes = builder.nodes
    branches = builder.branches
    entries = builder.entries
    edges = builder.edges
    values = builder.values
    readsIdentifier = builder.readsIdentifier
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
    branches = other.branches
    edges = other.edges
    lengths = other.lengths
    values = other.values
    readsIdentifier = true
    capturesMoreThanPaths = true
  }

  /// The keys of a branch are kept apart from all others, and its texts from its numbers.
  static func scope(ofBranch branch: Int32, forNumbers: Bool) -> UInt32 {
    UInt32(truncatingIfNeeded: branch) &* 2 &+ (forNumbers ? 1 : 0)
  }

  /// The result means nothing if time runs out.
  @_optimize(speed) func candidates(_ evaluation: inout Evaluation) -> Candidates {
    var found = Candidates()
    (evaluation.identifier?.textOfRanges ?? "").withBytes { visit(0, $0, &evaluation, &found) }
    return found
  }

  /// - Parameter link: The bytes in which the parts of the event's identifier lie.
  @_optimize(speed) private func visit(
    _ index: Int, _ link: Bytes, _ evaluation: inout Evaluation,
    _ found: inout Candidates
  ) {
    var index = index
    var place: Int32 = 0
    // The child of a node's last branch is visited by going round, and those of the others by a call.
    while true {
      if place == 0 {
        if nodes[index].firstEntry != 0 { found.add(nodes[index].firstEntry) }
        place = nodes[index].firstBranch
        if place == 0 { return }
      }
      let child = child(of: place, link, &evaluation, &found)
      place = branches[Int(place)].next
      switch (child, place) {
      case (let child?, 0): index = child
      case (let child?, _): visit(child, link, &evaluation, &found)
      case (nil, 0): return
      case (nil, _): break
      }
    }
  }

  /// The node that a branch leads to. One that may lead to several visits them itself.
  @inline(__always) private func child(
    of place: Int32, _ link: Bytes, _ evaluation: inout Evaluation,
    _ found: inout Candidates
  ) -> Int? {
    let range: Range<Int>?
    switch branches[Int(place)].reading {
    case .kind: return evaluation.event.flatMap { child(of: place, for: Int($0.kind.id.rawValue)) }
    case .segmentCount:
      return (evaluation.identifier?.segmentCount).flatMap { child(of: place, for: $0) }
    case .part(.scheme): range = evaluation.identifier?.schemeRange
    case .part(.host): range = evaluation.identifier?.hostRange
    case .part(.segment(let index)): range = evaluation.identifier?.segmentRange(index)
    case .part, .value:
      followValue(at: place, link, &evaluation, &found)
      return nil
    }
    guard let range else { return nil }
    guard branches[Int(place)].extent == .whole else {
      follow(place, by: link.part(range), link, &evaluation, &found)
      return nil
    }
    return evaluation.meter.charge(range.count) ? child(of: place, for: link.part(range)) : nil
  }

  @inline(never) private func followValue(
    at place: Int32, _ link: Bytes, _ evaluation: inout Evaluation,
    _ found: inout Candidates
  ) {
    let value = read(branches[Int(place)].reading, &evaluation)
    value.string?.withBytes { follow(place, by: $0, link, &evaluation, &found) }
    if let number = value.wholeNumber, let child = child(of: place, for: number) {
      visit(child, link, &evaluation, &found)
    }
  }

  private func read(_ reading: Branch.Reading, _ evaluation: inout Evaluation) -> JSONValue {
    switch reading {
    case .value(let index):
      let value = values[index].term.value(&evaluation)
      return value.string.map { .string(values[index].folding.fold($0, meter: &evaluation.meter)) }
        ?? value
    case .part(let part) where part != .text: return JSONValue(evaluation.identifier?.string(part))
    default: return JSONValue(evaluation.event?.target)
    }
  }

  @inline(never) private func follow(
    _ place: Int32, by text: Bytes, _ link: Bytes,
    _ evaluation: inout Evaluation, _ found: inout Candidates
  ) {
    let branch = branches[Int(place)]
    guard branch.extent != .whole else {
      guard evaluation.meter.charge(text.count), let child = child(of: place, for: text) else {
        return
      }
      return visit(child, link, &evaluation, &found)
    }
    for length in lengths[Int(branch.lengths)] {
      guard length <= text.count, evaluation.meter.charge(10 + length / 8) else { break }
      let start = branch.extent == .prefix ? 0 : text.count - length
      guard let child = child(of: place, for: text.part(start..<start + length)) else { continue }
      visit(child, link, &evaluation, &found)
    }
  }

  @inline(__always) private func child(of branch: Int32, for text: Bytes) -> Int? {
    edges.value(for: text, in: Self.scope(ofBranch: branch, forNumbers: false))
  }

  @inline(__always) private func child(of branch: Int32, for number: Int) -> Int? {
    edges.value(for: number, in: Self.scope(ofBranch: branch, forNumbers: true))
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

    private mutating func takeFirst(in index: RuleIndex) -> Entry {
      let entry = index.entries[Int(heads.0)]
      heads = (heads.1, heads.2, heads.3, heads.3 == .max ? .max : later?.popLast() ?? .max)
      if entry.next != 0 { add(entry.next) }
      return entry
    }

    /// Takes the earliest rule that is left, as the entry for its first pattern.
    mutating func next(in index: RuleIndex) -> Entry? {
      guard heads.0 != .max else { return nil }
      var found = takeFirst(in: index)
      while heads.0 != .max, index.entries[Int(heads.0)].rule == found.rule {
        found.shown.when = takeFirst(in: index).shown.when || found.shown.when
      }
      return found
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

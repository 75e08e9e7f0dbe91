import Foundation

/// Finds the rules that may apply to an event, without trying them one by one.
///
/// It is a tree. Each branch reads one thing from the event, such as its host or a field, and looks
/// its bytes up to find the next node. A rule is listed at the nodes that its ``RuleRequirement``s
/// lead to, so one with none is at the root. Tests that many rules share come first.
final class RuleIndex: Sendable {
  /// The most tests on a path. The evaluator sees to any others.
  static let greatestDepth = 16

  /// The numbers of segments below this are looked up with no hash.
  static let smallCounts = 8

  /// Lists are linked by place, so the whole tree is a few flat arrays. Zero ends a list.
  struct Node {
    var firstBranch: Int32 = 0
    var firstEntry: Int32 = 0
  }

  struct Branch {
    enum Reading {
      case kind, segmentCount
      case part(IdentifierLayout.Part)
      /// A place in `values`.
      case value(Int)
    }

    var reading = Reading.kind
    /// Set if it looks up the whole of a part that has a slot in the layout, as most do.
    var slot: UInt8?
    var extent = RuleRequirement.Probe.Extent.whole
    /// For prefixes or suffixes, the place of their lengths in `lengths`.
    var lengths: Int32 = 0
    var next: Int32 = 0

    /// If it looks up the number of segments, where its row of `countChildren` starts.
    var counts: Int32?
  }

  /// A node's entries are in the order of their rules.
  struct Entry {
    var rule: Int32 = 0
    var next: Int32 = 0
    var kinds = Event.KindSet([])
    /// A place in `plans`.
    var plan: Int32 = 0
    var hasRoute = false
    /// Nil unless the path here has tested nearly all of the pattern.
    var remainder: RouteRemainder?
    var settlesWhen = false
  }

  private let nodes: [Node]
  private let branches: [Branch]
  fileprivate let entries: [Entry]
  /// Every branch's keys, each with the node that it leads to.
  private let edges: ByteTable
  /// For the branches that look up the number of segments, the node for each small number, or zero.
  private let countChildren: [Int32]
  /// Each in rising order.
  private let lengths: [[Int]]
  private let values: [(term: CompiledTerm, folding: Folding)]
  private let readsParts: Bool
  let plans: [RulePlan]
  /// Whether it reads the event through key paths, which may start at `system`.
  var readsValues: Bool { !values.isEmpty }

  init(_ rules: [Rule]) {
    let builder = RuleIndexBuilder(rules)
    (nodes, branches, entries) = (builder.nodes, builder.branches, builder.entries)
    (edges, values, readsParts) = (builder.edges, builder.values, builder.readsParts)
    (plans, countChildren) = (builder.plans, builder.countChildren)
    lengths = builder.lengths.map { $0.sorted() }
  }

  /// `other`, with the rule at `index` a candidate for every event, whatever it has become.
  init(_ other: RuleIndex, exempting index: Int) {
    var (nodes, entries) = (other.nodes, other.entries)
    // Entries stay in the order of their rules, so those after the new one move up.
    let place = Int32(entries.dropFirst().firstIndex { $0.rule >= index } ?? entries.count)
    for node in nodes.indices where nodes[node].firstEntry >= place { nodes[node].firstEntry += 1 }
    for entry in entries.indices {
      if entries[entry].next >= place { entries[entry].next += 1 }
      if entries[entry].rule == index { entries[entry].settlesWhen = false }
    }
    entries.insert(
      Entry(rule: Int32(index), kinds: Event.KindSet(Event.Kind.allCases)), at: Int(place))
    var (before, after) = (Int32(0), nodes[0].firstEntry)
    while after != 0, after < place { (before, after) = (after, entries[Int(after)].next) }
    entries[Int(place)].next = after
    if before == 0 { nodes[0].firstEntry = place } else { entries[Int(before)].next = place }
    (self.nodes, self.entries, branches, edges) = (nodes, entries, other.branches, other.edges)
    (lengths, values, readsParts) = (other.lengths, other.values, other.readsParts)
    (plans, countChildren) = (other.plans, other.countChildren)
  }

  /// The keys of a branch are kept apart from all others, and its texts from its numbers.
  @inline(__always)
  static func scope(ofBranch branch: Int32, forNumbers: Bool) -> UInt32 {
    UInt32(truncatingIfNeeded: branch) &* 2 &+ (forNumbers ? 1 : 0)
  }

  /// Takes the event's `target` apart if need be. The result means nothing if time runs out.
  @inline(__always)
  func find(_ found: inout Candidates, for target: Bytes?, _ evaluation: inout Evaluation) {
    if readsParts, let target, evaluation.meter.charge(target.count &* 8) {
      evaluation.layout.read(target)
      evaluation.hasLayout = true
    }
    visit(0, target: target, &evaluation, &found)
  }

  private func visit(
    _ start: Int, target: Bytes?, _ evaluation: inout Evaluation, _ found: inout Candidates
  ) {
    let plain = evaluation.hasLayout && evaluation.layout.hasPlainSlots ? target : nil
    var next = start
    // Most nodes lead to one other, which is reached by going round again.
    repeat {
      let node = nodes[unchecked: next]
      if node.firstEntry != 0 { found.add(node.firstEntry) }
      var place = node.firstBranch
      next = 0
      while place != 0 {
        let branch = branches[unchecked: Int(place)]
        var child = 0
        if let slot = branch.slot, let plain {
          let range = evaluation.layout[slot: Int(slot)]
          if !range.isEmpty { child = self.child(of: place, for: plain.part(range)) ?? 0 }
        } else if let row = branch.counts, evaluation.hasLayout {
          let count = evaluation.layout.segmentCount
          child =
            count < Self.smallCounts
            ? Int(countChildren[unchecked: Int(row) &+ count])
            : self.child(of: place, for: count) ?? 0
        } else {
          visitChildren(of: place, target: target, &evaluation, &found)
        }
        if child != 0 {
          if next != 0 { visit(next, target: target, &evaluation, &found) }
          next = child
        }
        place = branch.next
      }
    } while next != 0
  }

  @inline(never)
  private func visitChildren(
    of place: Int32, target: Bytes?, _ evaluation: inout Evaluation, _ found: inout Candidates
  ) {
    let branch = branches[Int(place)]
    func visit(by text: Bytes, _ evaluation: inout Evaluation, _ found: inout Candidates) {
      guard branch.extent != .whole else {
        guard evaluation.meter.charge(text.count), let child = child(of: place, for: text) else {
          return
        }
        return self.visit(child, target: target, &evaluation, &found)
      }
      for length in lengths[Int(branch.lengths)] {
        guard length <= text.count, evaluation.meter.charge(10 + length / 8) else { break }
        let start = branch.extent == .prefix ? 0 : text.count - length
        guard let child = child(of: place, for: text.part(start..<start + length)) else { continue }
        self.visit(child, target: target, &evaluation, &found)
      }
    }
    switch branch.reading {
    case .segmentCount: break
    case .kind:
      guard let kind = evaluation.event?.pointee.kind,
        let child = child(of: place, for: Int(kind.id.rawValue))
      else { return }
      self.visit(child, target: target, &evaluation, &found)
    case .part(.text): if let target { visit(by: target, &evaluation, &found) }
    case .part(let part):
      guard let target, evaluation.hasLayout, evaluation.meter.charge(target.count / 8) else {
        return
      }
      let layout = evaluation.layout
      layout.withPart(part, in: target) { visit(by: $0, &evaluation, &found) }
    case .value(let index):
      let value = values[index].term.value(&evaluation)
      if let text = value.string {
        let folded = values[index].folding.fold(text, meter: &evaluation.meter)
        folded.withBytes { visit(by: $0, &evaluation, &found) }
      } else if let number = value.wholeNumber, let child = child(of: place, for: number) {
        self.visit(child, target: target, &evaluation, &found)
      }
    }
  }

  @inline(__always)
  private func child(of branch: Int32, for text: Bytes) -> Int? {
    edges.value(for: text, in: Self.scope(ofBranch: branch, forNumbers: false))
  }

  @inline(__always)
  private func child(of branch: Int32, for number: Int) -> Int? {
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
    @inline(__always)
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

    @inline(__always)
    private mutating func takeFirst(in index: RuleIndex) -> Entry {
      let entry = index.entries[unchecked: Int(heads.0)]
      heads = (heads.1, heads.2, heads.3, heads.3 == .max ? .max : later?.popLast() ?? .max)
      if entry.next != 0 { add(entry.next) }
      return entry
    }

    /// Takes the earliest rule that is left, as the entry for its first pattern.
    @inline(__always)
    mutating func next(in index: RuleIndex) -> Entry? {
      guard heads.0 != .max else { return nil }
      var found = takeFirst(in: index)
      while heads.0 != .max, index.entries[unchecked: Int(heads.0)].rule == found.rule {
        found.settlesWhen = takeFirst(in: index).settlesWhen || found.settlesWhen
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

extension Array {
  /// For the places that the index itself laid out. A debug build still checks them.
  @inline(__always)
  fileprivate subscript(unchecked index: Int) -> Element { withUnsafeBufferPointer { $0[index] } }
}

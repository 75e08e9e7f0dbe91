/// Lays out the tree of a ``RuleIndex``.
struct RuleIndexBuilder: ~Copyable {
  private typealias Probe = RuleRequirement.Probe

  // The first entry is never used, since zero ends a list.
  private(set) var nodes = [RuleIndex.Node()]
  private(set) var entries = [RuleIndex.Entry()]
  private(set) var edges = ByteTable()
  private(set) var lengths: [[Int]] = []
  private(set) var values: [(term: CompiledTerm, folding: Folding)] = []
  /// Whether some rule needs the target taken apart.
  private(set) var readsIdentifier = false

  /// Probes are numbered as they are met.
  private var numbers = ByteTable()
  private var probes: [(node: RuleIndex.Node, uses: Int)] = []
  /// For each node and probe, the node or the sibling that reads it.
  private var readers = ByteTable()
  private var lastEntries: [Int32] = [0]

  private struct Fork {
    let probe: Int
    let keys: RuleRequirement.Keys
  }

  /// An entry, and the places in a list of the steps that lead to it.
  private struct Path {
    let entry: RuleIndex.Entry
    let steps: Range<Int>
  }

  init(_ rules: [Rule]) {
    var paths = [Path]()
    var steps = [Fork]()
    paths.reserveCapacity(rules.count)
    steps.reserveCapacity(rules.count * 5)
    for index in rules.indices { plan(rules[index], at: index, &paths, &steps) }
    // One order for all rules, however each was written, so that they share their paths.
    var ranks = Array(probes.indices)
    let order = Array(probes.indices).ordered { (probes[$1].uses, $0) < (probes[$0].uses, $1) }
    for (rank, probe) in order.enumerated() { ranks[probe] = rank }
    var places: [Int] = []
    for path in paths {
      // Each step's rank goes above its place, so that plain numbers are sorted.
      places.removeAll(keepingCapacity: true)
      for step in path.steps { places.append(ranks[steps[step].probe] << 32 | step) }
      places.sort()
      for index in places.indices { places[index] &= 0xFFFF_FFFF }
      add(path.entry, by: &places, in: steps)
    }
  }

  private mutating func plan(
    _ rule: Rule, at index: Int, _ paths: inout [Path], _ steps: inout [Fork]
  ) {
    if rule.route != nil { readsIdentifier = true }
    for requirement in rule.requirements {
      let shown = RuleIndex.Shown(when: requirement.settlesWhen, pattern: requirement.pattern)
      let entry = RuleIndex.Entry(rule: Int32(index), shown: shown)
      let start = steps.count
      for test in requirement.tests { steps.append(Fork(probe: use(test.probe), keys: test.keys)) }
      paths.append(Path(entry: entry, steps: start..<steps.count))
    }
  }

  private mutating func use(_ probe: Probe) -> Int {
    if let known = probe.insert(in: &numbers, value: probes.count) {
      probes[known].uses += 1
      return known
    }
    var node = RuleIndex.Node(extent: probe.extent)
    switch probe.source {
    case .kind: node.reading = .kind
    case .segmentCount:
      node.reading = .segmentCount
      readsIdentifier = true
    case .part(let part):
      node.reading = .part(part)
      if probe.extent == .whole { node.linkPart = Int8(clamping: part.placeOfRange ?? -1) }
      if part != .text { readsIdentifier = true }
    case .value(let term, let folding):
      node.reading = .value(values.count)
      values.append((CompiledTerm(term), folding))
    }
    probes.append((node, 1))
    return probes.count - 1
  }

  private mutating func add(_ entry: RuleIndex.Entry, by places: inout [Int], in steps: [Fork]) {
    var entry = entry
    var kept = 0
    var width = 1
    let allowance = RuleRequirement.allowance(
      forWeight: places.reduce(0) { $0 + steps[$1].keys.count })
    for index in places.indices {
      let count = steps[places[index]].keys.count
      guard kept < RuleIndex.greatestDepth, width * count <= allowance else {
        entry.shown = RuleIndex.Shown()
        continue
      }
      places[kept] = places[index]
      width = width * count
      kept = kept + 1
    }
    places.removeLast(places.count - kept)
    add(entry, by: places, in: steps, depth: 0, from: 0)
  }

  private mutating func add(
    _ entry: RuleIndex.Entry, by places: [Int], in steps: [Fork], depth: Int, from node: Int
  ) {
    guard depth < places.count else {
      let place = Int32(entries.count)
      let last = Int(lastEntries[node])
      entries.append(entry)
      if last == 0 { nodes[node].firstEntry = place } else { entries[last].next = place }
      lastEntries[node] = place
      return
    }
    let step = steps[places[depth]]
    let reader = reader(of: step.probe, at: node)
    for key in step.keys {
      add(entry, by: places, in: steps, depth: depth + 1, from: child(of: reader, for: key))
    }
  }

  private mutating func reader(of probe: Int, at node: Int) -> Int {
    let isLeaf = if case .nothing = nodes[node].reading { true } else { false }
    let place = isLeaf ? node : nodes.count
    if let known = readers.insert(probe, in: UInt32(node), value: place) { return known }
    var reader = probes[probe].node
    if reader.extent != .whole {
      reader.lengths = Int32(lengths.count)
      lengths.append([])
    }
    if isLeaf {
      reader.firstEntry = nodes[node].firstEntry
    } else {
      reader.sibling = nodes[node].sibling
      let sibling = addNode()
      nodes[node].sibling = Int32(sibling)
    }
    nodes[place] = reader
    return place
  }

  private mutating func child(of node: Int, for key: RuleRequirement.Key) -> Int {
    let known: Int?
    switch key {
    case .number(let number):
      let scope = RuleIndex.scope(ofNode: node, forNumbers: true)
      known = edges.insert(number, in: scope, value: nodes.count)
    case .text(let text):
      let scope = RuleIndex.scope(ofNode: node, forNumbers: false)
      known = text.withBytes { edges.insert($0, in: scope, value: nodes.count) }
      if known == nil, nodes[node].extent != .whole {
        lengths[Int(nodes[node].lengths)].append(text.utf8.count)
      }
    }
    return known ?? addNode()
  }

  private mutating func addNode() -> Int {
    nodes.append(RuleIndex.Node())
    lastEntries.append(0)
    return nodes.count - 1
  }
}

extension RuleRequirement.Probe {
  /// Enters it under a key that only an equal probe has, and returns such a probe's value.
  fileprivate func insert(in table: inout ByteTable, value: Int) -> Int? {
    func scope(_ sort: Int) -> UInt32 { UInt32(sort * 3 + extent.rawValue) }
    let number: Int
    switch source {
    case .kind: number = 0
    case .segmentCount: number = 1
    case .part(.text): number = 2
    case .part(.scheme): number = 3
    case .part(.host): number = 4
    case .part(.path): number = 5
    case .part(.fragment): number = 6
    case .part(.segment(let index)): return table.insert(index, in: scope(1), value: value)
    case .value(let term, let folding):
      let scope = scope(2 + Int(folding.rawValue))
      return term.format.withBytes { table.insert($0, in: scope, value: value) }
    }
    return table.insert(number, in: scope(0), value: value)
  }
}

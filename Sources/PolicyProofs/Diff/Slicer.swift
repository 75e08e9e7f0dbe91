import SceneCore

/// Cuts the edits between two tables of rules into parts that can be compared one by one.
///
/// Two rules whose routes share no link never meet in one run of the rules. So edits that overlap
/// make a *group*, and making the groups one after another leads from the old policy to the new.
struct Slicer {
  struct Group {
    var edits: [RuleEdits.Edit] = []
    /// The places in ``RuleEdits/common`` of the unedited rules to look into.
    var neighbours: Set<Int> = []
    /// The edited rules that meet no others.
    var focus: [Rule] = []
  }

  /// An edit that meets more rules than this is compared with only a few of them in sight.
  private static let mostNeighbours = 32
  private static let fewNeighbours = 4

  private(set) var groups: [Group] = []
  /// The unedited rules that every slice looks into.
  private let fixtures: [Int]
  private let edits: RuleEdits

  /// Nil if the policies are small, or if their apps may read the same link or event differently.
  init?(_ edits: RuleEdits, in space: EventSpace) {
    let agreement = space.agreement
    guard space.policies.contains(where: { $0.rules.count > Self.mostNeighbours }),
      agreement.holds(on: .types),
      [.plusIsSpace, .baseURL, .notificationActions].allSatisfy(agreement.isSame)
    else { return nil }
    let unedited = edits.common.map { space.policies[1].rules[$0[1]] }
    let edited = edits.edits.map { space.policies[$0.side].rules[$0.index] }
    self.edits = edits
    fixtures = unedited.indices.filter { !space.canLeaveOut(unedited[$0], on: 1) }

    let uneditedRoutes = RouteIndex(unedited, in: space)
    var isOneGroup = false
    var single: [Group] = []
    for (edit, rule) in zip(edits.edits, edited) {
      var group = Group(edits: [edit])
      let met = uneditedRoutes.places(meeting: rule)
      if rule.route != nil, met.count <= Self.mostNeighbours {
        group.neighbours = Set(met)
        group.focus = [rule]
      } else {
        // The routes among them give the search links that have a screen.
        group.neighbours = Set(
          met.filter { unedited[$0].route == nil }.prefix(Self.mostNeighbours)
            + met.filter { unedited[$0].route != nil }.prefix(Self.fewNeighbours))
        isOneGroup = true
      }
      if !space.canLeaveOut(rule, on: edit.side) { isOneGroup = true }
      single.append(group)
    }
    guard !isOneGroup else {
      groups = [Group(joining: single)]
      return
    }

    let editedRoutes = RouteIndex(edited, in: space)
    var seen: Set<Int> = []
    // In the order of the old policy, and then of the new.
    for start in edited.indices where seen.insert(start).inserted {
      var members = [start]
      var next = 0
      while next < members.count, seen.count < edited.count {
        members += editedRoutes.places(meeting: edited[members[next]]).filter {
          seen.insert($0).inserted
        }
        next += 1
      }
      groups.append(Group(joining: members.map { single[$0] }))
    }
  }

  func slice(for group: Group) -> Slice {
    let gaps = Set([0] + group.edits.map(\.gap)).filter { $0 < edits.common.count || $0 == 0 }
    let entries = [0, 1].map { side in
      // At each gap come its edits, then the run that starts there, then that run's first rule.
      let placed: [(order: (Int, Int, Int), entry: Slice.Entry)] =
        group.edits.filter { $0.side == side }.map { (($0.gap, 0, $0.index), .rule($0.index)) }
        + gaps.map { (($0, 1, 0), .unedited(run: $0)) }
        + group.neighbours.union(fixtures).map { (($0, 2, 0), .rule(edits.common[$0][side])) }
      return placed.sorted { $0.order < $1.order }.map(\.entry)
    }
    return Slice(entries: entries, focus: group.focus)
  }
}

extension Slicer.Group {
  init(joining groups: [Self]) {
    self.init(
      edits: groups.flatMap(\.edits), neighbours: Set(groups.flatMap(\.neighbours)),
      focus: groups.flatMap(\.focus))
  }
}

/// Finds the rules that may take an event which another takes.
private struct RouteIndex {
  private let rules: [Rule]
  private let space: EventSpace
  private var index: OverlapIndex
  /// For each outline in the index, its rule's place.
  private var owners: [Int] = []

  init(_ rules: [Rule], in space: EventSpace) {
    self.rules = rules
    self.space = space
    index = OverlapIndex(in: space.store)
    for (place, rule) in rules.enumerated() {
      for outline in outlines(of: rule) {
        index.append(outline)
        owners.append(place)
      }
    }
  }

  /// In order.
  func places(meeting rule: Rule) -> [Int] {
    let kinds = rule.kinds.kinds
    let places = Set(outlines(of: rule).flatMap(index.overlapping).map { owners[$0] })
    return places.sorted().filter { kinds.contains(where: rules[$0].kinds.contains) }
  }

  /// What a link must have to match each pattern, of the parts that tell most routes apart.
  private func outlines(of rule: Rule) -> [Formula] {
    guard let route = rule.route else { return [.yes] }
    return route.patterns.map { pattern in
      var texts: [(key: String, choices: [String])] = []
      if case .oneOf(let names) = pattern.host { texts.append(("host", names)) }
      if pattern.rest == nil { texts.append(("length", ["\(pattern.segments.count)"])) }
      for case (let place, .literal(let text)) in pattern.segments.enumerated() {
        texts.append(("\(place)", [text]))
      }
      return space.store.all(
        texts.map { key, choices in
          let variable = space.variable(named: "outline \(key)", .init(meaning: .unmodelled))
          return space.store.text(variable, isOneOf: choices)
        })
    }
  }
}

extension EventSpace {
  /// Whether the rules end with this one if it decides, and its text settles what it does.
  fileprivate func canLeaveOut(_ rule: Rule, on side: Int) -> Bool {
    guard !functions.mayRedirect(rule, in: policies[side]) else { return false }
    guard let handle = rule.function else {
      return agreement.hasSameScenes
        || rule.directives?.contains(where: \.opensComputedScene) == false
    }
    return agreement.hasSameScenes && agreement.holds(on: .functions)
      && !functions.fingerprint(handle, in: policies[side]).catchesErrors
  }
}

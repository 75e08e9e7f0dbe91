import PolicyText
import SceneCore

// A large table is compared a few edits at a time, so that the work follows the edits.
extension Differ {
  /// Modelling this many groups together costs about as much as modelling one.
  private static let groupsInSlice = 6
  /// With more groups than this, one witness for each is enough.
  private static let fewGroups = 20
  private static let enoughSlices = 8

  /// The most rules that are modelled at once. Time and memory grow faster than their number.
  private var mostRules: Int { max(400, options.budget / 20_000) }

  func compareRules() {
    guard let slicer = Slicer(edits, in: space) else { return compare(nil) }
    var pending: [Slicer.Group] = []
    var sliceCount = 0
    var skipped = 0
    func comparePending() {
      defer { pending = [] }
      // The answer is known by now, and the rest would only lengthen the list.
      guard report.findings.isEmpty || sliceCount < Self.enoughSlices else {
        skipped += pending.count
        return
      }
      compare(slicer.slice(for: Slicer.Group(joining: pending)), withSystemStage: sliceCount == 0)
      sliceCount += 1
    }
    for (number, group) in slicer.groups.enumerated() where !isDone {
      options.progress("comparing edit \(number + 1) of \(slicer.groups.count)")
      if slicer.groups.count > Self.fewGroups, showExamples(of: group) { continue }
      pending.append(group)
      if pending.count == Self.groupsInSlice { comparePending() }
    }
    if sliceCount == 0 || !pending.isEmpty { comparePending() }
    if skipped > 0 {
      let message = "with changes found, \(skipped.counting("more edit")) went uncompared"
      report.add(Diagnostic(.changed, message, severity: .note, at: SourcePlace(file: new.file)))
    }

    // What was left out may be what settles a doubt.
    guard mayLackRules, report.findings.isEmpty,
      space.policies.allSatisfy({ $0.rules.count <= mostRules })
    else { return }
    report.unknown = []
    compare(nil)
  }

  /// - Parameters:
  ///   - slice: Nil for all the rules.
  ///   - withSystemStage: False if an earlier slice has compared it.
  private func compare(_ slice: Slice?, withSystemStage: Bool = true) {
    let sizes = slice?.entries.map(\.count) ?? space.policies.map(\.rules.count)
    guard sizes.allSatisfy({ $0 <= mostRules }) else {
      // A slice of no rules keeps the later steps from building them all.
      use(Slice(entries: [[.unedited(run: 0)], [.unedited(run: 1)]], focus: []))
      for edit in edits.edits where !isDone { _ = showExample(of: edit) }
      return addUnknown(.budget)
    }
    use(slice)
    suspectDecisions(withSystemStage: withSystemStage)
    settleSuspects()
  }

  private func use(_ slice: Slice?) {
    space.slice = slice
    for model in models { model.forgetAppStages() }
  }

  /// Tries each edit's own example links, and reports those that show a change. True if every edit
  /// has one.
  private func showExamples(of group: Slicer.Group) -> Bool {
    let edits = group.edits.filter { $0.side == 0 || !options.asksOnlyCompatibility }
    return !edits.isEmpty && edits.filter(showExample).count == edits.count
  }

  private func showExample(of edit: RuleEdits.Edit) -> Bool {
    let rule = space.policies[edit.side].rules[edit.index]
    if shownSubjects.contains(Self.subject(forEditTo: rule)) { return true }
    for pattern in rule.route?.patterns ?? [] {
      var event = Event(link: pattern.example)
      for context in contexts {
        event.context = context
        let situation = Situation(event: event, scenes: search.givenScenes ?? [])
        guard let trial = search.witness(in: situation, showsChange) else { continue }
        shownSubjects.insert(Self.subject(forEditTo: rule))
        add(trial)
        return true
      }
    }
    return false
  }
}

import SceneCore

/// Proves that two policies decide every event alike, or finds a witness for each distinct change.
///
/// It works in two steps. Formulas mark off the *suspects*: the events for which the two may differ.
/// With none, that is a proof. Otherwise the engine tries events and windows for each, and a suspect
/// with no witness is unknown.
package final class Differ {
  package struct Options {
    package var budget = ProofReport.standardBudget
    /// Where a search for a witness starts, such as the decisions of a spec. Asked at most once.
    package var seeds: () -> [Situation] = { [] }
    /// Told what is being done.
    package var progress: (String) -> Void = { _ in }
    /// Whether only the events that the old policy gave data, or held, need be decided alike.
    package var asksOnlyCompatibility = false
    var stopsAtFirstChange = false
    /// Whether a change to a screen or to the context counts even if no event's decision shows it.
    var comparesDeclarations = true

    package init(budget: Int = ProofReport.standardBudget) { self.budget = budget }
  }

  /// Events for which the two policies may differ.
  struct Suspect {
    /// The weightiest first.
    enum Weight: CaseIterable, Comparable {
      /// It is a change in itself.
      case own
      /// It is a side effect of other edits, so it matters only if no change has been found.
      case sideEffect
      /// It is searched in the same way, but a proof does not wait for it.
      case precaution
    }

    /// One witness is enough for all the suspects with this subject.
    let subject: String
    let lead: Lead
    let weight: Weight
    /// With the scenes given, the effects that it is about.
    let pair: EffectPair?
  }

  let options: Options
  let space: EventSpace
  let search: WitnessSearch
  /// Each policy with the open windows, or with any.
  let models: [PolicyModel]
  /// Each policy with no window open.
  private let closed: [PolicyModel]
  let edits: RuleEdits
  var report = ProofReport()
  private var suspects: [Suspect] = []
  private(set) var witnesses: [Situation] = []
  var shown: Set<EffectPair> = []
  /// The subjects that have had a witness already.
  var shownSubjects: Set<String> = []
  private var shownGroups: Set<JSONValue> = []
  /// The first few contexts that witnesses have had, which may open the way for others.
  private(set) var contexts: [JSONObject] = [[:]]
  var knownPromises: [EventShape: Formula] = [:]
  /// Whether something is unknown that the rules outside a slice might settle.
  private(set) var mayLackRules = false

  var old: Policy { space.policies[0] }
  var new: Policy { space.policies[1] }
  var store: FormulaStore { space.store }
  var isDone: Bool { options.stopsAtFirstChange && !witnesses.isEmpty }

  /// For the scenes that both routers hold, of which the frontmost wins a tie.
  package static func diff(from old: Router, to new: Router, options: Options = Options())
    throws(Diagnostic) -> ProofReport
  {
    try Differ(comparing: [old.policy, new.policy], windows: [old, new], options).report
  }

  /// For any number of windows, in any order and state, and whichever wins a tie.
  package static func diff(from old: Policy, to new: Policy, options: Options = Options())
    throws(Diagnostic) -> ProofReport
  {
    try Differ(comparing: [old, new], windows: nil, options).report
  }

  init(comparing policies: [Policy], windows: [Router]?, _ options: Options) throws(Diagnostic) {
    let space = EventSpace(policies: policies, budget: options.budget)
    self.options = options
    self.space = space
    models = try policies.indices.map { side throws(Diagnostic) in
      try PolicyModel(in: space, side: side, windows: windows?[side])
    }
    search = WitnessSearch(in: space, windows: windows)
    search.loadSeeds = options.seeds
    if options.asksOnlyCompatibility {
      search.allowsManyWindows = policies[0].app.supportsMultipleScenes
    }

    closed = try policies.indices.map { side throws(Diagnostic) in
      try PolicyModel(in: space, side: side, windows: Router(policy: policies[side], scenes: []))
    }
    edits = RuleEdits(in: space)

    compareRules()
    if let obstacle = Input.obstacle(toProofsOf: new) { addUnknown(obstacle) }
    compareWaysIn()
    if options.comparesDeclarations, !options.asksOnlyCompatibility { compareScreens() }
  }

  func suspectDecisions(withSystemStage: Bool) {
    knownPromises = [:]
    let hasAnyWindows = search.givenScenes == nil
    if hasAnyWindows, withSystemStage { suspectPossibleWindows() }
    // A release's findings are about links, so those are looked at first.
    let shapes = EventShape.all.sorted {
      options.asksOnlyCompatibility && $0.kind == .url && $1.kind != .url
    }
    for (number, shape) in shapes.enumerated() {
      if space.slice == nil {
        options.progress("comparing \(number + 1) of \(EventShape.all.count) sorts of event")
      }
      let stages = models.map { $0.appStage(shape) }
      if hasAnyWindows {
        if withSystemStage {
          suspectChoices(between: closed, shape, weight: .own)
          suspectWindows(shape)
        }
        suspectRules(from: stages[0], to: stages[1], shape, within: models[1].reached(shape))
      } else {
        compareCases(shape)
      }
      suspectRulesBeyond(stages[1], shape)
      if withSystemStage { suspectDrops(shape) }
    }
  }

  func suspect(
    _ subject: String, _ lead: Lead, weight: Suspect.Weight = .own, pair: EffectPair? = nil
  ) {
    guard lead.events != .no else { return }
    var lead = lead
    lead.events = store.all(lead.events, promised(lead.shape))
    guard lead.events != .no else { return }
    suspects.append(Suspect(subject: subject, lead: lead, weight: weight, pair: pair))
  }

  /// Whether to report `change`. A decision that ran out of time never counts, since that depends
  /// on how busy the machine is.
  func counts(_ change: Change) -> Bool {
    (options.asksOnlyCompatibility ? breaksPromise(change) : change.isChange)
      && ![change.before, change.after].contains { side in
        guard case .failure(let error) = side else { return false }
        return error.code == .limitExceeded
          && error.message.hasSuffix(new.limits.exceeded(.time).message)
      }
  }

  func showsChange(_ trial: WitnessSearch.Trial) -> Bool { counts(Change(trial)) }

  /// Looks for a witness for each subject of suspicion, and reports those that have none.
  func settleSuspects() {
    defer { suspects = [] }
    let open = suspects.filter {
      $0.pair.map(shown.contains) != true && !shownSubjects.contains($0.subject)
    }
    let bySubject = Dictionary(grouping: open, by: \.subject)
    let subjects = Suspect.Weight.allCases.flatMap { weight in
      open.filter { $0.weight == weight }.map(\.subject)
    }.withoutRepeats
    for (number, subject) in subjects.enumerated() where !isDone {
      guard let group = bySubject[subject], !shownSubjects.contains(subject) else { continue }
      let weight = group.map(\.weight).min()
      guard weight == .own || report.findings.isEmpty else { break }
      if space.slice == nil {
        options.progress("looking for witness \(number + 1) of \(subjects.count)")
      }
      switch search.find(group.map(\.lead).sorted { $0.oddness < $1.oddness }, where: showsChange) {
      case .impossible: break
      case .unknown(let obstacle):
        guard weight != .precaution else { continue }
        addUnknown(obstacle)
        if !group.contains(where: { $0.lead.steps.contains(where: \.isFunction) }) {
          mayLackRules = true
        }
      case .found(let trial):
        shownSubjects.insert(subject)
        add(namingTieWinner(of: trial))
      }
    }
  }

  /// `run` has no way to name a tie's winner but `delivered_to`, so that is used if it shows the same.
  private func namingTieWinner(of trial: WitnessSearch.Trial) -> WitnessSearch.Trial {
    guard let winner = trial.situation.tieWinner else { return trial }
    var event = trial.event
    event.deliveredTo = winner
    let delivered = WitnessSearch.Trial(
      Situation(event: event, scenes: trial.situation.scenes), in: search)
    return Change(delivered).effects == Change(trial).effects ? delivered : trial
  }

  func addUnknown(_ obstacle: Obstacle) {
    report.addUnknown(
      .changed, "whether the two policies decide alike", obstacle, at: SourcePlace(file: new.file))
  }

  /// Reports a change, unless one like it has been.
  func add(_ trial: WitnessSearch.Trial) {
    let change = Change(trial)
    if !shownGroups.contains(group(of: change)) { add(change, in: trial.situation) }
  }

  func add(_ change: Change, in situation: Situation) {
    shownGroups.insert(group(of: change))
    // A broken link shows in pushes and commands too.
    if options.asksOnlyCompatibility, let rule = editedRule(behind: change) {
      shownSubjects.insert(Self.subject(forEditTo: rule))
    }
    add(entry(for: change), in: situation)
  }

  /// For a release, each old rule whose events break is one finding.
  private func group(of change: Change) -> JSONValue {
    options.asksOnlyCompatibility ? JSONValue(change.before.rule) : change.group
  }

  func entry(for change: Change) -> ProofReport.Entry {
    let edited = editedRule(behind: change)
    var entry = change.entry(in: new, at: edited?.place)
    guard options.asksOnlyCompatibility else { return entry }
    entry.diagnostic.message = change.breach
    if let edited, edited.route == nil, !old.rules.contains(where: { $0.name == edited.name }) {
      entry.diagnostic.help = "to leave such events as they were, put \(edited.title) last"
    }
    return entry
  }

  /// The edited rule that decides under the new policy, or else the one that did under the old.
  private func editedRule(behind change: Change) -> Rule? {
    let decisions = [change.after, change.before].compactMap { try? $0.get() }
    let names = decisions.flatMap { [$0.rule].compactMap { $0 } + $0.via.map(\.rule) }
    return names.lazy.compactMap(edits.rule(named:)).first
  }

  func add(_ finding: ProofReport.Entry, in situation: Situation) {
    witnesses.append(situation)
    if contexts.count < 16, !contexts.contains(situation.event.context) {
      contexts.append(situation.event.context)
    }
    var entry = finding
    if let winner = situation.tieWinner {
      entry.details["tie_winner"] = .string(winner)
      entry.lines.insert(("tie", "goes to \(winner)"), at: 0)
    }
    if search.givenScenes == nil { entry.show(situation.scenes) }
    report.findings.append(entry)
  }
}

extension Lead {
  /// The order in which leads are tried. Lowest is the witness that a reader expects: a link that a
  /// route took before the edit.
  fileprivate var oddness: Int {
    guard steps.contains(where: { $0.taker?.route != nil }) else { return 8 }
    let wasRouted = steps.first?.taker?.route != nil
    return (steps.contains(where: \.isRefusal) ? 4 : 0) + (wasRouted ? 0 : 2)
      + (shape == EventShape(kind: .url, origin: .url) ? 0 : 1)
  }
}

/// A policy with its open scenes prepared, for deciding many events quickly.
///
/// ```swift
/// let router = try Router(policy: policy, scenes: scenes)
/// for event in events { print(try router.decide(event)) }
/// ```
///
/// A router never changes, and is safe to share between threads. Make a new one when the scenes do.
public final class Router: Sendable {
  package let policy: Policy
  /// Frontmost first. A scene's place here is its rank.
  package let scenes: [PreparedScene]
  private let ranks: ByteTable
  /// The ranks of the scenes that take no part in the system stage.
  private let otherRoles: [Int]
  let prefersIndex: ConditionIndex
  let canIndex: ConditionIndex
  /// Nil if each rule is to be tried in turn.
  let ruleIndex: RuleIndex?
  /// The kinds of event that the app's declarations may add to, and those that they may warn of.
  private let completedKinds: Event.KindSet
  private let checkedKinds: Event.KindSet
  let checksLinks: Bool
  /// With no rule and no link to check, only a command is left to the app.
  private let appStageKinds: Event.KindSet
  /// The choice for each group of the two indexes.
  let prefersChoices: [Choice]
  let canChoices: [Choice]
  /// The choice for an event that a device gave to the scene of each rank.
  let deliveredChoices: [Choice]
  /// The choice for every event, in an app with one scene that is open.
  let singleScene: Choice?
  /// That, or what the scenes' conditions choose where none of them reads the target.
  let choiceForAnyTarget: Choice?

  /// Prepares `scenes`, which are listed most recently used first.
  public convenience init(policy: Policy, scenes: [OpenScene]) throws(Diagnostic) {
    try self.init(policy: policy, scenes: scenes) { _, _ in SourcePlace() }
  }

  /// - Parameters:
  ///   - policy: The rules.
  ///   - scenes: The open scenes.
  ///   - isForFewEvents: Whether to spare the time of indexing rules that are quick to try.
  ///   - place: Where a key of the scene at an index was written, for errors.
  package convenience init(
    policy: Policy, scenes: [OpenScene], isForFewEvents: Bool = false,
    place: (Int, String) -> SourcePlace
  ) throws(Diagnostic) {
    var seen = ByteTable()
    var prepared: [PreparedScene] = []
    // All the scenes together have the limits of one load.
    var meter = WorkMeter(seconds: policy.limits.time)
    var footprint = 0
    for (index, scene) in scenes.enumerated() {
      guard meter.readClock(), footprint <= policy.limits.memory else {
        throw policy.limits.exceeded(meter.isExhausted ? .time : .memory)
          .within("preparing \(scenes.count) open scenes")
      }
      guard !scene.id.isEmpty else {
        throw Diagnostic(.invalidValue, "a scene's id cannot be empty", at: place(index, "id"))
      }
      guard seen.insert(scene.id, value: index) == nil else {
        throw Diagnostic(
          .duplicateName, "two scenes have the id \(scene.id.quoted)", at: place(index, "id"),
          help: "give each scene an id of its own")
      }
      do {
        prepared.append(try PreparedScene(scene, under: policy))
      } catch {
        throw error.placed(at: place(index, "configuration"))
      }
      footprint += prepared[index].footprint
    }
    let frontmostFirst = OpenScene.State.allCases.flatMap { state in
      prepared.filter { $0.scene.state == state }
    }
    try self.init(policy: policy, ranked: frontmostFirst, isForFewEvents: isForFewEvents)
  }

  /// `ranked` is frontmost first already.
  package init(policy: Policy, ranked scenes: [PreparedScene], isForFewEvents: Bool = false)
    throws(Diagnostic)
  {
    self.policy = policy
    self.scenes = scenes
    ruleIndex = isForFewEvents && policy.hasRulesQuickToTry ? nil : policy.ruleIndex
    completedKinds = policy.app.completedKinds
    checkedKinds = policy.app.checkedKinds
    checksLinks = policy.app.checksLinks
    appStageKinds = policy.rules.isEmpty && !checksLinks ? Event.KindSet([.command]) : .all
    ranks = scenes.indices.reduce(into: ByteTable()) { $0.insert(scenes[$1].id, value: $1) }
    let windows = scenes.indices.filter { scenes[$0].isApplication }
    otherRoles = scenes.indices.filter { !scenes[$0].isApplication }
    prefersIndex = try ConditionIndex(windows.map { ($0, scenes[$0].prefers) })
    canIndex = try ConditionIndex(windows.map { ($0, scenes[$0].can) })
    prefersChoices = prefersIndex.groups.map { scenes.choice(among: $0, reason: .prefers) }
    canChoices = canIndex.groups.map { scenes.choice(among: $0, reason: .can) }
    deliveredChoices = scenes.indices.map { scenes.choice(.activate, $0, reason: .delivered) }
    singleScene =
      policy.app.supportsMultipleScenes
      ? nil : windows.first.map { scenes.choice(.activate, $0, reason: .singleScene) }
    let readsTarget = prefersIndex.readsTarget || canIndex.readsTarget
    choiceForAnyTarget =
      singleScene ?? (readsTarget ? nil : prefersChoices.first ?? canChoices.first)
  }

  /// Decides where `event` goes. Nothing changes: not the policy, nor the scenes.
  public func decide(_ event: Event) throws(Diagnostic) -> Decision {
    try decide(event, tieWinner: nil)
  }

  /// - Parameter tieWinner: The id of the candidate to which a device gives a tie in the system stage.
  @inline(__always) package func decide(
    _ event: Event, tieWinner: String?, trace: DecisionTrace? = nil
  ) throws(Diagnostic) -> Decision {
    try completedKinds.contains(event.kind)
      ? decide(completed: completing(event), tieWinner: tieWinner, trace: trace)
      : decide(completed: event, tieWinner: tieWinner, trace: trace)
  }

  // What reads much of the app stays out of line, where copying that costs other events nothing.
  @inline(never) private func completing(_ event: Event) -> Event { policy.app.completing(event) }

  /// The one path that every event takes.
  @_optimize(speed) @inline(never)
  private func decide(completed event: Event, tieWinner: String?, trace: DecisionTrace?)
    throws(Diagnostic) -> Decision
  {
    trace?.event = event
    var meter = WorkMeter(seconds: policy.environment.limits.time)
    var system: Choice
    var link: App.LinkVerdict?
    do {
      system = try systemChoice(for: event, link: &link, meter: &meter, trace: trace)
      trace?.link = link
    } catch {
      throw error.placed(at: event.place)
    }
    if let tieWinner { system = giving(tieOf: system, to: tieWinner) }

    var decision = Decision(kind: event.kind, target: event.target, system: consume system)
    if event.hasWarnings || checkedKinds.contains(event.kind) {
      warn(&decision, about: event, link: link)
    }
    if policy.app.context != nil { try check(contextOf: event, for: &decision) }
    if decision.system.action != .ignore, appStageKinds.contains(event.kind) {
      let system = ruleIndex?.readsSystem == false ? nil : decision.system
      var stage = AppStage(event, after: system, in: self, meter: meter, trace: trace)
      try stage.complete(&decision, of: event, in: self)
    }
    if decision.hasWarnings { dropAllowedWarnings(of: &decision) }
    return consume decision
  }

  /// Decides the app's own request to show a screen. No rule is asked, but `requires` holds.
  ///
  /// - Parameter command: Its `userInfo` is the screen's data.
  package func decide(showing command: Event) throws(Diagnostic) -> Decision {
    var evaluation = Evaluation(of: command, in: policy.environment)
    let system = try systemChoice(for: command, meter: &evaluation.meter)
    var decision = Decision(kind: command.kind, target: nil, system: system)
    decision.warn(try policy.app.check(contextOf: command))
    var directives = FilledDirectives(.keep, data: .object(command.userInfo))
    switch try policy.screens.admit(&directives, of: command.kind, &evaluation) {
    case .unfit(let screen, let param, let value):
      throw Diagnostic(.wrongType, screen.complaint(about: value, for: param))
    case .barred(let gate): decision.extras.gate = gate
    case .admitted: break
    }
    try apply(&directives, to: &decision, meter: &evaluation.meter)
    return decision
  }

  @inline(never) private func giving(tieOf system: Choice, to winner: String) -> Choice {
    guard let rank = rank(of: winner), system.candidateRanks.contains(rank) else { return system }
    return scenes.choice(among: system.candidateRanks, winner: rank, reason: system.reason)
  }

  @inline(never)
  private func warn(_ decision: inout Decision, about event: Event, link: App.LinkVerdict?) {
    decision.warn(event.warnings)
    // Most links have a declared scheme, and then need not be taken apart.
    if event.kind != .url || event.urls.first.map(policy.app.listsScheme) != true {
      decision.warn(policy.app.warnings(about: event, link: link))
    }
    if event.kind == .drop {
      decision.warn(typeWarnings(about: event, refusedFor: decision.system.reason))
    }
  }

  @inline(never) private func check(contextOf event: Event, for decision: inout Decision)
    throws(Diagnostic)
  {
    guard policy.app.context?.plainlyDescribe(event.context) == false else { return }
    decision.warn(try policy.app.check(contextOf: event))
  }

  @inline(never) private func dropAllowedWarnings(of decision: inout Decision) {
    decision.extras.warnings = policy.app.withoutAllowed(decision.extras.warnings)
  }

  /// Whether matching a target is a look-up alone, and so takes no time to speak of.
  package var isFullyIndexed: Bool {
    !prefersIndex.hasLeftOver && !canIndex.hasLeftOver && otherRoles.isEmpty
  }

  package func rank(of id: String) -> Int? { ranks.value(for: id) }

  /// The rank of a scene that must be open. `use` is how the id was given, for the message.
  func rank(of id: String, namedBy use: String) throws(Diagnostic) -> Int {
    guard let rank = rank(of: id) else { throw scenes.notOpen(id, namedBy: use) }
    return rank
  }

  /// The ranks of the scenes, of any role, whose `prefers` or `can` holds for `target`.
  package func ranks(
    matching target: Bytes?, by key: SceneConfiguration.ConditionKey, meter: inout WorkMeter
  ) throws(Diagnostic) -> [Int] {
    let index = key == .can ? canIndex : prefersIndex
    let found = index.ranks(of: try index.matches(target, in: policy.environment, meter: &meter))
    guard !otherRoles.isEmpty else { return found }
    let text = target.map { String(decoding: $0, as: UTF8.self) }
    var evaluation = Evaluation(subject: JSONValue(text), in: policy.environment, meter: meter)
    var others: [Int] = []
    for rank in otherRoles where try scenes[rank][key].evaluate(&evaluation) { others.append(rank) }
    return (found + others).orderedSet
  }
}

extension [PreparedScene] {
  func choice(_ action: Decision.Action, _ rank: Int, reason: Decision.Reason) -> Choice {
    Choice(
      action, scene: self[rank].openID, configuration: self[rank].scene.configuration,
      reason: reason, rank: rank, among: self)
  }

  /// Activates `winner`, or the frontmost of `ranks`, which is not empty.
  func choice(among ranks: [Int], winner: Int? = nil, reason: Decision.Reason) -> Choice {
    let rank = winner ?? ranks[0]
    return Choice(
      .activate, scene: self[rank].openID, configuration: self[rank].scene.configuration,
      reason: reason, candidates: ranks.map { self[$0].id }, rank: rank, candidateRanks: ranks,
      among: self)
  }

  func notOpen(_ id: String, namedBy use: String) -> Diagnostic {
    let help =
      contains { $0.scene.configuration == id }
      ? "that is a configuration; a scene is named by its id, and `reuse` takes a configuration"
      : Suggestion.help(for: id, among: compactMap(\.openID)) ?? "no scene is open"
    return Diagnostic(
      .sceneNotOpen, "\(use) names the scene \(id.quoted), which is not open", help: help)
  }
}

extension PreparedScene {
  /// Nil for a scene that an earlier decision of the same rule opens: it has no id yet.
  fileprivate var openID: String? { id.isEmpty ? nil : id }

  /// About how many bytes it adds to a router, whose index repeats even the conditions it shares.
  fileprivate var footprint: Int {
    can.footprint + prefers.footprint + (scene.userInfo.count + accepts.count) * 48
  }
}

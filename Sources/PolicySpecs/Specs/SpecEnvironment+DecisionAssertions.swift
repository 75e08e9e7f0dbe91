import PolicyProofs
import PolicyText
import SceneCore

/// What an assertion says of a decision.
private struct Claim {
  /// Completes "expected the decision to …".
  let wording: String
  /// The scene that must be chosen, if the claim names one. A tie from `resolve` leaves that open.
  var scene: String?
  var holds: (Decision) -> Bool
  /// Whether a further decision does the same, which is enough to fail the claim's negation.
  var isEchoed: (Decision.Step) -> Bool = { _ in false }

  func passes(_ decision: Decision, isNegated: Bool, allowsTie: Bool) -> Bool {
    if isNegated, decision.also.contains(where: isEchoed) { return false }
    guard let scene, !allowsTie, decision.isResolvedTie else { return holds(decision) != isNegated }
    return isNegated && !decision.candidates.contains(scene)
  }
}

extension Claim {
  /// That the decision takes `action`, on this scene or configuration if one is named.
  fileprivate init(_ action: Decision.Action, scene: String? = nil, configuration: String? = nil) {
    func matches(_ taken: Decision.Action, _ id: String?, _ name: String?) -> Bool {
      taken == action && (scene == nil || id == scene) && (configuration ?? name) == name
    }
    self.init(
      wording: "\(action.rawValue) \((scene ?? configuration)?.quoted ?? "a scene")",
      scene: action == .activate ? scene : nil,
      holds: { matches($0.action, $0.scene, $0.configuration) },
      isEchoed: { matches($0.action, $0.scene, $0.configuration) })
  }
}

extension SpecEnvironment {
  func installDecisionAssertions() {
    add("activates") { [unowned self] made throws(Diagnostic) in
      Claim(.activate, scene: try sceneID(for: "activates", in: made.router))
    }
    add("closes") { [unowned self] made throws(Diagnostic) in
      Claim(.close, scene: try closesAnyScene ? nil : sceneID(for: "closes", in: made.router))
    }
    add("also") { [unowned self] made throws(Diagnostic) in
      let fields = try expectedStep(in: made.router)
      return Claim(wording: "have the further decision \(JSONValue.object(fields))") {
        $0.also.contains { step in fields.allSatisfy { step.json[$0.key]?.throughLua == $0.value } }
      }
    }
    add("opens") { [unowned self] made throws(Diagnostic) in
      let name = try string(at: 2, for: "assert.opens", "a configuration's name")
      try require(name, among: made.router.policy.configurations.map(\.name), "declares no scene")
      return Claim(.open, configuration: name)
    }
    add("ignores", arguments: 1) { [unowned self] _ in
      guard let cause = lua.string(at: 2) else {
        return Claim(wording: "ignore the event") { $0.action == .ignore }
      }
      return Claim(wording: "ignore the event for \(cause.quoted)") {
        $0.action == .ignore && ($0.reason.rawValue == cause || $0.data?["why"]?.string == cause)
      }
    }
    add("backgrounds", arguments: 1) { _ in
      Claim(wording: "work in the background") { $0.action == .background && !$0.isHeld }
    }
    add("holds", arguments: 1) { _ in Claim(wording: "hold the event", holds: \.isHeld) }
    add("decided_by") { [unowned self] made throws(Diagnostic) in
      if lua.type(at: 2) == .nil { return Claim(wording: "come from no rule") { $0.rule == nil } }
      let name = try string(
        at: 2, for: "assert.decided_by", "a rule's name, or an explicit nil for none")
      try require(name, among: made.router.policy.rules.map(\.name), "has no rule")
      return Claim(wording: "come from rule \(name.quoted)") { $0.rule == name }
    }
  }

  private func add(
    _ name: String, arguments: Int32 = 2,
    claim: @escaping (SpecDecision) throws(Diagnostic) -> Claim
  ) {
    let fullName = "assert.\(name)"
    addAssertion(name, isNegatable: true) { [unowned self] isNegated throws(Diagnostic) in
      let made = try decision(at: 1, for: fullName)
      let hasCause = name == "ignores" && lua.type(at: 2) == .string
      let given = hasCause ? 2 : name == "closes" && closesAnyScene ? 1 : arguments
      let options = try options(from: given + 1, allowing: ["allow_tie"], for: fullName)
      var failure: SpecFailure?
      do throws(Diagnostic) {
        failure = try check(claim(made), of: made, isNegated: isNegated, options.allowsTie)
      } catch  where error.code == .assertionFailed {
        failure = SpecFailure(error, at: SourcePlace(), details: made.explanation)
      }
      return failure?.noting(options.note)
    }
  }

  /// Whether `assert.closes` has no id. An explicit nil is more likely a misspelt variable.
  private var closesAnyScene: Bool {
    guard lua.type(at: 2) == .table else { return lua.top < 2 }
    defer { lua.pop() }
    return !lua.rawGet("allow_tie", in: 2).isNil
  }

  /// The fields that `assert.also` was given. `false` stands for nil, which a table cannot hold.
  private func expectedStep(in router: Router) throws(Diagnostic) -> JSONObject {
    let given = lua.type(at: 2) == .table ? try json(at: 2, named: "the expected decision") : nil
    guard var fields = given?.object, !fields.isEmpty else {
      throw Diagnostic(
        .wrongType, "`assert.also` needs the fields of a further decision second",
        help: "write a table such as `{ action = \"close\", scene = \"A\" }`")
    }
    for (key, value) in fields where value == false && key != "action" { fields[key] = .null }
    if let id = fields["scene"]?["id"] { fields["scene"] = id }
    let node = JSONNode(.object(fields))
    try node.checkKeys(
      ["action", "scene", "configuration", "data", "subject"], in: "the expected decision")
    _ = try node["action"]?.choice(of: Decision.Action.self)
    _ = try node["subject"]?.choice(of: Decision.Subject.self)
    try router.policy.checkExpected(data: fields["data"] ?? .null, isWhole: true)
    if let id = try node["scene"]?.string() { try require(open: id, in: router) }
    if let name = try node["configuration"]?.string() {
      try require(name, among: router.policy.configurations.map(\.name), "declares no scene")
    }
    return fields
  }

  private func sceneID(for name: String, in router: Router) throws(Diagnostic) -> String {
    if lua.type(at: 2) == .table {
      lua.rawGet("id", in: 2)
      if lua.type(at: -1) == .string { lua.replace(at: 2) } else { lua.pop() }
    }
    let id = try string(at: 2, for: "assert.\(name)", "a scene's id")
    try require(open: id, in: router)
    return id
  }

  private func require(open id: String, in router: Router) throws(Diagnostic) {
    guard router.rank(of: id) == nil else { return }
    let isConfiguration = router.policy.configurations.contains { $0.name == id }
    throw Diagnostic(
      .assertionFailed, "expected a decision about the scene \(id.quoted), which is not open",
      help: isConfiguration
        ? "that is a configuration; name an open scene by its id, or use `assert.opens`"
        : Suggestion.help(for: id, among: router.scenes.map(\.id)) ?? "no scene is open")
  }

  /// A misspelt name fails under `not` too, where it would otherwise always pass.
  private func require(_ name: String, among names: [String], _ lack: String) throws(Diagnostic) {
    guard !names.contains(name) else { return }
    throw Diagnostic(
      .assertionFailed, "the policy \(lack) \(name.quoted)",
      help: Suggestion.help(for: name, among: names))
  }

  private func check(_ claim: Claim, of made: SpecDecision, isNegated: Bool, _ allowsTie: Bool)
    throws(Diagnostic) -> SpecFailure?
  {
    let outcomes = allowsTie ? [made] : try alternatives(to: made)
    let passes = outcomes.map {
      claim.passes($0.decision, isNegated: isNegated, allowsTie: allowsTie)
    }
    guard let index = passes.firstIndex(of: false) else { return nil }
    let failing = outcomes[index]
    let expected = (isNegated ? "not " : "") + claim.wording
    var message = "expected the decision \(isNegated ? "not to" : "to") \(claim.wording), but "
    var help: String?
    let tieHelp =
      "Apple does not say which scene wins a tie; let a rule choose, "
      + "or pass `{ allow_tie = true }` to accept the frontmost"
    if passes.contains(true) {
      let rivals = zip(outcomes, passes).filter { !$1 }.compactMap(\.0.tieWinner)
      message += "that fails if the system gives its tie to \(rivals.listed())"
      help = tieHelp
    } else if let scene = claim.scene, failing.decision.isResolvedTie, !allowsTie,
      failing.decision.candidates.contains(scene)
    {
      let rivals = failing.decision.candidates.filter { $0 != scene }
      message += "`resolve` found it tied with \(rivals.listed(joinedBy: "and"))"
      help = tieHelp
    } else {
      message += "it was to \(failing.decision.wording)"
    }
    let actual = outcomes.map { outcome in
      let winner = outcomes.count > 1 ? outcome.tieWinner : nil
      return outcome.decision.wording + (winner.map { ", if \($0.quoted) wins the tie" } ?? "")
    }
    let explanation = failing.explanation
    return SpecFailure(message, help: help) { style in
      SpecFailure.comparison(expected: expected, actual: actual.first, style: style)
        + actual.dropFirst().map { "      or: \(style($0, .red))" } + [""] + explanation(style)
    }
  }

  /// The decision for each scene that could win the system stage's tie; with no tie, just `made`.
  package func alternatives(to made: SpecDecision) throws(Diagnostic) -> [SpecDecision] {
    guard made.decision.system.isTie, made.tieWinner == nil else { return [made] }
    return try made.decision.system.candidates.map { id throws(Diagnostic) in
      do throws(Diagnostic) {
        return try offTheClock { () throws(Diagnostic) in
          try session.decide(made.event, with: made.router, tieWinner: id)
        }
      } catch {
        throw lua.limitError ?? error.within("if \(id.quoted) wins the tie")
      }
    }
  }
}

extension Decision {
  fileprivate var isResolvedTie: Bool {
    // After a redirect the system's own scene wins a tie, as it will on a device.
    isTie && verb?.argument == .target && (via.isEmpty || scene != system.scene)
  }

  /// "activate `B` (reason `prefers`)".
  fileprivate var wording: String {
    func phrase(_ action: Action, _ subject: String?) -> String {
      action.rawValue + (subject.map { " \($0.quoted)" } ?? "")
    }
    let deed =
      switch action {
      case .activate, .open, .close: phrase(action, scene ?? configuration)
      case .background: isHeld ? "hold the event" : "work in the background"
      case .ignore: "ignore the event"
      }
    let causes = [
      rule.map { "rule \($0.quoted)" }, reason == .rule ? nil : "reason `\(reason)`",
    ]
    let further = also.map { ", then " + phrase($0.action, $0.scene ?? $0.configuration) }
    return "\(deed)\(further.joined()) (\(causes.compactMap { $0 }.joined(separator: ", ")))"
  }
}

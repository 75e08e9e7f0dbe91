import LuaPolicy
import PolicyProofs
import PolicyText
import SceneCore

// `assert.always` and `assert.never`: `(policy, scenes, events, decision [, options] [, message])`.
extension SpecEnvironment {
  func installProofs() {
    for quantifier in Invariant.Quantifier.allCases {
      addAssertion(quantifier.rawValue) { [unowned self] _ throws(Diagnostic) in
        try prove(quantifier)
      }
    }
  }

  private func prove(_ quantifier: Invariant.Quantifier) throws(Diagnostic) -> SpecFailure? {
    let name = "assert.\(quantifier)"
    let policy = try policy(at: 1, for: name)
    let scenes = try windows(at: 2, for: name)
    try requireTable(
      at: 3, "the events third", like: "{ when = \"context.user == nil\" }", for: name)
    try requireTable(
      at: 4, "the expected decision fourth", like: "{ rule = \"orders\" }", for: name)
    let pattern = try DecisionPattern(
      JSONNode(try json(at: 4, named: "the expected decision")), for: policy, scenes: scenes)
    var claim = Invariant(quantifier, pattern)
    try readEvents(at: 3, into: &claim, scenes: scenes, for: name)
    try policy.app.check(claim.when)
    if let opened = claim.opened {
      // Throws if the window cannot be opened. Every event would then fail, and `never` would pass.
      var launch = Event.launch
      launch.opened = opened
      _ = try Router(policy: policy, scenes: scenes ?? []).systemChoice(for: launch)
    }
    let options = try options(from: 5, allowing: ["allow_tie", "allow_unsafe_link"], for: name)
    claim.allowsTies = options.allowsTie
    claim.allowsUnsafeLinks = options.allowsUnsafeLink
    let router = try scenes.map { scenes throws(Diagnostic) in
      try Router(policy: policy, scenes: scenes)
    }

    // A proof has a budget of its own, which counts steps and not seconds.
    let verdict = try offTheClock(countingAtMost: session.limits.time / 10) {
      () throws(Diagnostic) in
      try claim.check(policy, windows: router)
    }
    if let failure = try failure(of: claim, verdict, policy, hasAnyWindows: scenes == nil) {
      return failure.noting(options.note)
    }
    if quantifier == .always { try recordCoverage(of: claim, policy: policy, scenes: scenes ?? []) }
    return nil
  }

  private func failure(
    of claim: Invariant, _ verdict: Invariant.Verdict, _ policy: Policy, hasAnyWindows: Bool
  ) throws(Diagnostic) -> SpecFailure? {
    let wanted = JSONValue.object(claim.decision.members).description
    switch verdict {
    case .proved:
      // A function may give any data, so even a misspelt key might be given.
      if claim.quantifier == .never, !policy.screens.all.isEmpty {
        try claim.decision.checkSpelling(ofDataIn: policy)
      }
      return nil
    case .neverGiven:
      try claim.decision.checkSpelling(ofDataIn: policy)
      guard claim.when.node != Condition.always.node else { return nil }
      session.warnings.append(
        Diagnostic(
          .unfailingProof,
          "no event at all gets \(wanted.quoted), so this proof does not rest on its `when`",
          severity: .warning, at: callerPlace,
          help: "check the decision's values; to prove that nothing gives it, leave the `when` out")
      )
      return nil
    case .vacuous:
      return SpecFailure(
        "no event meets the `kind` and `when` of `assert.\(claim.quantifier)`, so it would prove nothing",
        help: "correct the `when`")
    case .unknown(let cause):
      let place = cause.file == nil ? "" : " (\(cause.location))"
      return SpecFailure(
        "unknown, neither proved nor disproved: \(cause.message)\(place)",
        help: cause.help ?? "narrow the `kind` or the `when`, or test events one by one")
    case .broken(let witness, let account):
      let isAlways = claim.quantifier == .always
      let summary =
        isAlways
        ? "expected every such event to give \(wanted.quoted), but it fails for \(witness.event.targetPhrase)"
        : "expected no such event to give \(wanted.quoted), but \(witness.event.kind.phrase) does"
      let event = witness.event.json.description
      let scenes =
        witness.scenes.isEmpty
        ? "none open" : JSONValue.array(witness.scenes.map(\.briefJSON)).description
      return SpecFailure(summary) { style in
        [" witness: \(style(event))"] + (hasAnyWindows ? ["  scenes: \(style(scenes))"] : [])
          + SpecFailure.comparison(
            expected: isAlways ? wanted : "never \(wanted)", actual: account, style: style)
      }
    }
  }

  private func recordCoverage(of proved: Invariant, policy: Policy, scenes: [OpenScene])
    throws(Diagnostic)
  {
    guard let coverage = session.coverage else { return }
    // Wholly off the clock, so that measuring coverage fails no test.
    let before = lua.timeRemaining
    defer { lua.refund(time: before - lua.timeRemaining) }
    proved.examples(with: try Router(policy: policy, scenes: scenes)).forEach(coverage.record)
  }

  private func requireTable(
    at index: Int32, _ meaning: String, like example: String, for name: String
  ) throws(Diagnostic) {
    guard lua.type(at: index) != .table else { return }
    throw Diagnostic(
      .wrongType, "`\(name)` needs \(meaning), but got \(lua.typeName(at: index))",
      help: "write a table such as `\(example)`")
  }

  /// The open scenes, or nil for `"any"`.
  private func windows(at index: Int32, for name: String) throws(Diagnostic) -> [OpenScene]? {
    guard lua.type(at: index) == .string else { return try scenes(at: index, for: name) }
    let word = lua.repairedString(at: index) ?? ""
    guard word == "any" else {
      throw Diagnostic(
        .invalidValue, "`\(name)` needs a list of scenes or \"any\", but got \(word.quoted)",
        help: "to read scenes from a file, write `fixture \"scenes.json\"`")
    }
    return nil
  }

  private func readEvents(
    at index: Int32, into claim: inout Invariant, scenes: [OpenScene]?, for name: String
  ) throws(Diagnostic) {
    let known = ["kind", "when", "opened", "delivered_to"]
    try lua.forEachEntry(in: index) { entry, value throws(Diagnostic) in
      let key = lua.repairedString(at: entry) ?? lua.typeName(at: entry)
      switch key {
      case "kind":
        let node = JSONNode(["kind": try json(at: value, named: "`kind`")])
        claim.kinds = try Event.KindSet(node.required("kind", in: "the events"))
      case "opened":
        claim.opened = try Event.OpenedScene(JSONNode(json(at: value, named: "`opened`")))
      case "delivered_to":
        claim.sender = try DecisionPattern.id(
          json(at: value, named: "`delivered_to`"), key, among: scenes)
      case "when":
        claim.when = try objects.condition(at: value, "`when`", in: lua)
        try claim.when.checkReadsEvent()
      default:
        throw Self.unknownField(key, of: "the third argument of `\(name)`", among: known)
      }
    }
    if claim.sender != nil, claim.kinds.kinds != [.command] {
      throw Diagnostic(
        .invalidValue, "in `\(name)`, `delivered_to` is the window that sends a command",
        help: "add `kind = \"command\"`")
    }
  }
}

extension Diagnostic.Code {
  package static let unfailingProof = Self("unfailing-proof")
}

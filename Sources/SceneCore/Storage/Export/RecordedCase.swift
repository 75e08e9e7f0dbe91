import Foundation

/// A decision that a spec made, for an app's own tests to replay against its own router.
///
/// ```swift
/// for recorded in try RecordedCase.list(json: Data(contentsOf: casesURL)) {
///   let outcome = myRouter.route(recorded.event, among: recorded.scenes)
///   #expect(outcome.sceneID == recorded.expected.scene, "\(recorded.name)")
/// }
/// ```
public struct RecordedCase: Sendable {
  /// The full name of the test that made the decision; empty outside a test.
  public let name: String
  /// The spec's file and line.
  public let source: String
  /// The policy's file.
  public let policy: String
  /// The scenes that were open.
  public let scenes: [OpenScene]
  /// What happened.
  public let event: Event
  /// What the policy decided.
  public let expected: Decision

  package init(
    name: String, source: String, policy: String, scenes: [OpenScene], event: Event,
    expected: Decision
  ) {
    self.name = name
    self.source = source
    self.policy = policy
    self.scenes = scenes
    self.event = event
    self.expected = expected
  }

  /// Reads what `scene-policy export --to cases` wrote.
  public static func list(json: Data, limits: Limits = Limits()) throws(Diagnostic)
    -> [RecordedCase]
  {
    let what = "a cases file"
    return try StoredFormat.reading(
      Array(json), file: nil, of: what, keys: ["cases"], limits: limits
    ) {
      node throws(Diagnostic) in
      try node.required("cases", in: what).elements().map(RecordedCase.init)
    }
  }

  /// The file that `list(json:)` reads.
  package static func exported(_ cases: [RecordedCase]) -> JSONValue {
    ["version": 2, "cases": .array(cases.map(\.exported))]
  }

  private var exported: JSONValue {
    var decision = expected.json(source: nil).object ?? [:]
    for key in ["version", "source", "warnings"] { decision[key] = nil }
    return [
      "name": .string(name), "source": .string(source), "policy": .string(policy),
      "scenes": .array(scenes.map(\.json)), "event": event.json, "expected": .object(decision),
    ]
  }

  private init(_ node: JSONNode) throws(Diagnostic) {
    try node.checkKeys(["name", "source", "policy", "scenes", "event", "expected"], in: "a case")
    func member(_ key: String) throws(Diagnostic) -> JSONNode {
      try node.required(key, in: "a case")
    }
    self.init(
      name: try member("name").string(), source: try member("source").string(),
      policy: try member("policy").string(), scenes: try OpenScene.list(member("scenes")),
      event: try Event(member("event")), expected: try Decision(member("expected")))
  }
}

extension Decision {
  fileprivate init(_ node: JSONNode) throws(Diagnostic) {
    let owner = "a decision"
    try node.checkKeys(
      Choice.keys + ["kind", "target", "rule", "data", "also", "system", "subject", "via"],
      in: owner
    )
    let system = try node.required("system", in: owner)
    try system.checkKeys(Choice.keys, in: "`system`")
    let choice = try Choice(node)
    let first = try Choice(system)
    // Version 1 has no `subject`, and does not say whether a rule took the system's new window.
    func subject(_ step: JSONNode) throws(Diagnostic) -> Subject? {
      if let stored = step["subject"] { return try stored.choice(of: Subject.self) }
      if step["scene"] != nil { return .existing }
      return step["configuration"] == nil || first.action == .open ? nil : .new
    }
    let also = try node.required("also", in: owner).elements().map { step throws(Diagnostic) in
      try step.checkKeys(Step.keys, in: owner)
      return Step(
        action: try step.required("action", in: owner).choice(of: Action.self),
        scene: try step["scene"]?.string(), configuration: try step["configuration"]?.string(),
        data: step["data"]?.value, subject: try subject(step))
    }
    let via = try (node["via"]?.elements() ?? []).map { hop throws(Diagnostic) in
      try hop.checkKeys(["rule", "target"], in: "a hop")
      return Hop(
        rule: try hop.required("rule", in: "a hop").string(),
        target: try hop.required("target", in: "a hop").string())
    }
    self.init(
      kind: try node.required("kind", in: owner).choice(of: Event.Kind.self),
      target: try node["target"]?.string(), system: first)
    rule = try node["rule"]?.string()
    data = node["data"]?.value
    extras = Extras(also: also, via: via)
    self.choice = choice
    if rule != nil || first.reason == .command || choice.reason == .unsafeLink {
      self.subject = try subject(node)
    } else if choice != first || data != nil || !also.isEmpty {
      throw node.diagnostic(
        .invalidValue, "a decision with no `rule` must be the same as its `system`")
    }
  }
}

extension Choice {
  fileprivate init(_ node: JSONNode) throws(Diagnostic) {
    let owner = "a decision"
    self.init(
      try node.required("action", in: owner).choice(of: Decision.Action.self),
      scene: try node["scene"]?.string(), configuration: try node["configuration"]?.string(),
      reason: Decision.Reason(try node.required("reason", in: owner).string()),
      candidates: try node.required("candidates", in: owner).strings())
  }
}

import PolicyHost
import TestSupport
import Testing

@testable import PolicyProofs
@testable import SceneCore

/// Holds the symbolic copy of both stages to the engine, for every kind, field, verb and rule key.
@Suite struct ModelAgreementTests {
  /// Events of a kind as a device makes them, in relaxed JSON without the `kind`.
  private static func samples(of kind: Event.Kind, target: String) -> [String] {
    let activity = "'activity': {'type': 't', 'target': '\(target)'}"
    return switch kind.id {
    case .notification:
      ["k", Event.dismissalActionID].map { "'target': '\(target)', 'action_id': '\($0)'" }
        + ["'target': '\(target)'", "'action_id': 'k', 'foreground': false"]
    case .silent, .arrival:
      ["'target': '\(target)'", "'action_id': 'k', 'category': 'c', 'thread_id': 't'"]
    case .shortcut, .intent: ["'type': 't', 'target': '\(target)'", "'type': '\(target)'"]
    case .command: ["'type': 't', 'target': '\(target)'", "'type': 't', 'delivered_to': 'B'"]
    case .activity: [activity, "\(activity), 'handoff': true", "'activity': {'type': 't'}"]
    case .request: [activity, "\(activity), 'by_role': true", "'context': {}"]
    case .url: ["'url': '\(target)'", "'url': 's', 'source_application': 'a'"]
    case .cloudKitShare:
      ["'url': '\(target)'", "'url': 'https://e.com', 'source_application': 'a'"]
    case .drop:
      ["", ", 'restricted': true", ", 'onto': 'B'"].map { "'items': [{\(activity)}]\($0)" }
    case .launch: ["'context': {}"]
    }
  }

  private static func events(target: String) throws -> [Event] {
    try Event.Kind.allCases.flatMap { kind in
      try samples(of: kind, target: target).map {
        try Event(JSONNode(.relaxed("{'kind': '\(kind)', \($0)}")))
      }
    }
  }

  /// The effects that the model allows for events with the same texts and flags as `event`.
  private func modelledEffects(of event: Event, _ router: Router) throws -> [JSONValue] {
    let space = EventSpace(policies: [router.policy], budget: ProofReport.standardBudget)
    let model = try PolicyModel(in: space, windows: router)
    let seen = router.policy.app.completing(event)
    let fields = EventField.allCases.filter { $0.valueType == .text || $0.valueType == .flag }
    let values =
      fields.map { (FieldSteps($0.rawValue), seen[$0]) }
      + [(FieldSteps.activityType, JSONValue(seen.activity?.type))]
    return EventShape.all.filter { $0.kind == event.kind }.flatMap { shape in
      let translator = model.translator(shape)
      let isVisible = try? Condition("ALL items.visibility == 'all'")
      let same = space.store.all(
        values.map(translator.test) + [
          translator.formula(for: isVisible, at: SourcePlace()),
          space.formula(space.variable(for: .sender), is: JSONValue(event.deliveredTo)),
        ])
      return model.cases(of: model.appStage(shape), shape, within: same)
        .filter { space.mayHold(space.store.all($0.events, same), in: shape) }.map(
          \.forecast.effect)
    }
  }

  @Test func theModelDecidesEveryKindAsTheEngineDoes() throws {
    var verbs: Set<Directive.Verb> = []
    for seed in 5000..<5080 {
      var random = RandomPolicies(seed: seed, coversEverything: true)
      let router = try Router(policy: random.policy(), scenes: RandomPolicies.scenes)
      for event in try Self.events(target: random.random.pick(["k", "S", "ß", "ss"])) {
        let decision = try? router.decide(event)
        if let decision, decision.verb != nil {
          verbs.formUnion((0...decision.also.count).map(decision.verb(at:)))
        }
        let modelled = Set(try modelledEffects(of: event, router))
        guard !modelled.contains(where: { $0["unresolved"] != nil || $0.hasField }) else {
          continue
        }
        #expect(modelled == [decision?.effect ?? Decision.failure], "seed \(seed): \(event.json)")
      }
    }
    // A decision holds the verbs that follow a redirect, never that one.
    #expect(verbs == Set(Directive.Verb.allCases).subtracting([.redirect]))
  }

  @Test(arguments: EventField.allCases.filter { $0 != .kind })
  func aRuleOnAnyFieldHasAWitness(field: EventField) throws {
    let when =
      switch field.valueType {
      case .text: "\(field.rawValue) == 'A'"
      case .flag: "\(field.rawValue) == TRUE"
      case .textList: "\(field.rawValue)[0] == 'a'"
      case .identifier: "\(field.rawValue).host == 'a'"
      case .activity: "\(field.rawValue).title == 'a'"
      case .dropItems: "\(field.rawValue)[0].url == 'a:b'"
      case .object: "\(field.rawValue).a == 1"
      }
    let report = try diff(from: "", to: "rule 'r' { when = [=[\(when)]=], decide = background() }")
    let witness = try #require(report.findings.first?.witness)
    #expect(witness.kind.has(field))
  }

  @Test(arguments: Rule.Key.allCases)
  func aChangeToAnyRuleKeyIsFoundAndExported(key: Rule.Key) throws {
    let changed =
      switch key {
      case .on: "on = 'url', decide = background()"
      case .route: "route = 'a://b/:c<int>', decide = background()"
      case .when: "when = 'SELF != nil', decide = background()"
      case .decide: "decide = ignore()"
      }
    let old = "rule 'r' { decide = background() }"
    let new = "rule 'r' { \(changed) }"
    let witness = try #require(try diff(from: old, to: new).findings.first?.witness)
    let original = try router(new)
    let text = try #require(original.policy.exported).description
    let exported = try Policy(exported: Array(text.utf8), file: nil, limits: Limits())
    #expect(try exported.decide(witness, scenes: Self.scenes) == original.decide(witness))
  }

  @Test func aFlagIsTrueOrFalse() throws {
    func rule(_ when: String) -> String {
      "rule 'r' { on = 'activity', when = '\(when)', decide = background() }"
    }
    let report = try diff(from: rule("handoff == FALSE"), to: rule("handoff != TRUE"))
    #expect(report.findings.isEmpty && report.unknown.isEmpty)
  }

  private static let scenes = [OpenScene(id: "A", configuration: "Main")]

  private func router(_ rules: String) throws -> Router {
    let policy = try Policy(lua: "scene 'Main' { accepts = { 'public.item' } } \(rules)")
    return try Router(policy: policy, scenes: Self.scenes)
  }

  private func diff(from old: String, to new: String) throws -> ProofReport {
    try Differ.diff(from: router(old), to: router(new))
  }
}

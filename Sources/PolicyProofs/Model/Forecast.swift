import SceneCore

/// A decision as far as formulas know it. A mark stands for each `field`, and for what is unknown.
struct Forecast: Hashable {
  /// As ``SceneCore/Decision/effect``. Two policies' are equal only if they are sure to act alike.
  private(set) var effect: JSONValue
  private(set) var reason = JSONValue.null
  /// Whether the engine may fail instead, as when a decision names a window that is not open.
  private(set) var mayFail = false

  /// A mark for any value.
  static let unknown: JSONValue = [JSONValue.markKey: "unknown"]

  /// A mark for one of these values.
  static func oneOf(_ values: [JSONValue]) -> JSONValue {
    [JSONValue.markKey: ["one of": .array(values)]]
  }

  /// - Parameter decision: Nil for an error.
  init(_ decision: Decision?) {
    effect = decision?.effect ?? Decision.failure
    mayFail = decision == nil
    guard let decision else { return }
    reason = .string(decision.reason.rawValue)
    if decision.reason == PolicyModel.someDropReason {
      let reasons: [Decision.Reason] = [
        .dropNotVisible, .activityTypeNotDeclared, .urlNotHandled, .dropNoWindowContent,
      ]
      reason = Self.oneOf(reasons.map { .string($0.rawValue) })
    }
  }

  /// What a step's own text says of its decision, whichever windows are open.
  init(outlining step: RuleStep, after system: Choice? = nil) {
    self.init(nil)
    var members: JSONObject
    switch step.body {
    case .failure: return
    // It may end in a loop. If not, the decision is that of a step beyond it.
    case .redirect(let target, let journey):
      members = ["action": "error", "unresolved": [target, .string(journey)]]
    case .function, .unedited:
      members = JSONObject(unique: (DecisionPattern.stepKeys + ["also"]).map { ($0, Self.unknown) })
    case .constant(let directives):
      let outlines = (directives.isEmpty ? [Directive(.keep)] : directives).map(Self.outline)
      members = outlines[0]
      members["also"] = .array(outlines.dropFirst().map(JSONValue.object))
      let isAlike = step.translator.space.agreement.exceptions(to: step) == .no
      let written = directives.map {
        [.string($0.verb.rawValue), $0.argument.constant ?? .null] as JSONValue
      }
      members["unresolved"] = .array(
        written + [
          .string(step.translator.scope), isAlike ? .null : .integer(step.translator.side),
        ])
    }
    members["system"] = system?.effect
    effect = .object(members)
    reason = Self.unknown
  }

  private static func outline(of directive: Directive) -> JSONObject {
    let actions: [Decision.Action] =
      switch directive.verb {
      case .activate: [.activate]
      case .open, .reuse, .resolve: [.activate, .open]
      case .keep: [.activate, .open, .background]
      case .close, .closeSystem: [.close]
      case .background, .hold: [.background]
      case .ignore, .external: [.ignore]
      case .redirect: Decision.Action.allCases
      }
    let window = actions == [.background] || actions == [.ignore] ? .null : unknown
    return [
      "action": oneOf(actions.map { .string($0.rawValue) }), "scene": window,
      "configuration": window, "subject": window, "data": directive.filledData ?? .null,
    ]
  }

  /// Whether a new window is the system's or a further one depends on which others are open.
  mutating func forgetWhichNewWindow() {
    var members = effect.object ?? [:]
    members["subject"] = Self.oneOf([Decision.Subject.system, .new].map { .string($0.rawValue) })
    effect = .object(members)
  }

  /// Whether the engine comes to no decision here.
  var isFailure: Bool { effect["action"] == "error" }
}

extension Decision {
  /// The effect of an event that cannot be decided.
  static let failure: JSONValue = ["action": "error"]

  /// What `diff` compares: all that the system and the app do, and nothing of why.
  var effect: JSONValue {
    var members: JSONObject = [
      "action": .string(action.rawValue), "scene": JSONValue(scene),
      "configuration": JSONValue(configuration), "subject": JSONValue(subject?.rawValue),
      "data": data ?? .null, "also": .array(also.map(\.json)), "held": .bool(isHeld),
      "system": system.effect,
    ]
    if reason == .external { members["external"] = JSONValue(externalLink) }
    return .object(members)
  }
}

extension Choice {
  var effect: JSONValue {
    [
      "action": .string(action.rawValue), "scene": JSONValue(scene),
      "configuration": JSONValue(configuration),
    ]
  }
}

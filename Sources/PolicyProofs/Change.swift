import PolicyText
import SceneCore

/// What two policies make of one event.
struct Change {
  typealias Side = Result<Decision, Diagnostic>

  let event: Event
  let before: Side
  let after: Side

  init(_ event: Event, from old: Router, to new: Router) {
    self.init(event: event, before: old.result(for: event), after: new.result(for: event))
  }

  init(_ trial: WitnessSearch.Trial) {
    self.init(event: trial.situation.event, before: trial.result(by: 0), after: trial.result(by: 1))
  }

  init(event: Event, before: Side, after: Side) {
    self.event = event
    self.before = before
    self.after = after
  }

  /// Two errors count as no change.
  var isChange: Bool { before.effect != after.effect }

  var effects: EffectPair { EffectPair(before.effect, after.effect) }

  /// A key that is equal for changes with the same before and after. Data often differs for every event, so
  /// where it alone changed, the deciding rules stand for it.
  var group: JSONValue {
    let pair = EffectPair(before.outline, after.outline)
    return pair.before == pair.after
      ? [pair.before, JSONValue(before.rule), JSONValue(after.rule)] : [pair.before, pair.after]
  }

  /// Like ``group``, for records, whose scenes have other ids on every device.
  var groupOfAnyScenes: JSONValue {
    func shape(_ side: Side) -> JSONValue {
      guard let decision = try? side.get() else { return .null }
      let steps =
        [(decision.action, decision.configuration)]
        + decision.also.map { ($0.action, $0.configuration) }
      return .array([JSONValue(side.rule)] + steps.map { [.string($0.rawValue), JSONValue($1)] })
    }
    return [shape(before), shape(after), .bool(before.outline == after.outline)]
  }

  /// - Parameters:
  ///   - new: The policy in which to place it.
  ///   - edit: The place of the edit that caused it, if that is known.
  func entry(in new: Policy, at edit: SourcePlace? = nil) -> ProofReport.Entry {
    let place =
      edit ?? new.rules.first { $0.name == after.rule }?.place ?? SourcePlace(file: new.file)
    return ProofReport.Entry(
      Diagnostic(.changed, message, at: place), witness: event,
      details: ["before": before.json, "after": after.json],
      lines: [("before", before.account), ("after", after.account)])
  }

  private var message: String {
    let old = before.headline()
    let now = after.headline()
    guard old == now, case (.success(let earlier), .success(let later)) = (before, after) else {
      return "\(old) becomes \(now)"
    }
    if earlier.system.effect != later.system.effect {
      return "\(now), but the system's own choice to \(earlier.system.headline) becomes "
        + "\(later.system.headline)\(later.strayConfiguration == nil ? "" : ", a stray window")"
    }
    return before.outline == after.outline
      ? "\(now), with other data"
      : "\(before.headline(withSubjects: true)) becomes \(after.headline(withSubjects: true))"
  }
}

/// A before and an after. The system's choice is left out where both have the same, so that a change
/// to a rule is one change, whichever window came forward first.
struct EffectPair: Hashable {
  let before: JSONValue
  let after: JSONValue

  init(_ before: JSONValue, _ after: JSONValue) {
    var old = before.object ?? [:]
    var new = after.object ?? [:]
    if old["system"] == new["system"] || old["system"] == nil || new["system"] == nil {
      old["system"] = nil
      new["system"] = nil
    }
    self.before = .object(old)
    self.after = .object(new)
  }
}

extension Router {
  func result(for event: Event, tieWinner: String? = nil) -> Change.Side {
    Change.Side { () throws(Diagnostic) in try decide(event, tieWinner: tieWinner) }
  }
}

extension Decision {
  /// The configuration of the window that the system opened, if no decision fills or closes it.
  package var strayConfiguration: String? {
    system.action == .open && !([subject] + also.map(\.subject)).contains(.system)
      ? system.configuration : nil
  }
}

extension Change.Side {
  var effect: JSONValue { (try? get())?.effect ?? Decision.failure }
  var rule: String? { (try? get())?.rule }

  /// The effect without its data.
  var outline: JSONValue {
    func withoutData(_ value: JSONValue) -> JSONObject {
      JSONObject(unique: (value.object ?? [:]).filter { $0.key != "data" })
    }
    let effect = effect
    var outline = withoutData(effect)
    outline["also"] = effect["also"]?.array.map { .array($0.map { .object(withoutData($0)) }) }
    return .object(outline)
  }

  fileprivate func headline(withSubjects: Bool = false) -> String {
    guard let decision = try? get() else { return "an error" }
    if decision.isHeld { return "hold" }
    let steps =
      [(decision.choice.headline, decision.subject)]
      + decision.also.map { ($0.headline, $0.subject) }
    return steps.map { headline, subject in
      guard withSubjects, subject == .system || subject == .new else { return headline }
      return headline + (subject == .system ? " (the system's window)" : " (a further window)")
    }.joined(separator: ", then ")
  }

  /// The decision in full, and why.
  var account: String {
    switch self {
    case .success(let decision): "\(decision.headline), because \(decision.because)"
    case .failure(let error): error.description
    }
  }

  var json: JSONValue {
    switch self {
    case .success(let decision):
      let why: JSONObject = [
        "reason": .string(decision.reason.rawValue), "rule": JSONValue(decision.rule),
      ]
      return .object(why.overlaying(decision.effect.object ?? [:]))
    case .failure(let error): return ["action": "error", "error": error.json]
    }
  }
}

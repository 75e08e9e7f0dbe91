import Foundation

/// Decides events, and makes a ``DecisionRecord`` of each. Keep one for as long as its policy.
///
/// ```swift
/// let recorder = DecisionRecorder(policy: policy)
/// let (result, record) = recorder.decide(event, scenes: scenes)
/// try? log.append(record)
/// show(try result.get())
/// ```
public struct DecisionRecorder: Sendable {
  /// Which of the user's values a record has stand-ins for.
  public struct Redaction: OptionSet, Sendable, Hashable {
    /// The set's bits.
    public let rawValue: Int

    /// Creates a set from its bits.
    public init(rawValue: Int) { self.rawValue = rawValue }

    /// A push's `aps.alert`.
    public static let alertText = Redaction(rawValue: 1 << 0)
    /// The query values of every URL in the event, the scenes and the decision.
    public static let queryValues = Redaction(rawValue: 1 << 1)
    /// The event's `context`.
    public static let context = Redaction(rawValue: 1 << 2)
    /// Those in the rest of a link or a payload, in a `userInfo`, and anywhere else.
    public static let otherValues = Redaction(rawValue: 1 << 3)
    /// All of them.
    public static let all: Redaction = [.alertText, .queryValues, .context, .otherValues]
  }

  /// What all its records are made from.
  private final class Basis: Sendable {
    let policy: Policy
    let policyHash: String
    let constants: PolicyConstants

    init(_ policy: Policy) {
      self.policy = policy
      policyHash = policy.policyHash
      constants = PolicyConstants(policy)
    }
  }

  private let basis: Basis
  private let redaction: Redaction

  /// Creates a recorder. With `redacting: []`, its records hold everything.
  public init(policy: Policy, redacting redaction: Redaction = .all) {
    basis = Basis(policy)
    self.redaction = redaction
  }

  /// Decides exactly as ``Policy/decide(_:scenes:)`` does. A failure is recorded too.
  public func decide(_ event: Event, scenes: [OpenScene] = [], at time: Date = Date())
    -> (result: Result<Decision, Diagnostic>, record: DecisionRecord)
  {
    let trial = Trial(DecisionRecord(event: event, scenes: scenes), under: basis.policy)
    var record = Redactor(
      trial, redaction: redaction, policy: basis.policy, constants: basis.constants
    )
    .record()
    record.timeText = time.formatted(.iso8601)
    record.policyHash = basis.policyHash
    record.rule = try? trial.result.get().rule
    return (trial.result, record)
  }
}

/// A record's event, decided among its scenes.
final class Trial {
  let record: DecisionRecord
  let result: Result<Decision, Diagnostic>
  private let router: Router?

  init(_ record: DecisionRecord, under policy: Policy) {
    self.record = record
    let prepared = Result { () throws(Diagnostic) in
      try Router(policy: policy, scenes: record.scenes)
    }
    router = try? prepared.get()
    result = prepared.flatMap { router in
      Result { () throws(Diagnostic) in try router.decide(record.event) }
    }
  }

  /// The record with what a user would notice of the decision, so that renaming a rule is no drift.
  var finished: DecisionRecord {
    var record = record
    record.expected = ["action": "error"]
    guard let decision = try? result.get() else { return record }
    var keys = ["action", "scene", "configuration", "subject", "data", "also"]
    // Only the reason tells a hold from other work in the background.
    if decision.action == .background { keys.append("reason") }
    let members = decision.json(source: nil).object ?? [:]
    record.expected = JSONObject(unique: members.filter { keys.contains($0.key) })
    return record
  }

  /// All that `audit` takes from the record but the data, which stand-ins must not change.
  var course: JSONValue {
    guard let decision = try? result.get() else { return .null }
    let steps = decision.also.map { step -> JSONValue in
      var members = step.json.object ?? [:]
      members["data"] = nil
      return .object(members)
    }
    let predicted = try? router?.prediction(for: record.event)
    return [
      decision.choice.json, JSONValue(decision.subject?.rawValue), JSONValue(decision.rule),
      JSONValue(decision.via.map(\.rule)), .array(steps), predicted?.json ?? .null,
    ]
  }

  var data: JSONValue {
    guard let decision = try? result.get() else { return .null }
    return .array(([decision.data] + decision.also.map(\.data)).map { $0 ?? .null })
  }
}

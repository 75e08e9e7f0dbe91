import Foundation

/// Makes a record with stand-ins for the user's values, which replays to the same decision.
///
/// It tries the stand-ins that show least, and decides again. If that changes the decision, it
/// lets the policy's own constants show inside the values: as few as will do.
final class Redactor {
  private let original: Trial
  private let policy: Policy
  private let redaction: DecisionRecorder.Redaction
  private let constants: PolicyConstants
  private let values: [JSONValue]

  init(
    _ original: Trial, redaction: DecisionRecorder.Redaction, policy: Policy,
    constants: PolicyConstants
  ) {
    self.original = original
    self.redaction = redaction
    self.policy = policy
    var constants = constants
    constants.add(idsOf: original.record.scenes)
    self.constants = constants
    var found: [JSONValue] = []
    _ = UserValues(apartFrom: constants, redaction: redaction) {
      found.append($0)
      return $0
    }.replaced(in: original.record)
    values = found
  }

  func record() -> DecisionRecord {
    guard !values.isEmpty else { return original.finished }
    // A decision that ran into a limit would only do so again.
    if case .failure(let error) = original.result, error.code == .limitExceeded {
      return unverifiable()
    }
    if let record = attempt(.outline) { return record }
    var meter = WorkMeter(seconds: policy.limits.time)
    var kept = constantsInValues(meter: &meter)
    guard meter.readClock(), var best = attempt(.words(keeping: kept)) else {
      return unverifiable()
    }
    for constant in kept.reversed() {
      // Constants that are not needed could spell out a value between them.
      guard meter.readClock() else { return unverifiable() }
      let fewer = kept.filter { $0 != constant }
      guard let record = attempt(.words(keeping: fewer)) else { continue }
      kept = fewer
      best = record
    }
    return best
  }

  /// In lower case, the longest first.
  private func constantsInValues(meter: inout WorkMeter) -> [String] {
    let text = values.compactMap(\.string).joined(separator: "\n").asciiLowercased
    return Set(constants.texts.map(\.asciiLowercased))
      .filter { meter.charge(text.utf8.count) && !$0.isEmpty && text.range(of: $0) != nil }
      .sorted { ($1.utf8.count, $0) < ($0.utf8.count, $1) }
  }

  /// Nil if these stand-ins are decided otherwise.
  private func attempt(_ detail: StandIns.Detail) -> DecisionRecord? {
    var record = replacing(original.record, detail)
    record.event.isTrial = true
    let trial = Trial(record, under: policy)
    guard trial.course == original.course, isAlike(trial.data, original.data) else { return nil }
    record = trial.finished
    record.event.isTrial = false
    return record
  }

  private func unverifiable() -> DecisionRecord {
    var record = replacing(original.finished, .outline)
    record.isUnverifiable = true
    return record
  }

  private func replacing(_ given: DecisionRecord, _ detail: StandIns.Detail) -> DecisionRecord {
    let standIns = StandIns(for: values, constants: constants, detail: detail)
    var record = UserValues(apartFrom: constants, redaction: redaction, replace: standIns.standIn)
      .replaced(in: given)
    let before = given.event.json
    record.redacted = (record.event.json.object ?? [:]).filter { before[$0.key] != $0.value }
      .map(\.key)
    if record.scenes != given.scenes { record.redacted.append("scenes") }
    return record
  }

  /// Whether two decisions' data differ only in values that came from the user.
  private func isAlike(_ one: JSONValue, _ other: JSONValue) -> Bool {
    switch (one, other) {
    case (.array(let one), .array(let other)): one.elementsEqual(other, by: isAlike)
    case (.object(let one), .object(let other)):
      one.count == other.count
        && one.allSatisfy { key, value in
          other[key].map { isAlike(value, $0) } ?? !constants.contains(key)
        }
    case (.string(let one), .string(let other)):
      one == other || !constants.contains(one) && !constants.contains(other)
    default:
      one == other
        || [one, other].allSatisfy { $0.double.map(constants.numbers.contains) == false }
    }
  }
}

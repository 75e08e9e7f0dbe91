import PolicyText
import SceneCore

extension Diagnostic.Code {
  package static let drift = Self("drift")
}

/// Holds a policy to what records say that it decided, and the model to what devices chose.
package struct Audit {
  package private(set) var recordCount = 0
  package private(set) var driftCount = 0
  package private(set) var device = DeviceAgreement()
  private var unverifiable = 0
  /// The records that have no `expected`, or none of whose keys is a decision's.
  private var unchecked = 0
  private var fromOtherPolicies = 0
  private let policyHash: String
  private var routers: RecordRouters

  package init(policy: Policy) {
    policyHash = policy.policyHash
    routers = RecordRouters(policy: policy)
  }

  /// Counts `record`, and returns its drift, if it has any. Nothing of it is kept.
  ///
  /// It throws for a record that contradicts itself, and has no `expected` to drift from.
  package mutating func add(_ record: DecisionRecord) throws(Diagnostic) -> Diagnostic? {
    if record.expected == nil, let id = record.event.deliveredTo,
      !record.scenes.contains(where: { $0.id.hasSameBytes(as: id) })
    {
      throw Diagnostic(
        .sceneNotOpen,
        "`delivered_to` names the scene \(id.quoted), which the record's `scenes` lack",
        at: record.event.place, help: "a record lists the scenes as they were before its event")
    }
    recordCount += 1
    let isFromOtherPolicy = record.policyHash.map { $0 != policyHash } ?? false
    if isFromOtherPolicy { fromOtherPolicies += 1 }
    let replay: DecisionRecord.Replay
    do {
      let router = try routers.router(for: record)
      replay = record.replay(with: router)
      device.add(record.event, router: router)
    } catch {
      replay = DecisionRecord.Replay(failure: error)
    }
    guard let differences = RecordDifferences(record.expected ?? [:], replay.result) else {
      unchecked += 1
      return nil
    }
    // Even a decision that agrees proves nothing, if it was made without a value that it asked for.
    guard !replay.readsRedacted, differences.isEmpty || !replay.mayDependOnQuery else {
      unverifiable += 1
      return nil
    }
    guard !differences.isEmpty else { return nil }
    driftCount += 1
    let cause =
      switch replay.result {
      case .success(let decision):
        "the policy would \(decision.headline), because \(decision.because)"
      case .failure(let error): "the policy fails: \(error.message)"
      }
    let origin = isFromOtherPolicy ? "; the record is from policy \(record.policyHash ?? "")" : ""
    return Diagnostic(.drift, differences.text, at: record.event.place, help: cause + origin)
  }

  /// The keys that follow `drift`.
  package var json: JSONObject {
    [
      "records": .integer(recordCount), "unverifiable": .integer(unverifiable),
      "unchecked": .integer(unchecked), "policy_hash": .string(policyHash),
      "from_other_policies": .integer(fromOtherPolicies), "device": device.json,
    ]
  }

  package func lines(style: TextStyle, errors: Int) -> [String] {
    let counts = [
      (driftCount, "drifted"), (unverifiable, "unverifiable"), (unchecked, "with no `expected`"),
    ]
    let agreeing = recordCount - counts.reduce(0) { $0 + $1.0 }
    let parts = ["\(agreeing) as recorded"] + counts.filter { $0.0 > 0 }.map { "\($0) \($1)" }
    let totals =
      "\(recordCount) record\(recordCount == 1 ? "" : "s"): \(parts.joined(separator: ", "))"
      + (errors == 0 ? "" : "; \(errors)\(recordCount == 0 ? "" : " more") could not be read")
    var lines = [style(totals, .bold, driftCount + errors == 0 ? .green : .red)]
    if unverifiable > 0 {
      lines.append("  an unverifiable decision read something that its record redacted")
    }
    if fromOtherPolicies > 0 {
      lines.append("  \(fromOtherPolicies) came from another policy than this one, \(policyHash)")
    }
    return lines + device.lines(style: style)
  }
}

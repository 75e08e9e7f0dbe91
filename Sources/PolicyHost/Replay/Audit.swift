import PolicyText
import SceneCore

extension Diagnostic.Code {
  package static let drift = Self("drift")
}

/// Holds a policy to what records say that it decided, and the model to what devices chose.
package struct Audit {
  package private(set) var recordCount = 0
  package private(set) var driftCount = 0
  private var device = DeviceAgreement()
  private var unverifiable = 0
  /// The records that have no `expected`, or none of whose keys is a decision's.
  private var unchecked = 0
  private var fromOtherPolicies = 0
  private let policyHash: String
  private let routers: RecordRouters
  private let standIns: StandInSearch

  package init(policy: Policy) {
    policyHash = policy.policyHash
    routers = RecordRouters(policy: policy)
    standIns = StandInSearch(policy: policy)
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
    var router: Router?
    let result = Result { () throws(Diagnostic) in
      let prepared = try routers.router(for: record)
      router = prepared
      return try prepared.decide(record.event)
    }
    if let router, !record.isUnverifiable { device.add(record.event, router: router) }
    guard let differences = RecordDifferences(record.expected ?? [:], result) else {
      unchecked += 1
      return nil
    }
    guard !isUnverifiable(record, differs: !differences.isEmpty, router: router) else {
      unverifiable += 1
      return nil
    }
    guard !differences.isEmpty else { return nil }
    driftCount += 1
    let cause =
      switch result {
      case .success(let decision):
        "the policy would \(decision.headline), because \(decision.because)"
      case .failure(let error): "the policy fails: \(error.message)"
      }
    let origin = isFromOtherPolicy ? "; the record is from policy \(record.policyHash ?? "")" : ""
    return Diagnostic(.drift, differences.text, at: record.event.place, help: cause + origin)
  }

  /// Even a decision that agrees shows nothing, if it was made without a value that it asked for.
  private func isUnverifiable(_ record: DecisionRecord, differs: Bool, router: Router?) -> Bool {
    guard !record.isUnverifiable else { return true }
    guard let router, !record.redacted.isEmpty else { return false }
    let isOwn = record.policyHash == policyHash
    guard record.version > 1 else {
      return (differs || !isOwn) && record.lacksWhatIsRead(by: router)
        || differs && record.masksQuery(testedBy: router)
    }
    return differs && !isOwn && standIns.canExplainDifference(in: record)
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
      "\(recordCount.counting("record")): \(parts.joined(separator: ", "))"
      + (errors == 0 ? "" : "; \(errors)\(recordCount == 0 ? "" : " more") could not be read")
    var lines = [style(totals, .bold, driftCount + errors == 0 ? .green : .red)]
    if unverifiable > 0 {
      lines.append("  an unverifiable decision rests on something that its record redacted")
    }
    if fromOtherPolicies > 0 {
      lines.append("  \(fromOtherPolicies) came from another policy than this one, \(policyHash)")
    }
    return lines + device.lines(style: style)
  }
}

import PolicyText
import SceneCore

/// Decides recorded events with two policies, and counts the changes by before and after.
package struct ReplayDiff {
  package private(set) var eventCount = 0
  package private(set) var changedCount = 0
  /// The events that neither policy could decide, and the new one's error for the first of them.
  package private(set) var failedCount = 0
  package private(set) var firstFailure: Diagnostic?

  private let old: Router
  private let new: Router
  private let routers: (old: RecordRouters, new: RecordRouters)
  private var groups: [(first: Change, scenes: [OpenScene]?, count: Int)] = []
  private var redactedReads: (first: Diagnostic, count: Int)?
  private var places: [JSONValue: Int] = [:]

  package init(from old: Router, to new: Router) {
    self.old = old
    self.new = new
    routers = (RecordRouters(policy: old.policy), RecordRouters(policy: new.policy))
  }

  package mutating func add(_ event: Event) { add(Change(event, from: old, to: new)) }

  /// A policy that lacks the configuration of one of the record's scenes fails on that record.
  package mutating func add(_ record: DecisionRecord) {
    let before = Change.Side { () throws(Diagnostic) in
      try routers.old.router(for: record).decide(record.event)
    }
    let after = Change.Side { () throws(Diagnostic) in
      try routers.new.router(for: record).decide(record.event)
    }
    let prepared = [try? routers.old.router(for: record), try? routers.new.router(for: record)]
    if let warning = prepared.lazy.compactMap({ $0.flatMap(record.redactionWarning) }).first {
      redactedReads = (redactedReads?.first ?? warning, (redactedReads?.count ?? 0) + 1)
    }
    add(Change(event: record.event, before: before, after: after), among: record.scenes)
  }

  private mutating func add(_ change: Change, among scenes: [OpenScene]? = nil) {
    eventCount += 1
    if case (.failure, .failure(let error)) = (change.before, change.after) {
      failedCount += 1
      firstFailure = firstFailure ?? error
    }
    guard change.isChange else { return }
    changedCount += 1
    let group = scenes == nil ? change.group : change.groupOfAnyScenes
    if let place = places[group] {
      groups[place].count += 1
    } else {
      places[group] = groups.count
      groups.append((change, scenes, 1))
    }
  }

  /// The commonest change first, each with its first event as the witness.
  package var report: ProofReport {
    var report = ProofReport()
    for (change, scenes, count) in groups.sorted(by: { $0.count > $1.count }) {
      var entry = change.entry(in: new.policy)
      let source = change.event.place.description
      entry.diagnostic.message += " (\(count.counting("event")))"
      entry.details["count"] = .integer(count)
      entry.details["source"] = .string(source)
      if let scenes { entry.details["scenes"] = .array(scenes.map(\.json)) }
      entry.lines.append(("first at", source))
      report.findings.append(entry)
    }
    if let (first, count) = redactedReads {
      var note = first
      note.message += " (\(count.counting("record")))"
      report.notes.append(ProofReport.Entry(note))
    }
    return report
  }
}

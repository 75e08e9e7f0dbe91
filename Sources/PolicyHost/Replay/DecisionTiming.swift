import AppProject
import Foundation
import LuaPolicy
import PolicyText
import SceneCore

/// How long a router takes over some events, apart from reading them: what `bench` prints.
package struct DecisionTiming {
  /// Enough that reading seldom disturbs the timed loop, and few enough to need little memory.
  private static let batchSize = 1024
  /// A batch of records holds a router for each, so it ends sooner.
  private static let routersInBatch = 64

  /// Each round reads the input again, and a pipe can be read only once, so that alone is kept.
  private let files: [(path: String, piped: SourceFile?)]
  private let router: Router
  private var decisions = 0
  /// A hash of all that the decisions say, so that two timings can be seen to be of the same work.
  private var digest = ""
  /// Nanoseconds for a decision, in each round over all the events.
  private var rounds: [Double] = []

  /// - Parameter report: Told once of each event that cannot be read. The others are timed.
  package init(of paths: [String], router: Router, seconds: Double, report: (Diagnostic) -> Void)
    throws(Diagnostic)
  {
    var unbounded = router.policy.limits
    unbounded.fileSize = .max
    files = try paths.map { path throws(Diagnostic) in
      let isRegular = path != "-" && FileStatus(path)?.isRegularFile == true
      return (path, isRegular ? nil : try SourceFile(path: path, limits: unbounded))
    }
    self.router = router
    var hash: UInt64 = 0
    var decisions = 0
    var unreadable: Diagnostic?
    // The latest failure is not reported yet: if no event can be read, it is thrown instead.
    func note(_ failure: Diagnostic) {
      unreadable.map(report)
      unreadable = failure
    }
    try forEachBatch(reporting: note) { batch, router throws(Diagnostic) in
      decisions += batch.count
      for event in batch {
        var writer = JSONWriter()
        writer.write(try router.decide(event), source: nil)
        hash = writer.bytes.withUnsafeBufferPointer { $0.stableHash(seed: hash) }
      }
    }
    guard decisions > 0 else {
      throw unreadable ?? Diagnostic(.invalidValue, "there is no event to time")
    }
    unreadable.map(report)
    digest = String(format: "%016llx", hash)
    self.decisions = decisions

    let start = Self.now
    repeat { rounds.append(try timeRound()) } while Self.now - start < seconds * 1e9
    rounds.sort()
  }

  private static var now: Double { Double(DispatchTime.now().uptimeNanoseconds) }

  private func timeRound() throws(Diagnostic) -> Double {
    // A handful of quick events are decided several times over, to fill a batch.
    let repeats = rounds.last.map { $0 < 1e4 ? max(1, Self.batchSize / decisions) : 1 } ?? 1
    var elapsed = 0.0
    try forEachBatch { batch, router throws(Diagnostic) in
      let start = Self.now
      for _ in 0..<repeats {
        for index in batch.indices { Self.keep(try router.decide(batch[index])) }
      }
      elapsed += Self.now - start
    }
    return elapsed / Double(decisions * repeats)
  }

  /// Stops the compiler from dropping any part of a decision that nothing reads.
  @inline(never) @_optimize(none)
  private static func keep(_ decision: borrowing Decision) {}

  /// Gives `body` each run of events that share a router, once a whole batch has been read.
  private func forEachBatch(
    reporting report: (Diagnostic) -> Void = { _ in },
    _ body: (UnsafeBufferPointer<Event>, Router) throws(Diagnostic) -> Void
  ) throws(Diagnostic) {
    var batch: [Event] = []
    var runs: [(router: Router, start: Int)] = []
    func flush() throws(Diagnostic) {
      try batch.withUnsafeBufferPointer { events throws(Diagnostic) in
        for (run, end) in zip(runs, runs.dropFirst().map(\.start) + [events.count]) {
          try body(UnsafeBufferPointer(rebasing: events[run.start..<end]), run.router)
        }
      }
      batch.removeAll(keepingCapacity: true)
      runs.removeAll()
    }
    let limits = router.policy.limits
    let routers = RecordRouters(policy: router.policy)
    for (path, piped) in files {
      let stream =
        piped.map { EventStream($0, limits: limits) } ?? EventStream(path: path, limits: limits)
      var record: DecisionRecord?
      while let event = Self.next(in: stream, record: &record, report) {
        let own = if let record { try routers.router(for: record) } else { router }
        if runs.last?.router !== own { runs.append((own, batch.count)) }
        batch.append(event)
        if batch.count == Self.batchSize || runs.count == Self.routersInBatch { try flush() }
      }
    }
    try flush()
  }

  private static func next(
    in stream: EventStream, record: inout DecisionRecord?, _ report: (Diagnostic) -> Void
  ) -> Event? {
    while true {
      do { return try stream.next(record: &record) } catch { report(error.diagnostic) }
    }
  }

  private var median: Double { (rounds[rounds.count / 2] * 10).rounded() / 10 }

  package var json: JSONValue {
    [
      "version": .integer(JSONOutput.version), "decisions": .integer(decisions),
      "ns_per_decision": .double(median),
      "rounds": .integer(rounds.count), "digest": .string(digest),
    ]
  }

  package var text: String {
    "\(decisions.counting("decision")), \(median) ns each, digest \(digest)"
  }
}

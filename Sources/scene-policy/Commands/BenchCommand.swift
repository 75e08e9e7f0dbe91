import Foundation
import PolicyHost

extension Command {
  static let bench = Command(
    name: "bench",
    summary: "Time a policy's decisions, apart from reading and printing",
    discussion: """
      The events are read first. A first pass takes a digest of the decisions, the same that `run` \
      prints; then passes over all the events are timed, and the median pass is reported.
      """,
    positionals: [
      Positional("POLICY", .file, help: "The policy, a Lua file"),
      Positional("EVENT", .file, count: .oneOrMore, help: "An event file, a folder of them, or -"),
    ],
    options: [
      .scenes, .value("duration", "TIME", .text, help: "How long to go on timing (default: 0.5s)"),
    ]
      + Option.loading,
    examples: [Example("bench notes.lua day.jsonl --scenes scenes.json", "Time a day of pushes")]
  ) { arguments in
    let duration = try arguments.seconds("duration") ?? 0.5
    let router = try arguments.router(for: arguments.policy())
    var events: [Event] = []
    for file in try arguments.eventFiles() {
      let stream = EventStream(path: file, limits: arguments.limits)
      do throws(EventStream.Failure) {
        while let event = try stream.next() { events.append(event) }
      } catch {
        throw error.diagnostic
      }
    }
    guard !events.isEmpty else { throw Diagnostic(.invalidValue, "there is no event to time") }

    let timing = try Timing(of: events, router: router, seconds: duration)
    Terminal.output.writeLine(arguments.format == .json ? timing.json.description : timing.text)
    return .success
  }
}

private struct Timing {
  let decisions: Int
  private var digest = DecisionDigest()
  /// Nanoseconds for a decision, in each timed batch.
  private var samples: [Double] = []
  private var timed = 0

  init(of events: [Event], router: Router, seconds: Double) throws(Diagnostic) {
    decisions = events.count
    for event in events { digest.add(try router.decide(event)) }
    var passes = 1
    var spent = 0.0
    repeat {
      let start = DispatchTime.now().uptimeNanoseconds
      for _ in 0..<passes { try Self.pass(over: events, router: router) }
      let elapsed = Double(DispatchTime.now().uptimeNanoseconds - start)
      samples.append(elapsed / Double(passes * events.count))
      (timed, spent) = (timed + passes * events.count, spent + elapsed / 1e9)
      // A batch must be long enough that reading the clock does not count.
      if elapsed < 1e6 { passes *= 2 }
    } while spent < seconds
    samples.sort()
  }

  private static func pass(over events: [Event], router: Router) throws(Diagnostic) {
    try events.withUnsafeBufferPointer { events throws(Diagnostic) in
      for index in events.indices { keep(try router.decide(events[index])) }
    }
  }

  /// Stops the compiler from dropping any part of a decision that nothing reads.
  @inline(never) @_optimize(none)
  private static func keep(_ decision: borrowing Decision) {}

  private var median: Double { (samples[samples.count / 2] * 10).rounded() / 10 }

  var json: JSONValue {
    [
      "version": 1, "decisions": .integer(decisions), "ns_per_decision": .double(median),
      "decisions_timed": .integer(timed), "digest": .string(digest.text),
    ]
  }

  var text: String {
    "\(decisions) decision\(decisions == 1 ? "" : "s"), \(median) ns each (\(timed) timed), digest \(digest.text)"
  }
}

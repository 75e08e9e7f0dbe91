import PolicyHost
import PolicyText

extension Command {
  static let run = Command(
    name: "run",
    summary: "Dry-run events against a policy, and say which window each one opens",
    discussion: """
      An event file holds a push payload or another event as JSON, an array of them, or one on each \
      line. An event that cannot be read or decided is reported, the rest go on, and the exit status \
      is 2. An app's log and a cases file are replayed too, each record among its own scenes.
      """,
    positionals: [
      Positional("POLICY", .file, help: "The policy: Lua, a bundle or an export"),
      Positional(
        "EVENT", .file, count: .zeroOrMore,
        help: "An event file, a folder of them, or - for standard input"),
    ],
    options: [
      .scenes, .flag("explain", help: "Show every condition and rule, and what each gave"),
      .flag("summary", help: "Print counts in place of the decisions"), AnyScenesReport.option,
    ] + EventEdits.options + Option.loading,
    examples: [
      Example(
        "run notes.lua push.apns --scenes scenes.json --explain", "Why did that window open?"),
      Example("run notes.lua --url notes://doc/7", "Try a link, with no window open"),
      Example("run notes.lua push.apns --any-scenes", "Where can this push land?"),
      Example("run notes.lua push.apns --action-id REPLY", "Tap a notification's button"),
      Example("run notes.lua day.jsonl --scenes scenes.json --summary", "Replay a day of pushes"),
      Example("run notes.lua - --format json", "Answer each line of a pipe"),
    ]
  ) { arguments in
    try arguments.allowOne(of: "explain", "summary")
    if arguments.positionals("EVENT").isEmpty { try EventEdits.checkMakesEvent(arguments) }
    if arguments.has("any-scenes") { return try AnyScenesReport.run(arguments) }
    let router = try arguments.router(for: arguments.policy())
    let edits = try EventEdits(arguments, app: router.policy.app)
    let files = try arguments.eventFiles(skipping: [arguments.value("context")])

    var replay = Replay(router: router, arguments: arguments)
    if files.isEmpty { replay.decide(edits.event) }
    for file in files {
      replay.read(
        EventStream(path: file, limits: arguments.limits, willWait: Terminal.output.flush), edits)
    }
    return replay.finish()
  }
}

/// Decides events one after another, and prints each as it goes.
private struct Replay {
  private let router: Router
  private let routers: RecordRouters
  private let explains: Bool
  private let format: OutputFormat
  private var summary: ReplaySummary?
  private var writer = JSONWriter()
  private var count = 0
  private var hasFailed = false

  init(router: Router, arguments: Arguments) {
    self.router = router
    routers = RecordRouters(policy: router.policy)
    explains = arguments.has("explain")
    format = arguments.format
    summary = arguments.has("summary") ? ReplaySummary(of: router.policy) : nil
  }

  mutating func read(_ stream: EventStream, _ edits: EventEdits) {
    var record: DecisionRecord?
    while true {
      do {
        guard let event = try stream.next(record: &record) else { return }
        if let record {
          decide(edits.amending(event), among: record)
        } else {
          decide(edits.amending(event))
        }
      } catch {
        fail(error.diagnostic, source: error.source)
      }
      count += 1
      Terminal.progress.show("\(count) events")
    }
  }

  mutating func decide(_ event: Event) { decide(event, with: router) }

  private mutating func decide(_ event: Event, among record: DecisionRecord) {
    do {
      let router = try routers.router(for: record)
      var event = event
      if let warning = record.redactionWarning(with: router) { event.warnings.append(warning) }
      decide(event, with: router)
    } catch {
      fail(error, source: event.place)
    }
  }

  private mutating func decide(_ event: Event, with router: Router) {
    do {
      if explains {
        show(try router.explain(event))
      } else {
        let decision = try router.decide(event)
        if format == .text, summary == nil {
          for link in VendorLink.unread(in: event, by: router.policy, decision: decision) {
            Terminal.report(link.note.placed(at: event.place))
          }
        }
        show(decision, source: event.place)
      }
    } catch {
      fail(error, source: event.place)
    }
  }

  func finish() -> ExitStatus {
    if let summary {
      format.writeResult(json: summary.json, text: summary.lines)
    }
    return hasFailed ? .unusableInput : .success
  }

  private mutating func show(_ decision: Decision, source: SourcePlace) {
    if summary != nil {
      summary?.add(decision)
    } else if format.isJSON {
      writer.write(decision, source: source)
      endLine()
    } else {
      for warning in decision.warnings { Terminal.report(warning.placed(at: source)) }
      Terminal.output.writeLines(decision.lines(source: source, style: Terminal.output.style))
    }
  }

  private mutating func show(_ explanation: Explanation) {
    let decision = explanation.decision
    let source = explanation.event.place
    if format.isJSON {
      var members = decision.json(source: source).object ?? [:]
      members["explanation"] = explanation.json
      Terminal.output.writeLine(JSONValue.object(members).description)
    } else {
      if count > 0 { Terminal.output.writeLine() }
      show(decision, source: source)
      Terminal.output.writeLines([""] + explanation.lines(style: Terminal.output.style))
    }
  }

  private mutating func fail(_ diagnostic: Diagnostic, source: SourcePlace) {
    hasFailed = true
    summary?.addFailure()
    guard format.isJSON, summary == nil else {
      // A fault in the policy is placed there, so the event that met it is named as well.
      Terminal.report(diagnostic)
      if diagnostic.file != source.file {
        Terminal.error.writeLine("  " + Terminal.error.style("while deciding \(source)", .dim))
      }
      return
    }
    writer.write(failure: diagnostic, source: source)
    endLine()
  }

  private mutating func endLine() {
    writer.raw("\n")
    Terminal.output.write(writer.bytes)
    writer.removeAll()
  }
}

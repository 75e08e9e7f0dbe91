import PolicyHost
import PolicyProofs
import PolicyText

/// What `run --any-scenes` prints: for each event, each place where it can land.
struct AnyScenesReport {
  static let option = Option.flag(
    "any-scenes", help: "Show each place where the event can land, whichever windows are open")

  private let policy: Policy
  private let format: OutputFormat
  private var hasFailed = false
  private var hasShown = false

  static func run(_ arguments: Arguments) throws -> ExitStatus {
    for other in ["scenes", "explain", "summary"] {
      try arguments.allowOne(of: "any-scenes", other)
    }
    var report = AnyScenesReport(
      policy: try arguments.quietPolicy("POLICY"), format: arguments.format)
    let edits = try EventEdits(arguments, app: report.policy.app)
    let files = try arguments.eventFiles(skipping: [arguments.value("context")])
    if files.isEmpty { report.show(edits.event) }
    for file in files {
      let stream = EventStream(
        path: file, limits: arguments.limits, willWait: Terminal.output.flush)
      while true {
        do {
          guard let event = try stream.next() else { break }
          report.show(edits.amending(event))
        } catch {
          report.fail(error.diagnostic, source: error.source)
        }
      }
    }
    return report.hasFailed ? .unusableInput : .success
  }

  private mutating func show(_ event: Event) {
    let result = AnyScenes(deciding: event, with: policy) { Terminal.progress.show($0) }
    if hasShown, !format.isJSON { Terminal.output.writeLine("") }
    hasShown = true
    let first = result.landings.lazy.compactMap { try? $0.result.get() }.first
    for warning in format.isJSON ? [] : first?.warnings ?? [] {
      Terminal.report(warning.placed(at: event.place))
    }
    for landing in result.landings {
      switch landing.result {
      case .success(let decision): show(decision, landing, source: event.place)
      case .failure(let error): fail(error, source: event.place, in: landing)
      }
    }
    for note in result.notes { Terminal.report(note) }
  }

  private func show(_ decision: Decision, _ landing: AnyScenes.Landing, source: SourcePlace) {
    guard !format.isJSON else { return write(decision.json(source: source), landing) }
    let style = Terminal.output.style
    Terminal.output.writeLines(decision.lines(source: source, style: style))
    if let stray = decision.strayConfiguration {
      Terminal.output.writeLine(
        "  " + style("the \(stray) that the system opened stays empty", .yellow))
    }
    Terminal.output.writeLine("  " + style(landing.arrangement, .cyan))
  }

  private mutating func fail(
    _ error: Diagnostic, source: SourcePlace, in landing: AnyScenes.Landing? = nil
  ) {
    hasFailed = true
    guard format.isJSON else {
      Terminal.report(error)
      guard let landing else { return }
      let context = "while deciding \(source) \(landing.arrangement)"
      return Terminal.error.writeLine("  " + Terminal.error.style(context, .dim))
    }
    let members: JSONObject = [
      "version": .integer(JSONOutput.version), "source": .string(source.description),
      "action": "error", "error": error.json,
    ]
    write(.object(members), landing)
  }

  private func write(_ json: JSONValue, _ landing: AnyScenes.Landing?) {
    let members = (landing?.details ?? [:]).overlaying(json.object ?? [:])
    Terminal.output.writeLine(JSONValue.object(members).description)
  }
}

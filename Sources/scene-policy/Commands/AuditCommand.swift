import PolicyHost

extension Command {
  static let audit = Command(
    name: "audit",
    summary: "Hold a policy to an app's log, and the model to what the device chose",
    discussion: """
      Each record is decided again among its own scenes. One that comes out otherwise is drift, \
      and the exit status is 1. One whose decision reads something redacted is only unverifiable. \
      A line that cannot be read is reported, the rest go on, and the exit status is 2.

      Where a record says which window the device chose, that is compared with the model's \
      prediction. A disagreement never fails the command.
      """,
    positionals: [
      Positional("POLICY", .file, help: "The policy: Lua, a bundle or an export"),
      Positional(
        "RECORDS", .file, count: .oneOrMore,
        help: "A log, a cases file, a folder of logs, or - for standard input"),
    ],
    options: Option.loading,
    examples: [
      Example("audit notes.lua decisions.jsonl", "Does this policy decide as the app did?")
    ]
  ) { arguments in
    var audit = Audit(policy: try arguments.policy())
    let files = try EventFiles.expand(arguments.positionals("RECORDS"), report: Terminal.report)
    let isJSON = arguments.format.isJSON
    var unreadable = 0
    // Drift is written as it is found, so that a long log needs no more memory than a short one.
    if isJSON { Terminal.output.write(#"{"version":\#(JSONOutput.version),"drift":["#) }
    for file in files {
      let stream = EventStream(path: file, limits: arguments.limits)
      while true {
        do throws(Diagnostic) {
          let next = Result { () throws(EventStream.Failure) in try stream.nextRecord() }
          guard let record = try next.mapError(\.diagnostic).get() else { break }
          if let drift = try audit.add(record) {
            if isJSON {
              Terminal.output.write((audit.driftCount > 1 ? "," : "") + drift.json.description)
            } else {
              Terminal.report(drift, to: Terminal.output)
            }
          }
        } catch {
          unreadable += 1
          Terminal.report(error)
        }
        if !isJSON { Terminal.progress.show("\(audit.recordCount) records") }
      }
    }
    if isJSON {
      var totals = audit.json
      totals["errors"] = .integer(unreadable)
      Terminal.output.writeLine("]," + JSONValue.object(totals).description.dropFirst())
    } else {
      Terminal.output.writeLines(audit.lines(style: Terminal.output.style, errors: unreadable))
    }
    return unreadable > 0 ? .unusableInput : audit.driftCount > 0 ? .finding : .success
  }
}

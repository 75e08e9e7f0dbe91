import PolicyHost

extension Command {
  static let bench = Command(
    name: "bench",
    summary: "Time a policy's decisions, apart from reading and printing",
    discussion: """
      Events are read in small batches, as `run` reads them, and only their decisions are timed. \
      A first round takes a digest of the decisions; then the median round is reported. \
      A record is decided among its own scenes, which are prepared outside the timing. \
      An event that cannot be read is reported, the rest are timed, and the exit status is 2.
      """,
    positionals: [
      Positional("POLICY", .file, help: "The policy: Lua, a bundle or an export"),
      Positional("EVENT", .file, count: .oneOrMore, help: "An event file, a folder of them, or -"),
    ],
    options: [
      .scenes, .value("duration", "TIME", help: "How long to go on timing (default: 0.5s)"),
    ]
      + Option.loading,
    examples: [Example("bench notes.lua day.jsonl --scenes scenes.json", "Time a day of pushes")]
  ) { arguments in
    let duration = try arguments.seconds("duration") ?? 0.5
    let router = try arguments.router(for: arguments.policy())
    var status = ExitStatus.success
    let timing = try DecisionTiming(of: arguments.eventFiles(), router: router, seconds: duration) {
      Terminal.report($0)
      status = .unusableInput
    }
    arguments.format.writeResult(json: timing.json) { _ in [timing.text] }
    return status
  }
}

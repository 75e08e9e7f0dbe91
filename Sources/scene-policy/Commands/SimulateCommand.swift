import PolicyHost
import PolicyText

extension Command {
  static let simulate = Command(
    name: "simulate",
    summary: "Run a sequence of events on a model iPad, and show what happens at each step",
    discussion: """
      A scenario is a Lua script with `ipad`, `policy`, `fixture`, `events` and `assert`:

        local pad = ipad { policy = policy "notes.lua", model = "11-inch" }
        pad:deliver(events.launch {})
        local editor = pad:open("Editor", { tabs = { "notes://doc/7" } })
        pad:terminate()
        assert.activates(pad:deliver(events.url "notes://doc/7"), editor.id)

      If it stops early, the steps so far are still shown. The exit status is then 1 for a failed \
      assertion, and 2 for an impossible step or another error.
      """,
    positionals: [Positional("SCENARIO", .file, help: "The scenario, a Lua file")],
    options: [.value("html", "FILE", .file, help: "Also write a storyboard, as one HTML page")]
      + Option.loading,
    examples: [
      Example("simulate morning.lua", "Print the timeline, with UIKit's callbacks"),
      Example("simulate morning.lua --html morning.html", "Draw each step"),
    ]
  ) { arguments in
    let path = arguments.positional("SCENARIO")
    let page = arguments.value("html")
    if let page, page.lowercased().hasSuffix(".lua") || page == "-" || page == path {
      throw UsageError(
        "`--html` needs a name for the page, such as `story.html`, not \(page.quoted)")
    }
    if let page { try OutputFile(page).checkIsNotRedirectedTo() }
    let session = SpecSession(limits: arguments.limits)
    session.definitions = try arguments.policyLoader().definitions
    let simulation = try Simulation(path: path, session: session)
    for warning in simulation.warnings { Terminal.report(warning) }
    if simulation.pads.isEmpty, simulation.failure == nil {
      throw Diagnostic(
        .invalidValue, "the scenario makes no iPad", at: SourcePlace(file: path),
        help: "start it with `local pad = ipad { policy = policy \"notes.lua\" }`")
    }

    // Before the timeline, whose reader may close the pipe.
    if let page, !simulation.pads.isEmpty {
      try OutputFile(page).write(Storyboard(simulation: simulation).html, sparing: session.inputs)
    }
    arguments.format.writeResult(json: simulation.json, text: simulation.lines)
    guard let failure = simulation.failure else { return .success }
    Terminal.error.writeLines(failure.lines(style: Terminal.error.style))
    return failure.isAssertion ? .finding : .unusableInput
  }
}

import PolicyHost

extension Command {
  static let catalog = Command(
    name: "catalog",
    summary: "List every way into the app, for those who send links and those who test them",
    discussion: """
      Each screen has its params, what it requires, an example link and push, and the `simctl` lines. \
      As HTML it is one file that needs no network, with a form that builds each screen's link.
      """,
    positionals: [Positional("POLICY", .file, help: "A Lua policy, or an export")],
    options: [.output] + Option.loading,
    extraFormats: [.markdown, .html],
    examples: [
      Example("catalog shop.lua", "What can I try in the simulator?"),
      Example(
        "catalog shop.lua --format html -o links.html", "A page for the people who send campaigns"),
    ]
  ) { arguments in
    var inputs: Set = [arguments.positional("POLICY")]
    var loader = try arguments.policyLoader()
    loader.willRead = { inputs.insert($0) }
    let catalog = try Catalog(loader.loadReportingWarnings(arguments.positional("POLICY")))
    if catalog.entries.isEmpty, catalog.quickActions.isEmpty {
      Terminal.report(
        Diagnostic(.noLink, "the policy has no screen, route or quick action", severity: .warning))
    }
    let path = arguments.outputPath
    let lines =
      switch arguments.format {
      case .json: [catalog.json.description]
      case .markdown: catalog.markdown
      case .html: [String(CatalogPage(catalog: catalog).html.dropLast())]
      default: catalog.lines(style: path == nil ? Terminal.output.style : .plain)
      }
    let text = lines.map { $0 + "\n" }.joined()
    if let path {
      try OutputFile(path).write(text, sparing: inputs)
    } else {
      Terminal.output.write(text)
    }
    return .success
  }
}

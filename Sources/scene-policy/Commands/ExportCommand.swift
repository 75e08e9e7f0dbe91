import PolicyHost

extension Command {
  static let export = Command(
    name: "export",
    summary:
      "Write a policy for an app: as Swift, as a file to load, as cases to replay, or for its site",
    discussion: """
      `--to swift` writes the policy's screens and context as Swift types, with the policy inside. \
      `--to bundle` takes any Lua policy, and writes what LuaPolicy loads: the Lua, its modules, \
      and what it read from the app's files. \
      `--to json` takes one policy that has no functions, and writes what `Policy(json:)` loads. \
      `--to association` writes the apple-app-site-association file for the web routes; in a file that exists, it changes only this app's `applinks` entry. \
      `--to cases` runs specs and writes every decision that they made, for `RecordedCase.list(json:)`; \
      naming a policy keeps only its decisions. If a spec fails, nothing is written and the exit \
      status is 1.
      """,
    positionals: [
      Positional(
        "PATH", .file, count: .zeroOrMore, help: "The policy; for cases, also spec files or folders"
      )
    ],
    options: [
      .value(
        "to", "FORM", .choice(ExportForm.allCases.map(\.rawValue)),
        help: "What to write (default: json)"),
      .output,
      .flag("check", help: "Write nothing, and exit with 1 if the output file is out of date"),
      .value("name", "NAME", help: "The Swift type's name (default: Routing)"),
      .flag("public", help: "Make the Swift types public, for a module of their own"),
      .value("host", "HOST", help: "The site whose association file to write"),
      .tags, .excludedTags,
    ] + Option.loading,
    examples: [
      Example(
        "export routing.lua --to swift -o Routing.swift", "The app's side, as one file to commit"),
      Example("export routing.lua --to swift -o Routing.swift --check", "Is that file up to date?"),
      Example("export notes.lua --to bundle -o notes.json", "A policy for an app that has Lua"),
      Example(
        "export notes.lua --to cases -o cases.json", "Its specs' decisions, to replay in Swift"),
    ]
  ) { arguments in
    let form = arguments.value("to").flatMap(ExportForm.init) ?? .json
    for other in ExportForm.allCases where other != form {
      guard let option = other.ownOptions.first(where: arguments.has) else { continue }
      throw UsageError("`--\(option)` needs `--to \(other.rawValue)`")
    }
    let path = arguments.outputPath
    guard arguments.has("to") || path?.fileExtension != "swift" else {
      throw UsageError("without `--to` this would write JSON", help: "add `--to swift`")
    }
    guard path != nil || !arguments.has("check") else {
      throw UsageError("`--check` needs the file to compare with", help: "name it with `-o`")
    }
    do {
      let (text, inputs) = form == .cases ? try cases(arguments) : try policy(arguments, as: form)
      guard let path else {
        Terminal.output.write(text)
        return .success
      }
      if arguments.has("check") { return try compare(text, with: path) }
      try OutputFile(path).write(text, sparing: inputs)
      return .success
    } catch let refusal as Refusal {
      return refusal.status
    }
  }
}

private enum ExportForm: String, CaseIterable {
  case swift, json, bundle, cases, association

  /// The options that no other form takes.
  var ownOptions: [String] {
    switch self {
    case .swift: ["name", "public"]
    case .cases: ["tags", "exclude-tags"]
    case .association: ["host"]
    case .json, .bundle: []
    }
  }
}

/// Nothing is written, for reasons that have been reported already.
private struct Refusal: Error {
  let status: ExitStatus
}

private typealias Export = (text: String, inputs: Set<String>)

private func policy(_ arguments: Arguments, as form: ExportForm) throws -> Export {
  let paths = arguments.positionals("PATH")
  guard paths.count == 1 else { throw UsageError("`--to \(form.rawValue)` takes one policy") }
  let name = arguments.value("name") ?? "Routing"
  guard SwiftFile.canBeNamed(name) else {
    throw UsageError(
      "\(name.quoted) cannot name the Swift type",
      help: "give a name such as `Routing`, which is no keyword or common type")
  }
  var inputs = Set(paths)
  var loader = try arguments.policyLoader()
  loader.willRead = { inputs.insert($0) }
  if form == .association { loader.appFiles = AppFilesWithoutAssociations() }
  let policy = try loader.loadReportingWarnings(paths[0])
  switch form {
  case .association:
    let export = try AssociationExport(policy, host: arguments.value("host"))
    for warning in export.warnings { Terminal.report(warning) }
    let existing = try arguments.outputPath.flatMap { path in
      FileStatus(path)?.isRegularFile == true
        ? try SourceFile(path: path, limits: arguments.limits) : nil
    }
    if let existing, let loss = try export.loss(from: existing, limits: arguments.limits) {
      Terminal.report(loss)
    }
    return (try export.text(into: existing, limits: arguments.limits), inputs)
  case .swift:
    return (try SwiftFile(policy, name: name, isPublic: arguments.has("public")).text, inputs)
  case .bundle: return (try policy.checkedBundle().indented + "\n", inputs)
  case .json, .cases:
    guard let json = policy.exported else {
      for obstacle in policy.exportObstacles { Terminal.report(obstacle) }
      throw Refusal(status: .unusableInput)
    }
    return (json.indented + "\n", inputs)
  }
}

private func cases(_ arguments: Arguments) throws -> Export {
  let (cases, report) = try arguments.specRunner().recordCases(
    paths: arguments.positionals("PATH"), printSink: { Terminal.error.writeLine($0) })
  Terminal.report(report.skipped)
  guard report.isSuccess else {
    for failure in report.failures { Terminal.report(failure) }
    throw Refusal(status: report.hasUnusableFile ? .unusableInput : .finding)
  }
  guard !cases.isEmpty else {
    Terminal.report(
      Diagnostic(
        .noTests, "the specs made no decision to export",
        help: "name the folder that holds the policy's specs"))
    throw Refusal(status: .finding)
  }
  return (RecordedCase.exported(cases).indented + "\n", report.inputs)
}

private func compare(_ text: String, with path: String) throws(Diagnostic) -> ExitStatus {
  var limits = Limits()
  limits.fileSize = .max
  // Git may have changed the ends of its lines.
  let found =
    FileStatus(path) == nil
    ? nil : try SourceFile(path: path, limits: limits).utf8().filter { $0 != 0x0D }
  let wanted = text.trimmingPrefix("\u{FEFF}").utf8.filter { $0 != 0x0D }
  guard found != wanted else { return .success }
  let line = found.map { zip($0, wanted).prefix { $0 == $1 }.count { $0.0 == 0x0A } + 1 }
  Terminal.report(
    Diagnostic(
      Diagnostic.Code("out-of-date"),
      "\(path.quoted) is \(found == nil ? "missing" : "out of date")",
      at: SourcePlace(file: path, line: line), help: "run this command again without `--check`"))
  return .finding
}

import Foundation
import PolicyHost
import PolicyText

extension Command {
  static let test = Command(
    name: "test",
    summary: "Run spec files",
    discussion: """
      A spec is a Lua file in the style of busted, named like `notes_spec.lua`. The exit status is \
      1 if a test fails, no test runs, coverage is below the minimum or a mutant survives, and 2 \
      if a spec file does not load.
      """,
    positionals: [
      Positional(
        "PATH", .file, count: .zeroOrMore,
        help: "A spec file, or a folder to search for `*_spec.lua` (the current one)")
    ],
    options: [
      .value(
        "filter", "TEXT", repeatable: true,
        help: "Run only tests whose full name has this text or Lua pattern"),
      .value("filter-out", "TEXT", repeatable: true, help: "Leave out such tests"),
      .tags, .excludedTags,
      .flag("list", short: "l", help: "Name the tests, and run none"),
      .flag("verbose", short: "v", help: "Name the tests that pass too"),
      .flag("fail-fast", help: "Stop at the first failure"),
      .flag("watch", short: "w", help: "Run again whenever a spec, policy or fixture changes"),
      .flag("coverage", short: "c", help: "Report the lines, rules and conditions that were used"),
      .value(
        "min-coverage", "PERCENT", help: "Fail if line coverage or rule coverage is below this"),
      .flag(
        "mutate", help: "Make small changes to each policy, and list those that no test notices"),
      .flag("strict", help: "With --mutate, also fail if some mutants could not be tried"),
      .value(
        "report", "KIND=PATH", repeatable: true,
        help: "Also write a junit, tap, lcov or json report to a file"),
    ] + Option.loading,
    extraFormats: [.tap, .junit, .github, .xcode],
    examples: [
      Example("test", "Run every spec in this folder or below"),
      Example("test notes_spec.lua --filter 'mark read' --watch", "Keep running some tests"),
      Example("test --min-coverage 100 --mutate --strict", "Check that the tests are thorough"),
      Example("test --report junit=tests.xml --report lcov=lcov.info", "Write reports for CI"),
    ]
  ) { arguments in
    let run = try TestRun(arguments)
    while true {
      let (status, watched) = run.perform()
      guard let watched else { return status }
      Terminal.error.writeLine("Watching for changes. Press Control-C to stop.")
      watched.waitForChange()
      Terminal.error.writeLine()
    }
  }
}

/// What `test` was asked to do.
private struct TestRun {
  private static let reportKinds: [SpecFormat] = [.junit, .tap, .lcov, .json]

  private var runner: SpecRunner
  private var paths: [String] = []
  private var reports: [(format: SpecFormat, file: OutputFile)] = []
  /// Nil for text.
  private var format: SpecFormat?
  private let outputFormat: OutputFormat
  private let isVerbose: Bool
  private let showsCoverage: Bool

  init(_ arguments: Arguments) throws(UsageError) {
    for other in ["coverage", "min-coverage", "mutate", "report"] {
      try arguments.allowOne(of: "list", other)
    }
    outputFormat = arguments.format
    format = SpecFormat(rawValue: outputFormat.rawValue)
    isVerbose = arguments.has("verbose")
    showsCoverage = arguments.has("coverage") || arguments.has("min-coverage")
    runner = try arguments.specRunner()
    guard arguments.has("mutate") || !arguments.has("strict") else {
      throw UsageError("`--strict` is about mutants, so it needs `--mutate`")
    }

    for text in arguments.values("report") { try addReport(text) }
    paths = arguments.positionals("PATH")

    runner.options.selection.filters = arguments.values("filter")
    runner.options.selection.excludedFilters = arguments.values("filter-out")
    runner.options.onlyLists = arguments.has("list")
    runner.options.stopsAtFirstFailure = arguments.has("fail-fast")
    runner.options.watches = arguments.has("watch")
    runner.options.mutates = arguments.has("mutate")
    runner.options.isStrict = arguments.has("strict")
    runner.options.recordsCoverage = showsCoverage || reports.contains { $0.format == .lcov }
    if let text = arguments.value("min-coverage") {
      guard let least = Double(text.hasSuffix("%") ? String(text.dropLast()) : text),
        (0...100).contains(least)
      else { throw .invalid(text, for: "--min-coverage", help: "give a number from 0 to 100") }
      runner.options.minimumCoverage = least
    }
  }

  private mutating func addReport(_ text: String) throws(UsageError) {
    let parts = text.split(separator: "=", maxSplits: 1).map(String.init)
    guard parts.count == 2 else {
      throw .invalid(text, for: "--report", help: "give a kind and a path, as in `junit=tests.xml`")
    }
    guard let kind = Self.reportKinds.first(where: { $0.rawValue == parts[0] }) else {
      let help = Suggestion.help(for: parts[0], among: Self.reportKinds.map(\.rawValue))
      throw .invalid(parts[0], for: "--report", help: help)
    }
    guard !reports.contains(where: { $0.file.path == parts[1] }), parts[1] != "-" || format == nil
    else {
      throw UsageError("two reports cannot both be written to \(parts[1].quoted)")
    }
    let file = OutputFile(parts[1])
    if file.path == "-" {
      format = kind
    } else if let other = reports.first(where: {
      $0.file.path != "-" && $0.file.collides(with: file)
    }) {
      throw UsageError(
        "two reports cannot both be written to \(file.path.quoted)",
        help: "\(other.file.path.quoted) is the same file")
    } else {
      try file.checkIsNotRedirectedTo()
    }
    reports.append((kind, file))
  }

  /// Runs the specs once. With `--watch` it also gives the files to wait on.
  func perform() -> (ExitStatus, WatchedFiles?) {
    let report = runner.run(
      paths: paths.isEmpty ? ["."] : paths, printSink: writeAside,
      progress: { Terminal.progress.show($0) })
    // Files come first: whoever reads standard output may close it, which ends the program.
    var isWritten = true
    for (format, file) in reports where file.path != "-" {
      do {
        try file.write(format.text(of: report), sparing: report.inputs)
      } catch {
        Terminal.report(error)
        isWritten = false
      }
    }
    if let summary = report.skipped.summary { writeAside(summary) }
    show(report)
    let status: ExitStatus =
      report.hasUnusableFile || !isWritten ? .unusableInput : report.isSuccess ? .success : .finding
    return (status, report.watched)
  }

  private func writeAside(_ text: String) { Terminal.error.writeLine(outputFormat.disarming(text)) }

  private func show(_ report: SpecReport) {
    if let format {
      Terminal.output.write(format.text(of: report))
    } else {
      var shown = report
      if !showsCoverage { shown.coverage = nil }
      Terminal.output.writeLines(shown.text(style: Terminal.output.style, isVerbose: isVerbose))
    }
    guard format != .github, format != .xcode else { return }
    // The lines of a file are read anew, since `--watch` runs after they change.
    let sources = SourceLineReader()
    for finding in report.warnings + report.findings where finding.code != .survivingMutant {
      Terminal.error.writeLine(finding.rendered(style: Terminal.error.style, sources: sources))
    }
    if runner.options.mutates, report.mutation == nil {
      Terminal.error.writeLine("note: no mutant was tried, because the tests must pass first")
    }
  }
}

import PolicyHost
import PolicyText

/// Writes findings as they come. Each appears once, even if a project and a policy share its file.
struct CheckReport {
  /// A long log of events must not fill memory with findings that cannot repeat.
  private static let mostRemembered = 10_000
  /// Notes that ask for no change. A folder's are only counted, unless the output is for a program.
  private static let idleNotes: [Diagnostic.Code] = [
    .unwrappedEnvelope, .alsoSilent, .liveActivity,
  ]

  private let format: OutputFormat
  private let paths: [String]
  private let apps: [FoundApp]
  private var allowances: Allowances
  private var seen: Set<Diagnostic> = []
  private var realPaths: [String: String] = [:]
  private var counts: [Diagnostic.Severity: Int] = [:]
  private var codes: Set<String> = []
  private var foldedCounts: [String: Int] = [:]
  private var lacksApp = false
  private var allowedCount = 0
  private var fileCount = 0
  private(set) var isIncomplete = false

  /// Starts with a few lines on each app.
  init(format: OutputFormat, paths: [String], apps: [FoundApp], allowances: Allowances) {
    self.format = format
    self.paths = paths
    self.apps = apps
    self.allowances = allowances
    if format.isJSON {
      Terminal.output.write("{\"version\":\(JSONOutput.version),\"diagnostics\":[")
    } else if format == .sarif {
      Terminal.output.write(SARIF.start)
    }
    let stream = format == .text ? Terminal.output : Terminal.error
    for app in apps where !format.isJSON {
      stream.writeLine(format.disarming(app.summary(style: stream.style).joined(separator: "\n")))
      if format == .text { stream.writeLine("") }
    }
    for fault in allowances.listed.faults { write(fault) }
  }

  func count(_ severity: Diagnostic.Severity) -> Int { counts[severity] ?? 0 }

  mutating func add(_ survey: Survey, checkingWith checker: Checker) {
    for failure in survey.failures { addUnreadable(failure) }
    // Another argument may hold the app.
    for finding in survey.findings where finding.code != .noApp || apps.isEmpty { add(finding) }
    for app in survey.apps {
      for finding in Checker.ordered(app.findings, firstIn: app.plist?.path) { add(finding) }
    }
    fileCount += survey.appFiles.count
    if survey.lacksApp, apps.isEmpty { lacksApp = true }
    for path in survey.files {
      do {
        try checker.check(path: path) { add($0) }
        fileCount += 1
      } catch {
        addUnreadable(error)
      }
    }
  }

  /// This cannot be allowed, since it says that something was not checked.
  private mutating func addUnreadable(_ error: Diagnostic) {
    isIncomplete = true
    if isNew(error) { write(error) }
  }

  mutating func add(_ finding: Diagnostic) {
    guard isNew(finding) else { return }
    if allowances.allow(finding) {
      allowedCount += 1
    } else if Self.idleNotes.contains(finding.code), !format.isJSON,
      !paths.contains(where: { $0 == finding.file || $0 == "-" })
    {
      foldedCounts[finding.code.rawValue, default: 0] += 1
    } else {
      write(finding)
    }
  }

  private mutating func isNew(_ finding: Diagnostic) -> Bool {
    var key = finding
    if let file = finding.file {
      realPaths[file] = realPaths[file] ?? FilePaths.real(file) ?? file
      key.location.file = realPaths[file]
    }
    guard !seen.contains(key) else { return false }
    if seen.count < Self.mostRemembered { seen.insert(key) }
    return true
  }

  private mutating func write(_ finding: Diagnostic) {
    var shown = finding
    shown.help = finding.help ?? Self.remedy(for: finding.code)
    switch format {
    case .json:
      Terminal.output.write((counts.isEmpty ? "" : ",") + shown.json.description)
    case .sarif:
      Terminal.output.write((counts.isEmpty ? "" : ",") + SARIF.result(shown).description)
      codes.insert(finding.code.rawValue)
    case .github:
      Terminal.output.writeLine(shown.githubAnnotation)
    case .xcode:
      shown.message += (shown.help.map { "; \($0)" } ?? "") + " [\(finding.code.rawValue)]"
      Terminal.output.writeLine(shown.xcodeLine)
    case .text, .tap, .junit, .markdown, .html:
      shown.message += " [\(finding.code.rawValue)]"
      Terminal.report(shown, to: Terminal.output)
    }
    counts[finding.severity, default: 0] += 1
  }

  mutating func finish(skipped: SkippedPaths) {
    for finding in skipped.findings { add(finding) }
    if !isIncomplete {
      for finding in allowances.listed.unused(afterChecking: paths) { add(finding) }
    }
    if format == .sarif {
      Terminal.output.writeLine(SARIF.end(codes: codes.sorted(), isComplete: !isIncomplete))
    }
    if format.isJSON {
      let list = JSONValue.array(apps.map(\.json))
      return Terminal.output.writeLine("],\"apps\":\(list),\"skipped_paths\":\(skipped.json)}")
    }
    let found = [Diagnostic.Severity.error, .warning, .note].filter { count($0) > 0 }
      .map { count($0).counting($0.rawValue) }
    let folded = foldedCounts.sorted { $0.key < $1.key }.map { "\($1) \($0)" }
    var totals = found
    if lacksApp {
      totals =
        ["no iOS app"]
        + (found.isEmpty && fileCount > 0 ? ["and nothing to mend in the rest"] : found)
    }
    if totals.isEmpty { totals = ["no findings"] }
    if allowedCount > 0 { totals.append("\(allowedCount) allowed") }
    if !folded.isEmpty {
      totals.append("notes that need no change (\(folded.joined(separator: ", ")))")
    }
    let line = "checked \(fileCount.counting("file")): \(totals.joined(separator: ", "))"
    Terminal.error.writeLine(format.disarming(line + (skipped.summary.map { "; \($0)" } ?? "")))
  }

  /// For the errors whose message alone says what to mend.
  private static func remedy(for code: Diagnostic.Code) -> String? {
    switch code {
    case .wrongType: "give it a value of that type"
    case .missingKey: "add it"
    case .jsonSyntax, .luaSyntax, .predicateSyntax: "mend the text here, and check again"
    case .unwrappedEnvelope: "nothing to change; the findings are about that payload"
    default: nil
    }
  }
}

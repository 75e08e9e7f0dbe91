import AppProject
import Foundation
import LuaPolicy
import SceneCore

/// Runs spec files, as `scene-policy test` does.
///
/// ```swift
/// @Test func policySpecsPass() {
///   let report = SpecRunner().run([policiesFolder])
///   #expect(report.isSuccess, "\(report)")
/// }
/// ```
public struct SpecRunner: Sendable {
  package struct Options: Sendable {
    package var selection = SpecSelection()
    package var definitions: [String: String] = [:]
    package var onlyLists = false
    package var stopsAtFirstFailure = false
    package var recordsCoverage = false
    /// The least percentage of lines and of rules that must be covered.
    package var minimumCoverage: Double?
    /// Whether to try mutants, once every test has passed.
    package var mutates = false
    /// Whether a survivor of any kind fails the run.
    package var isStrict = false
    /// Whether each mutant gets a whole run of each spec: slow, and what the usual way must equal.
    package var triesEveryTest = false
    /// Seconds after which a mutant's test is given up; nil for many times the time limit.
    package var mutantTime: Double?
    /// How many of a policy's mutants may be compared with it by proof; nil to go by its size.
    package var mutantProofs: Int?
    /// Whether to fill ``SpecReport/decisions``.
    package var collectsDecisions = false
    /// Whether to fill ``SpecReport/watched``.
    package var watches = false
  }

  package var options = Options()
  private let limits: Limits

  /// Creates a runner.
  ///
  /// - Parameters:
  ///   - filter: Text or a Lua pattern that a test's full name must contain.
  ///   - tags: If there are any, a test must have one of them.
  ///   - excludedTags: A test must have none of these.
  ///   - limits: The bounds on each load, decision and test.
  public init(
    filter: String? = nil, tags: [String] = [], excludedTags: [String] = [],
    limits: Limits = Limits()
  ) {
    options.selection.filters = filter.map { [$0] } ?? []
    options.selection.tags = tags
    options.selection.excludedTags = excludedTags
    self.limits = limits
  }

  /// Runs these files, and every `*_spec.lua` in these folders or below.
  public func run(_ urls: [URL]) -> SpecReport { run(paths: urls.map(\.path)) }

  /// - Parameters:
  ///   - paths: Spec files, and folders to look in.
  ///   - printSink: Takes each line of `print`, in place of standard error.
  ///   - progress: Told what is about to run.
  package func run(
    paths: [String], printSink: ((String) -> Void)? = nil,
    progress: @escaping (String) -> Void = { _ in }
  ) -> SpecReport {
    FileFailure.limitingSuggestions {
      report(paths: paths, printSink: printSink, progress: progress)
    }
  }

  private func report(
    paths: [String], printSink: ((String) -> Void)?, progress: @escaping (String) -> Void
  ) -> SpecReport {
    let start = ProcessInfo.processInfo.systemUptime
    let reportsCoverage = options.recordsCoverage || options.minimumCoverage != nil
    let session = SpecSession(
      limits: limits, recordsCoverage: reportsCoverage, printSink: printSink)
    session.definitions = options.definitions
    if options.collectsDecisions { session.decisions = [] }
    if options.watches { session.watched = WatchedFiles() }

    var report = SpecReport(paths: paths, minimumCoverage: options.minimumCoverage)
    report.files = Self.specFiles(in: paths, session: session, skipped: &report.skipped)
    for path in report.files {
      progress(path)
      let (results, hasSkipped) = Self.run(path, options: options, session: session)
      report.results += results
      if hasSkipped { report.hasSkipped = true }
      if options.stopsAtFirstFailure, results.contains(where: { $0.failure != nil }) { break }
    }
    report.warnings =
      report.skipped.findings + session.policies.flatMap(\.warnings) + session.warnings
    report.coverage = session.coverage.map { Coverage(session.policies, recorder: $0) }
    report.decisions = session.decisions ?? []
    session.decisions = nil
    if options.mutates, report.testsPassed {
      let seconds = ProcessInfo.processInfo.systemUptime - start
      report.mutation = Mutation(
        after: session, taking: seconds, options: options, progress: progress)
    }
    report.watched = session.watched
    report.inputs = session.inputs
    report.seconds = ProcessInfo.processInfo.systemUptime - start
    return report
  }

  static func run(_ path: String, options: Options, session: SpecSession) -> (
    results: [SpecResult], hasSkipped: Bool
  ) {
    do {
      let file = try SpecFile(path: path, options: options, session: session)
      return (file.run(), file.hasSkipped)
    } catch {
      let place = SourcePlace(file: path)
      var error = error
      error.location = place
      let result = SpecResult(
        file: path, place: place, names: [], subject: .load, status: .error,
        failure: SpecFailure(error, at: place))
      return ([result], false)
    }
  }

  /// Whatever cannot be read is listed too, so that it fails as a file that does not load.
  private static func specFiles(
    in paths: [String], session: SpecSession, skipped: inout SkippedPaths
  ) -> [String] {
    let walker = FolderWalker { $0.hasSuffix("_spec.lua") }
    var files: [String] = []
    for path in paths {
      guard FileStatus.isFolder(path) else {
        files.append(path)
        continue
      }
      let contents = walker.contents(of: path, skipped: &skipped)
      session.watched?.add(contents.files, in: path, by: walker)
      files += contents.files + contents.failures.compactMap(\.file)
    }
    var seen: Set<String> = []
    return files.filter { seen.insert(FilePaths.real($0) ?? $0).inserted }
  }
}

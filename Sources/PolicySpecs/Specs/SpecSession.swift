import AppProject
import Foundation
import LuaPolicy
import PolicyText
import SceneCore

/// What the spec files of one run share: its settings, its policies and all that it records.
package final class SpecSession {
  package let limits: Limits
  /// Takes each line of `print`, from specs and policies, in place of standard error.
  package let printSink: ((String) -> Void)?
  /// Values for `$(NAME)` in the app files of every policy.
  package var definitions: [String: String] = [:]
  /// Set this to an empty list, and every decision that a spec asks for is added.
  package var decisions: [RecordedDecision]?

  /// Nil unless coverage is recorded.
  var coverage: CoverageRecorder?
  /// Nil unless the run is to learn which tests each mutant can affect.
  var trace: SpecTrace?
  /// What stands in for the policy of the same file, while a mutant is tried.
  var mutated: Policy?
  /// Takes over the running of each test's body.
  var runsTest: ((SpecFile.Test) -> SpecFailure?)?
  var allowances: [MutantAllowance] = []
  /// What passing assertions have to say.
  var warnings: [Diagnostic] = []
  var runningFile: String?
  var runningTest: String?
  /// The policies in the order of their first use.
  private(set) var policies: [Policy] = []
  /// The spec files that use each policy, by its path.
  private(set) var users: [String: Set<String>] = [:]
  /// Everything that the run read or tried to read; nil unless that is wanted.
  var watched: WatchedFiles?
  private var files: [String: SourceFile] = [:]
  /// The paths that it read or tried to read.
  package private(set) var inputs: Set<String> = []
  private var paths: [String: String] = [:]
  private var indexes: [String: Int] = [:]

  package init(
    limits: Limits = Limits(), recordsCoverage: Bool = false, printSink: ((String) -> Void)? = nil
  ) {
    self.limits = limits
    self.printSink = printSink
    coverage = recordsCoverage ? CoverageRecorder() : nil
  }

  /// A silent session that sees the same files as `other`.
  convenience init(repeating other: SpecSession, limits: Limits) {
    self.init(limits: limits, printSink: { _ in })
    definitions = other.definitions
    files = other.files
  }

  func watch(_ path: String) {
    inputs.insert(path)
    watched?.add(path)
  }

  /// Reads a file once, so that every test and mutant sees the same text.
  ///
  /// A file that cannot be read is the fault of the line that names it, so the error has no place.
  func read(_ path: String) throws(Diagnostic) -> SourceFile {
    if let file = files[path] { return file }
    watch(path)
    do {
      let file = try SourceFile(path: path == "-" ? "./-" : path, limits: limits)
      files[path] = file
      return file
    } catch  where error.code == .unreadableFile {
      throw Diagnostic(error.code, error.message, help: error.help)
    }
  }

  /// Loads a policy once, however many specs use it: deciding never changes it.
  func policy(at path: String) throws(Diagnostic) -> Policy {
    let key = FilePaths.real(path) ?? path
    let policy = if let index = indexes[key] { policies[index] } else { try load(path, as: key) }
    if let runningFile { users[policy.file ?? path, default: []].insert(runningFile) }
    return policy
  }

  /// The policy for a proof or a model iPad, whose decisions the session does not see.
  func lend(_ policy: Policy) -> Policy {
    trace?.noteOtherUse(of: policy)
    return current(policy)
  }

  func router(for policy: Policy, scenes: [OpenScene]) throws(Diagnostic) -> Router {
    do {
      let router = try Router(policy: current(policy), scenes: scenes)
      trace?.note(router, madeFor: scenes)
      return router
    } catch {
      trace?.noteOtherUse(of: policy)
      throw error
    }
  }

  private func current(_ policy: Policy) -> Policy {
    if let mutated, mutated.file == policy.file { mutated } else { policy }
  }

  /// Loads a policy's file into a new state, which `prepare` is given first.
  func loadAgain(_ policy: Policy, prepare: @escaping (LuaState) -> Void) throws(Diagnostic)
    -> Policy
  {
    var loader = loader
    loader.prepare = prepare
    return try loader.load(read(path(of: policy)))
  }

  /// The file that it was loaded from. For a bundle that is not the policy's own `file`.
  func path(of policy: Policy) -> String { paths[policy.file ?? ""] ?? "" }

  private var loader: PolicyLoader {
    var loader = PolicyLoader(limits: limits)
    loader.definitions = definitions
    loader.recordsCoverage = coverage != nil
    loader.appFiles = AppFiles()
    loader.printSink = printSink
    loader.willRead = { [weak self] in self?.watch($0) }
    return loader
  }

  private func load(_ path: String, as key: String) throws(Diagnostic) -> Policy {
    let policy = try loader.load(read(path))
    indexes[key] = policies.count
    paths[policy.file ?? ""] = paths[policy.file ?? ""] ?? path
    policies.append(policy)
    return policy
  }

  func decide(_ event: Event, with router: Router, tieWinner: String?) throws(Diagnostic)
    -> SpecDecision
  {
    let decision: Decision
    if let trace {
      let answer = Answer(to: event, with: router, tieWinner: tieWinner)
      trace.note(event, with: router, tieWinner: tieWinner, answer)
      decision = try answer.result.get()
    } else if let coverage {
      let explanation = try router.explain(event, tieWinner: tieWinner)
      coverage.record(explanation)
      decision = explanation.decision
    } else {
      decision = try router.decide(event, tieWinner: tieWinner)
    }
    return SpecDecision(decision: decision, event: event, router: router, tieWinner: tieWinner)
  }
}

import Foundation
import LuaPolicy
import SceneCore

extension Diagnostic.Code {
  package static let survivingMutant = Self("surviving-mutant")
  package static let needlessAllowance = Self("needless-allowance")
  package static let untriedMutants = Self("untried-mutants")
}

/// The outcome of running the specs again for each mutant of each policy.
package struct Mutation: Sendable {
  package struct Trial: Sendable {
    package let mutant: Mutant
    /// A test that failed; nil if the mutant survived.
    package var noticedBy: String?
    /// Why a spec says that it must survive.
    package var reason: String?
    /// A test that would notice it.
    package var test: SuggestedTest?
    /// Whether a test ran out of time with it, which does not count as noticing.
    package var timedOut = false

    package var status: String {
      noticedBy != nil ? "noticed" : reason != nil ? "allowed" : "survived"
    }
  }

  /// The time limit is lifted by this much, so that only the limits that count work stop a mutant.
  private static let patience = 30.0

  /// Without the mutants that are proved to decide as the policy does.
  package private(set) var outcomes: [Trial] = []
  package private(set) var equivalents: [Mutant] = []
  /// How many tests ran under a mutant.
  package private(set) var testsRun = 0
  /// Whether mutants that could not be tried fail the run.
  let isStrict: Bool
  private var gaps: [Diagnostic] = []
  private var needless: [Diagnostic] = []

  /// - Parameters:
  ///   - first: The session in which the specs ran, and passed.
  ///   - seconds: How long that took.
  init(
    after first: SpecSession, taking seconds: Double, options: SpecRunner.Options,
    progress: @escaping (String) -> Void
  ) {
    var options = options
    isStrict = options.isStrict
    var limits = first.limits
    limits.time = options.mutantTime ?? Self.patience * max(limits.time, seconds, 1)
    let session = SpecSession(repeating: first, limits: limits)
    let trace = SpecTrace()
    session.trace = trace
    session.runsTest = trace.run
    session.decisions = []
    options.stopsAtFirstFailure = false
    for file in Set(first.users.values.joined()).sorted() {
      progress(file)
      trace.file = file
      let results = SpecRunner.run(file, options: options, session: session).results
      for result in results where result.failure != nil {
        addGap(
          "\(result.name.quoted) fails when it is run again with a longer time limit, so it was "
            + "not tried on any mutant", at: result.place)
      }
      if results.contains(where: { $0.failure != nil && $0.subject != .test }) {
        trace.forget(file)
      }
    }
    let decisions = session.decisions ?? []
    session.trace = nil
    session.runsTest = nil
    session.decisions = nil
    options.stopsAtFirstFailure = true

    // A bundle has the name of the policy that it holds.
    var names: Set<String?> = []
    for policy in session.policies where names.insert(policy.file).inserted {
      let index = ProbeIndex(trace.probes[policy.file ?? ""] ?? [], of: policy)
      if session.policies.count(where: { $0.file == policy.file }) > 1,
        !index.probes.allSatisfy(Replayer(policy).agrees)
      {
        addGap(
          "a bundle of this name decides otherwise, so neither was mutated",
          at: SourcePlace(file: policy.file))
        continue
      }
      let recipes = recipes(for: index, in: session, trace: trace)
      let runner = MutantRunner(
        recipes, index: index, session: session, trace: trace, options: options, progress: progress)
      runner.run()
      testsRun += runner.testsRun
      let examiner = SurvivorExaminer(
        index: index, trace: trace, session: session, seen: decisions,
        proofs: options.mutantProofs)
      record(recipes, from: runner, examiner, allowances: first.allowances, progress)
    }
    if outcomes.isEmpty, equivalents.isEmpty, gaps.isEmpty {
      let cause = first.policies.isEmpty ? "no spec loads a policy" : "there is nothing to change"
      addGap("no mutant was tried: \(cause)", at: SourcePlace())
    }
  }

  private mutating func addGap(_ message: String, at place: SourcePlace) {
    gaps.append(
      Diagnostic(.untriedMutants, message, severity: isStrict ? .error : .warning, at: place))
  }

  private mutating func recipes(for index: ProbeIndex, in session: SpecSession, trace: SpecTrace)
    -> [MutantRecipe]
  {
    let policy = index.policy
    let code = CodeMutants(probes: index.probes) { prepare throws(Diagnostic) in
      try session.loadAgain(policy, prepare: prepare)
    }
    for path in code.unreadFiles {
      addGap(
        "this file nests too deeply for its functions to be mutated", at: SourcePlace(file: path))
    }
    var recipes =
      policy.mutants(computedClauses: trace.computedClauses[policy.file ?? ""] ?? [:])
      + code.mutants(of: policy)
    var counts: [String: Int] = [:]
    for number in recipes.indices {
      let name = recipes[number].mutant.name
      counts[name, default: 0] += 1
      if let count = counts[name], count > 1 { recipes[number].mutant.name += " (\(count))" }
    }
    return recipes
  }

  private mutating func record(
    _ recipes: [MutantRecipe], from runner: MutantRunner, _ examiner: SurvivorExaminer,
    allowances: [MutantAllowance], _ progress: (String) -> Void
  ) {
    let allowances = allowances.filter { $0.policyPath == examiner.policy.file }
    let reasons = Dictionary(allowances.map { ($0.mutant, $0.reason) }) { first, _ in first }
    var own: [Trial] = []
    for (number, recipe) in recipes.enumerated() {
      var outcome = Trial(mutant: recipe.mutant)
      switch runner.verdicts[number] {
      case .invalid: continue
      case .noticed(let test): outcome.noticedBy = test
      case .survived, .timedOut:
        outcome.reason = reasons[recipe.mutant.name]
        outcome.timedOut = runner.verdicts[number] == .timedOut
        guard outcome.reason == nil, !outcome.timedOut else { break }
        progress(
          "mutant \(number + 1) of \(recipes.count): looking for a test that would notice it")
        switch examiner.examine(recipe, changing: runner.changedProbes[number]) {
        case .differs(let test): outcome.test = test
        case .unknown: break
        case .alike:
          equivalents.append(recipe.mutant)
          continue
        }
      }
      own.append(outcome)
    }
    func order(_ outcome: Trial) -> (Int, String, Int) {
      let place = outcome.mutant.place
      return (place.file == examiner.policy.file ? 0 : 1, place.file ?? "", place.line ?? 0)
    }
    outcomes += own.sorted { order($0) < order($1) }
    let used = Set(own.filter { $0.reason != nil }.map(\.mutant.name))
    needless += allowances.filter { !used.contains($0.mutant) }.map {
      Self.warning(about: $0, among: own.map(\.mutant.name))
    }
  }

  private static func warning(about allowance: MutantAllowance, among names: [String]) -> Diagnostic
  {
    let exists = names.contains(allowance.mutant)
    return Diagnostic(
      .needlessAllowance,
      exists ? "a test notices this mutant" : "the policy has no mutant of this name",
      severity: .warning, at: allowance.place,
      help: exists
        ? "remove the allowance"
        : Suggestion.closest(to: allowance.mutant, among: names).map { "did you mean: \($0)" })
  }

  package var survivors: [Trial] { outcomes.filter { $0.noticedBy == nil } }

  var findings: [Diagnostic] {
    let unexplained = survivors.filter { $0.reason == nil }.map {
      Diagnostic(
        .survivingMutant, "no test notices the mutant: \($0.mutant.name)",
        at: $0.mutant.place)
    }
    return unexplained + gaps + needless
  }
}

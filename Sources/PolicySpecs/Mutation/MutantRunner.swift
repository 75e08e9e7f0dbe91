import Foundation
import LuaPolicy
import PolicyText
import SceneCore

/// Finds, for each mutant of one policy, a test that fails with it.
///
/// A test that writes to nothing outside itself can be run again and again where it stands, so one
/// pass over a spec file tries many mutants. The first pass gives each mutant one test that its
/// rule decides for, which settles most. The rest have the recorded decisions made again, and meet
/// only the tests whose decisions change. A mutant that changes what tests share gets a run of the
/// whole file to itself.
final class MutantRunner {
  enum Verdict: Equatable {
    case noticed(by: String)
    case survived
    /// A test ran out of time, which says nothing about the mutant.
    case timedOut
    /// The changed policy would not load.
    case invalid
  }

  /// The mutants to try, by spec file and then by the number of a test.
  private typealias Plan = [String: [Int: [Int]]]

  private let recipes: [MutantRecipe]
  private let index: ProbeIndex
  private let session: SpecSession
  private let trace: SpecTrace
  private let options: SpecRunner.Options
  private let progress: (String) -> Void
  private(set) var verdicts: [Verdict]
  /// For each mutant, the probes whose answers it is known to change.
  private(set) var changedProbes: [[Int]]
  /// How many tests have run under a mutant.
  private(set) var testsRun = 0
  private var settled = 0
  /// The probes whose tests cannot tell which rule decided: each is its test's only decision, in a
  /// file that has no way to read a rule's name.
  private lazy var blindToRules: Set<Int> = {
    let askers = index.probes.map(\.asker)
    let counts = Dictionary(askers.map { ($0, 1) }, uniquingKeysWith: +)
    let files = Set(askers.map(\.file)).filter { file in
      guard let source = try? session.read(file).utf8(), counts[SpecTrace.Asker(file: file)] == nil,
        session.users.values.count(where: { $0.contains(file) }) == 1
      else { return false }
      return !LuaToken.tokens(in: source).contains(where: \.mayReadRule)
    }
    return Set(askers.indices.filter { files.contains(askers[$0].file) && counts[askers[$0]] == 1 })
  }()

  init(
    _ recipes: [MutantRecipe], index: ProbeIndex, session: SpecSession, trace: SpecTrace,
    options: SpecRunner.Options, progress: @escaping (String) -> Void
  ) {
    self.recipes = recipes
    self.index = index
    self.session = session
    self.trace = trace
    self.options = options
    self.progress = progress
    verdicts = recipes.map { _ in .survived }
    changedProbes = recipes.map { _ in [] }
  }

  func run() {
    let path = index.policy.file ?? ""
    if options.triesEveryTest {
      let files = session.users[path]?.sorted() ?? []
      for mutant in recipes.indices { run(mutant, throughout: files) }
      return
    }
    let otherUsers = trace.otherUsers[path] ?? []
    let sharing = Set(
      (index.probes.map(\.asker) + otherUsers).filter { $0.test == nil }.map(\.file))
    let firstAskers = recipes.map { recipe in
      index.likeliest(for: recipe).lazy.map { [index] in index.probes[$0].asker }
        .first { !sharing.contains($0.file) }
    }
    var plan = Plan()
    for (mutant, asker) in firstAskers.enumerated() { add(asker, for: mutant, to: &plan) }
    run(plan)

    // A mutant that changes many decisions is most often noticed by the first of them.
    var unfinished = Array(recipes.indices)
    for most in [1, Int.max] {
      plan = [:]
      unfinished = unfinished.filter { mutant in
        guard isOpen(mutant) else { return false }
        progress("mutant \(mutant + 1) of \(recipes.count): looking for the tests that it affects")
        let found = findChanges(by: mutant, atMost: most, besides: firstAskers[mutant])
        let askers = Set(found + (found.count < most ? otherUsers : []))
        // A file with shared code waits until every change is known, since it may need a whole run.
        let known = found.count < most ? askers : askers.filter { !sharing.contains($0.file) }
        let files = Set(known.filter { $0.test == nil }.map(\.file))
        run(mutant, throughout: files.sorted())
        for asker in known where !files.contains(asker.file) { add(asker, for: mutant, to: &plan) }
        return found.count == most
      }
      run(plan)
    }
  }

  private func isOpen(_ mutant: Int) -> Bool {
    verdicts[mutant] == .survived || verdicts[mutant] == .timedOut
  }

  private func add(_ asker: SpecTrace.Asker?, for mutant: Int, to plan: inout Plan) {
    guard let asker, let test = asker.test, isOpen(mutant) else { return }
    plan[asker.file, default: [:]][test, default: []].append(mutant)
  }

  /// The tests, and the shared code of files, for which the mutant changes a decision.
  private func findChanges(by mutant: Int, atMost most: Int, besides tried: SpecTrace.Asker?)
    -> [SpecTrace.Asker]
  {
    guard let policy = make(mutant) else { return [] }
    let replayer = Replayer(policy)
    var askers: Set<SpecTrace.Asker> = []
    var found: [SpecTrace.Asker] = []
    changedProbes[mutant] = []
    for number in index.reached(by: recipes[mutant], in: policy) {
      let probe = index.probes[number]
      guard !askers.contains(probe.asker) else { continue }
      let answer = replayer.answer(
        to: probe.event, scenes: probe.scenes, tieWinner: probe.tieWinner)
      guard !answer.isSame(as: probe.answer) else { continue }
      if case .events = recipes[mutant].reach, blindToRules.contains(number),
        answer.differsOnlyInRule(from: probe.answer)
      {
        if changedProbes[mutant].isEmpty { changedProbes[mutant].append(number) }
        continue
      }
      askers.insert(probe.asker)
      changedProbes[mutant].append(number)
      if probe.asker != tried { found.append(probe.asker) }
      if found.count == most { break }
    }
    return found
  }

  private func run(_ plan: Plan) {
    for (file, tests) in plan.sorted(by: { $0.key < $1.key }) {
      var number = -1
      run(file) { [self] test in
        number += 1
        guard let mutants = tests[number] else {
          return trace.writers.contains(SpecTrace.Asker(file: file, test: number))
            ? test.run() : nil
        }
        test.lua.snapshot(roots: [test.body])
        for mutant in mutants where isOpen(mutant) {
          judge(mutant) {
            defer { test.lua.restore() }
            testsRun += 1
            let failure = test.run()
            return failure == nil || failure?.diagnostic.code == .pendingTest ? nil : test.name
          }
        }
        return nil
      }
    }
  }

  private func run(_ mutant: Int, throughout files: [String]) {
    for file in files where isOpen(mutant) {
      let failing = trace.failures[file] ?? []
      judge(mutant) {
        let results = run(file) { [self] test in
          testsRun += 1
          return failing.contains(test.name) ? nil : test.run()
        }
        return results.first { $0.failure != nil }?.name
      }
    }
  }

  @discardableResult
  private func run(_ file: String, around: @escaping (SpecFile.Test) -> SpecFailure?)
    -> [SpecResult]
  {
    session.runsTest = around
    defer { session.runsTest = nil }
    return SpecRunner.run(file, options: options, session: session).results
  }

  /// - Parameter failingTest: Runs tests, and names one that fails.
  private func judge(_ mutant: Int, _ failingTest: () -> String?) {
    guard let policy = make(mutant) else { return }
    progress("mutant \(settled + 1) of \(recipes.count)")
    session.mutated = policy
    defer { session.mutated = nil }
    for _ in 1...2 {
      let (name, isLate) = timed(failingTest)
      guard let name else { return }
      guard !isLate else { continue }
      settled += 1
      verdicts[mutant] = .noticed(by: name)
      return
    }
    verdicts[mutant] = .timedOut
  }

  private func make(_ mutant: Int) -> Policy? {
    for _ in 1...2 {
      let (policy, isLate) = timed(recipes[mutant].make)
      guard policy == nil else { return policy }
      verdicts[mutant] = isLate ? .timedOut : .invalid
      guard isLate else { break }
    }
    return nil
  }

  /// A test can catch the time limit's error and fail in other words, so the clock itself is asked.
  private func timed<Value>(_ work: () -> Value) -> (value: Value, isLate: Bool) {
    let start = ProcessInfo.processInfo.systemUptime
    let value = work()
    return (value, ProcessInfo.processInfo.systemUptime - start >= session.limits.time)
  }
}

extension LuaToken {
  fileprivate var mayReadRule: Bool {
    guard let text = word ?? string else { return false }
    return ["rule", "pairs", "next", "require", "ipad"].contains(text)
      || text.lowercased().contains("decided_by") || text.contains("\"rule\"")
  }
}

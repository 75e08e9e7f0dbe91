import Foundation
import LuaPolicy
import SceneCore

/// Runs one spec file in a state of its own, in busted's order.
///
/// A block's body runs when its turn comes, then its setups, its children and its teardowns. Each
/// body, hook and test is one unit with all its steps and time, so one that never ends fails alone.
final class SpecFile {
  /// A test whose turn has come, between its hooks.
  struct Test {
    let name: String
    let body: LuaReference
    let lua: LuaState
    /// Runs the body and what it gave to `finally`.
    let run: () -> SpecFailure?
  }

  private static let deepestNesting = 64

  let environment: SpecEnvironment
  /// The block whose body is running.
  private(set) var declaring: SpecBlock?
  /// What `finally` was given; nil unless a test's body is running.
  var finalizers: [SpecBlock.Function]?
  /// What `pending` raised in the running test, which no `pcall` can take back.
  var pendingError: Diagnostic?

  private let path: String
  private let options: SpecRunner.Options
  private var results: [SpecResult] = []
  private var isStopped = false
  /// Whether the selection left anything out.
  private(set) var hasSkipped = false

  var lua: LuaState { environment.lua }

  init(path: String, options: SpecRunner.Options, session: SpecSession) throws(Diagnostic) {
    self.path = path
    self.options = options
    environment = try SpecEnvironment(session: session)
    installSharedGlobals()
    installDeclarations()
  }

  func run() -> [SpecResult] {
    environment.session.runningFile = path
    run(SpecBlock(parent: nil, names: []), at: SourcePlace(file: path)) {
      environment.runScript(at: path)
    }
    return results
  }

  private func run(_ block: SpecBlock, at place: SourcePlace, body: () -> SpecFailure?) {
    declaring = block
    let failure = body()
    declaring = nil
    if let failure { return record(failure, of: .load, names: block.names, at: place) }

    if run(.setup, of: block, for: block.names) {
      for child in block.children where !isStopped {
        switch child {
        case .block(let name, let function): run(blockNamed: name, function, in: block)
        case .test(let name, let place, let body): run(testNamed: name, at: place, body, in: block)
        }
      }
    }
    if block.isLazilySetUp != nil { run(.lazyTeardown, of: block, for: block.names) }
    run(.teardown, of: block, for: block.names)
  }

  private func run(blockNamed name: String, _ function: SpecBlock.Function, in parent: SpecBlock) {
    guard parent.names.count < Self.deepestNesting else {
      let error = Diagnostic(
        .limitExceeded, "blocks are nested more than \(Self.deepestNesting) deep",
        help: "look for a function that describes itself without end")
      let failure = SpecFailure(error, at: function.place)
      record(failure, of: .load, names: [name], at: function.place)
      isStopped = true
      return
    }
    let names = parent.names + [name]
    guard !options.selection.excludes(names, matches: matches) else {
      hasSkipped = true
      return
    }
    scopingGlobals {
      run(SpecBlock(parent: parent, names: names), at: function.place) { call(function) }
    }
  }

  private func run(
    testNamed name: String, at place: SourcePlace, _ body: LuaReference?, in block: SpecBlock
  ) {
    let names = block.names + [name]
    guard options.selection.includes(names, matches: matches) else {
      hasSkipped = true
      return
    }
    var result = SpecResult(
      file: path, place: place, names: names, status: options.onlyLists ? .listed : .pending)
    guard let body, !options.onlyLists else { return results.append(result) }

    let lineage = block.lineage
    for block in lineage {
      block.isLazilySetUp = block.isLazilySetUp ?? run(.lazySetup, of: block, for: block.names)
      guard block.isLazilySetUp == true else { return }
    }
    environment.session.runningTest = result.name
    defer { environment.session.runningTest = nil }

    let failedBlock = lineage.firstIndex { !run(.beforeEach, of: $0, for: names) }
    if failedBlock == nil {
      let start = ProcessInfo.processInfo.systemUptime
      let failure = runBody(SpecBlock.Function(body: body, place: place), named: result.name)
      result.seconds = ProcessInfo.processInfo.systemUptime - start
      if let failure, failure.diagnostic.code == .pendingTest {
        result.reason = failure.diagnostic.message.isEmpty ? nil : failure.diagnostic.message
      } else {
        result.status = failure.map { $0.isAssertion ? .failed : .error } ?? .passed
        result.failure = failure
      }
      record(result)
    }
    for block in lineage[...(failedBlock ?? lineage.count - 1)].reversed() {
      run(.afterEach, of: block, for: names)
    }
  }

  private func runBody(_ test: SpecBlock.Function, named name: String) -> SpecFailure? {
    guard let runsTest = environment.session.runsTest else {
      return scopingGlobals { callTest(test) }
    }
    return runsTest(
      Test(name: name, body: test.body, lua: lua) { [self] in
        // Each run may have another mutant.
        environment.latestRouter = nil
        defer { environment.latestRouter = nil }
        return scopingGlobals { callTest(test) }
      })
  }

  private func callTest(_ test: SpecBlock.Function) -> SpecFailure? {
    finalizers = []
    pendingError = nil
    var failure = call(test)
    if let pendingError { failure = SpecFailure(pendingError, at: test.place) }
    let finalizers = finalizers ?? []
    self.finalizers = nil
    for finalizer in finalizers.reversed() {
      guard let late = call(finalizer) else { continue }
      if failure == nil || failure?.diagnostic.code == .pendingTest { failure = late }
    }
    return failure
  }

  /// Runs all of a block's hooks of one kind, and says whether they passed.
  @discardableResult
  private func run(_ hook: SpecBlock.Hook, of block: SpecBlock, for names: [String]) -> Bool {
    var passed = true
    for function in block.hooks[hook] ?? [] {
      guard let failure = call(function) else { continue }
      record(failure, of: .hook, names: names + ["(\(hook.rawValue))"], at: function.place)
      passed = false
    }
    return passed
  }

  private func call(_ function: SpecBlock.Function) -> SpecFailure? {
    environment.run(at: function.place) { () throws(Diagnostic) in
      lua.push(function.body)
      try lua.call(arguments: 0, results: 0)
    }
  }

  /// Text that is no valid pattern matches nothing.
  private func matches(_ text: String, pattern: String) -> Bool {
    var isFound = false
    _ = environment.run(at: SourcePlace(file: path)) { () throws(Diagnostic) in
      try lua.load("return (...):find(select(2, ...))", path: AssertionTable.path)
      lua.push(text)
      lua.push(pattern)
      try lua.call(arguments: 2, results: 1)
      isFound = lua.isTruthy(at: -1)
    }
    return isFound
  }

  private func record(
    _ failure: SpecFailure, of subject: SpecResult.Subject, names: [String], at place: SourcePlace
  ) {
    record(
      SpecResult(
        file: path, place: place, names: names, subject: subject, status: .error, failure: failure))
  }

  private func record(_ result: SpecResult) {
    results.append(result)
    if result.failure != nil, options.stopsAtFirstFailure { isStopped = true }
  }
}

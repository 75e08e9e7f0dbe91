import Foundation
import LuaPolicy
import SceneCore

/// A sandboxed Lua state with `policy`, `fixture`, `events` and `assert`, for a spec or a scenario.
///
/// ```swift
/// let environment = try SpecEnvironment(session: SpecSession(limits: limits))
/// if let failure = environment.runScript(at: "morning.lua") {
///   print(failure.lines(style: .plain).joined(separator: "\n"))
/// }
/// ```
///
/// Policies run in states of their own, and only JSON passes between the two, so spec code cannot
/// alter them. The environment owns its state: a function given to Lua captures it `unowned`.
package final class SpecEnvironment {
  /// The kinds of Lua object that specs add to those of LuaPolicy.
  enum Kind {
    static let policy = 40
    static let assertion = 41
  }

  /// Decisions and proofs are not charged to a test, until they total this many of its time limits.
  private static let maximumRefundFactor = 10.0

  package let session: SpecSession
  package let lua: LuaState
  /// Serves `identifier`, `predicate` and `json`.
  package let objects: LuaObjects

  var policies: [Policy] = []
  let latestScenes = TableCache<[OpenScene]>()
  var latestRouter: (policy: Int, scenes: [OpenScene], router: Router)?
  var assertions = AssertionTable()
  var decisionMetatables: (decision: LuaReference, system: LuaReference, step: LuaReference)?
  /// By the policy's path.
  var screenMetatables: [String: LuaReference] = [:]
  /// The latest decision of the running unit, to explain a failed comparison of its fields.
  var latestDecision: SpecDecision?
  /// What a Swift function last raised: Lua carries only its text.
  private var latestFailure: SpecFailure?
  private var waited: TimeInterval = 0

  package init(session: SpecSession) throws(Diagnostic) {
    self.session = session
    lua = LuaState(limits: session.limits)
    objects = LuaObjects(in: lua)
    if let sink = session.printSink { lua.printSink = sink }
    installPolicies()
    installEvents()
    installFixtures()
    try installAssert()
    installDecisionAssertions()
    installProofs()
    installPad()
  }

  // MARK: Running

  /// Runs a file as one unit. `require` reads from its folder or below.
  package func runScript(at path: String) -> SpecFailure? {
    run(at: SourcePlace(file: path)) { () throws(Diagnostic) in
      let source = try session.read(path).utf8()
      enableRequire(beside: path)
      try lua.load(source, path: path)
      try lua.call(arguments: 0, results: 0)
    }.map(Self.advising)
  }

  /// Adds help for a file of another sort than the command runs.
  private static func advising(_ failure: SpecFailure) -> SpecFailure {
    func lacks(_ names: String...) -> Bool {
      names.contains {
        failure.diagnostic.message == "attempt to call a nil value (global '\($0)')"
      }
    }
    var failure = failure
    if lacks("app", "scene", "rule") {
      failure.diagnostic.help =
        "this looks like a policy; a spec or a scenario loads one with `policy \"…\"`"
    } else if lacks("describe", "it") {
      failure.diagnostic.help = "a scenario is a plain script; run a spec with `scene-policy test`"
    }
    return failure
  }

  /// Runs `body` as one unit, with all its steps and time. `place` is for errors that have none.
  package func run(at place: SourcePlace, _ body: () throws(Diagnostic) -> Void) -> SpecFailure? {
    latestFailure = nil
    latestDecision = nil
    waited = 0
    lua.beginUnit()
    defer { lua.top = 0 }
    do {
      try body()
      return nil
    } catch {
      if let latestFailure, latestFailure.diagnostic == error { return latestFailure }
      var error = error
      if error.file == nil || error.file == AssertionTable.path { error.location = place }
      return SpecFailure(error, at: error.location)
    }
  }

  /// Does work that has limits of its own, such as a decision or a proof, off the unit's clock.
  ///
  /// - Parameters:
  ///   - most: The most seconds of it that count towards the total that is refunded.
  ///   - work: What to do.
  package func offTheClock<Result>(
    countingAtMost most: Double = .infinity, _ work: () throws(Diagnostic) -> Result
  ) throws(Diagnostic) -> Result {
    let before = try lua.checkTimeRemaining()
    defer {
      let spent = before - lua.timeRemaining
      waited += min(spent, most)
      // Otherwise an endless loop of slow decisions would all but never end.
      if waited <= Self.maximumRefundFactor * session.limits.time { lua.refund(time: spent) }
    }
    return try work()
  }

  private func enableRequire(beside path: String) {
    let folder = PolicyFolder(holding: path, limits: session.limits, willRead: session.watch)
    lua.enableRequire { name throws(Diagnostic) in
      // Specs written for busted often begin with this.
      if name == "luassert" { return (name, Array("return assert".utf8)) }
      return try folder.module(named: name)
    }
  }

  // MARK: Functions

  /// The line of the user's code that called the running Swift function.
  package var callerPlace: SourcePlace {
    var skipped: Int32 = 0
    var place = lua.callerPlace()
    while place.file == AssertionTable.path {
      skipped += 1
      place = lua.callerPlace(skipping: skipped)
    }
    return place
  }

  /// A path as the calling Lua file means it: from that file's folder.
  package func path(fromCaller path: String) -> String {
    FilePaths.resolve(path, from: FilePaths.folder(of: callerPlace.file ?? ""))
  }

  /// Pushes a Swift function whose errors name the spec's line as well as their own place.
  ///
  /// A policy's limit is an ordinary error to the spec, which `assert.has_error` can catch.
  package func pushFunction(_ body: @escaping LuaState.Function) {
    lua.pushFunction(limitsAreCatchable: true) { [unowned self] lua in
      do {
        return try body(lua)
      } catch let error as Diagnostic {
        guard let known = latestFailure, known.diagnostic == error else {
          throw raising(SpecFailure(error, at: SourcePlace()))
        }
        // One fault in a policy may be reached from several lines of a test.
        throw known.isElsewhere ? raising(known) : error
      }
    }
  }

  /// Pushes a list. `pushItem` pushes one value for each of `items`.
  func pushList<Item>(_ items: [Item], _ pushItem: (Item) throws(Diagnostic) -> Void)
    throws(Diagnostic)
  {
    lua.pushTable(items: items.count)
    for (offset, item) in items.enumerated() {
      try pushItem(item)
      lua.rawSet(offset + 1, in: -2)
    }
  }

  /// Adds a function, made as by ``pushFunction(_:)``, beneath the user's globals.
  package func define(_ name: String, _ body: @escaping LuaState.Function) {
    pushFunction(body)
    lua.setBase(name)
  }

  /// The error for a Swift function to throw, so that the unit ends with this failure.
  package func raising(_ failure: SpecFailure) -> Diagnostic {
    var failure = failure
    failure.place = callerPlace
    if failure.diagnostic.file == nil || failure.diagnostic.file == AssertionTable.path {
      failure.diagnostic.location = failure.place
    }
    latestFailure = failure
    return failure.diagnostic
  }

  /// A string argument. `meaning` completes "`name` needs …".
  package func string(at index: Int32, for name: String, _ meaning: String) throws(Diagnostic)
    -> String
  {
    guard let text = lua.string(at: index) else {
      let given = lua.type(at: index) == .string ? "invalid UTF-8" : lua.typeName(at: index)
      throw Diagnostic(.wrongType, "`\(name)` needs \(meaning), but got \(given)")
    }
    return text
  }

  /// An argument as JSON, with an identifier as its text. `name` is what messages call it.
  package func json(at index: Int32, named name: String) throws(Diagnostic) -> JSONValue {
    try lua.json(at: index, named: name, objects: objects)
  }
}

import Foundation
import SceneCore

/// A policy's Lua state once it has loaded. It serves the policy's functions, one thread at a time.
package final class LuaRuntime: RuleRuntime, @unchecked Sendable {
  package let source: [UInt8]
  /// Those that it required while it loaded.
  var moduleSources: [[UInt8]] = []
  /// The route that was read last, whose scheme and host the next may share.
  var lastPattern: RoutePattern?
  package let lua: LuaState
  package let objects: LuaObjects
  private var functions: [LuaReference] = []
  /// The event, the scenes and the system's choice.
  private var arguments: [LuaReference] = []
  private let lock = NSLock()
  /// What the running decision has printed. It goes to `printSink` once the lock is free, so that
  /// the sink may use the policy.
  private var printed: [String] = []
  private var printSink: (String) -> Void = { _ in }

  init(source: [UInt8], limits: Limits) {
    self.source = source
    lua = LuaState(limits: limits)
    lua.expectNoWrites()
    objects = LuaObjects(in: lua)
    objects.installDecisions(in: lua)
  }

  var hasFunctions: Bool { !functions.isEmpty }

  package var constants: [JSONValue] {
    ([source] + moduleSources).flatMap(LuaToken.tokens).compactMap { token in
      if let text = token.string { return .string(text) }
      return token.word.map {
        $0.utf8.first?.isASCIIDigit == true
          ? Double($0).map(JSONValue.double) ?? .null : .string($0)
      }
    }
  }

  var lineHits: [String: [Int: Int]] { lock.withLock { lua.lineHits } }

  /// Keeps the function at `index`, and returns its handle.
  func keepFunction(at index: Int32) -> Int {
    functions.append(lua.reference(at: index))
    return functions.count - 1
  }

  /// From here on, whatever a function writes is undone.
  func endLoading(in environment: Evaluation.Environment) throws(Diagnostic) {
    objects.environment = environment
    objects.identifier = nil
    objects.endLoading()
    lua.disableRequire()
    printSink = lua.printSink
    lua.printSink = { [unowned self] in printed.append($0) }
    guard hasFunctions else { return }
    objects.installEvents(in: lua)
    objects.installScenes(in: lua)
    arguments = [LuaObjects.Kind.event, .sceneList, .system].map { kind in
      objects.push(kind, LuaObjects.primary, in: lua)
      return lua.popReference()
    }
    lua.snapshot(roots: functions)
    // The snapshot is in Lua's memory. If it does not fit, every decision would fail.
    guard lua.memoryUsed > lua.limits.memory else { return }
    lua.collectGarbage()
    guard lua.memoryUsed > lua.limits.memory else { return }
    throw lua.limits.exceeded(.memory).within("keeping a copy of the tables made at load")
  }

  /// The `function(scene)` at `index`, with `read` to take its result from the top of the stack.
  func sceneFunction<Value>(
    at index: Int32, _ read: @escaping @Sendable (LuaState, LuaObjects) throws(Diagnostic) -> Value
  ) -> Computed<Value> {
    let function = keepFunction(at: index)
    let place = lua.definitionPlace(at: index)
    let call = SceneFunction<Value>(handle: function) { [self] scene, role throws(Diagnostic) in
      lock.lock()
      defer { end() }
      objects.scenes = [PreparedScene(withoutConditions: scene, role: role)]
      lua.beginUnit()
      lua.push(functions[function])
      objects.push(scene: 0, in: lua)
      do throws(Diagnostic) {
        try lua.call(arguments: 1, results: 1)
        return try read(lua, objects)
      } catch {
        throw error.placed(at: place)
      }
    }
    return .function(place, call)
  }

  package func begin(_ event: Event, router: Router, system: Choice, elapsed: Double) {
    lock.lock()
    objects.router = router
    objects.scenes = router.scenes
    objects.firstEvent = event
    objects.system = system
    lua.isMuted = event.isTrial
    lua.beginUnit(timeUsed: elapsed)
  }

  package func call(_ function: Int, with input: FunctionInput) throws(Diagnostic) -> [Directive] {
    objects.beginFunction(with: input)
    lua.top = 0
    lua.push(functions[function])
    for argument in arguments { lua.push(argument) }
    try lua.call(arguments: Int32(arguments.count), results: LuaState.allResults)
    let directives = try objects.functionResult(from: 1, in: lua)
    for directive in directives { try objects.router?.policy.app.checkFields(of: directive) }
    return directives
  }

  package func share(timeWith meter: inout WorkMeter) {
    guard let left = lua.timeRemainingIfStarted(timeUsed: meter.elapsed) else { return }
    meter = WorkMeter(seconds: left)
  }

  package func end() {
    lua.top = 0
    lua.restore()
    objects.endCall(in: lua)
    lua.isMuted = false
    let lines = printed
    printed = []
    lock.unlock()
    for line in lines { printSink(line) }
  }
}

extension LuaRuntime {
  /// Lends a function to `body`, while no decision runs.
  package func inspecting<Result>(function handle: Int, _ body: (LuaReference) -> Result) -> Result
  {
    lock.withLock { body(functions[handle]) }
  }

  package func countingLines(_ body: (_ linesReached: () -> Int) -> Void) {
    let earlier = lock.withLock { lua.lineCounts }
    let counts = LuaLineCounts()
    func count(into counts: LuaLineCounts?) {
      lock.withLock {
        lua.lineCounts = counts
        lua.recordsCoverage = counts != nil
      }
    }
    count(into: counts)
    defer { count(into: earlier) }
    body { lock.withLock { counts.counts.values.reduce(0) { $0 + $1.count } } }
  }
}

internal import LuaSandbox
import SceneCore

extension LuaState {
  /// A function for Lua to call. It finds its arguments from index 1, pushes its results, and
  /// returns their number.
  ///
  /// It must not capture its state, which owns it. It throws a `Diagnostic`, but a function type
  /// that says so cannot be stored before iOS 18.
  package typealias Function = (LuaState) throws -> Int32

  private final class Callback {
    let body: Function
    let limitsAreCatchable: Bool

    init(body: @escaping Function, limitsAreCatchable: Bool) {
      self.body = body
      self.limitsAreCatchable = limitsAreCatchable
    }
  }

  /// Pushes a Swift function, which lives until Lua collects it.
  ///
  /// What it throws reaches `pcall` as text, and ``call(arguments:results:)`` as the same
  /// diagnostic. A limit error ends the unit, unless `limitsAreCatchable`: that is for a function
  /// that runs a unit of another state.
  package func pushFunction(limitsAreCatchable: Bool = false, _ body: @escaping Function) {
    let callback = Callback(body: body, limitsAreCatchable: limitsAreCatchable)
    sandbox_push_function(raw, Unmanaged.passRetained(callback).toOpaque())
  }

  /// Adds functions to the table on top.
  package func setFunctions(_ functions: KeyValuePairs<String, Function>) {
    for (name, body) in functions {
      pushFunction(body)
      rawSet(name, in: -2)
    }
  }

  func run(_ function: UnsafeMutableRawPointer?) -> Int32 {
    guard let function else { return 0 }
    let callback = Unmanaged<Callback>.fromOpaque(function).takeUnretainedValue()
    do {
      let results = try callback.body(self)
      assert(results >= 0 && results <= top)
      return results
    } catch {
      prepareToRaise(
        error as? Diagnostic ?? Diagnostic(.luaRuntime, "\(error)"),
        limitsAreCatchable: callback.limitsAreCatchable)
      return Int32(SANDBOX_RAISE)
    }
  }

  /// Leaves the error's text on the stack, for C to raise once the Swift frames are gone.
  @inline(never)
  private func prepareToRaise(_ error: Diagnostic, limitsAreCatchable: Bool) {
    let error = error.placed(at: callerPlace())
    if error.code == .limitExceeded, !limitsAreCatchable, sandbox_limit(raw) == .none {
      hostLimit = error
      sandbox_stop(raw, .host)
    }
    let place = SourcePlace(file: error.file, line: error.line)
    let text = error.file == nil ? error.message : "\(place): \(error.message)"
    // A few are kept, since a `__close` may catch errors of its own while this one is on its way.
    if thrown.count == 8 { thrown.removeFirst() }
    thrown.append((text, error))
    top = 0
    push(text)
  }

  // MARK: Places

  /// The Lua line that called the running Swift function, or one that many Lua calls further out.
  package func callerPlace(skipping calls: Int32 = 0) -> SourcePlace {
    SourcePlace(sandbox_caller_place(raw, calls))
  }

  /// Where a Lua function is defined. Any other value has no place.
  package func definitionPlace(at index: Int32) -> SourcePlace {
    SourcePlace(sandbox_function_place(raw, index))
  }

  // MARK: The base environment

  /// Pops a value into the environment beneath the user's globals, where it can be shadowed but
  /// not replaced.
  package func setBase(_ name: String) {
    sandbox_push_table(raw, .base)
    insert(at: -2)
    rawSet(name, in: -2)
    pop()
  }

  /// Pushes the environment beneath the user's globals. Lua code must not be given it.
  package func pushBase() { sandbox_push_table(raw, .base) }

  /// Pushes its metatable, whose `__index` is asked for any name that is not defined.
  func pushBaseMetatable() {
    pushBase()
    lua_getmetatable(raw, -1)
    remove(at: -2)
  }

  /// Pushes the user's own globals.
  package func pushGlobals() { sandbox_push_table(raw, .globals) }

  /// Adds a function to the base environment.
  package func define(_ name: String, _ body: @escaping Function) {
    pushFunction(body)
    setBase(name)
  }

  /// Adds a read-only table of functions to the base environment. With `call` it can be called too.
  package func defineLibrary(
    _ name: String, functions: KeyValuePairs<String, Function>, call: Function? = nil
  ) {
    pushTable(fields: functions.count)
    setFunctions(functions)
    freeze(name: name, call: call)
    setBase(name)
  }

  /// Replaces the table on top with a read-only view of it, which raw access from Swift finds empty.
  ///
  /// `call` serves calls of the view, and gets only their arguments.
  package func freeze(name: String, call: Function? = nil) {
    assert(type(at: -1) == .table)
    if let call { pushFunction(call) }
    sandbox_freeze(raw, name, call != nil)
  }
}

extension SourcePlace {
  fileprivate init(_ place: SandboxPlace) {
    self.init(
      file: place.path.map { String(cString: $0) }, line: place.line > 0 ? Int(place.line) : nil)
  }
}

extension LuaState {
  /// Where the last call failed, or the unit was stopped.
  var failurePlace: SourcePlace { SourcePlace(sandbox_failure_place(raw)) }
}

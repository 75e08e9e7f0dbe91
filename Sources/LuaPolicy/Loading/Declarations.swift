import SceneCore

/// Gathers `app`, `scene`, `screen` and `rule` while a policy loads.
final class Declarations {
  private(set) var app: App?
  private(set) var scenes: [SceneDeclaration] = []
  private(set) var screens: [Screen] = []
  private var declaredRules: [Rule] = []
  private(set) var warnings: [Diagnostic] = []
  /// Each `scene "Name"` or `rule "name"` in order, until it has its table.
  private var unfinished: [DeclarationTable.Heading?] = []
  private let runtime: LuaRuntime

  init(runtime: LuaRuntime, origin: LuaOrigin) {
    self.runtime = runtime
    // Held weakly: Lua keeps these functions after loading, and what is gathered here keeps Lua.
    runtime.lua.define("app") { [weak self] lua throws(Diagnostic) in
      guard let self else { throw Self.tooLate("app") }
      guard app == nil else { throw Diagnostic(.duplicateName, "`app` is declared twice") }
      let table = try table(
        at: 1, after: .init(keyword: "app", name: nil, place: lua.callerPlace()))
      app = try origin.app(table, warnings: &warnings)
      app?.place = table.place
      return 0
    }
    define("scene") { declarations, table, name throws(Diagnostic) in
      declarations.scenes.append(try SceneDeclaration(table, name: name))
    }
    define("rule") { declarations, table, name throws(Diagnostic) in
      declarations.declaredRules.append(try RuleDeclaration.read(table, name: name))
    }
    define("screen") { declarations, table, name throws(Diagnostic) in
      let declaration = try ScreenDeclaration(table, name: name)
      declarations.screens.append(declaration.screen)
      if let rule = declaration.rule { declarations.declaredRules.append(rule) }
    }
  }

  /// A screen's rule has the screen's name, with `screen` before it if a `rule` has that name too.
  var rules: [Rule] {
    guard !screens.isEmpty else { return declaredRules }
    let taken = Set(declaredRules.filter { $0.screen == nil }.map(\.name))
    return declaredRules.map {
      $0.screen != nil && taken.contains($0.name) ? $0.with(name: "screen \($0.name)") : $0
    }
  }

  func checkFinished() throws(Diagnostic) {
    guard let first = unfinished.lazy.compactMap({ $0 }).first else { return }
    throw Diagnostic(
      .missingKey, "\(first.owner) has no table", at: first.place, help: "add `{}` after its name")
  }

  /// Defines `keyword "name" { … }`, which may also be written `keyword("name", { … })`.
  private func define(
    _ keyword: String,
    _ add: @escaping (Declarations, DeclarationTable, String) throws(Diagnostic) -> Void
  ) {
    runtime.lua.define(keyword) { [weak self] lua throws(Diagnostic) in
      guard let self else { throw Self.tooLate(keyword) }
      let name = try Self.name(of: keyword, in: lua)
      let heading = DeclarationTable.Heading(keyword: keyword, name: name, place: lua.callerPlace())
      // What is declared lives outside Lua's memory, so a loop that declares must still be stopped.
      try lua.charge(200)
      guard lua.top == 1 else {
        try add(self, table(at: 2, after: heading), name)
        return 0
      }
      let number = unfinished.count
      unfinished.append(heading)
      lua.pushFunction { [weak self] lua throws(Diagnostic) in
        guard let self else { throw Self.tooLate(keyword) }
        try lua.charge(200)
        unfinished[number] = nil
        try add(self, table(at: 1, after: heading), name)
        return 0
      }
      return 1
    }
  }

  private static func name(of keyword: String, in lua: LuaState) throws(Diagnostic) -> String {
    guard lua.type(at: 1) == .string, (1...1024).contains(lua.rawLength(at: 1)) else {
      throw Diagnostic(
        .wrongType, "a \(keyword) needs a name of 1 to 1024 bytes first",
        help: "write `\(keyword) \"name\" { … }`")
    }
    return try lua.requireString(at: 1, "a \(keyword)'s name")
  }

  private func table(at index: Int32, after heading: DeclarationTable.Heading) throws(Diagnostic)
    -> DeclarationTable
  {
    guard runtime.lua.type(at: index) == .table else {
      throw runtime.lua.wrongType(at: index, "the body of \(heading.owner)", expected: "a table")
    }
    return DeclarationTable(runtime: runtime, index: index, heading: heading)
  }

  private static func tooLate(_ keyword: String) -> Diagnostic {
    Diagnostic(
      .luaRuntime, "`\(keyword)` can be used only while the policy loads",
      help: "declare it at the top level of the file")
  }
}

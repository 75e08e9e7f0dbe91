import SceneCore

/// Gathers `app`, `scene`, `screen` and `rule` while a policy loads.
final class Declarations {
  private static let keywords = ["scene", "rule", "screen"]

  private(set) var app: App?
  private(set) var scenes: [SceneDeclaration] = []
  private(set) var screens: [Screen] = []
  private var declaredRules: [Rule] = []
  private(set) var warnings: [Diagnostic] = []
  /// Each `scene "Name"` or `rule "name"`, in order.
  private var headings: [DeclarationTable.Heading] = []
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
    for keyword in Self.keywords {
      runtime.lua.define(keyword) { [weak self] lua throws(Diagnostic) in
        guard let self else { throw Self.tooLate(keyword) }
        return try begin(keyword, in: lua)
      }
    }
    let finish: LuaState.Function = { [weak self] lua throws(Diagnostic) in
      let object = lua.object(at: 1)
      guard let self, let number = object?.handle else {
        throw Self.tooLate(Self.keywords[object?.detail ?? 0])
      }
      try lua.charge(200)
      let heading = headings[number]
      heading.hasTable = true
      try declare(heading, in: lua)
      return 0
    }
    runtime.objects.define(.heading, in: runtime.lua, ["__call": finish])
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
    guard let first = headings.first(where: { !$0.hasTable }) else { return }
    throw Diagnostic(
      .missingKey, "\(first.owner) has no table", at: first.place, help: "add `{}` after its name")
  }

  /// Serves `keyword "name" { … }`, which may also be written `keyword("name", { … })`.
  private func begin(_ keyword: String, in lua: LuaState) throws(Diagnostic) -> Int32 {
    let name = try Self.name(of: keyword, in: lua)
    let heading = DeclarationTable.Heading(keyword: keyword, name: name, place: lua.callerPlace())
    // What is declared lives outside Lua's memory, so a loop that declares must still be stopped.
    try lua.charge(200)
    guard lua.top == 1 else {
      try declare(heading, in: lua)
      return 0
    }
    lua.push(
      LuaObject(
        kind: LuaObjects.Kind.heading.rawValue, handle: headings.count,
        detail: Self.keywords.firstIndex(of: keyword) ?? 0))
    headings.append(heading)
    return 1
  }

  /// Reads the table that is the second argument.
  private func declare(_ heading: DeclarationTable.Heading, in lua: LuaState) throws(Diagnostic) {
    let table = try table(at: 2, after: heading)
    let name = heading.name ?? ""
    switch heading.keyword {
    case "rule": declaredRules.append(try RuleDeclaration.read(table, name: name))
    case "scene": scenes.append(try SceneDeclaration(table, name: name))
    default:
      let declaration = try ScreenDeclaration(table, name: name)
      screens.append(declaration.screen)
      if let rule = declaration.rule { declaredRules.append(rule) }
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

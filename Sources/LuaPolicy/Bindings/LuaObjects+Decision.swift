import SceneCore

extension LuaObjects {
  /// Adds `activate`, `open` and the other decisions, `field` and `text`.
  func installDecisions(in lua: LuaState) {
    for verb in Directive.Verb.allCases where verb.isLuaFunction {
      lua.define(verb.rawValue) { [self] lua throws(Diagnostic) in
        try makeDecision(verb, in: lua)
        return 1
      }
    }
    lua.define("field") { [self] lua throws(Diagnostic) in
      try push(field: readField(in: lua), in: lua)
      return 1
    }
    lua.define("text") { [self] lua throws(Diagnostic) in
      let text = try readText(in: lua)
      if let whole = text.constant { lua.push(whole.string) } else { push(field: text, in: lua) }
      return 1
    }
    let describe: LuaState.Function = { [self] lua in
      lua.push(directive(at: 1, in: lua)?.description)
      return 1
    }
    define(.decision, in: lua, ["__tostring": describe])
    define(.activation, in: lua, ["__tostring": describe])
    define(
      .field, in: lua,
      [
        "__tostring": { [self] lua throws(Diagnostic) in
          lua.push(fields[try receiver(.field, of: "tostring", in: lua)].description)
          return 1
        }
      ])
  }

  /// Reads the argument of `field`: a key path, or a list of them with perhaps a `default`.
  private func readField(in lua: LuaState) throws(Diagnostic) -> Template {
    func path(at index: Int32, _ name: String) throws(Diagnostic) -> FieldPath {
      let text = try lua.requireString(at: index, name)
      try chargeForParsing(text.utf8.count, in: lua)
      try hold(256 + text.utf8.count * 32, in: lua)
      return try self.paths.read(text)
    }
    guard lua.type(at: 1) == .table else {
      return .field(try path(at: 1, "the argument of `field`"))
    }
    let form = "write `field { \"a\", \"b\", default = … }`"
    var paths = [FieldPath]()
    var fallback = JSONValue.null
    try lua.forEachEntry(in: 1) { key, value throws(Diagnostic) in
      if lua.integer(at: key) == paths.count + 1 {
        paths.append(try path(at: value, "each item of `field`"))
      } else if lua.string(at: key) == "default" {
        var reader = ValueReader(lua, objects: self, name: "`default`", limit: .dataSize)
        fallback = try reader.json(at: value)
        try hold(reader.footprint, in: lua)
      } else {
        let fault = lua.repairedString(at: key).map { "the unknown key \($0.quoted)" }
        throw Diagnostic(.unknownKey, "`field` has \(fault ?? "a gap in its list")", help: form)
      }
    }
    guard !paths.isEmpty else {
      throw Diagnostic(.invalidValue, "`field` has no key path", help: form)
    }
    return Template(firstOf: paths, default: fallback)
  }

  /// Reads the argument of `text`: a list of strings, numbers and fields.
  private func readText(in lua: LuaState) throws(Diagnostic) -> Template {
    var reader = ValueReader(lua, objects: self, name: "the argument of `text`", limit: .dataSize)
    reader.emptyTableIsList = true
    let list = try reader.template(at: 1)
    try hold(reader.footprint, in: lua)
    var parts = list.constant?.array?.map(Template.value)
    if case .array(let elements) = list { parts = elements }
    let texts = parts?.compactMap {
      $0.isField ? $0 : $0.constant?.plainText.map { .value(.string($0)) }
    }
    guard let texts, texts.count == parts?.count else {
      throw Diagnostic(
        .wrongType, "`text` needs a list of strings, numbers and fields",
        help: "write `text { \"shop://orders/\", field \"payload.id\" }`")
    }
    let text = Template(joining: texts)
    // A text made of texts can double with each call.
    if case .text(let joined) = text {
      try lua.charge(joined.count)
      try hold(joined.count * MemoryLayout<Template>.stride, in: lua)
    }
    return text
  }

  private func isSystem(_ object: LuaObject?) -> Bool {
    guard let object, object.kind == Kind.field.rawValue else {
      return object?.kind == Kind.system.rawValue
    }
    if case .field(let path) = fields[object.handle] { return path.isSystem }
    return false
  }

  /// What a rule's function gave, from `first` to the top of the stack.
  func functionResult(from first: Int32, in lua: LuaState) throws(Diagnostic) -> [Directive] {
    var found: [Directive] = []
    for index in stride(from: first, through: lua.top, by: 1) {
      try readDecisions(at: index, into: &found, in: lua)
    }
    return found
  }

  /// Appends the decision, or the list of them, at `index`. Nil and false add none.
  func readDecisions(at index: Int32, into found: inout [Directive], in lua: LuaState)
    throws(Diagnostic)
  {
    if let directive = directive(at: index, in: lua) { return try Self.add(directive, to: &found) }
    guard lua.isTruthy(at: index) else { return }
    guard lua.type(at: index) == .table else { throw notADecision(at: index, in: lua) }
    try lua.forEachEntry(in: index) { key, value throws(Diagnostic) in
      guard lua.integer(at: key) != nil else { throw notADecision(at: index, in: lua) }
      try lua.charge(1)
      guard lua.isTruthy(at: value) else { return }
      guard let directive = directive(at: value, in: lua) else {
        throw notADecision(at: value, in: lua)
      }
      try Self.add(directive, to: &found)
    }
  }

  private static func add(_ directive: consuming Directive, to found: inout [Directive])
    throws(Diagnostic)
  {
    guard found.count < 10_000 else {
      throw Diagnostic(
        .limitExceeded, "the fixed limit of 10000 decisions from one rule was exceeded",
        help: "look for a loop that adds to the list without end")
    }
    found.append(directive)
  }

  private func directive(at index: Int32, in lua: LuaState) -> Directive? {
    guard let object = lua.object(at: index) else { return nil }
    switch Kind(rawValue: object.kind) {
    case .activation: return Directive(activating: scenes[object.handle].id)
    case .decision: return directives[object.handle]
    default: return nil
    }
  }

  private func notADecision(at index: Int32, in lua: LuaState) -> Diagnostic {
    let help =
      switch (lua.object(at: index).flatMap { Kind(rawValue: $0.kind) }, lua.type(at: index)) {
      case (.scene, _): "to bring it forward, use `activate(scene)`"
      case (.system, _): "to accept the system's choice, use `keep()`"
      case (_, .function): "call it, as in `background()`"
      default:
        "a rule gives `activate(…)`, `open(…)`, another decision or a list of them; nil passes"
      }
    return Diagnostic(.invalidDecision, "\(lua.describe(at: index)) is not a decision", help: help)
  }

  private func makeDecision(_ verb: Directive.Verb, in lua: LuaState) throws(Diagnostic) {
    let first = lua.object(at: 1)
    if case .activate = verb, let first, first.kind == Kind.scene.rawValue, lua.top == 1 {
      return push(.activation, first.handle, in: lua)
    }
    if first?.kind == Kind.event.rawValue {
      throw Diagnostic(
        .invalidDecision, "`\(verb)` was given the event",
        help: "`decide` takes a decision, so call it, as in `decide = \(verb)(…)`")
    }
    let most: Int32 = (verb.argument == nil ? 0 : 1) + (verb.takesData ? 1 : 0)
    guard lua.top <= most || (most + 1...lua.top).allSatisfy({ lua.type(at: $0).isNil }) else {
      throw Diagnostic(
        .invalidDecision,
        "`\(verb)` takes \(["no argument", "at most one argument", "at most two arguments"][Int(most)])"
      )
    }

    var directive = Directive(verb)
    var footprint = 0
    if case .close = verb, isSystem(first) {
      directive.verb = .closeSystem
    } else if let expected = verb.argument {
      directive.argument = try argument(expected, of: verb, in: lua)
      footprint = directive.argument.constant?.footprint ?? 0
    }
    if verb.takesData, !lua.type(at: most).isNil {
      var reader = ValueReader(lua, objects: self, name: "`data`", limit: .dataSize)
      directive.data = try reader.template(at: most)
      footprint += reader.footprint
      if verb.dataIsUserInfo { try directive.checkDataIsUserInfo() }
    }
    if let name = directive.configurationName {
      _ = try router?.policy.indexOfConfiguration(named: name)
    }
    try push(directive, footprint: footprint, in: lua)
  }

  private var missingSceneHelp: String {
    router == nil ? UndefinedNames.ruleArgumentsHelp : "check that a scene was found first"
  }

  private func argument(_ expected: Directive.Argument, of verb: Directive.Verb, in lua: LuaState)
    throws(Diagnostic) -> Template
  {
    if let handle = handle(of: .field, at: 1, in: lua) { return fields[handle] }
    let wanted: String
    switch expected {
    case .scene:
      if let rank = handle(of: .scene, at: 1, in: lua) { return .value(.string(scenes[rank].id)) }
      wanted = "a scene or its id"
    case .configuration: wanted = "a scene's name"
    case .target:
      // What a push holds under a link's key is not the policy's fault, so it is only a warning.
      if verb == .redirect, router != nil, [.boolean, .number, .table].contains(lua.type(at: 1)) {
        var reader = ValueReader(lua, objects: self, name: "the target", limit: .dataSize)
        return .value(lua.isTruthy(at: 1) ? try reader.json(at: 1) : .null)
      }
      return .value(
        JSONValue(try target(at: 1, of: verb == .resolve ? "resolve" : "redirect", in: lua)))
    case .why:
      if lua.type(at: 1).isNil { return .value(.null) }
      wanted = "a string"
    }
    guard lua.type(at: 1) == .string else {
      throw Diagnostic(
        .invalidDecision, "`\(verb)` needs \(wanted), not \(lua.describe(at: 1))",
        help: expected == .scene && lua.type(at: 1).isNil ? missingSceneHelp : nil)
    }
    guard lua.rawLength(at: 1) <= lua.limits.dataSize else { throw lua.limits.exceeded(.dataSize) }
    try lua.charge(lua.rawLength(at: 1) / 64)
    return .value(.string(try lua.requireString(at: 1, "the argument of `\(verb)`")))
  }
}

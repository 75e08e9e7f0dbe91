import SceneCore

/// Reads `rule "name" { … }`.
enum RuleDeclaration {
  static func read(_ table: DeclarationTable, name: String) throws(Diagnostic) -> Rule {
    let present = try table.checkKeys(Rule.Key.names)
    var kinds = Event.KindSet.standard
    var route: Route?
    var when: Condition?
    var body = Rule.Body.constant([])
    for (place, key) in Rule.Key.allCases.enumerated()
    where present >> place & 1 == 1 || key == .decide {
      switch key {
      case .on: kinds = try table.json("on", Event.KindSet.init) ?? .standard
      case .route: route = try table.route()
      case .when: when = try table.eventCondition("when", in: .rule(route))
      case .decide: body = try self.body(in: table)
      }
    }
    return Rule(name: name, place: table.place, kinds: kinds, route: route, when: when, body: body)
  }

  private static func body(in table: DeclarationTable) throws(Diagnostic) -> Rule.Body {
    let body = try table.value("decide") { index throws(Diagnostic) in
      try self.body(at: index, runtime: table.runtime)
    }
    guard let body else {
      throw Diagnostic(
        .missingKey, "\(table.owner) has no `decide`", at: table.place,
        help: "give a decision such as `open \"Editor\"`, or a `function(event, scenes, system)`")
    }
    return body
  }

  private static func body(at index: Int32, runtime: LuaRuntime) throws(Diagnostic) -> Rule.Body {
    let lua = runtime.lua
    guard lua.type(at: index) == .function else {
      var directives: [Directive] = []
      try runtime.objects.readDecisions(at: index, into: &directives, in: lua)
      guard !directives.isEmpty else {
        throw Diagnostic(
          .invalidDecision, "`decide` holds no decision", help: "give one, such as `keep()`")
      }
      try runtime.objects.hold(directives.count * MemoryLayout<Directive>.stride, in: lua)
      return .constant(directives)
    }
    for verb in Directive.Verb.allCases where verb.isLuaFunction {
      lua.pushBase()
      lua.rawGet(verb.rawValue, in: -1)
      defer { lua.pop(2) }
      guard lua.rawEqual(-1, index) else { continue }
      throw Diagnostic(
        .invalidDecision, "`decide` is the function `\(verb)`, not a decision",
        help: "call it, as in `decide = \(verb)(…)`")
    }
    return .function(runtime.keepFunction(at: index), lua.definitionPlace(at: index))
  }
}

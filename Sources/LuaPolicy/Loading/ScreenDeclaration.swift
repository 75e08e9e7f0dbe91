import SceneCore

/// `screen "name" { … }`, which declares a screen and, with a `route`, the rule that leads to it.
struct ScreenDeclaration {
  static let keys = ["route", "params", "requires", "parent"]
  static let paramKeys = ["default", "from"]

  let screen: Screen
  let rule: Rule?

  init(_ table: DeclarationTable, name: String) throws(Diagnostic) {
    try table.checkKeys(Self.keys)
    let route = try table.route()
    let declared = try table.json("params") { node throws(Diagnostic) in
      try Param.list(node, keys: Self.paramKeys)
    }
    let requires = try table.condition("requires") { condition throws(Diagnostic) in
      try condition.checkReadsOnlyContext()
      try condition.checkReadsEvent()
    }
    let parent = try table.string("parent")
    do throws(Diagnostic) {
      let params = try Self.params(declared ?? [], route: route)
      screen = Screen(
        name: name, place: table.place, params: params, requires: requires, parent: parent)
      guard let route else {
        rule = nil
        return
      }
      rule = Rule(
        name: name, place: table.place, route: route,
        body: try screen.body(for: route, limits: table.lua.limits), screen: name)
    } catch {
      throw error.within(table.owner).placed(at: table.place)
    }
  }

  /// The declared params, and one for each capture that they leave out.
  private static func params(_ declared: [Param], route: Route?) throws(Diagnostic) -> [Param] {
    var params = declared
    let patterns = route?.patterns ?? []
    for (name, type) in patterns.flatMap(\.captureTypes) {
      guard let index = params.firstIndex(where: { $0.name == name }) else {
        var param = Param(name: name, type: type)
        if !patterns.allSatisfy({ $0.captures(name) }) { param.type.count = .optional }
        params.append(param)
        continue
      }
      if index < declared.count {
        try params[index].checkTakes(captureOf: type)
      } else if params[index].type.base != type.base {
        throw Diagnostic(
          .wrongType, "its patterns give \(name.quoted) different types",
          help: "write the same type after `:\(name)` in each, or none and declare it in `params`")
      } else {
        params[index].type.choices += type.choices.filter {
          !params[index].type.choices.contains($0)
        }
      }
    }
    let unlisted = params.dropFirst(declared.count).map(\.name)
    for param in declared where param.isRequired && param.queryName == param.name {
      guard !patterns.contains(where: { $0.captures(param.name) }),
        let meant = Suggestion.closest(to: param.name, among: unlisted)
      else { continue }
      throw Diagnostic(
        .unknownKey,
        "no pattern captures \(param.name.quoted), so every link would need it as a query item",
        help: "did you mean \(meant.quoted)? If you mean both, list both in `params`")
    }
    for param in params { try param.check(among: params, patterns: patterns) }
    return params.ordered { $0.name.precedesByBytes($1.name) }
  }
}

extension Screen {
  /// What its rule does with a link that `route` matches.
  package func body(for route: Route, limits: Limits) throws(Diagnostic) -> Rule.Body {
    var members = [Template.Member(key: Self.key, value: .value(.string(name)))]
    for param in params {
      members.append(.init(key: param.name, value: try param.source(in: route, limits: limits)))
    }
    return .constant([Directive(.keep, data: Template(members: members))])
  }
}

extension Param {
  fileprivate func checkTakes(captureOf captured: ValueType) throws(Diagnostic) {
    let fits =
      switch captured.base {
      case .int: type.base == .int || type.base == .number
      case .uuid: type.base == .uuid || type.base == .string
      case .oneOf: captured.choices.allSatisfy { type.convertingOne(.string($0)) != nil }
      default: true
      }
    guard !fits else { return }
    throw Diagnostic(
      .wrongType,
      "its route captures \(name.quoted) as \(captured.phrase), but `params` needs \(type.phrase)",
      help: "write `:\(name)` with no type, and let `params` give it one")
  }

  fileprivate func check(among params: [Param], patterns: [RoutePattern]) throws(Diagnostic) {
    guard name != Screen.key, !name.isEmpty else {
      throw Diagnostic(
        .invalidValue, "a param cannot be called \(name.quoted)",
        help: "give it another name; `from` can still name the query item")
    }
    guard !patterns.isEmpty else { return }
    guard type.base != .any else {
      throw Diagnostic(
        .wrongType, "\(name.quoted) has the type `any`, which a link cannot carry",
        help: "make it a `string`, or lead to the screen with a `rule`")
    }
    for pattern in patterns where !pattern.captures(name) {
      let isTaken =
        pattern.query.contains { $0.name == queryName }
        || params.contains {
          $0.name != name && !pattern.captures($0.name) && $0.queryName == queryName
        }
      guard isTaken else { continue }
      throw Diagnostic(
        .duplicateName,
        "the query item \(queryName.quoted) has two meanings in \(pattern.text.quoted)",
        help: "capture it with `\(queryName)=:\(name)`, or give \(name.quoted) another `from`")
    }
  }

  /// The capture of its name, or else its query item.
  fileprivate func source(in route: Route, limits: Limits) throws(Diagnostic) -> Template {
    var paths: [[String]] = []
    if route.patterns.contains(where: { $0.captures(name) }) { paths.append(["params", name]) }
    if !route.patterns.allSatisfy({ $0.captures(name) }) {
      paths.append(["identifier", type.count == .list ? "query_all" : "query", queryName])
    }
    return Template(
      firstOf: try paths.map { keys throws(Diagnostic) in
        try FieldPath(Term.path(nil, keys.map(Term.PathStep.key)).format, limits: limits)
      }, default: .null)
  }
}

extension RoutePattern {
  package var captureTypes: [(name: String, type: ValueType)] {
    var types: [(name: String, type: ValueType)] = []
    if case .capture(let name, let choices) = host {
      types.append((name, ValueType(capturing: choices.map(Constraint.oneOf) ?? .text)))
    }
    for segment in segments + query.compactMap(\.value) {
      switch segment {
      case .literal: break
      case .capture(let name, let constraint), .affixed(let name, let constraint, _, _):
        types.append((name, ValueType(capturing: constraint)))
      }
    }
    if let rest { types.append((rest, ValueType(.string))) }
    return types + (fragment?.pattern.captureTypes ?? [])
  }
}

extension ValueType {
  fileprivate init(capturing constraint: RoutePattern.Constraint) {
    switch constraint {
    case .text: self.init(.string)
    case .integer: self.init(.int)
    case .uuid: self.init(.uuid)
    case .oneOf(let texts):
      self.init(.oneOf, choices: texts.reduce(into: []) { if !$0.contains($1) { $0.append($1) } })
    }
  }
}

extension Condition {
  /// A held event waits for the context to change, so nothing else could ever open the gate.
  fileprivate func checkReadsOnlyContext() throws(Diagnostic) {
    for comparison in node.comparisons {
      for term in comparison.terms where term == .subject || term.subjectPath != nil {
        guard term.subjectPath?.first?.key != EventField.context.rawValue else { continue }
        throw diagnostic(
          .unknownKey, "`requires` can read only `context`, not \(term.format.quoted)",
          at: comparison,
          help: "write `context.NAME` for the app's state, and test the event in a rule's `when`")
      }
    }
  }
}

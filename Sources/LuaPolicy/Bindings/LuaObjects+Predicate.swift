import SceneCore

// A predicate object carries its format string, so Lua's own limit bounds the memory that it takes.
extension LuaObjects {
  private enum Field: String, CaseIterable {
    case format, evaluate
  }

  private static let predicateFields = FieldTable<Field>("a predicate")

  func installPredicates(in lua: LuaState) {
    lua.defineLibrary(
      "predicate",
      functions: [
        "any": combinator("any", PredicateNode.any(of:)),
        "all": combinator("all", PredicateNode.all(of:)),
        "none": combinator("none") { .not(.any(of: $0)) },
      ],
      call: { [self] lua throws(Diagnostic) in try makePredicate(in: lua) })

    let evaluate = method(in: lua) { [self] lua throws(Diagnostic) in
      _ = try receiver(.predicate, of: "evaluate", in: lua)
      let condition = try condition(at: 1, "the predicate", in: lua)
      try condition.checkHasNoVariables()
      var evaluation = try evaluation(ofArgument: 2, for: condition, in: lua)
      lua.push(try condition.evaluate(&evaluation))
      return 1
    }
    define(
      .predicate, in: lua,
      [
        "__index": { lua throws(Diagnostic) in
          switch try Self.predicateFields.field(in: lua) {
          case .format: lua.pushUserValue(of: 1)
          case .evaluate: lua.push(evaluate)
          }
          return 1
        },
        "__tostring": { lua in
          lua.pushUserValue(of: 1)
          return 1
        },
        "__eq": { [self] lua in
          lua.push(haveSameText(.predicate, in: lua))
          return 1
        },
      ])
  }

  /// A boolean, a format string or a predicate object. `name` is what messages call it.
  package func condition(at index: Int32, _ name: @autoclosure () -> String, in lua: LuaState)
    throws(Diagnostic) -> Condition
  {
    if let flag = lua.boolean(at: index) { return flag ? .always : .never }
    let format: String
    if handle(of: .predicate, at: index, in: lua) != nil {
      format = text(of: index, in: lua)
    } else if lua.type(at: index) == .string {
      format = try lua.requireString(at: index, name())
    } else {
      throw lua.wrongType(
        at: index, name(), expected: "a condition",
        help: "a condition is `true`, `false`, a predicate's format string or a `predicate(…)`")
    }
    // Charged whether or not it is cached, so that a decision does not depend on earlier ones.
    try chargeForParsing(format.utf8.count, in: lua)
    return try conditions.condition(format, limits: lua.limits)
  }

  func chargeForParsing(_ size: Int, in lua: LuaState) throws(Diagnostic) {
    guard size <= lua.limits.predicateSize else { throw lua.limits.predicateTooLarge }
    try lua.charge(size)
  }

  func evaluation(of subject: JSONValue, in lua: LuaState) -> Evaluation {
    Evaluation(subject: subject, in: environment, meter: WorkMeter(seconds: lua.timeRemaining))
  }

  private func evaluation(ofArgument index: Int32, for condition: Condition, in lua: LuaState)
    throws(Diagnostic) -> Evaluation
  {
    if let handle = handle(of: .event, at: index, in: lua),
      let event = handle == Self.origin ? firstEvent : input?.event
    {
      try condition.checkReadsEvent(in: .anyRule)
      try router?.policy.app.check(condition)
      var evaluation = Evaluation(
        of: event, in: environment, meter: WorkMeter(seconds: lua.timeRemaining))
      if handle != Self.origin { evaluation.captures = input?.captures ?? [] }
      evaluation.system = system
      return evaluation
    }
    if let rank = handle(of: .scene, at: index, in: lua) {
      return evaluation(of: scenes[rank].fields, in: lua)
    }
    if let handle = handle(of: .activity, at: index, in: lua) {
      return evaluation(of: activity(handle)?.fields ?? .null, in: lua)
    }
    return evaluation(of: try operand(at: index, "the argument of `evaluate`", in: lua), in: lua)
  }

  private func operand(at index: Int32, _ name: String, in lua: LuaState) throws(Diagnostic)
    -> JSONValue
  {
    var reader = ValueReader(lua, objects: self, name: name, limit: .fileSize)
    reader.emptyTableIsList = true
    return try reader.json(at: index)
  }

  private func makePredicate(in lua: LuaState) throws(Diagnostic) -> Int32 {
    let name = "the first argument of `predicate`"
    guard lua.top > 1 else { return try push(try condition(at: 1, name, in: lua).node, in: lua) }
    let format = try lua.requireString(at: 1, name)
    var arguments: [JSONValue] = []
    var size = format.utf8.count
    for index in 2...lua.top {
      arguments.append(try operand(at: index, "argument \(index) of `predicate`", in: lua))
      size += arguments[arguments.count - 1].extent.size
      guard size <= lua.limits.predicateSize else { break }
    }
    try chargeForParsing(size, in: lua)
    return try push(Condition(format, arguments: arguments, limits: lua.limits).node, in: lua)
  }

  private func combinator(_ name: String, _ combine: @escaping ([PredicateNode]) -> PredicateNode)
    -> LuaState.Function
  {
    { [self] lua throws(Diagnostic) in
      var size = 0
      let parts = try lua.list(at: 1, "the argument of `predicate.\(name)`") {
        index throws(Diagnostic) in
        let part = try condition(at: index, "each item given to `predicate.\(name)`", in: lua)
        size += part.source?.utf8.count ?? 16
        if size > lua.limits.predicateSize { try chargeForParsing(size, in: lua) }
        return part.node
      }
      return try push(combine(parts), in: lua)
    }
  }

  private func push(_ node: PredicateNode, in lua: LuaState) throws(Diagnostic) -> Int32 {
    lua.push(node.format)
    lua.push(LuaObject(kind: Kind.predicate.rawValue), takingUserValue: true)
    return 1
  }
}

extension LuaState {
  /// Reads each item of a table that must be a list with no gaps and no named fields.
  package func list<Item>(
    at index: Int32, _ name: @autoclosure () -> String, _ read: (Int32) throws(Diagnostic) -> Item
  ) throws(Diagnostic) -> [Item] {
    guard type(at: index) == .table else { throw wrongType(at: index, name(), expected: "a list") }
    var items: [Item] = []
    try forEachEntry(in: index) { key, value throws(Diagnostic) in
      guard integer(at: key) == items.count + 1 else {
        let fault = repairedString(at: key).map { "the key \($0.quoted)" } ?? "a gap"
        throw Diagnostic(.wrongType, "\(name()) must be a list, but it has \(fault)")
      }
      try charge(1)
      items.append(try read(value))
    }
    return items
  }
}

extension Condition {
  var readsKeyPaths: Bool {
    node.comparisons.contains { $0.terms.contains { $0.subjectPath != nil } }
  }

  /// Refuses a `$name`, and a key path that starts with none of `names`.
  package func checkFields(_ names: [String], of owner: String) throws(Diagnostic) {
    try checkHasNoVariables()
    for comparison in node.comparisons {
      for case .key(let name)? in comparison.terms.map({ $0.subjectPath?.first })
      where !names.contains(name) {
        throw diagnostic(
          .unknownKey, "\(owner) has no field \(name.quoted)", at: comparison,
          help: Suggestion.help(for: name, among: names))
      }
    }
  }
}

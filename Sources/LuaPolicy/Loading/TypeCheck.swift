import SceneCore

// Holds a Lua policy to its own `screen` and `app.context` declarations. An export needs none of
// this, since it was checked when it was made.
extension Policy {
  package func checkTypes() throws(Diagnostic) {
    for scene in configurations {
      do { try app.check(scene.opensFor) } catch {
        throw error.within("scene \(scene.name.quoted)").placed(at: scene.place)
      }
    }
    for screen in screens.all {
      do { try app.check(screen.requires) } catch {
        throw error.within("screen \(screen.name.quoted)").placed(at: screen.place)
      }
    }
    for rule in rules { try checkTypes(of: rule) }
  }

  package func checkTypes(of rule: Rule) throws(Diagnostic) {
    guard rule.screen == nil, app.context != nil || !screens.all.isEmpty else { return }
    do throws(Diagnostic) {
      try app.check(rule.when)
      for directive in rule.directives ?? [] {
        try app.checkFields(of: directive)
        try check(data: directive.data, under: rule.route)
      }
    } catch {
      throw rule.blaming(error)
    }
  }

  /// Finds what would make a rule pass, or fail, for every event.
  private func check(data: Template, under route: Route?) throws(Diagnostic) {
    guard !screens.all.isEmpty, let members = data.members else { return }
    guard let named = members.first(where: { $0.key == Screen.key })?.value else {
      // As untyped data, it would meet no gate.
      for member in members where Suggestion.closest(to: member.key, among: [Screen.key]) != nil {
        guard let name = member.value.constant?.string, screens[name] != nil else { continue }
        throw Diagnostic(
          .unknownKey, "\(member.key.quoted) names the screen \(name.quoted), but is not `screen`",
          help: "write `screen = \(JSONValue(name))`")
      }
      return
    }
    guard let name = named.constant else {
      if let fallback = named.fallback, !fallback.isNull { _ = try screens.screen(named: fallback) }
      return
    }
    let screen = try screens.screen(named: name)
    try screen.check(keys: members.map(\.key))
    for param in screen.params {
      guard let given = members.first(where: { $0.key == param.name })?.value else {
        guard param.isRequired else { continue }
        throw Diagnostic(
          .missingKey, screen.complaint(about: .null, for: param),
          help: "give it, or make its type \("\(param.type.name)?".quoted)")
      }
      let known = given.constant ?? given.fallback ?? .null
      let values = param.type.count == .list ? param.type.elements(of: known) : [known]
      if let unfit = values.first(where: { !$0.isNull && param.type.convertingOne($0) == nil }) {
        throw Diagnostic(.wrongType, screen.complaint(about: unfit, for: param))
      }
      guard case .field(let path) = given, let source = type(of: path, under: route),
        !param.type.mayTake(source)
      else { continue }
      throw Diagnostic(
        .wrongType,
        "\(param.name.quoted) of screen \(screen.name.quoted) must be \(param.type.phrase), but \(path.text.quoted) is \(source.phrase)"
      )
    }
  }

  /// Nil if only the event can tell.
  private func type(of path: FieldPath, under route: Route?) -> ValueType? {
    if let declared = app.contextType(of: path.term) { return declared }
    let keys = path.term.subjectPath?.map(\.key) ?? []
    guard keys.count == 2, keys[0] == RuleField.params.rawValue else { return nil }
    let types = route?.patterns.flatMap(\.captureTypes).filter { $0.name == keys[1] }.map(\.type)
    return types?.allSatisfy { $0 == types?.first } == true ? types?.first : nil
  }
}

extension App {
  func checkFields(of directive: Directive) throws(Diagnostic) {
    guard context != nil else { return }
    for path in directive.argument.paths + directive.data.paths {
      for term in path.term.flattened { try check(term) }
    }
  }

  package func check(_ condition: Condition?) throws(Diagnostic) {
    guard context != nil, let condition else { return }
    for comparison in condition.node.comparisons {
      do throws(Diagnostic) {
        for term in comparison.terms { try check(term) }
        try check(comparison)
      } catch {
        throw condition.diagnostic(error.code, error.message, at: comparison, help: error.help)
      }
    }
  }

  /// The type of `context.NAME`; nil for any other term.
  fileprivate func contextType(of term: Term) -> ValueType? {
    guard let steps = term.contextSteps, steps.count == 1, let key = steps.first?.key else {
      return nil
    }
    return context?[key]?.type
  }

  private func check(_ term: Term) throws(Diagnostic) {
    guard let steps = term.contextSteps, let key = steps.first?.key else { return }
    guard let type = context?[key]?.type else { throw undeclaredContext(key) }
    guard let inner = steps.dropFirst().first?.key, type.base != .any,
      inner != "length" || !type.isText
    else { return }
    throw Diagnostic(
      .unknownKey, "`context.\(key)` is \(type.name.quoted), and has no field \(inner.quoted)",
      help: "give it the type `any` if it is an object")
  }

  private func check(_ comparison: Comparison) throws(Diagnostic) {
    for (side, other, isLeft) in [
      (comparison.left, comparison.right, true), (comparison.right, comparison.left, false),
    ] {
      guard let type = contextType(of: side), type.base != .any else { continue }
      func mismatch(_ what: String, help: String? = nil) -> Diagnostic {
        Diagnostic(
          .wrongType, "\(side.format.quoted) is \(type.name.quoted), so \(what)", help: help)
      }
      if other.constant == .null, type.count != .optional {
        throw mismatch(
          "it is never nil in the app",
          help: type.count == .list
            ? "test `\(side.format).@count`" : "declare it as \("\(type.name)?".quoted)")
      }
      let isContainer = comparison.op == (isLeft ? .contains : .in)
      let isList = type.count == .list
      if isList, !isContainer, !(isLeft && comparison.quantifier != nil) {
        guard let value = other.constant, !value.isNull, value.array == nil else { continue }
        throw mismatch("it cannot be compared with \(value)", help: "use `ANY`, or `CONTAINS`")
      }
      let needsText =
        !comparison.op.comparesValues && comparison.op != (isLeft ? .in : .contains)
        && !(isList && isContainer)
      if needsText, !type.isText {
        throw mismatch("`\(comparison.op.rawValue)` cannot apply to it")
      }
      if let others = contextType(of: other), others.base != .any, !type.isComparable(with: others)
      {
        throw mismatch(
          "it cannot be compared with \(other.format.quoted), which is \(others.name.quoted)")
      }
      // Only equality with the very text can miss a choice.
      let isExact =
        !needsText && comparison.folding.isEmpty
        && ([.equal, .notEqual].contains(comparison.op) || isContainer
          || other.constant?.array != nil)
      for value in other.constant.map({ $0.array ?? [$0] }) ?? [] where !value.isNull {
        guard !type.mayEqual(value, exactly: isExact) else { continue }
        throw mismatch(
          "it cannot be compared with \(value)",
          help: value.string.flatMap { Suggestion.help(for: $0, among: type.choices) })
      }
    }
  }
}

extension Comparison.Operator {
  /// Whether it applies to more than text.
  fileprivate var comparesValues: Bool {
    [.equal, .notEqual, .less, .lessOrEqual, .greater, .greaterOrEqual, .between].contains(self)
  }
}

extension ValueType {
  fileprivate var isText: Bool { [.string, .uuid, .url, .oneOf].contains(base) }
  private var isNumber: Bool { base == .int || base == .number }

  fileprivate func isComparable(with other: ValueType) -> Bool {
    isText == other.isText && isNumber == other.isNumber
  }

  fileprivate func mayEqual(_ value: JSONValue, exactly isExact: Bool) -> Bool {
    // A predicate reads 1 and 0 as flags too.
    if base == .bool { return value.string == nil && convertingOne(value) != nil }
    if isNumber { return value.double != nil }
    return value.string != nil && (base != .oneOf || !isExact || convertingOne(value) != nil)
  }

  /// Whether some value of `source` converts to this type.
  fileprivate func mayTake(_ source: ValueType) -> Bool {
    if base == .any || source.base == .any { return true }
    guard source.count != .list || count == .list else { return false }
    if source.base == .oneOf {
      return source.choices.contains { convertingOne(.string($0)) != nil }
    }
    return source.isText || base == source.base || !isText && source.isNumber
  }
}

extension Template {
  /// Nil unless it is an object.
  fileprivate var members: [Member]? {
    if case .object(let members) = self { return members }
    return constant?.object?.map { Member(key: $0.key, value: .value($0.value)) }
  }

  /// The `default` of a `field`.
  fileprivate var fallback: JSONValue? {
    if case .firstOf(_, let fallback) = self { fallback } else { nil }
  }
}

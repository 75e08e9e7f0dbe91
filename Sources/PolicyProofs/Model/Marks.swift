import SceneCore

// In the model, a decision's data is JSON in which a *mark* stands for each part that varies with
// the event. Two that read the same thing have the same mark, however they are spelt.
extension JSONValue {
  /// The one key of a mark.
  static let markKey = "\u{0}field"

  /// The mark for a variable's value.
  init(variable: Int) { self = [Self.markKey: .integer(variable)] }

  /// The mark for whichever of these applies. Each event is in one of them.
  init(cases: [Branch<JSONValue>]) {
    let possible = cases.filter { $0.events != .no }
    self =
      possible.count == 1
      ? possible[0].value
      : [Self.markKey: .array(possible.map { [.integer($0.events.code), $0.value] })]
  }

  var variable: Int? { self[Self.markKey]?.integer }

  /// What it is for which events. No such value has cases of its own.
  var cases: [Branch<JSONValue>] {
    guard let cases = self[Self.markKey]?.array else { return [(.yes, self)] }
    return cases.compactMap(\.array).map { (Formula(code: $0[0].integer ?? 0), $0[1]) }
  }

  /// The variables that it reads.
  var variables: [Int] {
    variable.map { [$0] } ?? innerValues.flatMap(\.variables)
  }

  /// Whether it holds a mark.
  var hasField: Bool {
    self[Self.markKey] != nil || innerValues.contains(where: \.hasField)
  }
}

extension EventSpace {
  /// The events for which `value` passes `test`, which is given no cases.
  func events(for value: JSONValue, _ test: (JSONValue) -> Formula) -> Formula {
    store.any(value.cases.map { store.all($0.events, test($0.value)) })
  }

  func isPresent(_ value: JSONValue) -> Formula {
    events(for: value) { $0.variable.map(isSet) ?? Formula(!$0.isNull) }
  }

  /// The first of `values` that is not nil.
  func firstPresent(of given: [JSONValue]) -> JSONValue {
    let values = given.filter { !$0.isNull }
    guard values.count > 1 else { return values.first ?? .null }
    let options = values.dropLast().flatMap(\.cases).map {
      (events: store.all($0.events, isPresent($0.value)), value: $0.value)
    }
    let all = options + values[values.count - 1].cases
    return JSONValue(cases: Array(zip(store.firsts(of: all.map(\.events)), all.map(\.value))))
  }

  /// The events for which a variable is a table with keys, or is one whenever it is not nil.
  func isTable(_ variable: Int) -> Formula {
    if variables[variable].isObject { return .yes }
    guard solver.untyped.contains(variable) else { return .no }
    let isList = flag("\(variable) is a list", .value(["x"], of: variables[variable].meaning))
    return store.all(store.atom(.isCollection, of: variable), !isList)
  }

  /// The value of a key in a table. Unlike a key path, this reads nothing in a list or a string.
  func member(_ key: String, of table: JSONValue) -> JSONValue {
    JSONValue(
      cases: table.cases.flatMap { events, value -> [Branch<JSONValue>] in
        guard let whole = value.variable else { return [(events, value[key] ?? .null)] }
        let member = JSONValue(variable: variable(forKey: key, of: whole))
        return [
          (store.all(events, isTable(whole)), member), (store.all(events, !isTable(whole)), .null),
        ]
      }.flatMap { events, value in value.cases.map { (store.all(events, $0.events), $0.value) } })
  }

  private func variable(forKey key: String, of whole: Int) -> Int {
    switch (variables[whole].meaning, variables[whole].derivation) {
    case (.field(let path), nil): variable(for: path + [.key(key)])
    case (.part(let steps, _), let derivation?) where variables[whole].isObject:
      variable(
        forPart: steps + [.key(key)], of: derivation.source, plusIsSpace: derivation.plusIsSpace)
    default: unknownValue(named: "key \(JSONValue(key)) of \(whole)")
    }
  }

  /// A variable of which nothing is known but that those with the same name are the same.
  func unknownValue(named name: String, obstacle: Obstacle? = nil) -> Int {
    let index = variable(named: "value \(name)", Variable(meaning: .unmodelled, obstacle: obstacle))
    solver.untyped.insert(index)
    return index
  }
}

extension Translator {
  /// The template's value, with a mark for each field that varies.
  ///
  /// - Parameter isLink: Whether a `text` is a link, whose fields are percent-encoded.
  func marking(_ template: Template, isLink: Bool = false) -> JSONValue {
    switch template {
    case .value(let value): return value
    case .field(let path): return marking(path)
    case .text(let parts):
      return space.joining(parts.map { (marking($0), isLink && $0.constant == nil) })
    case .firstOf(let paths, let fallback):
      // A capture of the pattern that matched is never nil.
      let last = paths.firstIndex {
        $0.captureName.map { capture(named: $0) != .constant(.null) } == true
      }
      guard let last else { return space.firstPresent(of: paths.map(marking) + [fallback]) }
      return space.firstPresent(of: paths[...last].map(marking))
    case .array(let elements):
      return .array(
        elements.filter { $0.constant != nil || !marking($0).isNull }.map { marking($0) })
    case .object(let members):
      return .compact(JSONObject(unique: members.map { ($0.key, marking($0.value)) }))
    }
  }

  private func marking(_ path: FieldPath) -> JSONValue {
    if path.term.subjectPath == FieldSteps(RuleField.params.rawValue).steps { return params }
    if let mark = operand(FieldPath.asData(path.term)).mark { return mark }
    let obstacle = Obstacle("\(Template.field(path).description.quoted) is not analysed", at: place)
    return JSONValue(
      variable: space.unknownValue(
        named: "\(reading(of: [path.term])) \(path.text)", obstacle: obstacle))
  }
}

extension FieldPath {
  /// The name in `params.name`.
  fileprivate var captureName: String? {
    guard term.ruleField == .params, let steps = term.subjectPath, steps.count == 2 else {
      return nil
    }
    return steps[1].key
  }
}

/// Where a key path is written, which settles what it may read.
package enum KeyPathScope {
  /// `opens_for`, and whatever else sees an event but no rule.
  case event
  /// A rule with this route.
  case rule(Route?)
  /// A `field`, before it is known which rule it is for.
  case anyRule

  typealias Fault = (message: String, help: String?)

  /// The first name in `term` that cannot be read here, if `term` is a key path.
  func fault(in term: Term) -> Fault? {
    guard let steps = term.subjectPath, steps.count > 1 || steps.first?.key != "length" else {
      return nil
    }
    switch (term.ruleField, self) {
    case (nil, _): return Owner.event.fault(in: steps[...], beside: RuleField.allCases)
    case (.origin, _): return Owner.event.fault(in: steps.dropFirst())
    case (let field?, .event):
      return ("only a rule can read `\(field)`", "test it in a rule's `when`")
    case (.system, _): return Owner.system.fault(in: steps.dropFirst())
    case (.params, .anyRule): return nil
    case (.params, .rule(let route)):
      return steps.dropFirst().first?.key.flatMap { Self.fault(inParam: $0, of: route) }
    }
  }

  static func fault(inParam name: String, of route: Route?) -> Fault? {
    guard let route else {
      return (
        "`params` has no \(name.quoted), since the rule has no `route`",
        "add one that captures `:\(name)`"
      )
    }
    guard !route.patterns.contains(where: { $0.captures(name) }) else {
      return nil
    }
    let names = route.patterns.flatMap(\.captures).map(\.name)
    return (
      "the rule's `route` captures no \(name.quoted)",
      Suggestion.help(for: name, among: names.orderedSet) ?? "write `:\(name)` in its pattern"
    )
  }
}

/// Something whose fields are known by name.
private enum Owner {
  case event, identifier, raw, activity, dropItem, system, scene
  case text(String)

  private static let dropItemNames = ["activity", "url", "types", "visibility"]

  var names: [String] {
    switch self {
    case .event: EventField.names
    case .identifier: Identifier.fieldNames
    case .raw: Identifier.rawFieldNames
    case .activity: SceneActivity.fieldNames
    case .dropItem: Self.dropItemNames
    case .system: Choice.keys
    case .scene: PreparedScene.fieldNames
    case .text: ["length"]
    }
  }

  var phrase: String {
    switch self {
    case .event: "an event"
    case .identifier: "an identifier"
    case .raw: "`raw`"
    case .activity: "an activity"
    case .dropItem: "a drop item"
    case .system: "the system's choice"
    case .scene: "a scene"
    case .text(let name): "`\(name)` is no object, and"
    }
  }

  /// Nil where any key may follow.
  func owner(of name: String) -> Owner? {
    switch (self, name) {
    case (.identifier, "query"), (.identifier, "query_all"), (.identifier, "segments"),
      (.dropItem, "types"), (.text, _):
      return nil
    case (.identifier, "raw"): return .raw
    case (.system, "scene"), (.system, "candidates"): return .scene
    default: break
    }
    return switch EventField(rawValue: name)?.valueType ?? .text {
    case .identifier: .identifier
    case .activity: .activity
    case .dropItems: .dropItem
    case .object, .textList: nil
    case .text, .flag: .text(name)
    }
  }

  func fault(
    in steps: ArraySlice<Term.PathStep>, beside others: @autoclosure () -> [RuleField] = []
  ) -> KeyPathScope.Fault? {
    var owner = self
    for index in steps.indices {
      guard case .key(let name) = steps[index] else { return nil }
      guard owner.names.firstIndex(withBytesOf: name) != nil else {
        let known = owner.names + (index == steps.startIndex ? others().map(\.rawValue) : [])
        return ("\(owner.phrase) has no field \(name.quoted)", Self.help(for: name, among: known))
      }
      guard index + 1 < steps.endIndex, case .key = steps[index + 1],
        let next = owner.owner(of: name)
      else { return nil }
      owner = next
    }
    return nil
  }

  private static func help(for name: String, among names: [String]) -> String? {
    if Identifier.fieldNames.contains(name) { return "did you mean `identifier.\(name)`?" }
    if name == "aps" { return "did you mean `payload.aps`?" }
    if name == "event" { return "key paths start at the event, so leave out `event.`" }
    if name == name.uppercased(), Suggestion.closest(to: name, among: names) == nil {
      return "text goes in quotes, as in `'\(name)'`"
    }
    return Suggestion.help(for: name, among: names)
  }
}

extension Condition {
  /// Checks a condition that reads an event: `when` or `opens_for`.
  package func checkReadsEvent(in scope: KeyPathScope = .event) throws(Diagnostic) {
    try checkReadsEvent(node, in: scope)
  }

  private func checkReadsEvent(_ node: PredicateNode, in scope: KeyPathScope) throws(Diagnostic) {
    switch node {
    case .constant: break
    case .not(let inner): try checkReadsEvent(inner, in: scope)
    case .and(let parts), .or(let parts): for part in parts { try checkReadsEvent(part, in: scope) }
    case .comparison(let comparison):
      var (hasVariable, fault): (Bool, KeyPathScope.Fault?) = (false, nil)
      comparison.forEachTerm { term in
        guard !hasVariable, fault == nil else { return }
        if case .variable = term { hasVariable = true } else { fault = scope.fault(in: term) }
      }
      if hasVariable { try checkHasNoVariables() }
      if let (message, help) = fault {
        throw diagnostic(.unknownKey, message, at: comparison, help: help)
      }
    }
  }
}

/// A `rule` declaration.
package final class Rule: Sendable {
  /// The keys of a declaration. Whatever must understand them all switches over this.
  package enum Key: String, Sendable, CaseIterable {
    case on, route, when, decide

    package static let names = allCases.map(\.rawValue)
  }

  package enum Body: Sendable {
    case constant([Directive])
    /// A function, by the handle that the policy's runtime knows it by, and where it is defined.
    indirect case function(Int, SourcePlace)
  }

  package let name: String
  package let kinds: Event.KindSet
  /// Nil when the rule has no `route`.
  package let route: Route?
  /// Nil when the rule has no `when`.
  package let when: Condition?
  package let body: Body
  /// The screen whose `route` this is; nil for a `rule` declaration.
  package let screen: String?
  package let place: SourcePlace

  package init(
    name: String, place: SourcePlace = SourcePlace(), kinds: Event.KindSet = .standard,
    route: Route? = nil, when: Condition? = nil, body: Body, screen: String? = nil
  ) {
    self.name = name
    self.place = place
    self.kinds = kinds
    self.route = route
    self.when = when
    self.body = body
    self.screen = screen
  }

  /// This rule with the parts that are given in place of its own.
  package func with(
    name: String? = nil, kinds: Event.KindSet? = nil, route: Route?? = nil, when: Condition?? = nil,
    body: Body? = nil
  ) -> Rule {
    Rule(
      name: name ?? self.name, place: place, kinds: kinds ?? self.kinds, route: route ?? self.route,
      when: when ?? self.when, body: body ?? self.body, screen: screen)
  }

  /// Checks that `directives`, which this rule gives, read only what it has.
  func checkFields(of directives: [Directive]) throws(Diagnostic) {
    for directive in directives {
      let found = directive.argument.firstFault(by: self) ?? directive.data.firstFault(by: self)
      if let found { throw found }
    }
  }

  fileprivate func fault(in path: FieldPath) -> Diagnostic? {
    if path.isSystem {
      return Diagnostic(
        .invalidDecision, "only `close` takes `field \"system\"`",
        help: "name a part of it, such as `system.scene` or `system.configuration`")
    }
    for name in path.params where route?.patterns.first?.captures(name) != true {
      guard let (message, help) = KeyPathScope.fault(inParam: name, of: route) else { continue }
      return Diagnostic(.unknownKey, message, help: help)
    }
    return nil
  }

  /// Whether its `when` shows that it was written with a notification's actions in mind.
  package var readsActionID: Bool {
    when?.node.comparisons.flatMap(\.terms).contains {
      $0.subjectPath?.first?.key == EventField.actionID.rawValue
    } == true
  }

  /// Every term of its `when` and of its decisions' fields.
  package var terms: [Term] {
    let fields = (directives ?? []).flatMap { $0.argument.paths + $0.data.paths }
    return fields.flatMap(\.term.flattened) + (when?.node.comparisons.flatMap(\.terms) ?? [])
  }

  /// Whether any of those starts with `system`.
  package var readsSystem: Bool { terms.contains { $0.ruleField == .system } }

  /// What messages call it.
  package var title: String { screen.map { "screen \($0.quoted)" } ?? "rule \(name.quoted)" }

  package func blaming(_ error: Diagnostic) -> Diagnostic { error.within(title).placed(at: place) }

  /// Nil for a function.
  package var directives: [Directive]? {
    if case .constant(let directives) = body { directives } else { nil }
  }
}

extension Template {
  @_optimize(speed) @inline(never) fileprivate func firstFault(by rule: Rule) -> Diagnostic? {
    switch self {
    case .value: return nil
    case .field(let path): return rule.fault(in: path)
    case .object(let members):
      for member in members { if let fault = member.value.firstFault(by: rule) { return fault } }
      return nil
    case .firstOf, .array, .text: return paths.lazy.compactMap(rule.fault).first
    }
  }
}

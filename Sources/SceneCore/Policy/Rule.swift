/// A `rule` declaration.
package struct Rule: Sendable {
  /// The keys of a declaration. Whatever must understand them all switches over this.
  package enum Key: String, Sendable, CaseIterable {
    case on, route, when, decide

    package static let names = allCases.map(\.rawValue)
  }

  package enum Body: Sendable {
    case constant([Directive])
    /// A function, by the handle that the policy's runtime knows it by, and where it is defined.
    case function(Int, SourcePlace)
  }

  package var name: String
  package var place: SourcePlace
  package var kinds: Event.KindSet
  /// Nil when the rule has no `route`.
  package var route: Route?
  /// Nil when the rule has no `when`.
  package var when: Condition?
  package var body: Body

  package init(
    name: String, place: SourcePlace = SourcePlace(), kinds: Event.KindSet = .standard,
    route: Route? = nil, when: Condition? = nil, body: Body
  ) {
    self.name = name
    self.place = place
    self.kinds = kinds
    self.route = route
    self.when = when
    self.body = body
  }

  /// Checks that `directives`, which this rule gives, read only what it has.
  func checkFields(of directives: [Directive]) throws(Diagnostic) {
    for directive in directives where directive.hasField {
      try Self.check(directive.argument, under: route)
      try Self.check(directive.data, under: route)
    }
  }

  private static func check(_ template: Template, under route: Route?) throws(Diagnostic) {
    switch template {
    case .value: break
    case .field(let path): try check(path, under: route)
    case .firstOf(let paths, _): for path in paths { try check(path, under: route) }
    case .array(let elements): for element in elements { try check(element, under: route) }
    case .object(let members): for member in members { try check(member.value, under: route) }
    }
  }

  private static func check(_ path: FieldPath, under route: Route?) throws(Diagnostic) {
    if path.isSystem {
      throw Diagnostic(
        .invalidDecision, "only `close` takes `field \"system\"`",
        help: "name a part of it, such as `system.scene` or `system.configuration`")
    }
    for name in path.params {
      guard let (message, help) = KeyPathScope.fault(inParam: name, of: route) else { continue }
      throw Diagnostic(.unknownKey, message, help: help)
    }
  }

  /// Nil for a function.
  package var directives: [Directive]? {
    if case .constant(let directives) = body { directives } else { nil }
  }
}

/// What a rule's function returned.
package enum FunctionResult {
  case passed
  /// `activate(scene)` and no more, by the scene's rank: what functions say most often.
  case activate(Int)
  case directive(Directive)
  /// Not empty.
  case directives([Directive])

  func directives(among scenes: [PreparedScene]) -> [Directive] {
    switch self {
    case .passed: []
    case .activate(let rank): [Directive(activating: scenes[rank].id)]
    case .directive(let directive): [directive]
    case .directives(let directives): directives
    }
  }
}

/// What differs between the calls of one decision.
package struct FunctionInput {
  /// The event that the decision began with, or after a redirect the `url` event.
  package let event: UnsafePointer<Event>
  /// How many redirects came before it.
  package let hop: Int
  /// Those of the pattern that the rule matched.
  package let captures: [RoutePattern.Capture]
}

/// Runs rules' functions. All that one decision calls happens between `begin` and `end`.
package protocol RuleRuntime: AnyObject, Sendable {
  /// The policy's text, as UTF-8.
  var source: [UInt8] { get }

  /// Nil if it keeps no time of its own.
  var clock: (any RuleClock)? { get }

  /// Takes the runtime for one decision. `event` stays valid until `end`.
  ///
  /// - Parameter elapsed: Seconds of the time limit that predicates have used.
  func begin(_ event: UnsafePointer<Event>, router: Router, system: Choice, elapsed: Double)

  func call(_ function: Int, with input: FunctionInput) throws(Diagnostic) -> FunctionResult

  /// Undoes whatever the functions wrote, and lets other threads in.
  func end()
}

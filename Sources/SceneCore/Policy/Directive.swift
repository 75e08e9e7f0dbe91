/// A decision as a rule states it, before it meets the open scenes: `reuse("Editor", data)`.
package struct Directive: Sendable, Equatable {
  package var verb: Verb
  /// A scene's id, a configuration's name, a target, or `ignore`'s text; null if the verb has none.
  package var argument: Template
  package var data: Template

  package init(_ verb: Verb, _ argument: Template = .value(.null), data: Template = .value(.null)) {
    self.verb = verb
    self.argument = argument
    self.data = data
  }

  package init(activating id: String?) { self.init(.activate, .value(JSONValue(id))) }

  /// Whether there may be events for which its rule passes.
  package var mayPass: Bool {
    verb == .redirect || verb == .external
      || verb.argument == .target && argument.constant?.isNull != false
  }

  /// The configuration that it names outright.
  package var configurationName: String? {
    verb.argument == .configuration ? argument.constant?.string : nil
  }
}

extension Directive {
  /// What a decision's `data` is, where this has no `field`.
  package var filledData: JSONValue? { FilledDirective(self).decisionData }

  package func checkDataIsUserInfo() throws(Diagnostic) {
    try FilledDirective(self).checkDataIsUserInfo()
  }
}

extension Directive: CustomStringConvertible {
  /// Roughly as it is written in a policy.
  package var description: String {
    guard verb != .closeSystem else { return "close(system)" }
    let parts = (verb == .external ? [] : [argument, data]).filter { $0.constant?.isNull != true }
      .map(\.description)
    return "\(verb.rawValue)(\(parts.joined(separator: ", ")))"
  }
}

extension [Directive] {
  /// Refuses a list that has a decision which must be alone.
  func checkCombination() throws(Diagnostic) {
    guard count > 1, let lone = first(where: \.verb.standsAlone) else { return }
    throw Diagnostic(
      .invalidDecision, "`\(lone.verb)` cannot be one of several decisions",
      help: "make it the rule's only decision")
  }
}

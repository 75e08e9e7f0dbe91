/// A JSON value in which `field "key.path"` may stand for a part of the event.
package enum Template: Sendable, Hashable {
  case value(JSONValue)
  indirect case field(FieldPath)
  /// Only collections with a field inside are kept apart; the rest are values.
  case array([Template])
  case object([Member])

  package struct Member: Sendable, Hashable {
    package var key: String
    package var value: Template

    package init(key: String, value: Template) {
      self.key = key
      self.value = value
    }
  }

  package init(elements: [Template]) {
    let values = elements.compactMap(\.constant)
    self = values.count == elements.count ? .value(.array(values)) : .array(elements)
  }

  /// The caller vouches that no key repeats.
  package init(members: [Member]) {
    let values = members.compactMap { member in member.value.constant.map { (member.key, $0) } }
    self =
      values.count == members.count ? .value(.object(JSONObject(unique: values))) : .object(members)
  }

  package var constant: JSONValue? {
    if case .value(let value) = self { value } else { nil }
  }

  var isNull: Bool {
    if case .value(.null) = self { true } else { false }
  }

  /// The value for the event being evaluated. A field that is nil is left out of its collection.
  ///
  /// - Parameter room: How many more bytes the fields may add.
  func filled(_ evaluation: inout Evaluation, room: inout Int) throws(Diagnostic) -> JSONValue {
    switch self {
    case .value(let value): return value
    case .field(let path):
      let value = try path.value(&evaluation)
      room -= value.extent.size
      guard room >= 0 else { throw evaluation.environment.limits.exceeded(.dataSize) }
      return value
    case .array(let elements):
      var values: [JSONValue] = []
      for element in elements {
        let value = try element.filled(&evaluation, room: &room)
        if element.constant != nil || !value.isNull { values.append(value) }
      }
      return .array(values)
    case .object(let members):
      var values: [JSONObject.Element] = []
      for member in members {
        let value = try member.value.filled(&evaluation, room: &room)
        if !value.isNull { values.append((member.key, value)) }
      }
      return .object(JSONObject(unique: values))
    }
  }
}

extension Template: CustomStringConvertible {
  package var description: String {
    switch self {
    case .value(let value): value.description
    case .field(let path): "field \(JSONValue(path.text))"
    case .array(let elements): "[\(elements.map(\.description).joined(separator: ","))]"
    case .object(let members):
      "{\(members.map { "\(JSONValue($0.key)):\($0.value)" }.joined(separator: ","))}"
    }
  }
}

/// A key path into the event. Two are equal when they parse alike.
package struct FieldPath: Sendable, Hashable {
  package let term: Term
  private let compiled: CompiledTerm

  package init(_ text: String, limits: Limits) throws(Diagnostic) {
    var parser = try PredicateParser(text, limits: limits)
    term = try parser.parseWholeTerm()
    let excerpt = Diagnostic.Excerpt(text: text, caret: 0)
    guard term == .subject || term.subjectPath != nil else {
      throw Diagnostic(
        .invalidValue, "`field` takes a key path, and \(text.quoted) is none",
        help: "write one such as `payload.link` or `identifier.segments[0]`", excerpt: excerpt)
    }
    for inner in term.flattened {
      if case .variable(let name) = inner { throw Condition.missingVariable(name) }
      guard let (message, help) = inner.misspeltEventField else { continue }
      throw Diagnostic(.unknownKey, message, help: help, excerpt: excerpt)
    }
    // In `data` an identifier is its text.
    if let steps = term.subjectPath,
      steps == [.key("identifier")] || steps == [.key("activity"), .key("identifier")]
    {
      compiled = CompiledTerm(.path(nil, steps + [.key("text")]))
    } else {
      compiled = CompiledTerm(term)
    }
  }

  package var text: String { term.format }

  func value(_ evaluation: inout Evaluation) throws(Diagnostic) -> JSONValue {
    let value = compiled.value(&evaluation)
    try evaluation.checkFailure()
    return value
  }

  package static func == (left: FieldPath, right: FieldPath) -> Bool { left.term == right.term }

  package func hash(into hasher: inout Hasher) { hasher.combine(term) }
}

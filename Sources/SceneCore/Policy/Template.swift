/// A JSON value in which `field "key.path"` may stand for a part of the event.
package enum Template: Sendable, Equatable {
  case value(JSONValue)
  case field(FieldPath)
  /// `field { "a", "b", default = … }`: the first that is not nil.
  indirect case firstOf([FieldPath], default: JSONValue)
  /// `text { "a/", field "b" }`: strings and fields, of which at least one is a field.
  case text([Template])
  /// Only collections with a field inside are kept apart; the rest are values.
  case array([Template])
  case object([Member])

  package struct Member: Sendable, Equatable {
    package var key: String
    package var value: Template

    package init(key: String, value: Template) {
      self.key = key
      self.value = value
    }
  }

  // Written out, since the compiler would inline its own version into itself many times over.
  @inline(never) package static func == (left: Template, right: Template) -> Bool {
    switch (left, right) {
    case (.value(let a), .value(let b)): a == b
    case (.field(let a), .field(let b)): a == b
    case (.firstOf(let a, let x), .firstOf(let b, let y)): a == b && x == y
    case (.text(let a), .text(let b)), (.array(let a), .array(let b)): a == b
    case (.object(let a), .object(let b)): a == b
    default: false
    }
  }

  /// `paths` is not empty.
  package init(firstOf paths: [FieldPath], default fallback: JSONValue) {
    self =
      paths.count == 1 && fallback.isNull ? .field(paths[0]) : .firstOf(paths, default: fallback)
  }

  /// `parts` are strings, fields and other texts.
  package init(joining parts: [Template]) {
    let flat = parts.flatMap { if case .text(let inner) = $0 { inner } else { [$0] } }
    let texts = flat.compactMap(\.constant?.string)
    self = texts.count == flat.count ? .value(.string(texts.joined())) : .text(flat)
  }

  package init(elements: [Template]) {
    let values = elements.compactMap(\.constant)
    self = values.count == elements.count ? .value(.array(values)) : .array(elements)
  }

  /// The caller vouches that no key repeats.
  package init(members: [Member]) {
    guard members.allSatisfy(\.value.isConstant) else {
      self = .object(members)
      return
    }
    let values = members.map { JSONObject.Member(key: $0.key, value: $0.value.constant ?? .null) }
    self = .value(.object(JSONObject(members: values)))
  }

  package var constant: JSONValue? {
    if case .value(let value) = self { value } else { nil }
  }

  /// Every key path in it, left to right.
  package var paths: [FieldPath] {
    switch self {
    case .value: []
    case .field(let path): [path]
    case .firstOf(let paths, _): paths
    case .array(let elements), .text(let elements): elements.flatMap(\.paths)
    case .object(let members): members.flatMap(\.value.paths)
    }
  }

  /// Whether it is one `field`, in either form, or a `text` made of some.
  package var isField: Bool {
    switch self {
    case .field, .firstOf, .text: true
    case .value, .array, .object: false
    }
  }

  var isConstant: Bool {
    if case .value = self { true } else { false }
  }

  var isNull: Bool {
    if case .value(.null) = self { true } else { false }
  }
}

extension Template: CustomStringConvertible {
  package var description: String {
    switch self {
    case .value(let value): value.description
    case .field(let path): "field \(JSONValue(path.text))"
    case .firstOf(let paths, let fallback):
      "field {\(paths.map { JSONValue($0.text).description }.joined(separator: ", "))"
        + (fallback.isNull ? "}" : ", default = \(fallback)}")
    case .text(let parts): "text {\(parts.map(\.description).joined(separator: ", "))}"
    case .array(let elements): "[\(elements.map(\.description).joined(separator: ","))]"
    case .object(let members):
      "{\(members.map { "\(JSONValue($0.key)):\($0.value)" }.joined(separator: ","))}"
    }
  }
}

import Foundation

/// The type of a screen's param, or of a key of the app's context: `int`, `string?`, `[uuid]`.
package struct ValueType: Sendable, Hashable {
  package enum Base: String, Sendable, CaseIterable {
    case string, int, number, bool, uuid, url
    case oneOf = "one_of"
    /// Any JSON, for what has no simpler type.
    case any
  }

  package enum Count: Sendable {
    case one, optional, list
  }

  package var base: Base
  package var count: Count
  /// Empty unless the base is `one_of`.
  package var choices: [String]

  package init(_ base: Base, _ count: Count = .one, choices: [String] = []) {
    self.base = base
    self.count = count
    self.choices = choices
  }

  /// Reads a name such as `int?`, or a table with `type` and `one_of`.
  init(_ node: JSONNode) throws(Diagnostic) {
    guard node.value.string != nil || node.value.object != nil else {
      throw node.wrongType("a type such as \"int\", or a table")
    }
    let choices = try node["one_of"]?.strings()
    let written = node.value.string == nil ? node["type"] : node
    let name = try written?.string() ?? (choices == nil ? "string" : "one_of")
    let isList = name.hasPrefix("[") && name.hasSuffix("]")
    let count: Count = isList ? .list : name.hasSuffix("?") ? .optional : .one
    let bare = String(name.dropFirst(isList ? 1 : 0).dropLast(count == .one ? 0 : 1))
    let subject = node.pathText.quoted
    guard let base = Base(rawValue: bare) else {
      throw node.diagnostic(
        .invalidValue, "\(subject) has the unknown type \(name.quoted)",
        help: name.hasPrefix("[")
          ? "a list is written as in `[int]`, and is empty when it is absent"
          : Suggestion.help(for: bare, among: Base.allCases.map(\.rawValue)))
    }
    guard (base == .oneOf) == (choices?.isEmpty == false),
      choices?.orderedSet.count == choices?.count
    else {
      throw node.diagnostic(
        .invalidValue, "\(subject) needs the type `one_of` and different choices, or neither",
        help: "write `{ one_of = { \"a\", \"b\" } }`, with `type = \"one_of?\"` if it may be absent"
      )
    }
    self.init(base, count, choices: choices ?? [])
  }

  /// As a policy writes it.
  package var name: String {
    switch count {
    case .one: base.rawValue
    case .optional: "\(base.rawValue)?"
    case .list: "[\(base.rawValue)]"
    }
  }

  /// What one value must be, for a message.
  package var phrase: String {
    switch base {
    case .string: "a string"
    case .int: "a whole number"
    case .number: "a number"
    case .bool: "true or false"
    case .uuid: "a UUID"
    case .url: "a URL"
    case .oneOf: choices.listed().shortened(to: 100)
    case .any: "a value"
    }
  }

  /// `value` as this type, with text converted; nil if it is absent or has another type. A list
  /// takes a lone value too, and leaves out the elements that do not fit.
  package func converting(_ value: JSONValue) -> JSONValue? {
    guard count == .list else { return convertingOne(value) }
    return .array(elements(of: value).compactMap(convertingOne))
  }

  /// Whether `value` has this type as it stands, with no text to convert.
  package func describes(_ value: JSONValue) -> Bool {
    guard count != .list || value.array != nil || value == [:] else { return false }
    return (count == .list ? elements(of: value) : [value]).allSatisfy {
      convertingOne($0)?.typeName == $0.typeName
    }
  }

  /// Whether `value` has this type by its case alone, as most do, and so needs no converting.
  @inline(__always) func plainlyDescribes(_ value: JSONValue) -> Bool {
    switch value {
    case .string: base == .string && count != .list
    case .integer: base == .int && count != .list
    case .bool: base == .bool && count != .list
    default: false
    }
  }

  /// An empty Lua table reads as an object.
  package func elements(of value: JSONValue) -> [JSONValue] {
    value.array ?? (value.isNull || value == [:] ? [] : [value])
  }

  package func convertingOne(_ value: JSONValue) -> JSONValue? {
    guard case .string(let text) = value else {
      switch base {
      case .int: return value.integer.map(JSONValue.integer)
      case .number: return value.double?.isFinite == true ? value : nil
      case .bool: return value.bool != nil ? value : value == 1 ? true : value == 0 ? false : nil
      case .any: return value.isNull ? nil : value
      case .string, .uuid, .url, .oneOf: return nil
      }
    }
    switch base {
    case .string, .any: return value
    case .int: return text.hasPrefix("+") ? nil : Int(text).map(JSONValue.integer)
    case .number:
      let isDecimal = text.utf8.allSatisfy { $0.isASCIIDigit || "+-.eE".utf8.contains($0) }
      guard isDecimal, let number = Double(text), number.isFinite else { return nil }
      return Int(text).map(JSONValue.integer) ?? .double(number)
    case .bool:
      return text == "true" || text == "1" ? true : text == "false" || text == "0" ? false : nil
    case .uuid: return text.withBytes(\.isUUID) ? .string(text.asciiLowercased) : nil
    case .url: return text.asLink.flatMap { URL(string: $0) == nil ? nil : .string($0) }
    case .oneOf: return choices.firstIndex(withBytesOf: text) == nil ? nil : value
    }
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// In either case, with its four hyphens.
  var isUUID: Bool {
    count == 36
      && indices.allSatisfy {
        $0 == 8 || $0 == 13 || $0 == 18 || $0 == 23 ? self[$0] == .hyphen : self[$0].hexValue != nil
      }
  }
}

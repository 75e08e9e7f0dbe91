/// A JSON value: a payload, a `user_info`, a `context` or a decision's `data`.
///
/// ```swift
/// let scene = OpenScene(id: "B", configuration: "Editor", userInfo: ["tabs": ["notes://doc/7"]])
/// let title = decision.data?["title"]?.string
/// ```
///
/// Strings are equal when their bytes are, numbers when their values are, and objects in any order.
public enum JSONValue: Sendable {
  /// JSON's `null`.
  case null
  /// `true` or `false`.
  case bool(Bool)
  /// A whole number that fits `Int`.
  case integer(Int)
  /// A whole number beyond `Int`, kept exactly as its decimal digits.
  ///
  /// Text that is not a number is written to JSON as a string.
  case bigInteger(String)
  /// Any other number.
  case double(Double)
  /// Text.
  case string(String)
  /// A list.
  case array([JSONValue])
  /// Values by name.
  case object(JSONObject)

  /// The text, if this is a string.
  public var string: String? {
    if case .string(let text) = self { text } else { nil }
  }

  /// The number, if this is a whole one that fits `Int`.
  public var integer: Int? {
    switch self {
    case .integer(let number): number
    case .double(let number): Int(exactly: number)
    default: nil
    }
  }

  /// The truth value, if this is a boolean.
  public var bool: Bool? {
    if case .bool(let flag) = self { flag } else { nil }
  }

  /// The elements, if this is an array.
  public var array: [JSONValue]? {
    if case .array(let elements) = self { elements } else { nil }
  }

  /// The members, if this is an object.
  public var object: JSONObject? {
    if case .object(let members) = self { members } else { nil }
  }

  /// The value for `key`, if this is an object that has one.
  public subscript(key: String) -> JSONValue? {
    @_optimize(speed) get { if case .object(let members) = self { members[key] } else { nil } }
  }
}

extension JSONValue {
  package init(_ text: String?) { self = text.map(JSONValue.string) ?? .null }
  package init(_ number: Int?) { self = number.map(JSONValue.integer) ?? .null }
  package init(_ texts: [String]) { self = .array(texts.map(JSONValue.string)) }

  package var isNull: Bool {
    if case .null = self { true } else { false }
  }

  /// Servers write a flag that is on as `true`, `1` or `"1"`.
  package var isSetFlag: Bool {
    self == true || self == 1 || self == "1"
  }

  /// "a string", "an object": for messages.
  package var typeName: String {
    switch self {
    case .null: "null"
    case .bool: "a boolean"
    case .integer, .bigInteger, .double: "a number"
    case .string: "a string"
    case .array: "an array"
    case .object: "an object"
    }
  }

  /// About how many bytes this takes as text, and how deeply it nests.
  package var extent: (size: Int, depth: Int) {
    switch self {
    case .null, .bool, .integer, .double: (1, 0)
    case .string(let text), .bigInteger(let text): (text.utf8.count + 2, 0)
    case .array, .object: collectionExtent
    }
  }

  private var collectionExtent: (size: Int, depth: Int) {
    var total = (size: 2, depth: 1)
    func add(_ value: JSONValue, overhead: Int) {
      let inner = value.extent
      total = (total.size + inner.size + overhead, max(total.depth, inner.depth + 1))
    }
    for element in array ?? [] { add(element, overhead: 1) }
    for member in object?.members ?? [] { add(member.value, overhead: member.key.utf8.count + 4) }
    return total
  }
}

extension JSONValue: Hashable {
  /// Whether two values mean the same.
  @inline(never) public static func == (left: JSONValue, right: JSONValue) -> Bool {
    switch (left, right) {
    case (.null, .null): true
    case (.bool(let a), .bool(let b)): a == b
    case (.integer(let a), .integer(let b)): a == b
    case (.double(let a), .double(let b)): a == b
    case (.integer(let a), .double(let b)), (.double(let b), .integer(let a)): a == Int(exactly: b)
    case (.string(let a), .string(let b)), (.bigInteger(let a), .bigInteger(let b)):
      a.hasSameBytes(as: b)
    case (.array(let a), .array(let b)): a == b
    case (.object(let a), .object(let b)): a == b
    default: false
    }
  }

  /// Feeds `hasher` so that equal values hash alike.
  public func hash(into hasher: inout Hasher) {
    switch self {
    case .null: hasher.combine(0)
    case .bool(let flag): hasher.combine(flag)
    case .integer(let number): hasher.combine(Double(number))
    case .double(let number): hasher.combine(number)
    case .string(let text), .bigInteger(let text): hasher.combine(text)
    case .array(let elements): hasher.combine(elements)
    case .object(let members): hasher.combine(members)
    }
  }
}

extension JSONValue: ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral,
  ExpressibleByFloatLiteral, ExpressibleByStringInterpolation, ExpressibleByArrayLiteral,
  ExpressibleByDictionaryLiteral
{
  /// Creates a boolean.
  public init(booleanLiteral value: Bool) { self = .bool(value) }
  /// Creates a whole number.
  public init(integerLiteral value: Int) { self = .integer(value) }
  /// Creates a number.
  public init(floatLiteral value: Double) { self = .double(value) }
  /// Creates a string.
  public init(stringLiteral value: String) { self = .string(value) }
  /// Creates an array.
  public init(arrayLiteral elements: JSONValue...) { self = .array(elements) }
  /// Creates an object. A repeated key keeps its last value.
  public init(dictionaryLiteral elements: (String, JSONValue)...) {
    self = .object(JSONObject(merging: elements))
  }
}

extension JSONValue: CustomStringConvertible {
  /// The value as JSON text on one line.
  public var description: String {
    var writer = JSONWriter()
    writer.write(self)
    return writer.text
  }
}

/// Appends JSON text to a buffer.
///
/// Control and invisible characters are always escaped, so the output is safe on a terminal.
package struct JSONWriter {
  package private(set) var bytes: [UInt8] = []

  package init() {}

  package var text: String { String(decoding: bytes, as: UTF8.self) }

  package mutating func removeAll() { bytes.removeAll(keepingCapacity: true) }

  /// Appends punctuation or a key that needs no escaping.
  package mutating func raw(_ text: StaticString) { text.withUTF8Buffer { append($0) } }

  @_optimize(speed) @inline(never) package mutating func append(_ more: Bytes) {
    bytes.append(contentsOf: more)
  }

  private mutating func append(_ text: String) { text.withBytes { append($0) } }

  package mutating func write(_ flag: Bool) { raw(flag ? "true" : "false") }

  package mutating func write(_ number: Int) { append(String(number)) }

  @_optimize(speed) package mutating func write(_ text: String?) {
    guard let text else { return raw("null") }
    bytes.append(UInt8(ascii: "\""))
    escape(text)
    bytes.append(UInt8(ascii: "\""))
  }

  /// Appends the inside of a string, without its quotes.
  @_optimize(speed) package mutating func escape(_ text: String) {
    // A terminal would hide DEL.
    if text.withBytes({ $0.allSatisfy { $0.isPlainInJSON && $0 != 0x7F } }) { return append(text) }
    for scalar in text.unicodeScalars {
      switch scalar {
      case "\"": raw("\\\"")
      case "\\": raw("\\\\")
      case "\n": raw("\\n")
      case "\r": raw("\\r")
      case "\t": raw("\\t")
      case _ where scalar.isUnprintable: append(scalar.fourDigitEscape)
      default: append(String(scalar))
      }
    }
  }

  /// With `indent`, each member goes on a line of its own, that many levels in.
  package mutating func write(_ value: JSONValue, indent: Int? = nil) {
    let inner = indent.map { $0 + 1 }
    switch value {
    case .null: raw("null")
    case .bool(let flag): write(flag)
    case .integer(let number): write(number)
    case .bigInteger(let digits): digits.isJSONNumber ? append(digits) : write(digits)
    case .double(let number): append(number.isFinite ? number.description : "null")
    case .string(let text): write(text)
    case .array(let elements):
      raw("[")
      for index in elements.indices {
        if index > 0 { raw(",") }
        newLine(inner)
        write(elements[index], indent: inner)
      }
      if !elements.isEmpty { newLine(indent) }
      raw("]")
    case .object(let members):
      raw("{")
      for index in members.indices {
        if index > 0 { raw(",") }
        newLine(inner)
        write(members[index].key)
        raw(indent == nil ? ":" : ": ")
        write(members[index].value, indent: inner)
      }
      if !members.isEmpty { newLine(indent) }
      raw("}")
    }
  }

  private mutating func newLine(_ indent: Int?) {
    guard let indent else { return }
    raw("\n")
    for _ in 0..<indent { raw("  ") }
  }
}

extension JSONValue {
  /// JSON text for a file that people read.
  package var indented: String {
    var writer = JSONWriter()
    writer.write(self, indent: 0)
    return writer.text
  }
}

extension String {
  /// Whether this is a number by JSON's grammar. An app can put any text in a `bigInteger`.
  fileprivate var isJSONNumber: Bool {
    var rest = utf8[...]
    func skip(oneOf marks: String) -> Bool {
      guard let next = rest.first, marks.utf8.contains(next) else { return false }
      rest.removeFirst()
      return true
    }
    func skipDigits() -> Bool {
      let start = rest.startIndex
      rest = rest.drop { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains($0) }
      return rest.startIndex != start
    }
    _ = skip(oneOf: "-")
    guard skip(oneOf: "0") || skipDigits() else { return false }
    if skip(oneOf: "."), !skipDigits() { return false }
    guard skip(oneOf: "eE") else { return rest.isEmpty }
    _ = skip(oneOf: "+-")
    return skipDigits() && rest.isEmpty
  }
}

extension UInt8 {
  /// Whether it is ASCII that stands for itself in a string.
  var isPlainInJSON: Bool {
    Int8(bitPattern: self) >= 0x20 && self != UInt8(ascii: "\"") && self != UInt8(ascii: "\\")
  }
}

extension Unicode.Scalar {
  /// `\u001b`, as JSON and predicates spell a scalar of the basic plane.
  var fourDigitEscape: String {
    let digits = String(value, radix: 16)
    return "\\u" + String(repeating: "0", count: max(0, 4 - digits.count)) + digits
  }
}

extension Diagnostic {
  package var json: JSONValue {
    [
      "severity": .string(severity.rawValue), "code": .string(code.rawValue),
      "message": .string(message), "file": JSONValue(file), "line": JSONValue(line),
      "column": JSONValue(column), "help": JSONValue(help),
    ]
  }
}

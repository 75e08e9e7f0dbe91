/// Appends JSON text to a buffer.
///
/// Control and invisible characters are always escaped, so the output is safe on a terminal.
package struct JSONWriter {
  package private(set) var bytes: [UInt8] = []

  package init() {}

  package var text: String { String(decoding: bytes, as: UTF8.self) }

  package mutating func removeAll() { bytes.removeAll(keepingCapacity: true) }

  /// Appends punctuation or a key that needs no escaping.
  @inline(__always)
  package mutating func raw(_ text: StaticString) {
    bytes.append(contentsOf: Bytes(start: text.utf8Start, count: text.utf8CodeUnitCount))
  }

  package mutating func raw(_ text: [UInt8]) { bytes.append(contentsOf: text) }

  package mutating func write(_ flag: Bool) { raw(flag ? "true" : "false") }

  package mutating func write(_ number: Int) {
    if number < 0 { raw("-") }
    var rest = number.magnitude
    let start = bytes.count
    repeat {
      bytes.append(0x30 + UInt8(rest % 10))
      rest /= 10
    } while rest > 0
    bytes[start...].reverse()
  }

  package mutating func write(_ text: String?) {
    guard let text else { return raw("null") }
    bytes.append(0x22)
    escape(text)
    bytes.append(0x22)
  }

  /// Appends the inside of a string, without its quotes.
  package mutating func escape(_ text: String) {
    let isPlain = text.withBytes { utf8 in
      var needsCare = false
      for byte in utf8 {
        needsCare = needsCare || byte &- 0x20 >= 0x5F || byte == 0x22 || byte == 0x5C
      }
      if !needsCare { bytes.append(contentsOf: utf8) }
      return !needsCare
    }
    guard !isPlain else { return }
    for scalar in text.unicodeScalars {
      switch scalar {
      case "\"": raw("\\\"")
      case "\\": raw("\\\\")
      case "\n": raw("\\n")
      case "\r": raw("\\r")
      case "\t": raw("\\t")
      case _ where scalar.isUnprintable: bytes += scalar.fourDigitEscape.utf8
      default: UTF8.encode(scalar) { bytes.append($0) }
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
    case .bigInteger(let digits): bytes += digits.utf8
    case .double(let number): bytes += (number.isFinite ? number.description : "null").utf8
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
    bytes += repeatElement(0x20, count: indent * 2)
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

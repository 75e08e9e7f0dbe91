import Foundation
import SceneCore

/// Reads the old text form, `{ key = (a, "b c"); }`, in which every scalar is a string.
///
/// An Xcode project has this form and may be tens of megabytes, so the usual paths compare bytes.
struct OpenStepPlistReader {
  private static let escapes: [Unicode.Scalar: Unicode.Scalar] = [
    "a": "\u{7}", "b": "\u{8}", "f": "\u{C}", "n": "\n", "r": "\r", "t": "\t", "v": "\u{B}",
  ]

  private var scanner: PlistScanner

  init(_ scanner: PlistScanner) { self.scanner = scanner }

  mutating func read() throws(Diagnostic) -> PlistValue {
    try skipSpace()
    guard scanner.current != nil else {
      throw scanner.error("there is no property list here: the file is empty", at: 0)
    }
    // The outermost braces may be left out.
    guard scanner.isAt("{") || scanner.isAt("(") else {
      return PlistValue(.dictionary(try readEntries(depth: 1, isBraced: false)))
    }
    let root = try readValue(depth: 1)
    try skipSpace()
    guard scanner.current == nil else { throw scanner.unexpected("the end of the file") }
    return root
  }

  private mutating func readValue(depth: Int) throws(Diagnostic) -> PlistValue {
    try skipSpace()
    let start = scanner.position
    if scanner.take(byte: "{") {
      try scanner.checkDepth(depth, at: start)
      return PlistValue(.dictionary(try readEntries(depth: depth, isBraced: true)), at: start)
    }
    guard scanner.take(byte: "(") else { return try readScalar() }
    try scanner.checkDepth(depth, at: start)
    var elements: [PlistValue] = []
    while try !take(")") {
      elements.append(try readValue(depth: depth + 1))
      guard try take(",") || scanner.isAt(")") else { throw scanner.unexpected("`,` or `)`") }
    }
    return PlistValue(.array(elements), at: start)
  }

  private mutating func readEntries(depth: Int, isBraced: Bool) throws(Diagnostic)
    -> [PlistValue.Entry]
  {
    var entries: [PlistValue.Entry] = []
    while true {
      try skipSpace()
      if isBraced ? scanner.take(byte: "}") : scanner.current == nil { return entries }
      let offset = scanner.position
      let key = try readString(isBraced ? "a key or `}`" : "a key")
      guard try take("=") else {
        throw scanner.unexpected(
          "`=` after the key",
          help: entries.isEmpty ? "a property list is XML, binary or `{ key = value; }`" : nil)
      }
      let value = try readValue(depth: depth + 1)
      entries.append(PlistValue.Entry(key: key, keyOffset: offset, value: value))
      let end = scanner.position
      guard try take(";") else {
        throw scanner.error(
          "expected `;` after this value, found \(scanner.found)", at: end,
          help: "add `;`, and put a value with spaces or brackets in double quotes")
      }
    }
  }

  private mutating func readScalar() throws(Diagnostic) -> PlistValue {
    let start = scanner.position
    guard scanner.current == UInt8(ascii: "<"),
      let inside = try scanner.take(from: "<", to: ">", "data")
    else {
      return PlistValue(.scalar(.string(try readString("a value"))), at: start)
    }
    // GNUstep marks other types, as in `<*BY>` and `<*I3>`.
    if inside.first == UInt8(ascii: "*") {
      let text = String(decoding: inside.dropFirst(2), as: UTF8.self)
      let isFlag = inside.dropFirst().first == UInt8(ascii: "B")
      let value = isFlag ? .bool(text == "Y") : Int(text).map(JSONValue.integer) ?? .string(text)
      return PlistValue(.scalar(value), at: start)
    }
    let characters = inside.filter { !$0.isJSONSpace }
    let digits = characters.compactMap(\.hexValue)
    guard digits.count == characters.count, digits.count.isMultiple(of: 2) else {
      throw scanner.error("data must be pairs of hexadecimal digits", at: start)
    }
    let data = stride(from: 0, to: digits.count, by: 2).map { digits[$0] << 4 | digits[$0 + 1] }
    return PlistValue(.other(typeName: "data", text: Data(data).base64EncodedString()), at: start)
  }

  private mutating func readString(_ expected: String) throws(Diagnostic) -> String {
    let start = scanner.position
    guard let quote = scanner.current, quote == UInt8(ascii: "\"") || quote == UInt8(ascii: "'")
    else {
      let word = scanner.take(while: Self.isBare)
      guard !word.isEmpty else { throw scanner.unexpected(expected) }
      return String(decoding: word, as: UTF8.self)
    }
    scanner.position += 1
    // Escapes give UTF-16, in which a pair makes one character.
    var units: [UInt16] = []
    while true {
      let run = scanner.take { $0 != quote && $0 != UInt8(ascii: "\\") }
      let text = try scanner.string(Array(run), at: start)
      if units.isEmpty, scanner.current == quote {
        scanner.position += 1
        return text
      }
      units += text.utf16
      guard let stop = scanner.current else {
        throw scanner.error("this string is never closed", at: start, help: "add its closing quote")
      }
      scanner.position += 1
      if stop == quote { return String(decoding: units, as: UTF16.self) }
      if let unit = readEscape() { units.append(unit) }
    }
  }

  /// Nil when what follows the backslash stands for itself and needs no care.
  private mutating func readEscape() -> UInt16? {
    guard let byte = scanner.current, byte < 0x80 else { return nil }
    let isUnicode = byte.asciiLowercased == UInt8(ascii: "u")
    let radix: UInt8 = isUnicode ? 16 : 8
    let digits = scanner.bytes[scanner.position...].dropFirst(isUnicode ? 1 : 0)
      .prefix(isUnicode ? 4 : 3).prefix { ($0.hexValue ?? radix) < radix }
    guard digits.isEmpty else {
      scanner.position = digits.endIndex
      return UInt16(String(decoding: digits, as: UTF8.self), radix: Int(radix))
    }
    scanner.position += 1
    return UInt16(Self.escapes[Unicode.Scalar(byte)]?.value ?? UInt32(byte))
  }

  /// Letters, digits and `_$+-./:`, which need no quotes.
  private static func isBare(_ byte: UInt8) -> Bool {
    byte >= 0x2D && byte <= 0x3A || byte.isASCIILetter || byte == 0x5F || byte == 0x24
      || byte == 0x2B
  }

  private mutating func take(_ byte: Unicode.Scalar) throws(Diagnostic) -> Bool {
    try skipSpace()
    return scanner.take(byte: byte)
  }

  private mutating func skipSpace() throws(Diagnostic) {
    while let byte = scanner.current {
      if byte.isJSONSpace {
        scanner.position += 1
      } else if byte != UInt8(ascii: "/") {
        return
      } else if scanner.take("//") {
        scanner.take { $0 != 0x0A && $0 != 0x0D }
      } else if try scanner.take(from: "/*", to: "*/", "comment") == nil {
        return
      }
    }
  }
}

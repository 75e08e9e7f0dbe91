extension JSONReader {
  mutating func readScalar() throws(Diagnostic) -> JSONValue {
    if current.isASCIIDigit || current == UInt8(ascii: "-") { return try readNumber() }
    if skip(word: "true") { return true }
    if skip(word: "false") { return false }
    if skip(word: "null") { return .null }
    throw unexpected("a value")
  }

  @_optimize(speed) mutating func readString() throws(Diagnostic) -> String {
    let end = endOfPlainText(from: position + 1)
    guard end < bytes.count, bytes[end] == UInt8(ascii: "\"") else {
      return try readEscapedString()
    }
    defer { position = end + 1 }
    return bytes.text(position + 1..<end)
  }

  /// Where the ASCII that stands for itself in a string ends.
  @_optimize(speed) private func endOfPlainText(from start: Int) -> Int {
    var end = start
    while end < bytes.count, bytes[end].isPlainInJSON { end &+= 1 }
    return end
  }

  @_optimize(speed) @inline(never)
  private mutating func readEscapedString() throws(Diagnostic) -> String {
    let start = position
    var utf8: [UInt8] = []
    position += 1
    while true {
      let end = endOfPlainText(from: position)
      utf8 += bytes.part(position..<end)
      position = end
      if current == UInt8(ascii: "\"") { break }
      guard current >= 0x20 else { throw brokenString(from: start) }
      let scalar = current == UInt8(ascii: "\\") ? try readEscape() : try readNonASCII()
      UTF8.encode(scalar) { utf8.append($0) }
    }
    position += 1
    return String(decoding: utf8, as: UTF8.self)
  }

  private mutating func readNonASCII() throws(Diagnostic) -> Unicode.Scalar {
    guard let scalar = scalar(at: position) else { throw invalidEncoding() }
    position += UTF8.width(scalar)
    return scalar
  }

  func scalar(at offset: Int) -> Unicode.Scalar? {
    var iterator = bytes[offset...].makeIterator()
    var decoder = UTF8()
    if case .scalarValue(let scalar) = decoder.decode(&iterator) { return scalar }
    return nil
  }

  private mutating func readEscape() throws(Diagnostic) -> Unicode.Scalar {
    let start = position
    position += 1
    let letter = Unicode.Scalar(current)
    position += 1
    switch letter {
    case "\"", "\\", "/": return letter
    case "b": return "\u{8}"
    case "f": return "\u{C}"
    case "n": return "\n"
    case "r": return "\r"
    case "t": return "\t"
    case "u": break
    default:
      throw error("this backslash starts no escape", at: start, help: "write a backslash as `\\\\`")
    }
    var value = try readCodeUnit(escapeAt: start)
    if value & 0xFC00 == 0xD800, skip(word: "\\u") {
      let low = try readCodeUnit(escapeAt: start)
      if low & 0xFC00 == 0xDC00 { value = 0x10000 + (value & 0x3FF) << 10 + low & 0x3FF }
    }
    guard let scalar = Unicode.Scalar(value) else {
      throw error(
        "this escape is half of a surrogate pair", at: start,
        help: "the text was probably cut in the middle of a character")
    }
    return scalar
  }

  private mutating func readCodeUnit(escapeAt start: Int) throws(Diagnostic) -> UInt32 {
    var value: UInt32 = 0
    for _ in 0..<4 {
      guard let digit = current.hexValue else {
        throw error("`\\u` needs four hexadecimal digits", at: start)
      }
      value = value << 4 | UInt32(digit)
      position += 1
    }
    return value
  }

  private mutating func readNumber() throws(Diagnostic) -> JSONValue {
    let start = position
    let isNegative = skip(word: "-")
    let firstDigit = position
    try skipDigits()
    guard bytes[firstDigit] != 0x30 || position == firstDigit + 1 else {
      throw error(
        "a number cannot start with `0`", at: start, help: "to keep the zeros, put it in quotes")
    }
    let wholeEnd = position
    if skip(word: ".") { try skipDigits() }
    if skip(word: "e") || skip(word: "E") {
      _ = skip(word: "+") || skip(word: "-")
      try skipDigits()
    }
    if position == wholeEnd, position - firstDigit <= 18 {
      let magnitude = bytes[firstDigit..<position].reduce(0) { $0 * 10 + Int($1 - 0x30) }
      return .integer(isNegative ? -magnitude : magnitude)
    }
    let digits = String(decoding: bytes[start..<position], as: UTF8.self)
    if position == wholeEnd { return Int(digits).map(JSONValue.integer) ?? .bigInteger(digits) }
    guard let number = Double(digits), number.isFinite else {
      throw error("the number \(digits.quoted) is too large", at: start)
    }
    return .double(number)
  }

  private mutating func skipDigits() throws(Diagnostic) {
    guard current.isASCIIDigit else { throw unexpected("a digit") }
    while current.isASCIIDigit { position += 1 }
  }

  private mutating func skip(word: StaticString) -> Bool {
    let word = Bytes(start: word.utf8Start, count: word.utf8CodeUnitCount)
    guard current == word[0], Bytes(rebasing: bytes[position...]).hasPrefix(word) else {
      return false
    }
    position += word.count
    return true
  }
}

extension Diagnostic.Code {
  package static let jsonNotStrict = Self("json-not-strict")
  package static let duplicateKey = Self("duplicate-key")
}

/// Reads JSON from UTF-8, with the comments and trailing commas that people's files have.
package struct JSONReader {
  /// Something that was read although strict JSON forbids it.
  package enum Leniency: String {
    case comment = "a comment"
    case trailingComma = "a trailing comma"
  }

  package let text: JSONText
  let bytes: Bytes
  let limits: Limits
  var position = 0

  /// The first use of each leniency, and its offset.
  package private(set) var leniencies: [(kind: Leniency, offset: Int)] = []
  /// A warning for each repeated key, whose last value was kept.
  package private(set) var warnings: [Diagnostic] = []

  package init(_ text: JSONText, limits: Limits) {
    self.text = text
    self.bytes = text.bytes
    self.limits = limits
    if bytes.count >= 3, (bytes[0], bytes[1], bytes[2]) == (0xEF, 0xBB, 0xBF) { position = 3 }
  }

  /// The one value that the text holds.
  package mutating func read() throws(Diagnostic) -> JSONValue {
    let value = try readValue(depth: 0)
    try readEnd()
    return value
  }

  mutating func readEnd() throws(Diagnostic) {
    guard try isAtEnd() else { throw unexpected("the end of the text") }
  }

  /// For files other than payloads, where keeping the last value would hide a mistake.
  package func refuseRepeatedKeys() throws(Diagnostic) {
    guard var repeated = warnings.first else { return }
    repeated.severity = .error
    throw repeated
  }

  /// Whether only space and comments remain.
  package mutating func isAtEnd() throws(Diagnostic) -> Bool {
    try skipSpace()
    return position == bytes.count
  }

  /// The next byte, or zero at the end of the text.
  var current: UInt8 { position < bytes.count ? bytes[position] : 0 }

  @_optimize(speed) mutating func readValue(depth: Int) throws(Diagnostic) -> JSONValue {
    try skipSpace()
    switch current {
    case UInt8(ascii: "\""): return .string(try readString())
    case UInt8(ascii: "{"): return try readObject(depth: depth + 1)
    case UInt8(ascii: "["): return try readArray(depth: depth + 1)
    default: return try readScalar()
    }
  }

  @inline(never)
  private mutating func readArray(depth: Int) throws(Diagnostic) -> JSONValue {
    var elements: [JSONValue] = []
    var hasMore = try enter(depth: depth, closer: UInt8(ascii: "]"))
    while hasMore {
      elements.append(try readValue(depth: depth))
      hasMore = try advance(closer: UInt8(ascii: "]"))
    }
    return .array(elements)
  }

  @_optimize(speed) @inline(never)
  private mutating func readObject(depth: Int) throws(Diagnostic) -> JSONValue {
    guard try enter(depth: depth, closer: UInt8(ascii: "}")) else { return .object(JSONObject()) }
    var members = JSONObject.Builder()
    repeat {
      let start = position
      let key = try readKey()
      if !members.set(key, to: try readValue(depth: depth)) { noteRepeatedKey(at: start) }
    } while try advance(closer: UInt8(ascii: "}"))
    return .object(members.finish())
  }

  /// Steps over an opening bracket, and says whether an element follows.
  mutating func enter(depth: Int, closer: UInt8) throws(Diagnostic) -> Bool {
    guard depth <= limits.depth + limits.wrappingDepth else { throw tooDeep() }
    position += 1
    try skipSpace()
    guard current == closer else { return true }
    position += 1
    return false
  }

  @inline(never)
  private func tooDeep() -> Diagnostic { limits.exceeded(.depth, at: text.place(at: position)) }

  /// Steps over what follows an element, and says whether there is another.
  mutating func advance(closer: UInt8) throws(Diagnostic) -> Bool {
    let end = position
    try skipSpace()
    if current == UInt8(ascii: ",") {
      let comma = position
      position += 1
      try skipSpace()
      guard current == closer else { return true }
      note(.trailingComma, at: comma)
    } else if current != closer {
      throw missingSeparator(after: end, closer: closer)
    }
    position += 1
    return false
  }

  @_optimize(speed) mutating func readKey() throws(Diagnostic) -> String {
    guard current == UInt8(ascii: "\"") else { throw unexpected("a key in double quotes") }
    let key = try readString()
    try skipSpace()
    guard current == UInt8(ascii: ":") else { throw unexpected("`:` after the key") }
    position += 1
    return key
  }

  /// Most text has no space, so that is seen with no call.
  @inline(__always) mutating func skipSpace() throws(Diagnostic) {
    if current <= 0x20 || current == .slash { try skipSpaceAndComments() }
  }

  @inline(never) private mutating func skipSpaceAndComments() throws(Diagnostic) {
    while true {
      while current.isJSONSpace { position += 1 }
      guard current == .slash else { return }
      try skipComment()
    }
  }

  @inline(never)
  private mutating func skipComment() throws(Diagnostic) {
    let start = position
    if bytes[start...].starts(with: "//".utf8) {
      while position < bytes.count, current != 0x0A, current != 0x0D { position += 1 }
    } else if bytes[start...].starts(with: "/*".utf8) {
      position += 2
      while !bytes[position...].starts(with: "*/".utf8) {
        guard position < bytes.count else { throw error("this comment is never closed", at: start) }
        position += 1
      }
      position += 2
    } else {
      throw error("unexpected `/`", at: start, help: "a comment starts with `//` or `/*`")
    }
    note(.comment, at: start)
  }

  @inline(never)
  private mutating func note(_ kind: Leniency, at offset: Int) {
    if !leniencies.contains(where: { $0.kind == kind }) { leniencies.append((kind, offset)) }
  }

  @inline(never)
  mutating func noteRepeatedKey(at offset: Int) {
    // Finding a place takes a pass over the text, so a flood of repeats is not all reported.
    var again = self
    again.position = offset
    guard warnings.count < 10, let key = try? again.readString() else { return }
    warnings.append(
      text.diagnostic(
        .duplicateKey, "the key \(key.quoted) appears twice",
        severity: .warning, at: offset, help: "remove one of them; in an event, the last is used"))
  }
}

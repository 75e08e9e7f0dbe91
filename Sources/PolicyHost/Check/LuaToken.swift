import SceneCore

/// A token of Lua source that has already compiled, for checks that need no more than neighbours.
struct LuaToken {
  enum Kind: Equatable {
    /// A name, a keyword or a number.
    case word(String)
    case string(String)
    case symbol(String)
  }

  let kind: Kind
  let offset: Int

  var word: String? {
    if case .word(let text) = kind { text } else { nil }
  }

  var string: String? {
    if case .string(let text) = kind { text } else { nil }
  }

  func isSymbol(_ symbols: String...) -> Bool { symbols.contains { kind == .symbol($0) } }

  static func tokens(in source: [UInt8]) -> [LuaToken] {
    var tokens: [LuaToken] = []
    var rest = source[...]
    func text(_ bytes: some Collection<UInt8>) -> String { String(decoding: bytes, as: UTF8.self) }
    while let byte = rest.first {
      let offset = rest.startIndex
      let word = rest.prefix { $0.isASCIILetter || $0.isASCIIDigit || $0 == UInt8(ascii: "_") }
      if byte <= 0x20 {
        rest.removeFirst()
      } else if rest.starts(with: "--".utf8) {
        rest.removeFirst(2)
        if longBracket(&rest) == nil { rest = rest.drop { $0 != 0x0A && $0 != 0x0D } }
      } else if !word.isEmpty {
        rest = rest[word.endIndex...]
        tokens.append(LuaToken(kind: .word(text(word)), offset: offset))
      } else if let string = longBracket(&rest).map(Array.init) ?? quoted(&rest) {
        tokens.append(LuaToken(kind: .string(text(string)), offset: offset))
      } else {
        let isPair = ["==", "~=", "<=", ">=", ".."].contains { rest.starts(with: $0.utf8) }
        tokens.append(LuaToken(kind: .symbol(text(rest.prefix(isPair ? 2 : 1))), offset: offset))
        rest.removeFirst(isPair ? 2 : 1)
      }
    }
    return tokens
  }

  private static func longBracket(_ rest: inout ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
    guard rest.first == UInt8(ascii: "[") else { return nil }
    let level = rest.dropFirst().prefix { $0 == UInt8(ascii: "=") }
    guard rest[level.endIndex...].first == UInt8(ascii: "[") else { return nil }
    let body = rest[(level.endIndex + 1)...]
    let closer = [UInt8(ascii: "]")] + level + [UInt8(ascii: "]")]
    let end = body.indices.first { body[$0...].starts(with: closer) } ?? body.endIndex
    rest = body[end...].dropFirst(closer.count)
    return body[..<end]
  }

  /// Of the escapes, it knows those that a predicate's text is likely to need.
  private static func quoted(_ rest: inout ArraySlice<UInt8>) -> [UInt8]? {
    guard let quote = rest.first, "\"'".utf8.contains(quote) else { return nil }
    rest.removeFirst()
    var bytes: [UInt8] = []
    while let byte = rest.popFirst(), byte != quote {
      guard byte == UInt8(ascii: "\\"), let escaped = rest.popFirst() else {
        bytes.append(byte)
        continue
      }
      bytes.append("nrtz".utf8.contains(escaped) ? 0x20 : escaped)
    }
    return bytes
  }
}

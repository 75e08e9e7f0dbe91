import SceneCore

/// A name, a number or one punctuation mark. A whole string or regular expression is one `"`.
struct SourceToken: Sendable {
  let text: String
  let offset: Int

  var isName: Bool { text.utf8.first?.startsName == true }
}

/// Splits Swift or Objective-C into tokens.
///
/// It leaves out comments, and the branches of an `#if` that no build for iOS has. Any other
/// branch is kept, since some configuration may compile it.
struct SourceLexer: Sequence, IteratorProtocol {
  private static let deepestInterpolation = 32

  private let bytes: ArraySlice<UInt8>
  private let isSwift: Bool
  private var position = 0
  private var branches = ConditionalBranches()
  private var previous: UInt8 = 0
  private var pending: SourceToken?

  init(_ text: SearchableText, isSwift: Bool) {
    bytes = text.bytes
    self.isSwift = isSwift
  }

  mutating func next() -> SourceToken? {
    if let token = pending.take() { return token }
    while position < bytes.count {
      if bytes[position] <= 0x20 || bytes[position] == .latinSignLead {
        position += bytes[position] == .latinSignLead ? 2 : 1
        continue
      }
      let start = position
      guard !skipComment(), let text = read() else { continue }
      previous = bytes[position - 1]
      if !branches.isSkipping { return SourceToken(text: text, offset: start) }
    }
    return nil
  }

  /// Nil for what gives no token.
  private mutating func read() -> String? {
    let start = position
    let byte = bytes[start]
    if byte.startsName || byte.isASCIIDigit {
      skip { $0.startsName || $0.isASCIIDigit }
      return String(decoding: bytes[start..<position], as: UTF8.self)
    }
    if skipLiteral(depth: 0) { return "\"" }
    if byte == UInt8(ascii: "#") { return readDirective() }
    position += 1
    // Backticks only let a keyword be a name.
    return byte == UInt8(ascii: "`") ? nil : String(Unicode.Scalar(byte))
  }

  private mutating func readDirective() -> String? {
    position += 1
    if !isSwift { skip { $0 == 0x20 || $0 == 0x09 } }
    let start = position
    skip(while: \.startsName)
    let name = String(decoding: bytes[start..<position], as: UTF8.self)
    guard !isSwift || ConditionalBranches.directives.contains(name) else { return "#" }
    let restStart = position
    skipLine()
    let rest = String(decoding: bytes[restStart..<position], as: UTF8.self)
    branches.apply(name, condition: rest)
    // `#import <Module/Header.h>` reads as Swift's `import Module` does.
    guard name == "import", !branches.isSkipping, let header = rest.cut(at: "<").tail?.cut(at: "/"),
      header.tail != nil
    else { return nil }
    pending = SourceToken(text: header.head, offset: restStart)
    return name
  }

  /// Up to the line's end or a comment. In C, a backslash continues the line.
  private mutating func skipLine() {
    while position < bytes.count, !bytes[position].endsLine, !isAt("//"), !isAt("/*") {
      if isAt("\\\r\n") {
        position += 2
      } else if isAt("\\\n") {
        position += 1
      }
      position += 1
    }
  }

  private mutating func skipComment() -> Bool {
    guard bytes[position] == UInt8(ascii: "/") else { return false }
    if isAt("//") {
      skip { !$0.endsLine }
      return true
    }
    guard isAt("/*") else { return false }
    position += 2
    var depth = 1
    while depth > 0, position < bytes.count {
      // Only Swift's comments nest.
      let change = isAt("*/") ? -1 : isSwift && isAt("/*") ? 1 : 0
      depth += change
      position += change == 0 ? 1 : 2
    }
    return true
  }

  private mutating func skipLiteral(depth: Int) -> Bool {
    let start = position
    guard bytes[start].mayStartLiteral else { return false }
    if isSwift { skip(upTo: 8) { $0 == UInt8(ascii: "#") } }
    let hashes = String(repeating: "#", count: position - start)
    if isSwift, isAt("\"\"\"") {
      skipQuoted(by: "\"\"\"", hashes: hashes, spansLines: true, depth: depth)
    } else if isAt("\"") || !isSwift && isAt("'") {
      skipQuoted(by: isAt("'") ? "'" : "\"", hashes: hashes, spansLines: false, depth: depth)
    } else if isSwift, isAt("/"), !hashes.isEmpty || startsRegularExpression {
      skipQuoted(by: "/", hashes: hashes, spansLines: !hashes.isEmpty, depth: .max)
    } else {
      position = start
    }
    return position > start
  }

  /// As for the compiler, a slash that stands where a value does, and is closed on its line.
  private var startsRegularExpression: Bool {
    guard "(,=:".utf8.contains(previous), !isAt("/ ") else { return false }
    var depth = 0
    for byte in bytes[(position + 1)...].prefix(256) {
      if byte == UInt8(ascii: "/") { return true }
      depth += byte == UInt8(ascii: "(") ? 1 : byte == UInt8(ascii: ")") ? -1 : 0
      if depth < 0 || byte.endsLine { return false }
    }
    return false
  }

  private mutating func skipQuoted(by quote: String, hashes: String, spansLines: Bool, depth: Int) {
    let closer = quote + hashes
    let escape = "\\" + hashes
    position += quote.utf8.count
    while position < bytes.count, spansLines || !bytes[position].endsLine {
      if isAt(closer) {
        position += closer.utf8.count
        return
      }
      if isAt(escape) {
        position += escape.utf8.count
        if isSwift, isAt("("), depth < Self.deepestInterpolation {
          skipInterpolation(depth: depth + 1)
          continue
        }
      }
      position = Swift.min(position + 1, bytes.count)
    }
  }

  private mutating func skipInterpolation(depth: Int) {
    var open = 0
    while position < bytes.count {
      if !isAt("/"), skipLiteral(depth: depth) { continue }
      open += isAt("(") ? 1 : isAt(")") ? -1 : 0
      position += 1
      if open == 0 { return }
    }
  }

  private func isAt(_ text: String) -> Bool {
    position < bytes.count && bytes[position] == text.utf8.first
      && bytes[position...].starts(with: text.utf8)
  }

  private mutating func skip(upTo count: Int = .max, while test: (UInt8) -> Bool) {
    let end = position + Swift.min(count, bytes.count - position)
    while position < end, test(bytes[position]) { position += 1 }
  }
}

/// Which branches of the open `#if` directives a build for iOS may have.
private struct ConditionalBranches {
  static let directives = ["if", "ifdef", "ifndef", "elseif", "elif", "else", "endif"]
  private static let known = [
    "0": false, "false": false, "1": true, "true": true,
    "os(iOS)": true, "canImport(UIKit)": true, "TARGET_OS_IOS": true, "TARGET_OS_IPHONE": true,
    "os(macOS)": false, "os(OSX)": false, "os(tvOS)": false, "os(watchOS)": false,
    "os(visionOS)": false, "targetEnvironment(macCatalyst)": false, "TARGET_OS_OSX": false,
    "TARGET_OS_TV": false, "TARGET_OS_WATCH": false, "TARGET_OS_VISION": false,
    "TARGET_OS_MACCATALYST": false,
  ]

  /// `isSettled` once a branch was surely taken, or if the whole lies in a skipped one.
  private var open: [(isSkipping: Bool, isSettled: Bool)] = []

  var isSkipping: Bool { open.last?.isSkipping ?? false }

  mutating func apply(_ directive: String, condition: String) {
    guard Self.directives.contains(directive) else { return }
    let isSettled = directive.hasPrefix("if") ? isSkipping : open.popLast()?.isSettled ?? false
    guard directive != "endif" else { return }
    let value =
      directive == "else" ? true : directive.hasSuffix("def") ? nil : Self.value(of: condition)
    open.append((isSettled || value == false, isSettled || value == true))
  }

  /// Nil if it depends on the configuration.
  private static func value(of condition: String) -> Bool? {
    let text = condition.filter { !$0.isWhitespace }
    // Brackets that group terms are not followed.
    guard !text.hasPrefix("("), !["!(", "|(", "&("].contains(where: text.contains) else {
      return nil
    }
    let alternatives = text.split(separator: "|").map { alternative -> Bool? in
      let terms = alternative.split(separator: "&").map { term in
        known[String(term.drop { $0 == "!" })].map { $0 != term.hasPrefix("!") }
      }
      return terms.contains(false) ? false : terms.contains(nil) ? nil : true
    }
    return alternatives.contains(true) ? true : alternatives.contains(nil) ? nil : false
  }
}

extension UInt8 {
  /// In UTF-8 this starts a no-break space, which compilers take as a space, and signs such as `©`.
  fileprivate static let latinSignLead: UInt8 = 0xC2

  fileprivate var startsName: Bool {
    isASCIILetter || self == 0x5F || self >= 0x80 && self != .latinSignLead
  }
  /// One of `"`, `#`, `'` and `/`.
  fileprivate var mayStartLiteral: Bool {
    self == 0x22 || self == 0x23 || self == 0x27 || self == 0x2F
  }
  fileprivate var endsLine: Bool { self == 0x0A || self == 0x0D }
}

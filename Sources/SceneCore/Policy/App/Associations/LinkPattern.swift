import Foundation

/// A pattern of an association file: `*` is any run, `?` one character, `$(name)` a variable.
package struct LinkPattern: Sendable, Hashable {
  package enum Element: Sendable, Hashable {
    case scalar(Unicode.Scalar)
    case anyScalar
    case anyRun
    case variable(String)
  }

  /// Each variable's values. They may hold wildcards, but no variables.
  package typealias Variables = [String: [LinkPattern]]

  package static let anything = LinkPattern(elements: [.anyRun])

  package let elements: [Element]
  /// Its longest run of plain ASCII, in lower case. Most texts lack it, which is quick to see.
  private let literal: [UInt8]

  package init(elements: [Element]) {
    self.elements = elements
    var longest = [UInt8]()
    var run = [UInt8]()
    for element in elements + [.anyRun] {
      if case .scalar(let scalar) = element, scalar.isASCII {
        run.append(UInt8(scalar.value).asciiLowercased)
      } else {
        if run.count > longest.count { longest = run }
        run = []
      }
    }
    literal = Array(longest.prefix(16))
  }

  package init(_ text: String, allowsVariables: Bool = true) {
    var elements: [Element] = []
    var rest = Array(text.unicodeScalars)[...]
    while let scalar = rest.popFirst() {
      if allowsVariables, scalar == "$", rest.first == "(" {
        let name = rest.dropFirst().prefix { $0 != ")" && $0 != "(" && $0 != "$" }
        if rest[name.endIndex...].first == ")" {
          elements.append(.variable(String(String.UnicodeScalarView(name))))
          rest = rest[(name.endIndex + 1)...]
          continue
        }
      }
      if scalar == "*", elements.last == .anyRun { continue }
      elements.append(scalar == "*" ? .anyRun : scalar == "?" ? .anyScalar : .scalar(scalar))
    }
    self.init(elements: elements)
  }

  /// An undefined variable matches nothing.
  package func matches(
    _ text: String, ignoringCase: Bool, variables: Variables, meter: inout WorkMeter
  ) -> Bool {
    if elements.count == 1, elements[0] == .anyRun { return true }
    guard meter.charge(text.utf8.count * 4), text.withBytes({ mayHoldLiteral($0) }) else {
      return false
    }
    let scalars = text.unicodeScalars.map { ignoringCase ? $0.caseless : $0 }
    let matcher = Matcher(text: scalars, ignoresCase: ignoringCase, variables: variables)
    return matcher.ends(of: elements, from: [0], meter: &meter).last == scalars.count
  }

  @_optimize(speed) private func mayHoldLiteral(_ text: Bytes) -> Bool {
    guard let last = literal.last else { return true }
    for end in text.indices {
      // Ignoring case, a letter beyond ASCII may stand for one within it.
      if text[end] >= 0x80 { return true }
      guard text[end].asciiLowercased == last, end + 1 >= literal.count else { continue }
      let start = end + 1 - literal.count
      if literal.indices.allSatisfy({ text[start + $0].asciiLowercased == literal[$0] }) {
        return true
      }
    }
    return false
  }

  /// Follows every way of matching at once, as a sorted list of positions, so it never backtracks.
  private struct Matcher {
    let text: [Unicode.Scalar]
    let ignoresCase: Bool
    let variables: Variables

    func ends(of elements: [Element], from starts: [Int], meter: inout WorkMeter) -> [Int] {
      var positions = starts
      for element in elements {
        guard let first = positions.first, meter.charge(20 + positions.count * 3) else { return [] }
        switch element {
        case .anyRun:
          positions = Array(first...text.count)
        case .anyScalar:
          positions = positions.compactMap { $0 < text.count ? $0 + 1 : nil }
        case .scalar(let scalar):
          let wanted = ignoresCase ? scalar.caseless : scalar
          positions = positions.compactMap { $0 < text.count && text[$0] == wanted ? $0 + 1 : nil }
        case .variable(let name):
          var reached: [Int] = []
          if let values = variables[name] {
            for value in values where meter.charge(positions.count) {
              reached += ends(of: value.elements, from: positions, meter: &meter)
              if reached.count > 2 * text.count { reached = reached.orderedSet }
            }
          } else if let words = Words.builtIn(name) {
            for start in positions where meter.charge(100) {
              reached += words.ends(in: text, from: start, ignoringCase: ignoresCase)
            }
          }
          positions = reached.orderedSet
        }
      }
      return positions
    }
  }

  /// The values of a built-in variable, which are plain ASCII, to be looked up rather than tried.
  private final class Words: Sendable {
    private static let regions = Words(NSLocale.isoCountryCodes)
    private static let languages = Words(NSLocale.isoLanguageCodes)
    private static let classNames = ["alpha", "upper", "lower", "alnum", "digit", "xdigit"]
    private static let classes = [
      lower + upper, upper, lower, lower + upper + digits, digits, digits + "abcdefABCDEF",
    ].map { Words($0.map(String.init)) }
    private static var lower: String { "abcdefghijklmnopqrstuvwxyz" }
    private static var upper: String { lower.uppercased() }
    private static var digits: String { "0123456789" }

    let all: [String]
    private let exact: ByteTable
    private let caseless: ByteTable
    private let longest: Int

    static func builtIn(_ name: String) -> Words? {
      switch name {
      case "region": regions
      case "lang": languages
      default: classNames.firstIndex(withBytesOf: name).map { classes[$0] }
      }
    }

    private init(_ words: [String]) {
      all = words
      exact = words.reduce(into: ByteTable()) { $0.insert($1, value: 0) }
      caseless = words.reduce(into: ByteTable()) { $0.insert($1.asciiLowercased, value: 0) }
      longest = words.reduce(0) { max($0, $1.utf8.count) }
    }

    func ends(in text: [Unicode.Scalar], from start: Int, ignoringCase: Bool) -> [Int] {
      let bytes = text[start...].prefix(longest).prefix(while: \.isASCII).map { UInt8($0.value) }
      return bytes.withUnsafeBufferPointer { bytes in
        bytes.indices.compactMap { last in
          let found = (ignoringCase ? caseless : exact).value(for: bytes.part(0..<last + 1))
          return found.map { _ in start + last + 1 }
        }
      }
    }
  }

  /// The values of a variable that Apple defines.
  package static func builtIn(_ name: String) -> [LinkPattern]? {
    Words.builtIn(name)?.all.map { LinkPattern($0) }
  }
}

extension Unicode.Scalar {
  package var caseless: Unicode.Scalar {
    if isASCII { return Unicode.Scalar(UInt8(value).asciiLowercased) }
    let lower = properties.lowercaseMapping.unicodeScalars
    return lower.count == 1 ? lower.first ?? self : self
  }
}

/// Guesses texts that a regular expression or a Lua pattern matches. A wrong guess is harmless.
struct PatternExample {
  private static let mostTexts = 8

  private var rest: Substring
  private let escape: Character

  static func texts(matching pattern: String, escape: Character) -> [String] {
    var reader = PatternExample(rest: pattern.prefix(500), escape: escape)
    return reader.alternatives(depth: 0)
  }

  /// A text with which every match of a regular expression starts. Proofs rely on it, so unlike the
  /// examples it must be right.
  static func requiredStart(of pattern: String) -> String {
    guard !pattern.utf8.contains(UInt8(ascii: "|")) else { return "" }
    let plain = pattern.utf8.prefix {
      $0.isASCIILetter || $0.isASCIIDigit || ":/_-".utf8.contains($0)
    }
    // What follows may make the last one optional.
    return String(decoding: plain.dropLast(), as: UTF8.self)
  }

  private mutating func alternatives(depth: Int) -> [String] {
    var finished = [String]()
    var current = [""]
    while let character = rest.popFirst(), character != ")" {
      if character == "|" {
        finished += current
        current = [""]
        continue
      }
      let options = item(startingWith: character, depth: depth)
      let count = repetitions()
      let joined = current.flatMap { start in
        options.map { String((start + String(repeating: $0, count: count)).prefix(500)) }
      }
      current = Array(joined.prefix(Self.mostTexts))
    }
    return Array((finished + current).prefix(Self.mostTexts))
  }

  private mutating func item(startingWith character: Character, depth: Int) -> [String] {
    switch character {
    case "^", "$": return [""]
    case ".": return ["x"]
    case escape: return [escaped()]
    case "(" where depth < 16:
      if rest.hasPrefix("?:") { rest.removeFirst(2) }
      return alternatives(depth: depth + 1)
    case "[":
      let first = rest.popFirst()
      let member = first == escape ? escaped() : first == "^" ? "x" : first.map(String.init) ?? ""
      rest = rest.drop { $0 != "]" }.dropFirst()
      return [member]
    default: return [String(character)]
    }
  }

  private mutating func escaped() -> String {
    switch rest.popFirst() {
    case "d", "x": "1"
    case "w", "a", "l", "S", "D": "x"
    case "u": "X"
    case "s": " "
    case let other: other.map(String.init) ?? ""
    }
  }

  private mutating func repetitions() -> Int {
    var count = 1
    if rest.first == "{" {
      count = min(Int(rest.dropFirst().prefix { $0.isNumber }) ?? 1, 64)
      rest = rest.drop { $0 != "}" }.dropFirst()
    }
    rest = rest.drop { "*+?".contains($0) }
    return count
  }
}

import Foundation

/// A pattern of an association file: `*` is any run, `?` one character, `$(name)` a variable.
struct LinkPattern: Sendable, Hashable {
  enum Element: Sendable, Hashable {
    case scalar(Unicode.Scalar)
    case anyScalar
    case anyRun
    case variable(String)
  }

  /// Each variable's values. They may hold wildcards, but no variables.
  typealias Variables = [String: [LinkPattern]]

  static let anything = LinkPattern(elements: [.anyRun])

  var elements: [Element]

  init(elements: [Element]) { self.elements = elements }

  init(_ text: String, allowsVariables: Bool = true) {
    elements = []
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
  }

  var variableNames: [String] {
    elements.compactMap { if case .variable(let name) = $0 { name } else { nil } }
  }

  /// An undefined variable matches nothing.
  func matches(_ text: String, ignoringCase: Bool, variables: Variables, meter: inout WorkMeter)
    -> Bool
  {
    if self == .anything { return true }
    guard meter.charge(text.utf8.count * 4) else { return false }
    let scalars = text.unicodeScalars.map { ignoringCase ? $0.caseless : $0 }
    let matcher = Matcher(text: scalars, ignoresCase: ignoringCase, variables: variables)
    return matcher.ends(of: elements, from: [0], meter: &meter).last == scalars.count
  }

  /// Whether this matches all that `other` does. It may miss a case, but never claims one wrongly.
  func covers(_ other: LinkPattern, ignoringCase: Bool, meter: inout WorkMeter) -> Bool {
    func covers(_ mine: Element, _ theirs: Element) -> Bool {
      switch (mine, theirs) {
      case (.scalar(let a), .scalar(let b)): ignoringCase ? a.caseless == b.caseless : a == b
      case (.anyScalar, .scalar): true
      default: mine == theirs
      }
    }
    // Most pairs differ before their first `*`, which takes no allocation to see.
    let head = elements.prefix { $0 != .anyRun }
    guard head.count <= other.elements.count, zip(head, other.elements).allSatisfy(covers) else {
      return false
    }
    var positions = [0]
    for element in elements {
      guard let first = positions.first, meter.charge(positions.count * 5) else { return false }
      positions =
        element == .anyRun
        ? Array(first...other.elements.count)
        : positions.filter { $0 < other.elements.count && covers(element, other.elements[$0]) }
          .map { $0 + 1 }
    }
    return positions.last == other.elements.count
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
          var reached: Set<Int> = []
          for value in variables[name] ?? builtIn(name) ?? [] where meter.charge(positions.count) {
            reached.formUnion(ends(of: value.elements, from: positions, meter: &meter))
          }
          positions = reached.sorted()
        }
      }
      return positions
    }
  }

  /// The values of a variable that Apple defines.
  static func builtIn(_ name: String) -> [LinkPattern]? {
    switch name {
    case "region": regions
    case "lang": languages
    default: characterClasses[name]
    }
  }

  private static let characterClasses: Variables = {
    let (lower, digit) = ("abcdefghijklmnopqrstuvwxyz", "0123456789")
    let upper = lower.uppercased()
    let classes: [String: String] = [
      "alpha": lower + upper, "upper": upper, "lower": lower, "alnum": lower + upper + digit,
      "digit": digit, "xdigit": digit + "abcdefABCDEF",
    ]
    return classes.mapValues { $0.unicodeScalars.map { LinkPattern(elements: [.scalar($0)]) } }
  }()

  // Foundation also lists continents, by number.
  private static let regions = Locale.Region.isoRegions.map(\.identifier)
    .filter { $0.utf8.allSatisfy(\.isASCIILetter) }.map { LinkPattern($0) }
  private static let languages = Locale.LanguageCode.isoLanguageCodes.map {
    LinkPattern($0.identifier)
  }
}

extension Unicode.Scalar {
  fileprivate var caseless: Unicode.Scalar {
    if isASCII { return Unicode.Scalar(UInt8(value).asciiLowercased) }
    let lower = properties.lowercaseMapping.unicodeScalars
    return lower.count == 1 ? lower.first ?? self : self
  }
}

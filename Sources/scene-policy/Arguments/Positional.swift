/// An argument that is known by its position. Only a command's last may take several words.
struct Positional: Sendable {
  enum Count: Sendable {
    case one, optional, zeroOrMore, oneOrMore
  }

  let name: String
  let kind: ValueKind
  let count: Count
  let help: String

  init(_ name: String, _ kind: ValueKind = .text, count: Count = .one, help: String) {
    self.name = name
    self.kind = kind
    self.count = count
    self.help = help
  }

  var isRequired: Bool { count == .one || count == .oneOrMore }
  var isRepeatable: Bool { count == .zeroOrMore || count == .oneOrMore }

  var synopsis: String {
    let text = isRepeatable ? "\(name)..." : name
    return isRequired ? text : "[\(text)]"
  }

  /// The help text, with any choices.
  var explanation: String {
    kind.choices.map { "\(help): \($0.joined(separator: ", "))" } ?? help
  }
}

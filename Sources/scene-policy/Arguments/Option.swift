/// What an option's value or a positional is. It decides what a shell offers.
enum ValueKind: Sendable, Equatable {
  case text
  case file
  case folder
  /// One of these words; the parser refuses any other.
  case choice([String])

  var choices: [String]? {
    if case .choice(let words) = self { words } else { nil }
  }
}

/// An argument that starts with two dashes.
struct Option: Sendable {
  /// The name without its dashes.
  let name: String
  /// The value's name in help, or nil for a flag.
  let placeholder: String?
  var kind = ValueKind.text
  var short: Character?
  var isRepeatable = false
  var isRequired = false
  let help: String

  /// An option with no value.
  static func flag(_ name: String, short: Character? = nil, help: String) -> Option {
    Option(name: name, placeholder: nil, short: short, help: help)
  }

  /// An option with a value, which may be given once unless it is `repeatable`.
  static func value(
    _ name: String, _ placeholder: String, _ kind: ValueKind = .text, short: Character? = nil,
    repeatable: Bool = false, required: Bool = false, help: String
  ) -> Option {
    Option(
      name: name, placeholder: placeholder, kind: kind, short: short, isRepeatable: repeatable,
      isRequired: required, help: help)
  }

  static func format(_ formats: [OutputFormat]) -> Option {
    .value("format", "FORMAT", .choice(formats.map(\.rawValue)), help: "How to write results")
  }

  static let help = Option.flag("help", short: "h", help: "Show help")
  static let version = Option.flag("version", help: "Show the version")

  var spelling: String { "--\(name)" }

  /// "-h" and "--help".
  var spellings: [String] { short.map { ["-\($0)", spelling] } ?? [spelling] }

  /// "--scenes FILE".
  var synopsis: String { placeholder.map { "\(spelling) \($0)" } ?? spelling }

  /// "-h, --help".
  var label: String { short.map { "-\($0), \(synopsis)" } ?? synopsis }

  /// The help text, with any choices and whether it may be repeated.
  var explanation: String {
    var text = help
    if let choices = kind.choices { text += ": " + choices.joined(separator: ", ") }
    if isRepeatable { text += " (may be repeated)" }
    return text
  }
}

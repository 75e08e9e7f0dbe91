import PolicyHost

/// Reads the words after a command's name.
struct ArgumentParser {
  private let command: Command
  private var rest: ArraySlice<String>
  private var options: [String: [String]] = [:]
  private var loose: [String] = []

  static func parse(_ words: [String], for command: Command) throws(UsageError) -> Arguments {
    var parser = ArgumentParser(command: command, words: words)
    return try parser.parse()
  }

  /// A dash alone is standard input, and `-1 < 2` is a predicate.
  static func looksLikeOption(_ word: String) -> Bool {
    var scalars = word.unicodeScalars.makeIterator()
    guard scalars.next() == "-", let second = scalars.next() else { return false }
    if second == "-" { return true }
    return second.properties.isAlphabetic && !word.unicodeScalars.contains(" ")
  }

  private init(command: Command, words: [String]) {
    self.command = command
    rest = words[...]
    for option in command.options { options[option.name] = [] }
  }

  private mutating func parse() throws(UsageError) -> Arguments {
    while let word = rest.popFirst() {
      if word == "--" {
        loose += rest
        break
      } else if Self.looksLikeOption(word) {
        try readOption(word)
      } else {
        loose.append(word)
      }
    }
    let positionals = try assignPositionals()
    for option in command.options where option.isRequired && options[option.name] == [] {
      throw UsageError("missing option \(option.synopsis.quoted)", help: Self.expected(option.kind))
    }
    return try Arguments(options: options, positionals: positionals)
  }

  private mutating func readOption(_ word: String) throws(UsageError) {
    let (spelling, attached) = word.cut(at: "=")
    guard let option = option(spelled: spelling) else { throw unknownOption(spelling) }
    guard option.placeholder != nil else {
      if attached != nil { throw UsageError("\(spelling.quoted) takes no value") }
      options[option.name] = [""]
      return
    }
    let value = if let attached { attached } else { try takeValue(for: option) }
    guard option.isRepeatable || options[option.name] == [] else {
      throw UsageError("\(option.spelling.quoted) was given more than once")
    }
    try Self.check(value, is: option.kind, for: option.spelling)
    options[option.name, default: []].append(value)
  }

  /// Any word will do except one of the command's options, which means that the value was left out.
  private mutating func takeValue(for option: Option) throws(UsageError) -> String {
    let message = "\(option.spelling.quoted) needs a value"
    guard let word = rest.popFirst() else {
      throw UsageError(message, help: Self.expected(option.kind))
    }
    guard self.option(spelled: word.cut(at: "=").head) == nil else {
      let joined = "\(option.spelling)=\(word)"
      throw UsageError(message, help: "if \(word.quoted) is the value, write \(joined.quoted)")
    }
    return word
  }

  private func assignPositionals() throws(UsageError) -> [String: [String]] {
    var words = loose[...]
    var assigned: [String: [String]] = [:]
    for positional in command.positionals {
      let taken = words.prefix(positional.isRepeatable ? words.count : 1)
      if taken.isEmpty, positional.isRequired {
        throw UsageError(
          "missing argument \(positional.name.quoted)", help: Self.expected(positional.kind))
      }
      for word in taken { try Self.check(word, is: positional.kind, for: positional.name) }
      assigned[positional.name] = Array(taken)
      words = words.dropFirst(taken.count)
    }
    if let extra = words.first {
      let isText = command.positionals.last?.kind == .text
      throw UsageError(
        "unexpected argument \(extra.quoted)",
        help: isText ? "put quotes around an argument that has spaces" : nil)
    }
    return assigned
  }

  private func option(spelled spelling: String) -> Option? {
    command.options.first { $0.spellings.contains(spelling) }
  }

  private func unknownOption(_ spelling: String) -> UsageError {
    let names = command.options.map(\.spelling)
    let completions = names.filter { $0.hasPrefix(spelling) }
    let guesses = Suggestion.closest(to: spelling, among: names).map { [$0] } ?? completions
    return UsageError(
      "unknown option \(spelling.quoted)",
      help: guesses.isEmpty ? nil : "did you mean \(guesses.listed())?")
  }

  private static func check(
    _ value: String, is kind: ValueKind, for subject: String
  ) throws(UsageError) {
    guard let choices = kind.choices, !choices.contains(value) else { return }
    throw .invalid(value, for: subject, help: Suggestion.help(for: value, among: choices))
  }

  private static func expected(_ kind: ValueKind) -> String? {
    kind.choices.map { "expected \($0.listed())" }
  }
}

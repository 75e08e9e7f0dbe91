import PolicyHost

/// The table of commands, and the choice among them.
struct Program: Sendable {
  /// What a command line asks for.
  enum Request {
    case help(Command?)
    case version
    case run(Command, Arguments)
  }

  let name: String
  let version: String
  let summary: String
  let discussion: String
  let commands: [Command]

  /// The options that need no command.
  static let options: [Option] = [.help, .version]

  /// The commands and `help`, which is answered before any command runs.
  var listedCommands: [Command] {
    let topic = Positional(
      "COMMAND", .choice(commands.map(\.name)), count: .optional, help: "The command to describe")
    let help = Command(name: "help", summary: "Describe a command", positionals: [topic]) { _ in
      .success
    }
    return commands + [help]
  }

  func command(named name: String) -> Command? {
    listedCommands.first { $0.name == name }
  }

  /// Reads the words after the program's name.
  func request(for words: [String]) throws(UsageError) -> Request {
    guard let first = words.first else {
      throw UsageError("missing command", help: "expected \(commands.map(\.name).listed())")
    }
    if Option.help.spellings.contains(first) {
      return .help(words.dropFirst().first.flatMap(command(named:)))
    }
    if first == Option.version.spelling { return .version }
    guard let command = command(named: first) else { throw unknownCommand(first) }

    // Help and the version are given however wrong the rest is.
    let rest = Array(words.dropFirst())
    let beforeTerminator = rest.prefix { $0 != "--" }
    if beforeTerminator.contains(where: Option.help.spellings.contains) { return .help(command) }
    if rest == [Option.version.spelling] { return .version }

    let arguments = try ArgumentParser.parse(rest, for: command)
    guard command.name == "help" else { return .run(command, arguments) }
    return .help(arguments.positionals("COMMAND").first.flatMap(self.command(named:)))
  }

  private func unknownCommand(_ word: String) -> UsageError {
    guard ArgumentParser.looksLikeOption(word) else {
      let help = Suggestion.help(for: word, among: listedCommands.map(\.name))
      return UsageError("unknown command \(word.quoted)", help: help)
    }
    let guess = Suggestion.closest(to: word, among: Self.options.map(\.spelling))
    return UsageError(
      "expected a command, found \(word.quoted)",
      help: guess.map { "did you mean \($0.quoted)?" } ?? "options go after the command")
  }
}

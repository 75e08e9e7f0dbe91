/// A command: the one description from which parsing, help, completions and the manual page come.
///
/// ```swift
/// extension Command {
///   static let count = Command(
///     name: "count", summary: "Count the events in files",
///     positionals: [Positional("EVENT", .file, count: .oneOrMore, help: "A file of events")],
///     options: [.flag("quiet", help: "Print only the total")] + Option.limits,
///     examples: [Example("count push.apns", "Count one file")]
///   ) { arguments in
///     Terminal.output.writeLine("\(try countEvents(in: arguments.positionals("EVENT")))")
///     return .success
///   }
/// }
/// ```
///
/// Summaries and help texts start with a capital and have no full stop.
struct Command: Sendable {
  let name: String
  let summary: String
  /// Paragraphs, which help wraps. A line that starts with a space is kept as it is.
  let discussion: String
  let positionals: [Positional]
  /// The command's own options, then those that every command has.
  let options: [Option]
  let examples: [Example]
  /// Does the work. It may throw a `Diagnostic` or a ``UsageError``.
  let run: @Sendable (Arguments) throws -> ExitStatus

  init(
    name: String, summary: String, discussion: String = "", positionals: [Positional] = [],
    options: [Option] = [], extraFormats: [OutputFormat] = [], examples: [Example] = [],
    run: @escaping @Sendable (Arguments) throws -> ExitStatus
  ) {
    self.name = name
    self.summary = summary
    self.discussion = discussion
    self.positionals = positionals
    self.options = options + [.format([.text, .json] + extraFormats), .help]
    self.examples = examples
    self.run = run
  }

  /// "run POLICY [EVENT...] [OPTIONS]".
  var synopsis: String {
    let required = options.filter(\.isRequired).map(\.synopsis)
    return ([name] + positionals.map(\.synopsis) + required + ["[OPTIONS]"]).joined(separator: " ")
  }
}

/// A use of a command, for help.
struct Example: Sendable {
  /// What follows the program's name, quoted as for a shell.
  let arguments: String
  let purpose: String

  init(_ arguments: String, _ purpose: String) {
    self.arguments = arguments
    self.purpose = purpose
  }
}

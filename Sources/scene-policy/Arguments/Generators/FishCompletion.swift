import Foundation
import PolicyText

/// The completion script for fish.
struct FishCompletion {
  let program: Program

  private var isCommand: String {
    "__\(program.name.replacingOccurrences(of: "-", with: "_"))_command_is"
  }

  var script: String {
    let atStart = complete(after: "")
    var lines = Program.options.map { atStart + flags(for: $0) }
    for command in program.listedCommands {
      lines += ["", "\(atStart) -a \(command.name) -d \(quoted(command.summary))"]
      let start = complete(after: command.name)
      lines += command.options.map { start + flags(for: $0) }
      lines += command.positionals.filter { $0.kind != .text }.map { start + flags(for: $0.kind) }
    }
    return """
      # Completions for \(program.name), from `\(program.name) completions fish`.

      function \(isCommand)
          set -l words (commandline -opc)
          test "$words[2]" = "$argv[1]"
      end

      complete -c \(program.name) -f
      \(lines.joined(separator: "\n"))

      """
  }

  private func complete(after command: String) -> String {
    "complete -c \(program.name) -n '\(command.isEmpty ? isCommand : "\(isCommand) \(command)")'"
  }

  private func flags(for option: Option) -> String {
    let short = option.short.map { " -s \($0)" } ?? ""
    let value = option.placeholder == nil ? "" : " -r" + flags(for: option.kind)
    return "\(short) -l \(option.name)\(value) -d \(quoted(option.help))"
  }

  private func flags(for kind: ValueKind) -> String {
    switch kind {
    case .text: " -f"
    case .file: " -F"
    case .folder: " -f -a '(__fish_complete_directories)'"
    case .choice(let words): " -f -a \(quoted(words.joined(separator: " ")))"
    }
  }

  private func quoted(_ text: String) -> String { "'" + text.escaping("'\\") + "'" }
}

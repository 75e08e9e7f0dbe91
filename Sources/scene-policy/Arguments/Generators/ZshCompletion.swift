import PolicyText

/// The completion script for zsh. It works from `$fpath` and when sourced.
struct ZshCompletion {
  let program: Program

  var script: String {
    let function = "_\(program.name)"
    let commands = program.listedCommands
    let summaries = commands.map { "    " + "\($0.name):\($0.summary)".shellWord }
    return """
      #compdef \(program.name)
      # Completions for \(program.name), from `\(program.name) completions zsh`.

      \(function)() {
        local -a subcommands=(
      \(summaries.joined(separator: "\n"))
        )
        if (( CURRENT == 2 )); then
          if [[ $PREFIX == -* ]]; then
            _arguments \(Program.options.flatMap(specifications).joined(separator: " "))
          else
            _describe command subcommands
          fi
          return
        fi
        shift words
        (( CURRENT-- ))
        case $words[1] in
      \(commands.map(branch).joined(separator: "\n"))
        esac
      }

      if [[ $funcstack[1] == \(function) ]]; then
        \(function) "$@"
      else
        compdef \(function) \(program.name)
      fi

      """
  }

  private func branch(for command: Command) -> String {
    let positionals = command.positionals.map { positional in
      let prefix = positional.isRepeatable ? "*:" : positional.isRequired ? ":" : "::"
      return "\(prefix)\(positional.name):\(action(positional.kind))".shellWord
    }
    let words = ["_arguments -S"] + command.options.flatMap(specifications) + positionals
    return "    \(command.name))\n      \(words.joined(separator: " \\\n        "))\n      ;;"
  }

  private func specifications(for option: Option) -> [String] {
    let help = option.help.escaping("[]:\\")
    return option.spellings.map { spelling in
      guard let placeholder = option.placeholder else { return "\(spelling)[\(help)]".shellWord }
      let name = placeholder.escaping(":")
      let repeats = option.isRepeatable ? "*" : ""
      return "\(repeats)\(spelling)=[\(help)]:\(name):\(action(option.kind))".shellWord
    }
  }

  private func action(_ kind: ValueKind) -> String {
    switch kind {
    case .text: " "
    case .file: "_files"
    case .folder: "_files -/"
    case .choice(let words): "(\(words.joined(separator: " ")))"
    }
  }
}

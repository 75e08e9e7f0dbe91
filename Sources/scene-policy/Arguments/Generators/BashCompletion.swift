import Foundation

/// The completion script for bash 3.2 and later. It does not need the bash-completion package.
struct BashCompletion {
  let program: Program

  var script: String {
    let function = "_" + program.name.replacingOccurrences(of: "-", with: "_")
    let commands = program.listedCommands
    let firstWords = commands.map(\.name) + Program.options.map(\.spelling)
    return """
      # shellcheck shell=bash
      # Completions for \(program.name), from `\(program.name) completions bash`.

      # Prints what fits a place: COMMAND:options, COMMAND:OPTION or COMMAND:POSITION.
      \(function)_expects() {
        case $1 in
          :) echo 'words \(firstWords.joined(separator: " "))' ;;
      \(commands.flatMap(cases).map { "    " + $0 }.joined(separator: "\n"))
        esac
      }

      \(function)() {
        local current=$2 command=${COMP_WORDS[1]} option='' position=0 ended='' joined=''
        local index word place expected match
        # Bash splits words at `=` and `:`, so the pieces after those are not new arguments.
        for ((index = 2; index < COMP_CWORD; index++)); do
          word=${COMP_WORDS[index]}
          if [[ $word == [=:] ]]; then
            [[ $option ]] || joined=1
          elif [[ $option || $joined ]]; then
            option='' joined=''
          elif [[ $ended || $word != -?* ]]; then
            position=$((position + 1))
          elif [[ $word == -- ]]; then
            ended=1
          elif [[ $(\(function)_expects "$command:$word") ]]; then
            option=$word
          fi
        done

        if ((COMP_CWORD == 1)); then
          place=:
        elif [[ $option ]]; then
          place=$command:$option
        elif [[ ! $ended && $current == -* ]]; then
          place=$command:options
        else
          place=$command:$position
        fi
        expected=$(\(function)_expects "$place")

        COMPREPLY=()
        while IFS= read -r match; do COMPREPLY+=("$match"); done < <(
          case $expected in
            file) compgen -f -- "$current" ;;
            folder) compgen -d -- "$current" ;;
            words*) compgen -W "${expected#words }" -- "$current" ;;
          esac
        )
        # Without this, a command gains a slash when a folder has the same name.
        if [[ $expected == words* ]]; then compopt +o filenames 2>/dev/null; fi
        return 0
      }

      complete -o filenames -F \(function) \(program.name)

      """
  }

  private func cases(for command: Command) -> [String] {
    var cases = [("\(command.name):options", ValueKind.choice(command.options.map(\.spelling)))]
    for option in command.options where option.placeholder != nil {
      let places = option.spellings.map { "\(command.name):\($0)" }
      cases.append((places.joined(separator: " | "), option.kind))
    }
    for (index, positional) in command.positionals.enumerated() {
      let position = positional.isRepeatable ? "[0-9]*" : String(index)
      cases.append(("\(command.name):\(position)", positional.kind))
    }
    return cases.map { "\($0)) echo '\(expectation($1))' ;;" }
  }

  private func expectation(_ kind: ValueKind) -> String {
    switch kind {
    case .text: "text"
    case .file: "file"
    case .folder: "folder"
    case .choice(let words): "words " + words.joined(separator: " ")
    }
  }
}

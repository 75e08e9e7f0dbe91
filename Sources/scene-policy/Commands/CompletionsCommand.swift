import Foundation

extension Command {
  static let completions = Command(
    name: "completions",
    summary: "Print a shell's completion script, or the manual page",
    discussion: "With `--format json` the output is an object with `version`, `kind` and `text`.",
    positionals: [
      Positional("KIND", .choice(Generated.Kind.allCases.map(\.rawValue)), help: "What to print")
    ],
    examples: [
      Example("completions bash > ~/.scene-policy.bash", "For bash; source it from ~/.bashrc"),
      Example("completions zsh > ~/.zfunc/_scene-policy", "For zsh, with ~/.zfunc in $fpath"),
      Example("completions fish > ~/.config/fish/completions/scene-policy.fish", "For fish"),
      Example("completions man > scene-policy.1", "Save the manual page"),
    ]
  ) { arguments in
    guard let kind = Generated.Kind(rawValue: arguments.positional("KIND")) else { return .usage }
    let text = kind.text(for: .scenePolicy)
    if arguments.format == .json {
      let encoder = JSONEncoder()
      encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
      let json = try encoder.encode(Generated(version: 1, kind: kind, text: text))
      Terminal.output.writeLine(String(decoding: json, as: UTF8.self))
    } else {
      Terminal.output.write(text)
    }
    return .success
  }
}

private struct Generated: Encodable {
  enum Kind: String, CaseIterable, Encodable {
    case bash, zsh, fish, man

    func text(for program: Program) -> String {
      switch self {
      case .bash: BashCompletion(program: program).script
      case .zsh: ZshCompletion(program: program).script
      case .fish: FishCompletion(program: program).script
      case .man: ManualPage(program: program).source
      }
    }
  }

  var version: Int
  var kind: Kind
  var text: String
}

import Foundation

/// The manual page, in roff.
struct ManualPage {
  let program: Program

  var source: String {
    let name = escaped(program.name)
    var lines = [
      ".TH \(name.uppercased()) 1 \"\" \"\(name) \(program.version)\" \"User Commands\"",
      ".nh", ".ad l",
      ".SH NAME", "\(name) \\- \(escaped(program.summary))",
      ".SH SYNOPSIS", ".nf",
    ]
    lines += program.listedCommands.map(synopsis)
    lines += [".fi", ".SH DESCRIPTION"] + paragraphs(program.discussion)
    lines += [".SH OPTIONS"] + Program.options.flatMap { entry($0.label, $0.explanation) }
    lines += [".SH COMMANDS"] + program.commands.flatMap(section)
    lines += [".SH LIMITS", escaped(Option.limitUnits)]
    lines += Option.limits.flatMap { entry($0.label, $0.explanation) }
    lines += [".SH EXIT STATUS"]
    lines += ExitStatus.allCases.flatMap { entry(String($0.rawValue), $0.meaning) }
    lines += [".SH ENVIRONMENT"]
    lines += entry("NO_COLOR", "When set and not empty, turns colour off")
    lines += entry("TERM", "When `dumb`, turns colour and progress off")
    return lines.joined(separator: "\n") + "\n"
  }

  private func synopsis(of command: Command) -> String {
    "\\fB\(escaped(program.name))\\fR \(escaped(command.synopsis))"
  }

  private func section(for command: Command) -> [String] {
    var lines = [".SS \(escaped(command.synopsis))", escaped(command.summary + ".")]
    if !command.discussion.isEmpty { lines += [".PP"] + paragraphs(command.discussion) }
    lines += command.positionals.flatMap { entry($0.name, $0.explanation) }
    for option in command.options where !option.isLimit && option.name != Option.help.name {
      lines += entry(option.label, option.explanation)
    }
    if command.options.contains(where: \.isLimit) {
      lines += [".PP", "It also takes the options under LIMITS."]
    }
    for example in command.examples {
      lines += [".PP", escaped(example.purpose + ":"), ".RS 2", ".nf"]
      lines += [escaped("\(program.name) \(example.arguments)"), ".fi", ".RE"]
    }
    return lines
  }

  private func entry(_ term: String, _ meaning: String) -> [String] {
    [".TP", "\\fB\(escaped(term))\\fR", escaped(meaning + ".")]
  }

  private func paragraphs(_ text: String) -> [String] {
    text.split(separator: "\n", omittingEmptySubsequences: false).flatMap { line -> [String] in
      if line.isEmpty { return [".PP"] }
      return line.hasPrefix(" ") ? [".nf", escaped(String(line)), ".fi"] : [escaped(String(line))]
    }
  }

  /// Dashes and quotes are spelt out, or roff would typeset ones that a shell does not accept.
  private func escaped(_ text: String) -> String {
    var result = text.hasPrefix(".") ? "\\&" : ""
    for scalar in text.unicodeScalars {
      switch scalar {
      case "\\": result += "\\e"
      case "-": result += "\\-"
      case "'": result += "\\(aq"
      case "\"": result += "\\(dq"
      case "`": result += "\\(ga"
      case "~": result += "\\(ti"
      case "^": result += "\\(ha"
      case _ where scalar.isASCII: result.unicodeScalars.append(scalar)
      default: result += String(format: "\\[u%04X]", scalar.value)
      }
    }
    return result
  }
}

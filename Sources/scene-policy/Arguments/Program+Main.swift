import Foundation
import PolicyHost

extension Program {
  /// Does what the process's arguments ask, and reports whatever goes wrong.
  func main() -> ExitStatus {
    // A closed pipe then shows as a failed write, whatever the parent did with the signal.
    signal(SIGPIPE, SIG_IGN)
    // So does a file that passes `ulimit -f`, and what was written of it can be removed.
    signal(SIGXFSZ, SIG_IGN)
    defer { Terminal.finish() }
    let words = Array(CommandLine.arguments.dropFirst())
    guard !words.isEmpty else {
      Terminal.error.write(HelpPage(program: self, for: Terminal.error).overview)
      return .usage
    }
    do {
      try Self.requireUTF8Arguments()
      return try perform(request(for: words))
    } catch let error as UsageError {
      Terminal.report(error.diagnostic)
      let page = HelpPage(program: self, for: Terminal.error)
      Terminal.error.write(page.reminder(for: command(named: words[0])))
      return .usage
    } catch let error as Diagnostic {
      Terminal.report(error)
      return .unusableInput
    } catch {
      Terminal.report(Diagnostic(Diagnostic.Code("system"), error.localizedDescription))
      return .unusableInput
    }
  }

  private func perform(_ request: Request) throws -> ExitStatus {
    switch request {
    case .help(let command):
      let page = HelpPage(program: self, for: Terminal.output)
      Terminal.output.write(command.map(page.text(for:)) ?? page.overview)
    case .version:
      Terminal.output.writeLine("\(name) \(version)")
    case .run(let command, let arguments):
      return try FileFailure.limitingSuggestions { try command.run(arguments) }
    }
    return .success
  }

  /// `CommandLine.arguments` replaces bad bytes, which would name another file or target.
  private static func requireUTF8Arguments() throws(UsageError) {
    for (index, word) in CommandLine.arguments.enumerated().dropFirst() {
      guard let raw = CommandLine.unsafeArgv[index], strcmp(raw, word) != 0 else { continue }
      throw UsageError("the argument \(word.quoted) is not valid UTF-8")
    }
  }
}

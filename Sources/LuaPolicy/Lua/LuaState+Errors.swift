import Foundation
internal import LuaSandbox
import SceneCore

// Turns what Lua reports into diagnostics.
extension LuaState {
  /// Lua keeps this many bytes of a path in a message.
  private static let shortPathLength = 59
  private static let longestMessage = 8 << 10

  /// The error for the limit that ended this unit, if one has.
  package var limitError: Diagnostic? {
    let help = "look for a function or metamethod that calls itself without end"
    switch sandbox_limit(raw) {
    case .none: return nil
    case .host: return hostLimit
    case .steps: return limits.exceeded(.steps, at: failurePlace)
    case .time: return limits.exceeded(.time, at: failurePlace)
    case .memory: return limits.exceeded(.memory, at: failurePlace)
    case .print: return limits.exceeded(.printSize, at: failurePlace)
    case .callDepth:
      return Diagnostic(
        .limitExceeded,
        "stack overflow: the call depth limit of \(SANDBOX_CALL_DEPTH) was exceeded",
        at: failurePlace, help: help)
    case .stack:
      return Diagnostic(
        .limitExceeded, "stack overflow: the stack size limit was exceeded", at: failurePlace,
        help: help + ", or for a very long list of arguments")
    }
  }

  /// The error of a load that failed, whose message is on top.
  func syntaxError(in path: String) -> Diagnostic {
    let file = SourcePlace(file: path)
    if let limitError { return limitError.placed(at: file) }
    let (place, message) = splitPlace(from: topMessage, likelyPath: path)
    if message.hasSuffix(#"near '<\27>'"#) { return Self.strayEscape(at: place ?? file) }
    return Diagnostic(.luaSyntax, message, at: place ?? file)
  }

  /// The error for an escape character outside a string or a comment.
  static func strayEscape(at place: SourcePlace) -> Diagnostic {
    Diagnostic(
      .luaSyntax, "unexpected escape character, as in a terminal's colour code", at: place,
      help: "if a program wrote this file, run it again with its colours off")
  }

  /// The error of a call that failed, whose message is on top.
  @inline(never)
  func runtimeError() -> Diagnostic {
    if let limitError { return limitError }
    if let bytes = bytes(at: -1),
      let known = thrown.last(where: { $0.text.utf8.elementsEqual(bytes) })
    {
      return known.diagnostic
    }
    let raisedAt = failurePlace
    let (place, message) = splitPlace(from: topMessage, likelyPath: raisedAt.file)
    return Diagnostic(.luaRuntime, message, at: place ?? raisedAt, help: help(for: message))
  }

  private var topMessage: String {
    guard let bytes = bytes(at: -1), !bytes.isEmpty else {
      return "an error was raised with no message"
    }
    let text = String(decoding: bytes.prefix(Self.longestMessage), as: UTF8.self)
    return bytes.count > Self.longestMessage ? text + "…" : text
  }

  /// Takes "path:line: " off a message. Long paths can shorten alike, so the likely one goes first.
  private func splitPlace(from text: String, likelyPath: String?) -> (SourcePlace?, String) {
    for path in (likelyPath.map { [$0] } ?? []) + paths {
      for shown in [path, Self.shortened(path)] where text.utf8.starts(with: (shown + ":").utf8) {
        let rest = text.utf8.dropFirst(shown.utf8.count + 1)
        let digits = rest.prefix { $0 >= UInt8(ascii: "0") && $0 <= UInt8(ascii: "9") }
        let message = rest.dropFirst(digits.count)
        guard let line = Int(String(decoding: digits, as: UTF8.self)),
          message.starts(with: ": ".utf8)
        else { continue }
        let place = SourcePlace(file: path, line: line)
        return (place, String(decoding: message.dropFirst(2), as: UTF8.self))
      }
    }
    return (nil, text)
  }

  private static func shortened(_ path: String) -> String {
    guard path.utf8.count > shortPathLength else { return path }
    return "..." + String(decoding: Array(path.utf8).suffix(shortPathLength - 3), as: UTF8.self)
  }

  /// A suggestion for a message such as "attempt to call a nil value (global 'activte')".
  private func help(for message: String) -> String? {
    guard message.hasSuffix("')"), let mark = message.range(of: " a nil value (global '") else {
      return nil
    }
    let name = String(message[mark.upperBound...].dropLast(2))
    var names: [String] = []
    for table in [SandboxTable.base, .globals] {
      sandbox_push_table(raw, table)
      pushNil()
      while rawNext(in: -2) {
        pop()
        if let key = string(at: -1), key != name { names.append(key) }
      }
      pop()
    }
    return Suggestion.closest(to: name, among: names.ordered(by: <)).map {
      "did you mean \($0.quoted)?"
    }
  }
}

import SceneCore

/// Refuses a misspelt variable while a policy loads. Lua reads one as nil, so `requires = signedin`
/// would leave a screen with no gate.
///
/// Code may still ask whether a name is defined, as in `if DEBUG then` or `limit = LIMIT or 3`.
final class UndefinedNames {
  static let ruleArgumentsHelp = """
    `scenes` and `system` exist only inside `function(event, scenes, system)`; \
    outside one, write `field "system"`
    """

  private var sources: [String: [UInt8]] = [:]
  /// For each file in which such a name has been read, its tokens, and their places by line.
  private var files: [String: (tokens: [LuaToken], lines: [Int: [Int]])] = [:]
  /// The sandbox's own `__index`, which says why there is no `io` or `os`.
  private let explainAbsence: LuaReference

  /// From now until ``allow(in:)``, it is an error to use the value of a name that is not defined.
  init(in lua: LuaState) {
    lua.pushBaseMetatable()
    lua.rawGet("__index", in: -1)
    explainAbsence = lua.popReference()
    lua.setFunctions(["__index": { [self] lua throws(Diagnostic) in try read(in: lua) }])
    lua.pop()
  }

  func add(_ source: [UInt8], path: String) { sources[path] = source }

  func allow(in lua: LuaState) {
    lua.pushBaseMetatable()
    lua.push(explainAbsence)
    lua.rawSet("__index", in: -2)
    lua.pop()
    files = [:]
  }

  private func read(in lua: LuaState) throws(Diagnostic) -> Int32 {
    guard let name = lua.string(at: 2) else { return 0 }
    lua.push(explainAbsence)
    lua.insert(at: 1)
    try lua.call(arguments: 2, results: 0)
    let place = lua.callerPlace()
    guard let path = place.file, let line = place.line, let (tokens, lines) = file(at: path) else {
      return 0
    }
    try lua.charge(lines[line]?.count ?? 0)
    let uses = (lines[line] ?? []).filter { tokens[$0].word == name }.map(tokens.use)
    guard uses.contains(.value), !uses.contains(.test) else { return 0 }
    try lua.charge(tokens.count)
    throw Diagnostic(
      .luaRuntime, "\(name.quoted) is not defined, so its value would be nil",
      help: help(for: name, among: tokens))
  }

  private func help(for name: String, among tokens: [LuaToken]) -> String {
    if name == "scenes" || name == "system" { return Self.ruleArgumentsHelp }
    return Suggestion.closest(to: name, among: tokens.compactMap(\.word).filter { $0 != name })
      .map { "did you mean \($0.quoted)?" } ?? "define it above this line, or put text in quotes"
  }

  private func file(at path: String) -> (tokens: [LuaToken], lines: [Int: [Int]])? {
    guard files[path] == nil, let source = sources[path] else { return files[path] }
    let tokens = LuaToken.tokens(in: source)
    var lines: [Int: [Int]] = [:]
    var line = 1
    var counted = 0
    for (index, token) in tokens.enumerated() {
      for offset in counted..<token.offset where source.endsLine(at: offset) { line += 1 }
      counted = token.offset
      lines[line, default: []].append(index)
    }
    files[path] = (tokens, lines)
    return files[path]
  }
}

extension [UInt8] {
  fileprivate func endsLine(at offset: Int) -> Bool {
    self[offset] == 0x0D || self[offset] == 0x0A && (offset == 0 || self[offset - 1] != 0x0D)
  }
}

extension [LuaToken] {
  fileprivate enum Use {
    case test, value
    /// A key, or an operand for which Lua has an error of its own.
    case other
  }

  fileprivate func use(ofNameAt index: Int) -> Use {
    func spelling(_ offset: Int) -> String {
      guard indices.contains(index + offset) else { return ";" }
      return switch self[index + offset].kind {
      case .word(let text), .symbol(let text): text
      case .string: "("
      }
    }
    let tests = ["if", "elseif", "while", "until", "not", "==", "~=", "type", "assert"]
    let before = spelling(-1) == "(" ? spelling(-2) : spelling(-1)
    let after = spelling(1) == ")" && spelling(-1) == "(" ? spelling(2) : spelling(1)
    if [".", ":"].contains(spelling(-1)) { return .other }
    if tests.contains(before) || ["and", "or", "then", "do", "==", "~="].contains(after) {
      return .test
    }
    let isLast = index + 1 == count || self[index + 1].word != nil
    return isLast || [",", ";", ")", "}"].contains(spelling(1)) ? .value : .other
  }
}

import SceneCore

/// Faults in the bodies of functions, which loading a policy does not run.
struct LuaSourceCheck {
  let path: String
  private let source: [UInt8]
  let tokens: [LuaToken]

  init(path: String, source: [UInt8]) {
    self.path = path
    self.source = source
    tokens = LuaToken.tokens(in: source)
  }

  /// The strings that follow the global `name`, as in `require "a"` and `require("a")`.
  func arguments(to name: String) -> [String] {
    uses(ofGlobal: name).compactMap(literalArgument).compactMap { tokens[$0].string }
  }

  /// Whether the global `name` is called, and is not the file's own.
  func calls(_ name: String) -> Bool {
    let uses = uses(ofGlobal: name)
    guard
      let first = uses.first(where: { index in
        token(index + 1)?.string != nil || token(index + 1)?.isSymbol("(", "{") == true
      })
    else { return false }
    // In `local policy = policy "a.lua"` the local starts after the call.
    return !uses.contains { index in
      index <= first && index != first - 2
        && ["local", "function"].contains(token(index - 1)?.word)
    }
  }

  func mentions(_ word: String) -> Bool { tokens.contains { $0.word == word } }

  /// This file, and those that can be read of the first `limit` modules that it leads to.
  func withModules(in folder: PolicyFolder, limit: Int = .max) -> [LuaSourceCheck] {
    var sources: [LuaSourceCheck] = []
    var pending = [self]
    var seen = Set<String>()
    while let source = pending.popLast() {
      sources.append(source)
      for name in source.arguments(to: "require") where seen.insert(name).inserted {
        guard seen.count <= limit, let module = try? folder.module(named: name) else { continue }
        pending.append(LuaSourceCheck(path: module.path, source: module.source))
      }
    }
    return sources
  }

  func diagnostic(
    _ code: Diagnostic.Code, _ message: String, severity: Diagnostic.Severity, at index: Int,
    help: String?
  ) -> Diagnostic {
    source.withUnsafeBufferPointer {
      JSONText($0, at: SourcePlace(file: path))
        .diagnostic(code, message, severity: severity, at: tokens[index].offset, help: help)
    }
  }

  func findings(limits: Limits) -> [Diagnostic] {
    var findings = Findings()
    func warn(_ code: Diagnostic.Code, _ message: String, at index: Int, help: String?) {
      findings.add(code) { diagnostic(code, message, severity: .warning, at: index, help: help) }
    }
    // Local names that hold an identifier. Scopes are not followed: any other binding ends one.
    var aliases: Set<String> = []
    for index in tokens.indices {
      guard let word = tokens[index].word else {
        if tokens[index].isSymbol("==", "~="), comparesIdentifier(at: index, aliases: aliases) {
          warn(
            .identifierCompared, "an identifier is an object, so it never equals a string",
            at: index, help: "compare its `.text`, or `event.target`")
        }
        continue
      }
      let isField = token(index - 1)?.isSymbol(".", ":") == true
      if word == "function" { aliases.subtract(parameters(after: index)) }
      if !isField, token(index + 1)?.isSymbol("=", ",") == true || token(index + 1)?.word == "in" {
        let isLocal = token(index - 1)?.word == "local" && token(index + 1)?.isSymbol("=") == true
        if isLocal, operand(from: index + 2, aliases: aliases) == .identifier {
          aliases.insert(word)
        } else if token(index + 1)?.isSymbol(",") != true {
          aliases.remove(word)
        }
      }
      guard isField ? word == "satisfies" || word == "where" : word == "predicate",
        let literal = literalArgument(after: index)
      else { continue }
      for found in predicateFindings(at: literal, limits: limits) {
        warn(found.code, found.message, at: literal, help: found.help)
      }
    }
    for (index, found) in SystemReasonCheck.findings(in: tokens) {
      warn(found.code, found.message, at: index, help: found.help)
    }
    for (token, message, help) in FieldUseCheck(tokens).findings {
      warn(.fieldAsValue, message, at: token, help: help)
    }
    return findings.all
  }

  private func predicateFindings(at index: Int, limits: Limits) -> [Diagnostic] {
    guard let format = tokens[index].string, format.utf8.count < 1 << 16 else { return [] }
    // What the arguments hold is not known, but the format parses only with as many as it takes.
    let marks = min(format.utf8.count { $0 == UInt8(ascii: "%") }, 16)
    for count in 0...marks {
      let arguments = [JSONValue](repeating: "value", count: count)
      guard let condition = try? Condition(format, arguments: arguments, limits: limits) else {
        continue
      }
      return ConditionCheck.findings(in: condition)
    }
    return []
  }

  private enum Operand {
    case identifier, string, other
  }

  private func comparesIdentifier(at index: Int, aliases: Set<String>) -> Bool {
    guard let start = startOfOperand(endingAt: index - 1) else { return false }
    let sides = [
      operand(from: start, aliases: aliases), operand(from: index + 1, aliases: aliases),
    ]
    return sides.contains(.identifier) && sides.contains(.string)
  }

  /// Knows a string, `a.b.c` and `identifier(…)`.
  private func operand(from start: Int, aliases: Set<String>) -> Operand {
    if token(start)?.string != nil { return .string }
    guard var last = token(start)?.word else { return .other }
    var end = start + 1
    while token(end)?.isSymbol(".") == true, let word = token(end + 1)?.word {
      // Keys of JSON values are the app's own.
      if ["payload", "user_info", "context", "query", "data"].contains(last) { return .other }
      last = word
      end += 2
    }
    let isPath = end > start + 1
    let isCall = !isPath && last == "identifier" && token(end)?.isSymbol("(") == true
    if isCall {
      guard let closer = partner(of: end, step: 1) else { return .other }
      end = closer + 1
    }
    guard token(end)?.isSymbol(".", ":", "[", "(", "..") != true,
      token(end)?.word != "and" || token(start - 1)?.isSymbol("=") != true
    else { return .other }
    if isCall || !isPath && aliases.contains(last) { return .identifier }
    let owner = isPath ? token(end - 3)?.word : nil
    guard let owner, ["event", "e", "ev", "activity"].contains(owner) else { return .other }
    return last == "identifier" ? .identifier : last == "target" || last == "url" ? .string : .other
  }

  private func startOfOperand(endingAt end: Int) -> Int? {
    var start = end
    if token(end)?.isSymbol(")") == true {
      guard let opener = partner(of: end, step: -1) else { return nil }
      start = opener - 1
    }
    while token(start - 1)?.isSymbol(".") == true, token(start - 2)?.word != nil { start -= 2 }
    return token(start - 1)?.isSymbol("..", ".", ":", "#") == true ? nil : start
  }

  /// The bracket that pairs with the one at `index`, if it is near.
  private func partner(of index: Int, step: Int) -> Int? {
    var depth = 0
    return stride(from: index, to: index + step * 100, by: step).first { position in
      if token(position)?.isSymbol("(") == true { depth += 1 }
      if token(position)?.isSymbol(")") == true { depth -= 1 }
      return depth == 0
    }
  }

  private func parameters(after index: Int) -> [String] {
    tokens[index...].prefix(100).prefix { !$0.isSymbol(")") }.compactMap(\.word)
  }

  /// The index of a string that is the whole first argument of the call at `index`.
  private func literalArgument(after index: Int) -> Int? {
    if token(index + 1)?.string != nil { return index + 1 }
    let isWhole =
      token(index + 1)?.isSymbol("(") == true && token(index + 2)?.string != nil
      && token(index + 3)?.isSymbol(",", ")") == true
    return isWhole ? index + 2 : nil
  }

  private func token(_ index: Int) -> LuaToken? {
    tokens.indices.contains(index) ? tokens[index] : nil
  }

  /// The indices of the tokens that are `name`, other than as a field or a method.
  private func uses(ofGlobal name: String) -> [Int] {
    tokens.indices.filter { tokens[$0].word == name && token($0 - 1)?.isSymbol(".", ":") != true }
  }
}

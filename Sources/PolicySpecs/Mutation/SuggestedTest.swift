import LuaPolicy
import PolicyProofs
import SceneCore

/// A test that passes with a policy and fails with one of its mutants.
package struct SuggestedTest: Sendable {
  /// The spec file at whose end it can be pasted.
  package let file: String
  package let lines: [String]

  package var text: String { lines.joined(separator: "\n") + "\n" }
}

/// Writes tests in the words of one spec file.
struct TestWriter {
  private let file: String
  /// Lua expressions for the policy, and for the `events` table.
  private let policy: String
  private let events: String

  init(file: String, source: [UInt8], policyPath: String) {
    self.file = file
    let tokens = LuaToken.tokens(in: source)
    func locals(named name: String?) -> Int {
      zip(tokens, tokens.dropFirst()).count {
        $1.word == name && ($0.word == "local" || $0.word == "function" || $0.isSymbol(","))
      }
    }
    func global(_ name: String) -> String { locals(named: name) == 0 ? name : "_G.\(name)" }
    let folder = FilePaths.folder(of: file)
    let real = FilePaths.real(policyPath)
    // `local NAME = policy "…"`, outside every block.
    let declared = tokens.indices.dropLast(4).first { index in
      guard tokens[index].word == "local", tokens[index + 2].isSymbol("="),
        tokens[index + 3].word == "policy", let path = tokens[index + 4].string
      else { return false }
      return tokens.dropFirst(index + 5).first?.isSymbol(":", ".") != true
        && FilePaths.real(FilePaths.resolve(path, from: folder)) == real
        && !["event", "scenes"].contains(tokens[index + 1].word)
        && LuaSyntax.parse(Array(tokens[..<index])) != nil
        && tokens.indices.count {
          tokens[$0].word == tokens[index + 1].word && $0 > 0 && tokens[$0 - 1].word == "local"
        } == 1
    }
    let path = Self.path(
      to: real ?? policyPath, from: FilePaths.real(folder.isEmpty ? "." : folder))
    policy =
      declared.flatMap { tokens[$0 + 1].word }
      ?? "\(global("policy"))(\(path.luaLiteral))"
    events = global("events")
  }

  private static func path(to target: String, from folder: String?) -> String {
    guard let folder else { return target }
    let start = folder.split(separator: "/")
    let end = target.split(separator: "/")
    let shared = zip(start, end).prefix { $0 == $1 }.count
    return (start[shared...].map { _ in ".." } + end[shared...]).joined(separator: "/")
  }

  func test(of witness: Witness, for mutant: Mutant) -> SuggestedTest {
    var fields = witness.event.object ?? [:]
    let kind = fields["kind"]?.string.flatMap(Event.Kind.init) ?? .notification
    fields["kind"] = nil
    let short = fields.count == 1 ? fields[kind.shorthand.rawValue] : nil
    var body = [
      "local event = \(events).\(kind) \((short ?? .object(fields)).luaLiteral)"
    ]
    if !witness.scenes.isEmpty {
      let scenes = witness.scenes.map { $0.briefJSON.luaLiteral }
      body +=
        scenes.count == 1
        ? ["local scenes = { \(scenes[0]) }"]
        : ["local scenes = {"] + scenes.map { "  \($0)," } + ["}"]
    }
    let call = "\(policy):decide(event\(witness.scenes.isEmpty ? "" : ", scenes"))"
    body +=
      witness.assertions.isEmpty
      ? ["assert.has_error(function() \(call) end)"]
      : ["local decision = \(call)"] + witness.assertions
    // A `#` would begin a tag.
    let words = mutant.name.replacing("#", with: "# ").replacing("\"", with: "'")
    let name = "notices: \(words)".luaLiteral
    return SuggestedTest(
      file: file, lines: ["it(\(name), function()"] + body.map { "  " + $0 } + ["end)"])
  }
}

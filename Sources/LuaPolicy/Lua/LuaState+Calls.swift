internal import LuaSandbox
import SceneCore

extension LuaState {
  /// For ``call(arguments:results:)``: keep every result.
  package static let allResults: Int32 = -1

  /// Compiles Lua text and pushes it as a function. On failure nothing is pushed.
  ///
  /// A byte order mark and a first line that starts with `#` are skipped.
  package func load(_ source: [UInt8], path: String) throws(Diagnostic) {
    let source = rewriteSource?(source, path) ?? source
    var text = source.dropFirst(source.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)
    if text.first == UInt8(ascii: "#") { text = text.drop { $0 != UInt8(ascii: "\n") } }
    // These are the signatures of Lua and of LuaJIT.
    if text.starts(with: "\u{1B}Lua".utf8) || text.starts(with: "\u{1B}LJ".utf8) {
      throw Diagnostic(
        .luaSyntax, "this is compiled Lua, and only text can be loaded",
        at: SourcePlace(file: path), help: "use the source file instead")
    }
    // Lua would take any text that starts with an escape character for compiled code.
    if text.first == 0x1B { throw Self.strayEscape(at: SourcePlace(file: path, line: 1)) }
    if !paths.contains(path) { paths.append(path) }
    let loaded = text.withUnsafeBytes { bytes in
      let start = bytes.baseAddress?.assumingMemoryBound(to: CChar.self)
      return sandbox_load(raw, start, bytes.count, "@" + path)
    }
    guard loaded else {
      defer { pop() }
      throw syntaxError(in: path)
    }
    if let lineCounts {
      do throws(Diagnostic) {
        lineCounts.add(try executableLines(at: -1), in: path)
      } catch {
        pop()
        throw error
      }
    }
  }

  package func load(_ source: String, path: String) throws(Diagnostic) {
    try load(Array(source.utf8), path: path)
  }

  /// Pops a function and its arguments, calls it, and pushes its results; on failure, nothing.
  package func call(arguments: Int32, results: Int32) throws(Diagnostic) {
    assert(top > arguments)
    if sandbox_call(raw, arguments, results) { return }
    defer { pop() }
    throw runtimeError()
  }
}

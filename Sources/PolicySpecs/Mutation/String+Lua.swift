import PolicyText
import SceneCore

extension String {
  /// This text as a Lua string. Lua reads the escapes that `printable` writes.
  package var luaLiteral: String {
    let escaped = escaping("\\\"")
    return "\"\(escaped.printable)\""
  }

  /// Whether it is letters, digits and `_`, with no digit first.
  package var isLuaName: Bool { utf8.first?.isASCIIDigit == false && utf8.allSatisfy(\.isInName) }
}

import SceneCore

extension JSONValue {
  private static let keywords: Set<String> = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in",
    "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
  ]

  /// What this value reads as once it has been a Lua table: nulls are gone, and an empty list is an
  /// empty object. Nil if Lua cannot hold it.
  var throughLua: JSONValue? {
    switch self {
    case .null, .bool, .integer, .string: return self
    case .bigInteger: return nil
    case .double(let number): return number.isFinite ? self : nil
    case .array(let elements):
      let kept = elements.compactMap(\.throughLua).filter { !$0.isNull }
      return kept.count < elements.count ? nil : kept.isEmpty ? [:] : .array(kept)
    case .object(let members):
      let present = members.filter { !$0.value.isNull }
      let kept = present.compactMap { key, value in value.throughLua.map { (key, $0) } }
      return kept.count < present.count ? nil : .object(JSONObject(unique: kept))
    }
  }

  /// Lua source on one line, for a value that ``throughLua`` gave.
  var luaLiteral: String {
    func table(_ parts: [String]) -> String {
      parts.isEmpty ? "{}" : "{ \(parts.joined(separator: ", ")) }"
    }
    switch self {
    case .null: return "nil"
    case .integer(.min): return "math.mininteger"
    case .bool, .integer, .bigInteger: return description
    case .double(let number): return "\(number)"
    case .string(let text): return text.luaLiteral
    case .array(let elements): return table(elements.map(\.luaLiteral))
    case .object(let members):
      return table(members.map { "\(Self.luaKey($0.key)) = \($0.value.luaLiteral)" })
    }
  }

  private static func luaKey(_ key: String) -> String {
    key.isLuaName && !keywords.contains(key) ? key : "[\(key.luaLiteral)]"
  }
}

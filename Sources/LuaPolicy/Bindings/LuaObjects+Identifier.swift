import SceneCore

extension LuaObjects {
  private static let identifierFields = FieldTable<Identifier.Field?>(
    "an identifier", Identifier.Field.allCases.map { ($0.rawValue, $0) } + [("satisfies", nil)])

  func installIdentifiers(in lua: LuaState) {
    lua.define("identifier") { [self] lua throws(Diagnostic) in
      push(identifier: try target(at: 1, of: "identifier", in: lua), in: lua)
      return 1
    }

    let satisfies = method(in: lua) { [self] lua throws(Diagnostic) in
      _ = try receiver(.identifier, of: "satisfies", in: lua)
      let identifier = try parsed(at: 1, in: lua)
      let condition = try condition(at: 2, "the argument of `satisfies`", in: lua)
      var evaluation = evaluation(of: .string(identifier.text), in: lua)
      if condition.readsKeyPaths {
        try condition.checkFields(
          Identifier.fieldNames + ["identifier", "length"], of: "an identifier")
        var root = identifier.json.object ?? [:]
        for field in Identifier.furtherFields { root[field.rawValue] = identifier[field] }
        root["identifier"] = .object(root)
        root["length"] = .integer(identifier.text.utf16.count)
        evaluation.root = .object(root)
      }
      lua.push(try condition.evaluate(&evaluation))
      return 1
    }

    define(
      .identifier, in: lua,
      [
        "__index": { [self] lua throws(Diagnostic) in
          guard let field = try Self.identifierFields.field(in: lua) else {
            lua.push(satisfies)
            return 1
          }
          try push(field, of: parsed(at: 1, in: lua), in: lua)
          return 1
        },
        "__tostring": { lua in
          lua.pushUserValue(of: 1)
          return 1
        },
        "__eq": { [self] lua in
          lua.push(haveSameText(.identifier, in: lua))
          return 1
        },
        "__concat": { [self] lua throws(Diagnostic) in
          let joined = try piece(at: 1, in: lua) + piece(at: 2, in: lua)
          try lua.charge(joined.count / 64)
          joined.withUnsafeBufferPointer(lua.push(bytes:))
          return 1
        },
      ])
  }

  private func push(_ field: Identifier.Field, of identifier: Identifier, in lua: LuaState)
    throws(Diagnostic)
  {
    guard field == .segments else { return try lua.push(json: identifier[field]) }
    let segments = identifier.segments
    try lua.charge(segments.count)
    lua.pushTable(items: segments.count)
    for (index, segment) in segments.enumerated() {
      lua.push(segment)
      lua.rawSet(index + 1, in: -2)
    }
    lua.markAsArray(count: segments.count)
  }

  func push(identifier text: String?, in lua: LuaState) {
    lua.push(text)
    if text != nil { lua.push(LuaObject(kind: Kind.identifier.rawValue), takingUserValue: true) }
  }

  /// A target as an argument: a string, an identifier, or nil.
  package func target(at index: Int32, of function: StaticString, in lua: LuaState)
    throws(Diagnostic) -> String?
  {
    try targetBytes(at: index, of: function, in: lua).map { String(decoding: $0, as: UTF8.self) }
  }

  /// The same, as valid UTF-8 that lives as long as the argument does.
  func targetBytes(at index: Int32, of function: StaticString, in lua: LuaState) throws(Diagnostic)
    -> Bytes?
  {
    if let bytes = lua.bytes(at: index) {
      if bytes.count > 256 { try chargeForTarget(size: bytes.count, in: lua) }
      if !bytes.isASCII {
        _ = try lua.requireString(at: index, "the target given to `\(function)`")
      }
      return bytes
    }
    guard !lua.type(at: index).isNil else { return nil }
    guard handle(of: .identifier, at: index, in: lua) != nil else {
      throw lua.wrongType(
        at: index, "the target given to `\(function)`", expected: "a string or an identifier")
    }
    let text = textBytes(of: index, in: lua)
    try lua.charge(text.count / 16)
    return text
  }

  /// Taking a target apart needs many times its size, outside Lua's own memory.
  private func chargeForTarget(size: Int, in lua: LuaState) throws(Diagnostic) {
    guard size <= lua.limits.eventSize else {
      throw lua.limits.exceeded(.eventSize).within("a target")
    }
    try lua.charge(size / 16)
  }

  /// Whether both arguments of `__eq` are of `kind` and carry the same text.
  func haveSameText(_ kind: Kind, in lua: LuaState) -> Bool {
    guard handle(of: kind, at: 1, in: lua) != nil, handle(of: kind, at: 2, in: lua) != nil else {
      return false
    }
    for index: Int32 in 1...2 { lua.pushUserValue(of: index) }
    return lua.rawEqual(-1, -2)
  }

  private func parsed(at index: Int32, in lua: LuaState) throws(Diagnostic) -> Identifier {
    let text = textBytes(of: index, in: lua)
    try lua.charge(text.count / 4)
    if let identifier, identifier.text.withBytes({ $0.count == text.count && $0.hasPrefix(text) }) {
      return identifier
    }
    let parsed = environment.identifier(String(decoding: text, as: UTF8.self))
    identifier = parsed
    return parsed
  }

  private func piece(at index: Int32, in lua: LuaState) throws(Diagnostic) -> [UInt8] {
    if let bytes = lua.bytes(at: index) { return Array(bytes) }
    if let digits = lua.numberText(at: index) { return digits }
    guard handle(of: .identifier, at: index, in: lua) != nil else {
      throw Diagnostic(.wrongType, "an identifier cannot be joined with \(lua.describe(at: index))")
    }
    return Array(text(of: index, in: lua).utf8)
  }
}

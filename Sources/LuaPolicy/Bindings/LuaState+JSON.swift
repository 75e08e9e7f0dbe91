import SceneCore

// JSON values are plain tables in Lua. One made from an array carries a note of its length, so that
// it is still an array when it is empty, and keeps its nulls.
extension LuaState {
  /// Pushes a fresh copy. A whole number beyond 64 bits becomes its digits, to stay exact.
  package func push(json value: JSONValue) throws(Diagnostic) {
    switch value {
    case .null: pushNil()
    case .bool(let flag): push(flag)
    case .integer(let number): push(number)
    case .double(let number): push(number)
    case .string(let text), .bigInteger(let text):
      if text.utf8.count > 256 { try charge(text.utf8.count / 64) }
      push(text)
    case .array(let elements):
      try beginTable(items: elements.count, fields: 0)
      for index in elements.indices {
        try push(json: elements[index])
        rawSet(index + 1, in: -2)
      }
      setArrayNote(ArrayNote(elements), at: -1)
    case .object(let members):
      try beginTable(items: 0, fields: members.count)
      try setFields(members)
    }
  }

  /// Adds `members` to the table on top.
  package func setFields(_ members: JSONObject) throws(Diagnostic) {
    for index in members.indices {
      push(members[index].key)
      try push(json: members[index].value)
      rawSet(in: -3)
    }
  }

  private func beginTable(items: Int, fields: Int) throws(Diagnostic) {
    try charge(1 + items + fields)
    try reserve(3)
    pushTable(items: items, fields: fields)
  }

  /// The plain Lua value at `index` as JSON. `name` is what messages call it.
  ///
  /// Pass `objects` to let a scene stand for its id and an identifier for its text.
  package func json(at index: Int32, named name: String = "the value", objects: LuaObjects? = nil)
    throws(Diagnostic) -> JSONValue
  {
    var reader = ValueReader(self, objects: objects, name: name, limit: .fileSize)
    return try reader.json(at: index)
  }

  /// A string that is valid UTF-8, or an error that says what `name` should have been.
  package func requireString(at index: Int32, _ name: @autoclosure () -> String) throws(Diagnostic)
    -> String
  {
    if let text = string(at: index) { return text }
    throw type(at: index) == .string
      ? Diagnostic(.invalidValue, "\(name()) is not valid UTF-8")
      : wrongType(at: index, name(), expected: "a string")
  }

  package func wrongType(at index: Int32, _ name: String, expected: String, help: String? = nil)
    -> Diagnostic
  {
    Diagnostic(.wrongType, "\(name) must be \(expected), not \(describe(at: index))", help: help)
  }

  /// "a table", "nil", "an event": for messages.
  package func describe(at index: Int32) -> String {
    let name = typeName(at: index)
    return type(at: index).isNil ? name : ("aeiou".contains(name.prefix(1)) ? "an " : "a ") + name
  }
}

import SceneCore

/// Finds the field that Lua asks an object for, without making a `String`.
package final class FieldTable<Field: Sendable>: Sendable {
  private let owner: String
  private let names: [String]
  private let fields: [Field]
  private let places: ByteTable

  /// `owner` is what messages call the object, such as "an event".
  package init(_ owner: String, _ fields: [(name: String, field: Field)]) {
    self.owner = owner
    self.names = fields.map(\.name)
    self.fields = fields.map(\.field)
    places = fields.indices.reduce(into: ByteTable()) { $0.insert(fields[$1].name, value: $1) }
  }

  convenience init(_ owner: String) where Field: RawRepresentable<String> & CaseIterable {
    self.init(owner, Field.allCases.map { ($0.rawValue, $0) })
  }

  /// The field that an `__index` call names.
  package func field(in lua: LuaState) throws(Diagnostic) -> Field {
    guard let name = lua.bytes(at: 2), let place = places.value(for: name) else {
      throw unknown(lua)
    }
    return fields[place]
  }

  @inline(never)
  private func unknown(_ lua: LuaState) -> Diagnostic {
    guard let name = lua.repairedString(at: 2) else {
      return Diagnostic(
        .unknownKey, "\(owner) cannot be indexed with \(lua.describe(at: 2))",
        help: "its fields are \(names.listed(joinedBy: "and"))")
    }
    return Diagnostic(
      .unknownKey, "\(owner) has no field \(name.quoted)",
      help: Suggestion.help(for: name, among: names))
  }
}

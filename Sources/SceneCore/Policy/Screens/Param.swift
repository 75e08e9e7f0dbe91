/// A typed value with a name: one of a screen's params, or a key of the app's context.
package struct Param: Sendable, Hashable {
  package var name: String
  package var type: ValueType
  /// What it is when it is absent. Null if it has no default.
  package var fallback = JSONValue.null
  /// The query item that gives it, if that has another name.
  package var from: String?

  package init(name: String, type: ValueType) {
    self.name = name
    self.type = type
  }

  /// Reads a table of them, and puts them in order of name.
  ///
  /// - Parameter keys: Those that one may have beside `type` and `one_of`.
  package static func list(_ table: JSONNode, keys: [String]) throws(Diagnostic) -> [Param] {
    var params: [Param] = []
    for (name, node) in try table.members() {
      if node.value.object != nil {
        try node.checkKeys(["type", "one_of"] + keys, in: node.pathText.quoted)
      }
      var param = Param(name: name, type: try ValueType(node))
      param.from = try node["from"]?.string()
      if let given = node["default"] {
        guard param.type.count != .list else {
          throw given.diagnostic(
            .invalidValue, "\(name.quoted) is a list, which is empty when it is absent",
            help: "leave its `default` out")
        }
        guard let value = param.type.converting(given.value) else {
          throw given.diagnostic(
            .wrongType,
            "the default of \(name.quoted) must be \(param.type.phrase), not \(given.value)")
        }
        param.type.count = .one
        param.fallback = value
      }
      params.append(param)
    }
    return params.ordered { $0.name.precedesByBytes($1.name) }
  }

  package var isRequired: Bool { type.count == .one && fallback.isNull }
  package var queryName: String { from ?? name }
}

extension [Param] {
  package subscript(name: String) -> Param? { first { $0.name.hasSameBytes(as: name) } }

  /// Whether each member of `object` is one of these, with a value that plainly has its type.
  @_optimize(speed) @inline(never) func plainlyDescribe(_ object: JSONObject) -> Bool {
    object.members.allSatisfy { member in
      indices.contains {
        self[$0].name.hasSameBytes(as: member.key) && self[$0].type.plainlyDescribes(member.value)
      }
    }
  }

  /// The form that ``Param/list(_:keys:)`` reads.
  package var json: JSONValue {
    let members = map { param -> JSONObject.Element in
      let table = JSONValue.compact([
        "type": .string(param.type.name),
        "one_of": param.type.choices.isEmpty ? .null : JSONValue(param.type.choices),
        "default": param.fallback, "from": JSONValue(param.from),
      ])
      return (param.name, table.object?.count == 1 ? .string(param.type.name) : table)
    }
    return .object(JSONObject(unique: members))
  }
}

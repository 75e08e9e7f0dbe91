extension Choice {
  package var json: JSONValue {
    .object(
      JSONObject(members: [
        .init("action", .string(action.rawValue)),
        .init("scene", JSONValue(scene)),
        .init("configuration", JSONValue(configuration)),
        .init("reason", .string(reason.rawValue)),
        .init("tie", .bool(isTie)),
        .init("candidates", JSONValue(candidates)),
      ]))
  }
}

extension Decision {
  /// The line that `run --format json` prints, as a value.
  package func json(source: SourcePlace?) -> JSONValue {
    let line = source?.file.map { SourcePlace(file: $0, line: source?.line).description }
    return .object(
      JSONObject(members: [
        .init("version", .integer(JSONOutput.version)),
        .init("source", JSONValue(line)),
        .init("kind", .string(kind.rawValue)),
        .init("target", JSONValue(target)),
        .init("action", .string(action.rawValue)),
        .init("scene", JSONValue(scene)),
        .init("configuration", JSONValue(configuration)),
        .init("reason", .string(reason.rawValue)),
        .init("rule", JSONValue(rule)),
        .init("tie", .bool(isTie)),
        .init("candidates", JSONValue(candidates)),
        .init("data", data ?? .null),
        .init("also", .array(also.map(\.json))),
        .init("subject", JSONValue(subject?.rawValue)),
        .init("via", .array(via.map(\.json))),
        .init("system", system.json),
        .init("warnings", .array(warnings.map(\.json))),
      ]))
  }
}

extension Decision: CustomStringConvertible {
  /// The decision as one line of JSON, as the command line prints it.
  public var description: String { json(source: nil).description }
}

extension Decision.Step {
  package static let keys = ["action", "scene", "configuration", "data", "subject"]

  package var json: JSONValue {
    [
      "action": .string(action.rawValue), "scene": JSONValue(scene),
      "configuration": JSONValue(configuration), "data": data ?? .null,
      "subject": JSONValue(subject?.rawValue),
    ]
  }
}

extension Decision.Hop {
  package var json: JSONValue { ["rule": .string(rule), "target": .string(target)] }
}

extension JSONObject.Member {
  fileprivate init(_ key: String, _ value: JSONValue) { self.init(key: key, value: value) }
}

extension Choice {
  package var json: JSONValue {
    var writer = JSONWriter()
    writer.write(self)
    return writer.value
  }
}

extension Decision {
  /// The line that `run --format json` prints, as a value.
  package func json(source: SourcePlace?) -> JSONValue {
    var writer = JSONWriter()
    writer.write(self, source: source)
    return writer.value
  }
}

extension Decision: CustomStringConvertible {
  /// The decision as one line of JSON, as the command line prints it.
  public var description: String {
    var writer = JSONWriter()
    writer.write(self, source: nil)
    return writer.text
  }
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

// A replay writes millions of these, so they go straight to bytes, and values are read back from them.
extension JSONWriter {
  fileprivate var value: JSONValue {
    (try? JSONNode.reading(bytes, limits: .deepest) { node, _ in node.value }) ?? .null
  }

  package mutating func write(_ decision: Decision, source: SourcePlace?) {
    begin(source: source)
    raw(",\"kind\":")
    write(decision.kind.rawValue)
    raw(",\"target\":")
    write(decision.target)
    raw(",")
    write(decision.choice, by: decision.rule)
    raw(",\"data\":")
    if let data = decision.data { write(data) } else { raw("null") }
    raw(",\"also\":")
    if decision.also.isEmpty { raw("[]") } else { write(.array(decision.also.map(\.json))) }
    raw(",\"subject\":")
    if let subject = decision.subject { write(subject.rawValue) } else { raw("null") }
    raw(",\"via\":")
    if decision.via.isEmpty { raw("[]") } else { write(.array(decision.via.map(\.json))) }
    raw(",\"system\":")
    write(decision.system)
    raw(",\"warnings\":")
    if decision.warnings.isEmpty { raw("[]") } else { write(.array(decision.warnings.map(\.json))) }
    raw("}")
  }

  /// The line for an event that could not be read or decided.
  package mutating func write(failure: Diagnostic, source: SourcePlace?) {
    begin(source: source)
    raw(",\"action\":\"error\",\"error\":")
    write(failure.json)
    raw("}")
  }

  private mutating func write(_ choice: Choice, by rule: String?) {
    writeOutcome(of: choice)
    raw(",\"rule\":")
    write(rule)
    writeCandidates(of: choice)
  }

  fileprivate mutating func write(_ choice: Choice) {
    raw("{")
    writeOutcome(of: choice)
    writeCandidates(of: choice)
    raw("}")
  }

  private mutating func begin(source: SourcePlace?) {
    raw("{\"version\":")
    write(JSONOutput.version)
    raw(",\"source\":")
    guard let file = source?.file else { return raw("null") }
    raw("\"")
    escape(file)
    if let line = source?.line {
      raw(":")
      write(line)
    }
    raw("\"")
  }

  private mutating func writeOutcome(of choice: Choice) {
    raw("\"action\":")
    write(choice.action.rawValue)
    raw(",\"scene\":")
    write(choice.scene)
    raw(",\"configuration\":")
    write(choice.configuration)
    raw(",\"reason\":")
    write(choice.reason.rawValue)
  }

  private mutating func writeCandidates(of choice: Choice) {
    raw(choice.isTie ? ",\"tie\":true,\"candidates\":[" : ",\"tie\":false,\"candidates\":[")
    for index in choice.candidates.indices {
      if index > 0 { raw(",") }
      write(choice.candidates[index])
    }
    raw("]")
  }
}

import SceneCore

// A replay writes millions of these lines, so they go straight to bytes. A test holds them to
// `Decision.json(source:)`.
extension JSONWriter {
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

  private mutating func write(_ choice: Choice) {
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

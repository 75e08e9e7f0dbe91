import PolicyHost
import TestSupport
import Testing
import ToolSupport

@Suite struct AuditCommandTests {
  private static let policy = """
    scene "Main" { prefers = "SELF BEGINSWITH 'n://main'" }
    scene "Editor" { can = false, opens_for = "SELF BEGINSWITH 'n://doc'" }
    rule "locked" { on = "shortcut", when = "context.locked == YES", decide = ignore() }
    rule "tab" { on = "intent", decide = function(e) return keep { tab = e.identifier.query.tab } end }
    rule "text" { on = "activity", when = "SELF CONTAINS 'mode=edit'", decide = ignore() }
    """
  private static let mains =
    "[{'id': 'A', 'configuration': 'Main'}, {'id': 'B', 'configuration': 'Main'}]"

  private func line(_ event: String, scenes: String = mains, _ more: String = "") throws -> String {
    try JSONValue.relaxed("{'scenes': \(scenes), 'event': {\(event)}, \(more)}").description + "\n"
  }

  private func audit(_ log: String, named name: String = "log.jsonl") throws -> (
    json: JSONValue, result: ProcessResult
  ) {
    let result = try TemporaryFolder(["p.lua": Self.policy, name: log])
      .run("audit", "p.lua", name, "--format", "json")
    return (try JSONValue(parsing: result.output), result)
  }

  @Test func findsDriftInTheKeysThatARecordHas() throws {
    let event = "'kind': 'url', 'url': 'n://main'"
    let (json, result) = try audit(
      line(event, "'expected': {'scene': 'A', 'system': {'tie': true}, 'later': 1}, 'app': 2")
        + line(event, "'expected': {'scene': 'B'}") + line(event, "'expected': {'data': {}}")
        + line(event)
        + line(
          event, scenes: "[{'id': 'A', 'configuration': 'Gone'}]", "'expected': {'scene': 'A'}"))
    #expect(result.status == 1 && json["records"] == 5 && json["unchecked"] == 1)
    let drift = try #require(json["drift"]?.array)
    #expect(drift.map { $0["line"] } == [2, 3, 5] && drift.allSatisfy { $0["code"] == "drift" })
    #expect(drift.first?["message"] == #"`scene` was "B" and is now "A""#)
  }

  @Test(arguments: [
    ("'kind': 'shortcut', 'type': 't'", "context.locked", true),
    ("'kind': 'shortcut', 'type': 't'", "context", true),
    ("'kind': 'shortcut', 'type': 't'", "context.other", false),
    ("'kind': 'intent', 'type': 'n://x?tab=REDACTED'", "identifier.query.tab", true),
    ("'kind': 'intent', 'type': 'n://x?key=REDACTED'", "identifier.query.key", false),
    ("'kind': 'url', 'url': 'n://main?key=REDACTED'", "identifier.query.key", false),
    (
      "'kind': 'activity', 'activity': {'type': 't', 'target': 'n://x?mode=REDACTED'}",
      "identifier.query.mode", true
    ),
  ])
  func aRedactedReadIsNoDrift(event: String, redacted: String, isUnverifiable: Bool) throws {
    let (json, result) = try audit(
      line(event, "'redacted': ['\(redacted)'], 'expected': {'action': 'ignore'}"))
    #expect(json["unverifiable"] == (isUnverifiable ? 1 : 0))
    #expect(result.status == (isUnverifiable ? 0 : 1))
  }

  @Test(arguments: [["run", "p.lua"], ["diff", "p.lua", "p.lua"]])
  func aReplayWarnsOfARedactedRead(command: [String]) throws {
    let log = try ["context.other", "context.locked"].map {
      try line("'kind': 'shortcut', 'type': 't'", "'redacted': ['\($0)']")
    }
    let result = try TemporaryFolder(["p.lua": Self.policy, "log.jsonl": log.joined()])
      .shell(
        "scene-policy \(command.joined(separator: " ")) log.jsonl 2>&1 | grep 'record redacted'")
    #expect(result.outputLines.count == 1 && result.output.hasPrefix("log.jsonl:2"))
  }

  @Test func comparesTheDeviceWithTheModel() throws {
    let opened = "'opened': {'id': 'N', 'configuration': 'Editor'}"
    let (json, result) = try audit(
      line("'kind': 'url', 'url': 'n://main', 'delivered_to': 'A'")
        + line("'kind': 'url', 'url': 'n://main', 'delivered_to': 'B'")
        + line("'kind': 'url', 'url': 'n://doc', \(opened)")
        + line("'kind': 'url', 'url': 'n://doc', \(opened)", scenes: "[]")
        + line("'kind': 'command', 'type': 't', 'delivered_to': 'B'") + line("'kind': 'launch'")
        + line("'kind': 'launch', \(opened)"))
    let device = """
      {'agreed': 2, 'tie': 1, 'disagreed': 1, 'reasons': {
        'prefers': {'agreed': 1, 'tie': 1, 'disagreed': 0},
        'can': {'agreed': 0, 'tie': 0, 'disagreed': 1},
        'no-scene': {'agreed': 1, 'tie': 0, 'disagreed': 0}}}
      """
    #expect(try json["device"] == .relaxed(device) && result.status == 0)
  }

  @Test func aTornLineLosesOnlyItself() throws {
    let whole = try DecisionRecorder(policy: Policy(lua: Self.policy)).decide(.launch).record
      .description
    for length in 1..<whole.count {
      let torn = String(whole.prefix(length))
      for lines in [[torn, whole, whole], [whole, torn, whole], [whole, whole, torn]] {
        let file = SourceFile(path: "app.log", bytes: Array(lines.joined(separator: "\n").utf8))
        let stream = EventStream(file, limits: Limits())
        let read = (0..<4).map { _ in (try? stream.nextRecord()) != nil }
        #expect(read == lines.map { $0 == whole } + [false], "\(lines)")
      }
    }
  }

  @Test func benchTimesWhatIsLeftOfATornLog() throws {
    let whole = try line("'kind': 'launch'")
    let folder = try TemporaryFolder([
      "p.lua": Self.policy, "log.jsonl": whole + whole + whole.prefix(20),
    ])
    let result = try folder.run("bench", "p.lua", "log.jsonl", "--duration", "0.01s")
    #expect(result.status == 2 && result.output.hasPrefix("2 decisions, "))
    #expect(result.error.components(separatedBy: "log.jsonl:3").count == 2)
  }

  @Test func aSceneThatTheRecordLacksIsNoDisagreementOfTheDevice() throws {
    let event = "'kind': 'launch', 'delivered_to': 'Z'"
    let (json, result) = try audit(line(event) + line(event, "'expected': {'scene': 'Z'}"))
    #expect(
      json["errors"] == 1 && json["drift"]?.array?.count == 1 && json["device"]?["disagreed"] == 0)
    #expect(result.status == 2 && result.error.contains("log.jsonl:1: error: `delivered_to` names"))
  }

  /// The records' policy took any tab, so their stand-ins say nothing of a policy that lists them.
  @Test(arguments: [
    (":tab<details|x>", "tab", "unverifiable"), (":tab<all|x>", "tab", "drift"),
    (":tab", "page", "drift"),
  ])
  func aDifferenceThatOnlyAStandInMakesIsNoDrift(capture: String, key: String, verdict: String)
    throws
  {
    func policy(_ capture: String, key: String) -> String {
      "scene 'Main' {} rule 'r' { route = 'n://p/\(capture)', decide = keep { \(key) = field 'params.tab' } }"
    }
    let record = DecisionRecorder(policy: try Policy(lua: policy(":tab", key: "tab")))
      .decide(.notification(target: "n://p/details")).record
    let result = try TemporaryFolder(["p.lua": policy(capture, key: key), "log": "\(record)\n"])
      .run("audit", "p.lua", "log")
    #expect(result.output.contains("0 as recorded, 1 \(verdict)"), "\(result)")
  }

  @Test func anEventAndARecordHaveOneLimitOnNesting() throws {
    let deep = String(repeating: "[", count: 200) + String(repeating: "]", count: 200)
    for text in [#"{"aps": {}, "a": \#(deep)}"#, #"{"scenes": [], "event": {"a": \#(deep)}}"#] {
      let result = try TemporaryFolder(["p.lua": Self.policy, "e.json": text]).run(
        "run", "p.lua", "e.json")
      #expect(result.error.contains("nesting depth limit of 128"), "\(result)")
    }
  }

  @Test func refusesWhatItCannotRead() throws {
    let (json, result) = try audit(
      line("'kind': 'launch'", "'version': 3") + "{\"kind\": \"launch\"}\n"
        + line("'kind': 'launch'"))
    #expect(result.status == 2 && json["records"] == 1 && json["errors"] == 2)
    #expect(
      result.error.contains("versions 1 to 2 of a record") && result.error.contains("not a record"))
  }

  @Test func everyReplayUsesARecordsOwnScenes() throws {
    let event = "'kind': 'url', 'url': 'n://main'"
    let push = #"{"aps": {"alert": "a"}, "event": {"kind": "launch"}, "scenes": []}"#
    let folder = try TemporaryFolder([
      "p.lua": Self.policy,
      "new.lua": Self.policy + "\nrule 'n' { on = 'url', decide = open 'Main' }",
      "log.jsonl": line(event) + line(event, scenes: "[{'id': 'C', 'configuration': 'Main'}]")
        + push,
      "scenes.json": #"[{"id": "S", "configuration": "Main"}]"#,
    ])
    func json(_ command: String) throws -> [JSONValue] {
      try folder.shell("scene-policy \(command) log.jsonl --scenes scenes.json --format json")
        .outputLines.map { try JSONValue(parsing: $0) }
    }
    #expect(try json("run p.lua").map { $0["scene"] } == ["A", "C", "S"])
    #expect(try json("bench --duration 0.01s p.lua").first?["decisions"] == 3)
    let diff = try #require(try json("diff p.lua new.lua").first)
    #expect(diff["changed"] == 2 && diff["findings"]?.array?.count == 1)
    #expect(try folder.run("check", "log.jsonl").status == 0)
  }

  @Test(arguments: [
    (#"{"version": 1, "cases": [CASES]}"#, 0), (#"{"cases": [CASES], "version": 1}"#, 0),
    ("// Cases.\n" + #"{"version": 1.0, "cases": [CASES]}"#, 0),
    (#"{"version": 9, "cases": [CASES]}"#, 2), (#"{"version": 1, "cases": [CASES]"#, 2),
  ])
  func streamsACasesFileLargerThanAnEvent(frame: String, status: Int32) throws {
    let cases = Array(repeating: try line("'kind': 'launch'"), count: 40).joined(separator: ",")
    let folder = try TemporaryFolder([
      "p.lua": Self.policy, "cases.json": frame.replacing("CASES", with: cases),
    ])
    let result = try folder.run("run", "p.lua", "cases.json", "--max-event-size", "1000")
    #expect(result.status == status, "\(result.error)")
    #expect(result.outputLines.count == (frame.contains("9") ? 0 : 80))
  }

  @Test func onlyNotesACasesFileInAFolder() throws {
    let folder = try TemporaryFolder([
      "p.lua": Self.policy, "in/push.json": #"{"cases": [{"id": 1}], "aps": {"alert": "a"}}"#,
      "in/cases.json": #"{"version": 1, "cases": [\#(line("'kind': 'launch'"))]}"#,
    ])
    let result = try folder.run("run", "p.lua", "in")
    #expect(result.status == 0 && result.outputLines.count == 2)
    #expect(result.error.contains("in/cases.json") && result.error.contains("name the file"))
  }
}

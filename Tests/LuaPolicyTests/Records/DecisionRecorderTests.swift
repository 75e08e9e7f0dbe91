import Foundation
import LuaPolicy
import TestSupport
import Testing

@Suite struct DecisionRecorderTests {
  private static let push = """
    {'kind': 'notification', 'context': {'user': {'id': 73, 'email': 'eve@x.test'}, 'locked': false},
     'payload': {'aps': {'alert': {'loc-key': 'MSG', 'body': 'hello'}, 'content-available': 1,
                         'target-content-id': 'n://d/41?tab=notes&token=t0ken#top'},
                 'link': 'https://x.test/d?token=t1ken'}}
    """

  private func policy(_ rule: String) throws -> Policy {
    try Policy(lua: "scene 'Main' {}\nrule 'r' { \(rule) }")
  }

  /// The record as a log would give it back, which must replay to what it expects.
  private func record(
    _ rule: String, event: String = push, redacting redaction: DecisionRecorder.Redaction = .all
  ) throws -> DecisionRecord {
    let (policy, event) = (try policy(rule), try Event(JSONNode(.relaxed(event))))
    let (result, record) = DecisionRecorder(policy: policy, redacting: redaction).decide(event)
    #expect(try result.get() == policy.decide(event))
    let stored = try DecisionRecord(json: Data(record.description.utf8))
    #expect(stored == record && !stored.isUnverifiable)
    let replayed = try policy.decide(stored.event)
    try expectDecision(replayed, toHave: JSONValue.object(stored.expected ?? [:]).description)
    #expect(try replayed.rule == result.get().rule)
    return stored
  }

  @Test func standInsHaveTheShapeOfTheValues() throws {
    let record = try record("route = 'n://d/:id<int>', decide = keep { id = field 'params.id' }")
    #expect(record.event.target == "n://d/10?tab=aaaaa&token=aaaab#aaa")
    #expect(record.event.context == ["user": ["id": 11, "aaaac": "aab@a.aaaa"], "locked": false])
    #expect(record.event.userInfo["aps"]?["content-available"] == 1)
    #expect(record.expected?["data"] == ["id": 10] && record.redacted == ["payload", "context"])
  }

  @Test(arguments: [
    ("n://d:482913/a", "n://d:100000/a"), ("n://d:8080", "n://d:8080"), ("n://d:443", "n://d:443"),
    ("n://d:", "n://d:"), ("n://[::1]:4711", "n://[::1]:1000"),
  ])
  func aPortIsAValueUnlessItIsUsualOrThePolicyNamesIt(link: String, recorded: String) throws {
    let rule = """
      when = "identifier.host IN {'d', '::1'} AND identifier.port != 8080", decide = keep { 'a' }
      """
    #expect(try record(rule, event: "{'kind': 'url', 'url': '\(link)'}").event.urls == [recorded])
  }

  @Test func noFormOfAnAuthorityShowsItsValues() throws {
    let recorder = DecisionRecorder(policy: try policy("decide = keep()"))
    var authorities = [""]
    for _ in 0..<4 {
      authorities = authorities.flatMap { start in
        ["", "@", ":", "[", "]", "9317", "zq"].map { start + $0 }
      }
    }
    for authority in Set(authorities) {
      let text = recorder.decide(.notification(target: "n://\(authority)/p")).record.event.target
      #expect(text?.contains("9317") == false && text?.contains("zq") == false, "\(authority)")
    }
  }

  @Test(arguments: [
    "decide = keep { all = field 'context', push = field 'payload', link = field 'target' }",
    "decide = function(e) return keep { e.context, e.payload, e.identifier.query.token:upper() } end",
    "when = 'context.user.email != nil AND identifier.query.token != nil', decide = keep()",
    "when = 'context.user.id > 70 AND context.user.id <= 99', decide = keep()",
    "when = 'context.user.id > identifier.segments.@count', decide = keep()",
    "when = \"context.user.email ENDSWITH '.test'\", decide = keep()",
    "when = \"identifier.query.token BEGINSWITH[c] 'T'\", decide = keep()",
    "decide = function(e) if e.identifier.query.token:find('^%a%d%a+$') then return keep() end end",
    "on = 'notification', decide = redirect(field 'payload.link') }\n"
      + "rule 'link' { route = 'https://x.test/d', decide = keep { field 'identifier.query.token' }",
  ])
  func whatThePolicyReadsIsHiddenToo(rule: String) throws {
    let text = try record(rule).description.lowercased()
    for secret in ["hello", "msg", "eve@", "t0ken", "t1ken", "notes", "top", "/41", ":73"] {
      #expect(!text.contains(secret), "\(secret) in \(text)")
    }
  }

  @Test(arguments: [
    "when = \"identifier.query.tab == 'notes'\", decide = keep()",
    "when = \"SELF CONTAINS 'tab=notes'\", decide = keep()",
    "decide = function(e) if e.target:find('=notes') then return keep() end end",
    "decide = function(e) return ({ notes = keep() })[e.identifier.query.tab] end",
  ])
  func thePolicysOwnConstantsStay(rule: String) throws {
    let target = try #require(try record(rule).event.target)
    #expect(target.contains("?tab=notes&token=") && !target.contains("t0ken"))
  }

  @Test func aCommentHasNoConstants() throws {
    #expect(try !record("decide = function() end -- 'hello'\n").description.contains("hello"))
  }

  @Test func equalValuesStayEqualInTheScenesAndTheData() throws {
    let policy = try Policy(
      lua: """
        scene 'Main' { prefers = "SELF == 'n://doc/' + $doc" }
        rule 'r' { route = 'n://doc/:id', decide = keep { doc = field 'params.id' } }
        """)
    let id = "0F8FAD5B-D9CB-469F-A165-70867728950E"
    let scenes = ["other", id].enumerated().map {
      OpenScene(id: "S\($0)", configuration: "Main", userInfo: ["doc": .string($1)])
    }
    let link = try #require(URL(string: "n://doc/\(id)"))
    let record = DecisionRecorder(policy: policy).decide(.url(link), scenes: scenes).record
    let standIn = try #require(record.scenes[1].userInfo["doc"]?.string)
    #expect(standIn != id && UUID(uuidString: standIn) != nil)
    #expect(record.event.target == "n://doc/\(standIn)" && record.expected?["scene"] == "S1")
    #expect(record.expected?["data"] == ["doc": .string(standIn)])
  }

  @Test func aDecisionThatNoStandInGivesIsUnverifiable() throws {
    let policy = try policy(
      "decide = function(e) local t = e.identifier.query.token "
        + "if t:byte(3) == 107 then return keep { token = t } end end")
    let record = DecisionRecorder(policy: policy).decide(try Event(JSONNode(.relaxed(Self.push))))
      .record
    #expect(record.isUnverifiable && record.rule == "r" && !record.description.contains("t0ken"))
    #expect(record.expected?["data"] == ["token": "aaaab"])
  }

  @Test func keepsWhatTheModelsPredictionRestsOn() throws {
    let policy = try Policy(lua: "scene 'Main' { prefers = \"SELF ENDSWITH 'ode=edit'\" }")
    var event = Event.notification(target: "n://d?token=t0ken&mode=edit")
    event.deliveredTo = "A"
    let record = DecisionRecorder(policy: policy)
      .decide(event, scenes: [OpenScene(id: "A", configuration: "Main")]).record
    #expect(record.event.target == "n://b?token=aaaaa&mode=edit")
  }

  @Test func theAppChoosesWhatIsRedacted() throws {
    let event = try Event(JSONNode(.relaxed(Self.push)))
    #expect(try record("decide = keep()", redacting: []).event == event)
    let alert = try record("decide = keep()", redacting: .alertText).event
    #expect(alert.userInfo["aps"]?["alert"] == ["loc-key": "AAA", "body": "aaaaa"])
    #expect(alert.target == event.target && alert.context == event.context)
    let queries = try record("decide = keep()", redacting: .queryValues).event
    #expect(queries.target == "n://d/41?tab=aaaaa&token=aaaab#top")
  }

  @Test func recordsAFailureWithoutItsMessage() throws {
    let policy = try policy("decide = function(e) error('oh no') end")
    let (result, record) = DecisionRecorder(policy: policy)
      .decide(.launch, at: Date(timeIntervalSince1970: 86400))
    expectDiagnostic(mentioning: "oh no") { try result.get() }
    #expect(record.expected == ["action": "error"] && record.policyHash == policy.policyHash)
    #expect(record.time == Date(timeIntervalSince1970: 86400))
    #expect(record.description.hasPrefix(#"{"version":2,"time":"1970-01-02T00:00:00Z""#))
  }

  @Test func printsOnce() async throws {
    try await confirmation { printed in
      let policy = try Policy(
        lua: "scene 'Main' {}\nrule 'r' { decide = function(e) print(e.context.locked) end }",
        options: Policy.LoadingOptions(print: { line in
          #expect(line == "false")
          printed()
        }))
      _ = DecisionRecorder(policy: policy).decide(try Event(JSONNode(.relaxed(Self.push))))
    }
  }
}

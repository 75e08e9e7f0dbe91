import PolicyHost
import PolicyText
import TestSupport
import Testing

struct DecisionLineTests {
  @Test(arguments: [
    "{'kind': 'launch'}", "{'kind': 'url', 'url': 'a://old'}", "{'kind': 'url', 'url': 'b://c'}",
    "{'kind': 'shortcut', 'type': 'two', 'target': 'é\\n\\u001b'}",
    "{'aps': {'content-available': 1}}",
  ])
  func theLineThatIsWrittenIsTheDecisionsValue(event: String) throws {
    let policy = try Policy(
      lua: """
        app { url_schemes = { "a" } } scene "Main" {}
        rule "old" { route = "a://old", decide = redirect "a://new/7" }
        rule "new" { route = "a://new/:id", decide = keep { id = field "params.id" } }
        rule "two" { on = "shortcut", decide = { close "B", open("Main", { a = { 1.5, true } }) } }
        """)
    let scenes = "[{'id': 'A', 'configuration': 'Main'}, {'id': 'B', 'configuration': 'Main'}]"
    let decision = try policy.decide(relaxed: event, scenes: scenes)
    let sources = [
      nil, SourcePlace(line: 1), SourcePlace(file: "a\"b"), .init(file: "a", line: 2, column: 3),
    ]
    for source in sources {
      var writer = JSONWriter()
      writer.write(decision, source: source)
      #expect(writer.text == decision.json(source: source).description)
    }
  }
}

import TestSupport
import Testing

@testable import SceneCore

/// An explanation needs every rule's outcome, so it tries them one by one. The index must agree.
struct RuleIndexTests {
  private struct Generator {
    var random: SeededGenerator

    private static let words = ["a", "b", "ab", "A", "é", "1", "..", "a%20b", "%61"]
    private static let paths = [
      "SELF", "target", "identifier.scheme", "identifier.host", "identifier.path",
      "identifier.segments[0]", "identifier.segments[1]", "identifier.segments[LAST]",
      "identifier.segments.@count", "identifier.query.q", "kind", "context.x", "context.y",
      "system.reason",
    ]
    private static let constants = [
      "'a'", "'b'", "'ab'", "'A'", "'a b'", "'a:'", "'a://a'", "'/a'", "''", "'e'", "'url'",
      "'can'",
      "0", "1", "2", "1.0", "1.5", "TRUE", "nil",
    ]

    mutating func list(_ counts: ClosedRange<Int>, _ make: (inout Self) -> String) -> [String] {
      (0..<counts.lowerBound + random.below(counts.count)).map { _ in make(&self) }
    }

    mutating func clause() -> String {
      let (path, constant) = (random.pick(Self.paths), random.pick(Self.constants))
      let options = random.pick(["", "", "", "[c]", "[cd]"])
      let members = list(0...3) { $0.random.pick(Self.constants) }.joined(separator: ", ")
      return switch random.below(14) {
      case 0...3: "\(path) ==\(options) \(constant)"
      case 4: "\(constant) ==\(options) \(path)"
      case 5, 6: "\(path) IN\(options) {\(members)}"
      case 7: "{\(members)} CONTAINS \(path)"
      case 8, 9: "\(path) \(random.pick(["BEGINSWITH", "ENDSWITH"]))\(options) \(constant)"
      case 10: "\(constant) \(random.pick(["BEGINSWITH", "IN", "!="])) \(path)"
      case 11: "\(path) != \(constant)"
      // An error, for a pattern that is not valid.
      case 12: "kind MATCHES context.y"
      default: random.pick(["TRUEPREDICATE", "FALSEPREDICATE", "ANY context.x == 'a'"])
      }
    }

    mutating func condition(depth: Int) -> String {
      guard depth > 0, !random.oneIn(4) else { return clause() }
      let parts = list(2...3) { $0.condition(depth: depth - 1) }
      let joined = parts.joined(separator: random.oneIn(2) ? " OR " : " AND ")
      return random.oneIn(8) ? "NOT (\(joined))" : "(\(joined))"
    }

    mutating func pattern() -> String {
      let head = random.pick([
        "", "a:", "a://a", "a://b", "*://*", "<a|b>://<a|a.b>", "a://*.b", "b://:host<a|b>",
      ])
      let segments = (0..<random.below(3)).map { index in
        random.pick(["a", "b", "a%20b", ":s\(index)", ":s\(index)<int>", ":s\(index)<a|ab>"])
      }
      return head + "/" + (segments + (random.oneIn(4) ? ["*rest"] : [])).joined(separator: "/")
    }

    mutating func rule(_ number: Int) throws -> Rule {
      let route = random.oneIn(2) ? try list(1...2) { $0.pattern() }.map(RoutePattern.parse) : nil
      let when = route == nil || random.oneIn(2) ? try Condition(condition(depth: 2)) : nil
      let link = Template.field(try FieldPath("context.x", limits: Limits()))
      let params = Template.field(try FieldPath("params", limits: Limits()))
      let paths = ["params.s0", "params.s1", "params.rest", "identifier.host", "SELF"].filter {
        path in
        !path.hasPrefix("params")
          || route?.contains { $0.captures.contains { path.hasSuffix($0.name) } } == true
      }
      let fields = try paths.map {
        Template.Member(key: $0, value: .field(try FieldPath($0, limits: Limits())))
      }
      let table = Template(members: fields + [.init(key: "n", value: .value(.integer(number)))])
      let decision = random.pick([
        Directive(.keep, data: table), Directive(.open, .value("Main"), data: table),
        Directive(.ignore, .value("why")),
        Directive(.background, data: params), Directive(.background), Directive(.redirect, link),
      ])
      return Rule(
        name: "r\(number)",
        kinds: random.pick([.standard, .standard, .init([.url]), .init([.silent, .shortcut])]),
        route: route.map(Route.init), when: when, body: .constant([decision]))
    }

    mutating func event() -> Event {
      let head = random.pick(["", "a:", "a://a", "A://B", "a://a.b", "b://a", "a://u@%61:1"])
      let path = list(0...2) { "/" + $0.random.pick(Self.words) }.joined()
      let target = random.oneIn(10) ? nil : head + path + random.pick(["", "?q=a"])
      var event = Event(kind: random.pick([.url, .url, .shortcut, .silent]), target: target)
      let values: [JSONValue] = [.null, "a", "É", "a://a/b", "(", 1, 1.0, 1.5, true, false, ["a"]]
      event.context = ["x": random.pick(values), "y": random.pick(values)]
      return event
    }
  }

  private func router(_ rules: [Rule], dataSize: Int = 1000) throws -> Router {
    var limits = Limits()
    limits.dataSize = dataSize
    let policy = try Policy(
      app: App(), configurations: [SceneConfiguration(name: "Main")], rules: rules, limits: limits
    )
    return try Router(policy: policy, scenes: [OpenScene(id: "A", configuration: "Main")])
  }

  @Test func decidesAndFailsAsAPlainLoopDoes() throws {
    var (decided, failed, undecided) = (0, 0, 0)
    for seed in 0..<200 {
      var generator = Generator(random: SeededGenerator(seed: UInt64(seed)))
      let router = try router(
        (0...seed % 12).map { try generator.rule($0) },
        dataSize: seed % 4 == 0 ? 20 + seed / 6 : 1000)
      for _ in 0..<40 {
        let event = generator.event()
        func decide(_ trace: DecisionTrace?) -> Result<Decision, Diagnostic> {
          Result { () throws(Diagnostic) in
            try router.decide(event, tieWinner: nil, trace: trace)
          }
        }
        let (indexed, plain) = (decide(nil), decide(DecisionTrace()))
        try #require(indexed == plain, "seed \(seed): \(event.json)")
        switch plain {
        case .failure: failed += 1
        case .success(let decision):
          if decision.rule == nil { undecided += 1 } else { decided += 1 }
        }
      }
    }
    #expect(decided > 1000 && undecided > 1000 && failed > 50, "\(decided) \(undecided) \(failed)")
  }

  private func candidates(_ rules: [Rule], for event: Event) -> [Int] {
    let index = RuleIndex(rules)
    var evaluation = Evaluation(of: event, in: .standard)
    guard var found = try? index.candidates(&evaluation) else { return [] }
    return Array(AnyIterator { index.take(from: &found).map { Int($0.rule) } })
  }

  @Test func manyListsAreMergedIntoFileOrder() throws {
    let target = "a://host/long/enough"
    var random = SeededGenerator(seed: 1)
    let rules = try (0..<60).map { number in
      let when = try Condition("SELF BEGINSWITH '\(target.prefix(1 + random.below(12)))'")
      return Rule(name: "r\(number)", when: when, body: .constant([Directive(.keep)]))
    }
    #expect(candidates(rules, for: Event(kind: .url, target: target)) == Array(rules.indices))
  }

  @Test(arguments: [
    "identifier.host == 'hN' AND identifier.segments.@count == 1",
    "identifier.port != 1 AND context.n == N", "SELF BEGINSWITH[c] 'A://HN/' OR type IN {'N', 'x'}",
    "a://hN/:id", "*://*/sN/*rest",
  ])
  func findsOneRuleAmongMany(template: String) throws {
    let rules = try (0..<50).map { number in
      let text = template.replacing(/N\b(?<end>[\/']|$)/) { "\(number)\($0.end)" }
      let rule = Rule(name: "r\(number)", body: .constant([Directive(.keep)]))
      return text.contains(" ")
        ? rule.with(when: try Condition(text)) : rule.with(route: Route([try .parse(text)]))
    }
    var event = Event(kind: .url, target: "a://h7/s7")
    event.context = ["n": 7]
    #expect(candidates(rules, for: event) == [7])
  }

  @Test func mergesManyListsInFileOrder() throws {
    let rules = try (1...20).reversed().map { length in
      let when = try Condition("SELF BEGINSWITH '\(String(repeating: "a", count: length))'")
      return Rule(name: "r\(length)", when: when, body: .constant([Directive(.keep)]))
    }
    let event = Event(kind: .url, target: String(repeating: "a", count: 15))
    #expect(candidates(rules, for: event) == Array(5..<20))
  }

  @Test func aReplacedRuleDecidesAsInANewIndex() throws {
    for seed in 0..<60 {
      var generator = Generator(random: SeededGenerator(seed: UInt64(seed)))
      var rules = try (0...seed % 7).map { try generator.rule($0) }
      let (original, place) = (try router(rules).policy, seed / 7 % rules.count)
      rules[place] = try generator.rule(place)
      let patched = try original.replacingRule(at: place, with: rules[place])
      var fresh = original
      fresh.rules = rules
      for _ in 0..<20 {
        let event = generator.event()
        #expect((try? patched.decide(event)) == (try? fresh.decide(event)), "seed \(seed)")
      }
    }
  }

  @Test func followsAChangeToThePolicysRules() throws {
    var policy = try router([Rule(name: "r", when: .never, body: .constant([Directive(.keep)]))])
      .policy
    policy.rules[0] = policy.rules[0].with(when: .some(nil))
    #expect(try policy.decide(.launch).rule == "r")
  }
}

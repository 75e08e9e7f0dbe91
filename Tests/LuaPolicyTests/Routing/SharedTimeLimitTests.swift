import LuaPolicy
import TestSupport
import Testing

struct SharedTimeLimitTests {
  /// Its functions pass, and say that they have left this much time.
  private final class Runtime: RuleRuntime, RuleClock {
    let source: [UInt8] = []
    let left: Double

    init(left: Double) { self.left = left }

    func begin(_ event: UnsafePointer<Event>, router: Router, system: Choice, elapsed: Double) {}
    func call(_ function: Int, with input: FunctionInput) -> FunctionResult { .passed }
    func end() {}
    func secondsLeft(afterPredicatesUsed seconds: Double) -> Double? { left }
  }

  @Test func aLaterWhenHasOnlyTheTimeThatFunctionsLeft() throws {
    func decide(left: Double) throws -> Decision {
      let rules = [
        Rule(name: "function", body: .function(0, SourcePlace())),
        Rule(
          name: "when", when: try Condition("SELF LIKE '*b'"), body: .constant([Directive(.keep)])),
      ]
      let policy = try Policy(
        app: App(), configurations: [SceneConfiguration(name: "Main", place: SourcePlace())],
        rules: rules, runtime: Runtime(left: left), limits: Limits())
      return try policy.decide(.notification(target: String(repeating: "a", count: 50_000) + "b"))
    }
    #expect(try decide(left: 600).rule == "when")
    expectDiagnostic(mentioning: "rule `when`", "time limit") { try decide(left: -1) }
  }

  /// Each would take minutes if it went on after the time had run out.
  @Test(arguments: ["ANY a IN b", "NONE a IN b", "ANY a IN c"])
  func listsAreLeftWhenTimeRunsOut(format: String) throws {
    let count = 100_000
    let keyed = JSONObject(unique: (0..<count).map { ("k\($0)", 1) })
    let subject: JSONValue = [
      "a": .array(Array(repeating: 0, count: count)),
      "b": .array(Array(repeating: 1, count: count)),
      "c": .object(keyed),
    ]
    var evaluation = Evaluation(subject: subject, meter: WorkMeter(seconds: 0.01))
    let condition = try Condition(format)
    expectDiagnostic(mentioning: "time limit") { try condition.evaluate(&evaluation) }
  }

  @Test(arguments: [("(a+)+b|a*", 27), ("(a|b)*", 1_000_000)])
  func aSearchThatIsGivenUpIsAnErrorAndNotFalse(pattern: String, length: Int) throws {
    let subject = JSONValue.string(String(repeating: "a", count: length))
    var evaluation = Evaluation(subject: subject, meter: WorkMeter(seconds: 600))
    let condition = try Condition("SELF MATCHES '\(pattern)'")
    do {
      let holds = try condition.evaluate(&evaluation)
      #expect(holds)
    } catch {
      #expect("\(error)".contains("backtracking limit"))
    }
  }

  @Test func anIntegerTooLongForADoubleKeepsItsSign() throws {
    let digits = String(repeating: "9", count: 500)
    let subject = try JSONValue(parsing: "[\(digits), -\(digits)]")
    #expect(try Condition("SELF[0] > 1e308 AND SELF[1] < -1e308").evaluate(on: subject))
  }
}

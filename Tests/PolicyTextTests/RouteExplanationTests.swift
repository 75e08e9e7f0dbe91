import PolicyHost
import PolicyText
import TestSupport
import Testing

struct RouteExplanationTests {
  private func appStage(_ rules: String, target: String) throws -> [String] {
    let router = try Router(policy: Policy(lua: "scene 'Main' {}\n" + rules), scenes: [])
    let lines = try router.explain(.notification(target: target)).lines(style: .plain)
    return Array(lines.drop { $0 != "App stage" }.dropFirst().prefix { $0.hasPrefix(" ") })
  }

  @Test(arguments: [
    ("a://b/7/c", "matches (id is 7)"), ("x://b", "the scheme is `x`"),
    ("a://x", "the host is `x`"),
    ("a://b/x/c", "segment 1 is `x`, not a whole number"),
    ("a://b/7", "segment 2, `c`, is missing"),
    ("a://b/7/d", "segment 2 is `d`, not `c`"), ("a://b/7/c/d", "but the pattern has ended"),
  ])
  func showsTheCapturesOrThePartThatFailed(target: String, text: String) throws {
    let lines = try appStage(
      "rule 'r' { route = { 'z://z', 'a://b/:id<int>/c' }, decide = keep() }", target: target)
    #expect(lines[0].contains(text), "\(lines)")
  }

  @Test func foldsTheRulesThatCouldNotApply() throws {
    let rules =
      "for n = 1, 300 do rule('r' .. n) { route = 'a://b/s' .. n .. '/:id', decide = keep() } end"
    let missed = try appStage(rules, target: "a://b/s150/1/gone")
    #expect(missed.count == 3 && missed[0].contains("r150") && missed[0].contains("`gone`"))
    #expect(missed[1].contains("299 could not apply"))
    let found = try appStage(rules, target: "a://b/s150/1")
    #expect(found.count == 3 && found[1].contains("149 could not apply, 150 not reached"))
    let lost = try appStage(rules, target: "a://b/other")
    #expect(lost.count == 5 && lost[0].contains("segment 1 is `other`"))
  }

  @Test func showsEachHop() throws {
    let lines = try appStage(
      "rule 'r' { on = 'notification', decide = redirect 'a://b' }", target: "t")
    #expect(lines[0].contains("redirected") && lines[1].contains("`url` event for a://b"))
  }
}

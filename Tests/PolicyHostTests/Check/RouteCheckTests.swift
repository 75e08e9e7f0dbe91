import TestSupport
import Testing

@testable import PolicyHost

struct RouteCheckTests {
  private func findings(_ keys: String) throws -> [String] {
    let folder = try TemporaryFolder([
      "aasa.json": """
      {"applinks": {"details": [{"appIDs": ["ABCDE12345.a.b"], "components": [
        {"/": "/d/private/*", "exclude": true}, {"/": "/d/*", "?": {"web": "1"}, "exclude": true},
        {"/": "/d/*"}, {"/": "/u/????"}, {"/": "/e/*/edit"}, {"/": "/$(lang)/help"},
        {"/": "/s", "?": {"q": "?*"}}, {"/": "/CASE/?x", "caseSensitive": false}]}]}}
      """,
      "policy.lua": """
      app { url_schemes = { "notes" }, associations = { ["a.com"] = "aasa.json", ["x.b.com"] = "aasa.json" } }
      scene "Main" {}
      rule "r" { \(keys), decide = keep() }
      """,
    ])
    defer { folder.remove() }
    let policy = try PolicyLoader.forCheckout().load(path: folder.path("policy.lua"))
    return try RouteCheck.findings(in: policy).map(\.code.rawValue).filter {
      $0 != "claimed-but-unrouted"
    }
  }

  @Test(arguments: [
    "https://a.com/d/:id<int>", "https://a.com/e/:id/edit", "https://a.com/s?q=:q<int>",
    "https://a.com/:lang<en|fr>/help", "https://a.com/case/ax", "https://x.b.com/d/:id<uuid>",
    "https://*/z", "NOTES://doc", "file:/*path", "/z", "*://a.com/z",
  ])
  func aRouteWhoseEveryLinkOpensTheAppIsFine(route: String) throws {
    #expect(try findings("route = '\(route)'") == [])
  }

  @Test(arguments: [
    ("notes://a/:id ", true), ("notes://a/:id%20", false), ("https:/a.com/d/:id", true),
    ("notes:/a/:id", false), ("notes://a/:order-id", true), ("notes://a/:order%2Did", false),
    ("notes://a/:id<int>-edit", false), ("notes://a/:id.html", false), ("notes://a/[id]", true),
    ("notes://a/%5Bid]", false),
  ])
  func aLikelySlipIsFoundUnlessItIsEscaped(route: String, isSlip: Bool) throws {
    #expect(try findings("route = '\(route)'").contains("unlikely-route") == isSlip)
  }

  @Test(arguments: [
    "https://a.com/z/:id<int>", "https://a.com/d/private/:id", "https://a.com/e/:id<int>",
    "https://a.com", "https://a.com/case/:id<int>", "https://c.com/d/:id<int>",
    "https://<a.com|c.com>/d/:id<int>", "https://*.a.com/d/:id<int>",
    "<http|https>://a.com/:kind<x|y>/:id<int>",
    // Only some of these routes' links are refused.
    "https://a.com/d/:id", "https://a.com/u/:id<int>", "https://a.com/e/*rest", "https://a.com/s",
    "https://a.com/:lang/help", "https://a.com/:kind<d|x>/:id<int>", "https://a.com/d/7?web=:on",
  ])
  func aWebRouteWithALinkThatIsRefusedIsAWarning(route: String) throws {
    #expect(try findings("route = '\(route)'") == ["route-not-associated"])
  }

  @Test func anUndeclaredSchemeIsOneWarningInARuleForLinks() throws {
    #expect(try findings("route = { 'note://a', '<notes|note>://b' }") == ["undeclared-url-scheme"])
    #expect(try findings("on = 'notification', route = 'note://a'") == [])
  }
}

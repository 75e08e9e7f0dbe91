import Foundation
import PolicyHost
import TestSupport
import Testing

struct AssociationPropertyTests {
  private static let seeds =
    1...(ProcessInfo.processInfo.environment["SITE_SEEDS"].flatMap(UInt64.init) ?? 60)

  /// A site's policy without the file, which says what its routes take, and with it.
  private struct Pair: CustomTestStringConvertible {
    let routes: Policy
    let associated: Policy
    let testDescription: String

    init(_ site: SeededSite, file: (Policy) throws -> String) throws {
      let folder = try TemporaryFolder([
        "a.lua": site.policy(), "b.lua": site.policy(associations: "site.aasa"),
      ])
      defer { folder.remove() }
      routes = try PolicyLoader.forCheckout().load(path: folder.path("a.lua"))
      let contents = try file(routes)
      try folder.write("site.aasa", contents)
      associated = try PolicyLoader.forCheckout().load(path: folder.path("b.lua"))
      testDescription = "\(site.policy())\n\(contents)"
    }

    func decision(_ link: String) throws -> Decision {
      try routes.decide(relaxed: "{'kind': 'url', 'url': '\(link)'}")
    }

    func isShown(_ link: String) throws -> Bool {
      let decision = try decision(link)
      return decision.rule != nil && decision.reason != .external
    }

    func opensApp(_ link: String) -> Bool { associated.app.handles(Identifier(link)) }
  }

  @Test(arguments: [
    ("", ["claimed-but-unrouted"]), ("['claimed-but-unrouted'] = 'a'", ["route-not-associated"]),
    ("['claimed-but-unrouted'] = 'a', ['route-not-associated'] = 'b'", []),
  ])
  func anUnfinishedProofIsUnknownUnlessBothItsFindingsAreAllowed(allowed: String, codes: [String])
    throws
  {
    let folder = try TemporaryFolder([
      "site.aasa": #"{"applinks": {"details": [{"appID": "ABCDE12345.a.b", "paths": ["/a/*"]}]}}"#,
      "a.lua": """
      app { associations = { ["a.com"] = "site.aasa" }, allow = { \(allowed) } }
      scene "Main" {} screen "a" { route = "https://a.com/a/:id" }
      """,
    ])
    defer { folder.remove() }
    let policy = try PolicyLoader.forCheckout().load(path: folder.path("a.lua"))
    let unknown = try AssociationProof(policy, budget: 1).unknown
    #expect(unknown.map(\.diagnostic.code.rawValue) == codes)
  }

  @Test func aGeneratedFileClaimsEveryLinkOfARouteAndRaisesNoFinding() throws {
    var refused = 0
    for seed in Self.seeds {
      var site = SeededSite(seed: seed)
      let pair = try Pair(site) {
        try AssociationExport($0, host: nil).text(into: nil, limits: Limits())
      }
      for link in (0..<30).map({ $0 < 20 ? site.link() : site.strayLink() }) {
        if try pair.isShown(link) { #expect(pair.opensApp(link), "seed \(seed): \(link)") }
        if !pair.opensApp(link) { refused += 1 }
      }
      let proof = try AssociationProof(pair.associated)
      #expect(
        proof.findings.isEmpty,
        "seed \(seed): \(proof.findings.map(\.diagnostic.message))\n\(pair.testDescription)")
    }
    #expect(refused > Self.seeds.count * 4, "claiming everything would be too easy")
  }

  @Test func theProofMissesNoRefusedLinkAndItsWitnessesAreReal() throws {
    var (proved, witnessed) = (0, 0)
    for seed in Self.seeds {
      var site = SeededSite(seed: seed)
      let components = site.components()
      let file: JSONValue = [
        "applinks": [
          "details": [["appIDs": ["ABCDE12345.com.example.app"], "components": components]]
        ]
      ]
      let pair = try Pair(site) { _ in file.description }
      let proof = try AssociationProof(pair.associated)
      for finding in proof.findings {
        let link = try #require(finding.witness?.target)
        let isClaim = finding.diagnostic.code == .claimedButUnrouted
        #expect(pair.opensApp(link) == isClaim, "seed \(seed): \(link)")
        #expect(try (pair.decision(link).rule == nil) == isClaim, "seed \(seed): \(link)")
        witnessed += 1
      }
      guard proof.unknown.isEmpty else { continue }
      let blamed = proof.findings.compactMap { $0.details["rule"]?.string }
      for link in (0..<30).map({ _ in site.link() }) where try pair.isShown(link) {
        guard let rule = try pair.decision(link).rule, !blamed.contains(rule) else { continue }
        #expect(pair.opensApp(link), "seed \(seed): \(link)")
        proved += 1
      }
    }
    #expect(proved > Self.seeds.count && witnessed > Self.seeds.count)
  }
}

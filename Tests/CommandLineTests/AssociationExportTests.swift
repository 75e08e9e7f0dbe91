import PolicyHost
import TestSupport
import Testing
import ToolSupport

struct AssociationExportTests {
  private static let id = "ABCDE12345.com.example.shop"

  private func project(_ rules: String, app: String = "", file: String? = nil) throws
    -> TemporaryFolder
  {
    var files = ["policy.lua": "app { app_id = '\(Self.id)', \(app) } scene 'Main' {}\n\(rules)"]
    files["site"] = try file.map { try JSONValue.relaxed($0).indented }
    return try TemporaryFolder(files)
  }

  private func components(_ rules: String, _ options: String = "") throws -> JSONValue? {
    let result = try project(rules).shell(
      "scene-policy export policy.lua --to association \(options)")
    return try JSONValue(parsing: result.output)["applinks"]?["details"]?.array?.first?[
      "components"]
  }

  @Test func claimsARoutesLengthAndNoOther() throws {
    #expect(
      try components("screen 'p' { route = { 'https://example.com/p/:id', 'shop://p/:id' } }")
        == .relaxed("[{'/': '/p/?*/?*', 'exclude': true}, {'/': '/p/?*'}]"))
  }

  @Test func excludesWhatGoesToTheBrowserOnlyIfItComesFirst() throws {
    let external = "rule 'web' { route = 'https://example.com/help/legal', decide = external() }"
    let found =
      try components(external + "screen 'help' { route = 'https://example.com/help/*page' }")?.array
      ?? []
    let excluded = try #require(
      found.firstIndex(of: .relaxed("{'/': '/help/legal', 'exclude': true}")))
    #expect(found[..<excluded].allSatisfy { $0["/"]?.string?.count { $0 == "/" } != 2 })
  }

  @Test func warnsOnceOfTheLinksThatTheOldEntryClaimed() throws {
    let folder = try project(
      "screen 'p' { route = 'https://example.com/p' }",
      file: "{'applinks': {'details': [{'appID': '\(Self.id)', 'paths': ['/p', '/course/*']}]}}")
    let results = try (0..<2).map { _ in
      try folder.run("export", "policy.lua", "--to", "association", "-o", "site")
    }
    #expect(results[0].status == 0 && results[0].error.contains("(`/course/*`)"), "\(results[0])")
    #expect(results[1].status == 0 && results[1].error.isEmpty)
  }

  @Test func hostsWithDifferentRoutesNeedAFileEach() throws {
    let rules = "screen 'a' { route = 'https://a.com/a' } screen 'b' { route = 'https://b.com/b' }"
    let refusal = try project(rules).run("export", "policy.lua", "--to", "association")
    #expect(refusal.status == 2 && refusal.error.contains("give `--host` `a.com` or `b.com`"))
    #expect(try components(rules, "--host B.com") == .relaxed("[{'/': '/b'}]"))
  }

  @Test func changesOnlyThisAppsEntryInAFile() throws {
    let folder = try project(
      "screen 'p' { route = 'https://example.com/p' }",
      app: "associations = { ['example.com'] = 'site' }",
      file: """
        {'webcredentials': {'apps': ['\(Self.id)']}, 'applinks': {'apps': [], 'defaults': {'caseSensitive': false},
         'details': [{'appID': 'ZZZZZ12345.other', 'paths': ['/z/*']},
                     {'appIDs': ['\(Self.id)', 'ABCDE12345.com.example.beta'], 'components': [{'/': '/old/*'}]}]},
         'appclips': {'apps': ['ABCDE12345.com.example.shop.Clip']}}
        """)
    let export = "scene-policy export policy.lua --to association -o site"
    #expect(try folder.shell("\(export) --check").status == 1)
    #expect(
      try folder.shell("\(export) && \(export) --check && scene-policy check policy.lua --strict")
        .status == 0)
    let wanted = """
      {'webcredentials': {'apps': ['\(Self.id)']}, 'applinks': {'apps': [], 'defaults': {'caseSensitive': false},
       'details': [{'appID': 'ZZZZZ12345.other', 'paths': ['/z/*']},
                   {'appIDs': ['\(Self.id)'], 'defaults': {'caseSensitive': true}, 'components': [{'/': '/p'}]},
                   {'appIDs': ['ABCDE12345.com.example.beta'], 'components': [{'/': '/old/*'}]}]},
       'appclips': {'apps': ['ABCDE12345.com.example.shop.Clip']}}
      """
    #expect(try JSONValue(parsing: folder.read("site")) == .relaxed(wanted))
  }

  @Test func aDashIsStandardOutputEvenBesideAFileOfThatName() throws {
    let folder = try project("screen 'p' { route = 'https://example.com/p' }")
    try folder.write("-", "<html>")
    let result = try folder.run("export", "policy.lua", "--to", "association", "-o", "-")
    #expect(result.status == 0 && result.output.contains("applinks"), "\(result.error)")
  }

  @Test(arguments: [
    ("{\"applinks\": {} // ours\n}", "would be lost"), ("{\"a\": 1, \"a\": 2}", "`a`"),
    ("[]", "object"),
    ("{\"applinks\": {\"details\": 1}}", "details"), ("<html>", "site:1"),
  ])
  func leavesAFileThatItCannotKeepWhole(text: String, cause: String) throws {
    let folder = try project("screen 'p' { route = 'https://example.com/p' }")
    try folder.write("site", text)
    let result = try folder.run("export", "policy.lua", "--to", "association", "-o", "site")
    #expect(result.status == 2 && result.error.contains(cause), "\(result.error)")
    #expect(try folder.read("site") == text)
  }

  @Test func pastApplesLimitSaysWhatToMerge() throws {
    let result = try project(
      "for n = 1, 2500 do screen('s' .. n) { route = 'https://example.com/catalog/section-' .. n .. '/:id' } end"
    ).run("export", "policy.lua", "--to", "association")
    #expect(result.status != 0 && result.output.isEmpty)
    #expect(result.error.contains("Apple allows 128") && result.error.contains("`/catalog/*rest`"))
  }
}

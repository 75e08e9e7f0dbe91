import PolicyHost
import TestSupport
import Testing
import ToolSupport

struct LinksCommandTests {
  private static let policy = """
    app { base_url = "https://a.com", context = { user = "string?" } }
    scene "Main" {}
    scene "Editor" { opens_for = "SELF BEGINSWITH 'shop://edit/'" }
    rule "gate" { when = "context.user == nil", decide = hold "sign in" }
    rule "old" { route = "https://a.com/old/:id", decide = redirect(text { "https://a.com/p/", field "params.id" }) }
    rule "help" { route = "https://a.com/help", decide = external() }
    screen "product" { route = "https://a.com/p/:id", params = { id = "int" } }
    screen "orders" { route = "shop:/orders", requires = "context.user != nil" }
    """

  private func report(_ name: String, _ text: String, _ options: String = "") throws -> JSONValue {
    let folder = try TemporaryFolder(["policy.lua": Self.policy, name: text])
    let result = try folder.shell("scene-policy links policy.lua \(name) --format json \(options)")
    #expect(result.status == 0, "\(result)")
    return try JSONValue(parsing: result.output)
  }

  @Test func anIPv6HostKeepsItsBracketsInAShape() throws {
    let report = try report("list.txt", "https://[2001:db8::7]/x/1")
    #expect(report.description.contains("https://[2001:db8::7]/x/:id"), "\(report)")
  }

  /// Each has one link to a product, and the link below.
  static let files = [
    "sitemap.xml": """
    \u{FEFF}<?xml version="1.0"?><?xml-stylesheet href="https://a.com/s.xsl"?>
    <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><!-- <url><loc>https://a.com/no</loc></url> -->
    <url><loc>\r\n  https://a.com/x_(y)?a=1,2&amp;b=2\r\n</loc><image:image><image:loc>https://a.com/i.png</image:loc></image:image></url>
    <url><loc><![CDATA[https://a.com/p/1]]></loc><xhtml:link href="https://a.com/p/1"/></url></urlset>
    """,
    "prefixed":
      "<s:urlset><s:url><s:loc>https://a.com/x_(y)?a=1,2&#38;b=2</s:loc><s:loc>https://a.com/p/1</s:loc></s:url></s:urlset>",
    "list.txt": "https://a.com/x_(y)?a=1,2&b=2\r\n\r\n# https://a.com/no\r  /p/1  ",
    "export.csv":
      "\u{FEFF}id,link,note\r\n1,\"https://a.com/x_(y)?a=1,2&b=2\",\"said \"\"hi\"\"\"\r\n2,,\"see\r\nhttps://a.com/p/1.\"\r\n",
    "excel.csv": "sep=;\nid;link\n1;https://a.com/x_(y)?a=1,2&b=2\n2;https://a.com/p/1",
    "analytics.csv":
      "# Exported, today\n\nAll pages\nurl,clicks\n\"https://a.com/x_(y)?a=1,2&b=2\",3\nhttps://a.com/p/1,12",
    "schemeless.html": "<a href='https://a.com/x_(y)?a=1,2&b=2'></a><a href='//a.com/p/1'></a>",
    "column.csv": "link\nhttps://a.com/x_(y)?a=1,2&b=2\nhttps://a.com/p/1\n",
    "piped": "link\tclicks\nhttps://a.com/x_(y)?a=1,2&b=2\t3\n/p/1\t4\n",
    "mail.html": """
    <!DOCTYPE html><link rel=stylesheet href="https://a.com/s.css"><base href="https://a.com/p/"><style>a>b{}</style>
    <script>"<a href='https://a.com/no'>"</script><p>1 < 2 <img src="https://a.com/i.png" alt="a > b">
    <A title='x' data-href="https://a.com/no" HREF = "https://a.com/x_(y)?a=1,2&amp;b=2">https://a.com/text</A>
    <a href=1>one</a> <a href="#top"></a> <a href="mailto:a@a.com"></a> <a name="n"></a>
    """,
    "notes.md": """
    <h1>Hi</h1> ![a picture](https://a.com/i.png) [https://a.com/text](https://a.com/x\\_(y)?a=1,2&b=2 "title")
    (See **https://a.com/p/1**.)
    """,
  ]

  @Test(arguments: files.keys.sorted())
  func readsAFileAsItIsReallySaved(name: String) throws {
    let found = try report(name, Self.files[name] ?? "")
    let wanted =
      "{'links': 2, 'screens': {'product': 1}, 'unrouted': [{'example': 'https://a.com/x_(y)?a=1,2&b=2'}], 'passed_over': 0}"
    #expect(try found.covers(.relaxed(wanted)), "\(found)")
  }

  @Test func readsGzipAndUTF16AndRefusesAFileThatIsCutShort() throws {
    let folder = try TemporaryFolder([
      "policy.lua": Self.policy, "a.xml": Self.files["sitemap.xml"] ?? "",
    ])
    try folder.write(
      "wide.txt", bytes: [0xFF, 0xFE] + "https://a.com/p/1\r\n".utf8.flatMap { [$0, 0] })
    let whole = try folder.shell(
      "gzip -k a.xml && scene-policy links policy.lua a.xml.gz wide.txt - <a.xml")
    #expect(whole.outputLines.last == "5 links: 3 routed, 2 unrouted")
    for (file, cause) in [
      ("a.xml", "b.xml:2: error: this `<urlset>` is never closed"),
      ("a.xml.gz", "could not decompress"),
    ] {
      let cut = try folder.shell(
        "head -c 200 \(file) >b\(file.dropFirst()) && scene-policy links policy.lua b\(file.dropFirst())"
      )
      #expect(cut.status == 2 && cut.error.contains(cause), "\(cut)")
    }
  }

  @Test func countsWhatIsBehindAGateAndARedirect() throws {
    let links = [
      "https://a.com/old/1", "https://a.com/old/x", "https://a.com/help", "shop:/orders",
      "shop://edit/1", "https://b.com/x", "a.com/p/1",
    ]
    let found = try report("list", links.joined(separator: "\n"), "--host A.com")
    let wanted = """
      {'links': 5, 'routed': 4, 'screens': {'orders': 1, 'product': 1}, 'rules': {'help': 1}, 'scenes': {'Editor': 1},
       'unrouted': [{'shape': 'https://a.com/old/x', 'count': 1, 'line': 2}], 'passed_over': 1}
      """
    #expect(try found.covers(.relaxed(wanted)), "\(found)")
  }

  @Test func saysWhatItPassesOverInACellAndWhichRulesTurnLinksAway() throws {
    let folder = try TemporaryFolder([
      "policy.lua": Self.policy, "a.csv": "page,views\n/help,3\na.com/blog/2,4",
    ])
    let result = try folder.run("links", "policy.lua", "a.csv")
    #expect(result.output.contains("rule \"help\", which gives them to the browser"))
    #expect(result.error.contains("`a.com/blog/2` has no scheme"), "\(result)")
  }

  @Test func aLinkThatTheSiteKeepsIsRoutedOnlyIfARuleSaysSoToo() throws {
    let folder = try TemporaryFolder([
      "policy.lua": Self.policy.replacing(
        "app { ", with: "app { associations = { ['a.com'] = 'site' }, "),
      "site": #"{"applinks": {"details": [{"appID": "ABCDE12345.a", "paths": ["/old/*"]}]}}"#,
      "list": "https://a.com/help\nhttps://a.com/p/1",
    ])
    let output = try folder.run("links", "policy.lua", "list").output
    #expect(output.contains("1  rule \"help\"") && output.hasSuffix("1 routed, 1 unrouted\n"))
  }

  @Test func groupsTheUnroutedByShapeMostFrequentFirst() throws {
    var links = (1...3000).flatMap {
      [
        "https://a.com/u/name-\($0)/posts", "https://a.com/blog/2024/title-\($0)",
        "https://a.com/who-\($0)",
      ]
    }
    links +=
      (1...400).map { "https://a.com/blog/\($0)/again-\($0)" }
      + (1...200).map { "http://a.com/#/doc/\($0)" }
    links += (1...300).map { "https://a.com/u/name-\($0)/likes" }
    let shapes = try report("list", links.joined(separator: "\n"))["unrouted"]?.array?.map {
      "\($0["count"] ?? 0) \($0["shape"]?.string ?? "")"
    }
    #expect(
      shapes == [
        "3400 https://a.com/blog/:id/:name", "3000 https://a.com/:name",
        "3000 https://a.com/u/:name/posts",
        "300 https://a.com/u/:name/likes", "200 https://a.com/#/doc/:id",
      ])
  }

  @Test func anIndexIsListedAndCannotPassForItsSitemaps() throws {
    let index = "<sitemapindex><sitemap><loc>https://a.com/s1.xml.gz</loc></sitemap></sitemapindex>"
    #expect(
      try report("index.xml", index).covers(
        .relaxed("{'links': 0, 'sitemaps': ['https://a.com/s1.xml.gz']}")))
    let folder = try TemporaryFolder([
      "policy.lua": Self.policy, "index.xml": index, "good": "/p/1", "bad": "/p/x",
    ])
    let statuses = try ["index.xml", "good", "bad"].map {
      try folder.run("links", "policy.lua", $0, "--strict").status
    }
    #expect(statuses == [1, 0, 1])
  }
}

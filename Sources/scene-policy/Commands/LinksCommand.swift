import PolicyHost
import PolicyText

extension Command {
  static let links = Command(
    name: "links",
    summary: "Decide every link in sitemaps, lists, CSV, HTML or Markdown",
    discussion: """
      It counts them by screen or rule, and groups those that nothing takes by their shape. A link that \
      waits for a login counts for the screen behind the login. It fetches nothing: the sitemaps that an \
      index names are only listed.
      """,
    positionals: [
      Positional("POLICY", .file, help: "A Lua policy, or an export"),
      Positional(
        "FILE", .file, count: .oneOrMore,
        help: "A file of links, perhaps gzipped, or - for standard input"),
    ],
    options: [
      .flag("strict", help: "Exit with 1 if any link is unrouted, or there is none"),
      .value("host", "HOST", repeatable: true, help: "Of the web links, take only this host's"),
      .context,
    ] + Option.loading,
    examples: [
      Example("links shop.lua sitemap.xml.gz", "Which of the site's pages would land nowhere?"),
      Example(
        "links shop.lua mail/*.html --host example.com --strict", "Gate the links in a campaign"),
    ]
  ) { arguments in
    let policy = try arguments.policy()
    let hosts = Set(arguments.values("host").map(\.unicodeDomain))
    var report = LinksReport(census: try LinkCensus(policy, context: arguments.context() ?? [:]))
    for path in arguments.positionals("FILE") {
      var isEmpty = true
      try LinkFile.read(path, limits: arguments.limits) { finding, place in
        switch finding {
        case .sitemap(let link):
          isEmpty = false
          report.sitemaps.append(link)
        case .link(let text):
          // A page's `//example.com/p` takes the page's own scheme.
          let whole = text.hasPrefix("//") ? "https:" + text : text
          guard let link = policy.app.absoluteLink(whole).map({ Identifier($0) }) else {
            return report.passOver(text, at: place)
          }
          guard report.census.isForAnApp(link) else { return }
          isEmpty = false
          guard hosts.isEmpty || !link.text.isWebURL || hosts.contains(link.host ?? "") else {
            return
          }
          report.census.add(link, at: place)
          Terminal.progress.show("\(report.total) links, \(report.census.unrouted.count) unrouted")
        }
      }
      if isEmpty {
        Terminal.report(
          Diagnostic(
            .noLink, "no link was found in this file", severity: .warning,
            at: SourcePlace(file: path)))
      }
    }
    for diagnostic in report.diagnostics { Terminal.report(diagnostic) }
    arguments.format.writeResult(json: report.json, text: report.lines)
    let isShort = report.total == 0 || report.census.unrouted.count > 0
    return report.census.failure != nil || arguments.has("strict") && isShort ? .finding : .success
  }
}

private struct LinksReport {
  private static let mostRows = 20

  var census: LinkCensus
  var sitemaps: [String] = []
  private var relative: (count: Int, first: String, place: SourcePlace)?

  init(census: LinkCensus) { self.census = census }

  var total: Int { census.routedCount + census.unrouted.count }

  mutating func passOver(_ text: String, at place: SourcePlace) {
    relative = relative ?? (0, text, place)
    relative?.count += 1
  }

  var diagnostics: [Diagnostic] {
    let passedOver = relative.map { count, first, place in
      Diagnostic(
        .noLink,
        "\(first.quoted) has no scheme, and was passed over"
          + (count > 1 ? " with \(count - 1) more" : ""),
        severity: .warning, at: place,
        help: "a link that starts with `/` is read if the policy has `app { base_url = … }`")
    }
    return [passedOver, census.failure].compactMap { $0 }
  }

  private var takers: [(kind: String, name: String, count: Int)] {
    census.routed.map { taker, count in
      switch taker {
      case .screen(let name): (kind: "screen", name: name, count: count)
      case .rule(let name): (kind: "rule", name: name, count: count)
      case .scene(let name): (kind: "scene", name: name, count: count)
      }
    }.sorted { ($1.count, $0.name, $0.kind) < ($0.count, $1.name, $1.kind) }
  }

  var json: JSONValue {
    func counts(_ kind: String) -> JSONValue {
      .object(
        JSONObject(unique: takers.filter { $0.kind == kind }.map { ($0.name, .integer($0.count)) }))
    }
    let shapes = census.unrouted.shapes().map { shape in
      JSONValue.compact([
        "shape": .string(shape.text), "count": .integer(shape.count),
        "example": .string(shape.example),
        "file": JSONValue(shape.place.file), "line": JSONValue(shape.place.line),
      ])
    }
    return [
      "version": .integer(JSONOutput.version), "links": .integer(total),
      "routed": .integer(census.routedCount),
      "unrouted": .array(shapes), "screens": counts("screen"), "rules": counts("rule"),
      "scenes": counts("scene"),
      "sitemaps": JSONValue(sitemaps), "passed_over": .integer(relative?.count ?? 0),
    ]
  }

  func lines(style: TextStyle) -> [String] {
    func section(_ title: String, _ rows: [String]) -> [String] {
      guard !rows.isEmpty else { return [] }
      let more = rows.count - Self.mostRows
      return [style(title, .bold)] + rows.prefix(Self.mostRows).map { "  \($0)" }
        + (more > 0 ? ["  and \(more) more, which `--format json` lists"] : [])
    }
    func number(_ count: Int) -> String {
      String(repeating: " ", count: String(total).count - String(count).count) + String(count)
    }
    let shapes = census.unrouted.shapes().map { shape in
      "\(number(shape.count))  \(style(shape.text))"
        + (shape.example == shape.text
          ? "" : "  " + style("as in \(shape.example.shortened(to: 100))", .dim))
    }
    return section(
      "Routed",
      takers.map { kind, name, count in
        "\(number(count))  \(kind) \(style(JSONValue(name).description))"
          + (kind == "rule" ? census.dismissal(byRule: name).map { ", which \($0)" } ?? "" : "")
      })
      + section("Unrouted", shapes)
      + section("Sitemaps to fetch and name too", sitemaps.map { style($0) })
      + [
        "\(total.counting("link")): \(census.routedCount) routed, \(census.unrouted.count) unrouted"
      ]
  }
}

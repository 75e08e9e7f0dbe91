import PolicyHost

/// The screens that an app's association files ask for, and the links that they leave to the browser.
struct SiteStarter {
  private struct Entry {
    let component: LinkComponent
    let routes: ComponentRoutes

    /// Of two that may overlap, the one that says more must come first.
    var generality: [Int] {
      guard let pattern = routes.patterns.first else { return [] }
      return [
        pattern.rest == nil ? 0 : 1, -pattern.segments.count,
        pattern.captures.count - pattern.query.count * 2,
      ]
    }
  }

  /// The Lua for each screen and rule. Their order matters, since the first match wins.
  private(set) var declarations: [String] = []
  /// A link to each screen for which one was found.
  private(set) var examples: [(screen: String, link: String)] = []
  private var earlier: [RoutePattern] = []

  /// - Parameter names: The screen names that are taken. It adds those that it gives out.
  init(_ start: StarterApp, names: inout Set<String>) {
    for site in start.sites {
      let named = site.domains.filter { !$0.hasPrefix("*.") }
      let hosts: [RoutePattern.Host] =
        (named.isEmpty ? [] : [.oneOf(named)])
        + site.domains.filter { $0.hasPrefix("*.") }.map { .subdomain(of: String($0.dropFirst(2))) }
      var run: [Entry] = []
      func finishRun() {
        for entry in run.sorted(by: { $0.generality.lexicographicallyPrecedes($1.generality) }) {
          addScreen(for: entry, in: site, names: &names)
        }
        run = []
      }
      for component in site.file.entries(for: site.appID).flatMap(\.components) {
        let entry = Entry(
          component: component,
          routes: ComponentRoutes(component, variables: site.file.variables, hosts: hosts))
        guard component.isExcluded else {
          run.append(entry)
          continue
        }
        finishRun()
        addExclusion(entry)
      }
      finishRun()
    }
  }

  private mutating func addScreen(
    for entry: Entry, in site: StarterApp.Site, names: inout Set<String>
  ) {
    let patterns = entry.routes.patterns.filter { !earlier.contains($0) }
    guard let first = patterns.first else { return }
    let words = first.segments.flatMap(\.words).prefix(4)
    let name = names.claim(
      words.joined(separator: "_"),
      otherwise: first.segments.isEmpty && first.rest == nil ? "site" : "page")
    let note =
      entry.routes.isBroader ? "-- This takes more links than \(source(of: entry)) does.\n" : ""
    declarations.append(note + declaration("screen \(name.luaLiteral)", patterns, []))

    var meter = WorkMeter(seconds: 1)
    let link = Identifier(first.example)
    if let id = site.appID, AssociationFile.fault(inAppID: id) == nil,
      site.file.outcome(for: Link(link), appID: id, meter: &meter)?.component.isExcluded == false,
      earlier.allSatisfy({ $0.mismatch(with: link) != nil })
    {
      examples.append((name, first.example))
    }
    earlier += patterns
  }

  private mutating func addExclusion(_ entry: Entry) {
    guard !entry.routes.isBroader else {
      return declarations.append(
        "-- The file excludes \(source(of: entry)), which no route can say.")
    }
    let patterns = entry.routes.patterns.filter { !earlier.contains($0) }
    guard let first = patterns.first else { return }
    declarations.append(
      declaration(
        "rule \("the site keeps \(first.format)".shortened(to: 200).luaLiteral)", patterns,
        ["decide = external()"]))
    earlier += patterns
  }

  private func declaration(_ head: String, _ patterns: [RoutePattern], _ keys: [String]) -> String {
    let texts = patterns.map(\.format.luaLiteral)
    let line = "\(head) { \((["route = \(texts[0])"] + keys).joined(separator: ", ")) }"
    guard texts.count > 1 || line.count > 120 else { return line }
    let route = texts.count == 1 ? texts[0] : "{\n\(texts.map { "    \($0),\n" }.joined())  }"
    return "\(head) {\n\((["route = \(route)"] + keys).map { "  \($0),\n" }.joined())}"
  }

  private func source(of entry: Entry) -> String {
    var source = entry.component.source.object
    source?["comment"] = nil
    return (source.map(JSONValue.object) ?? entry.component.source).description.printable
  }
}

extension RoutePattern.Segment {
  fileprivate var words: [String] {
    switch self {
    case .literal(let text): text.asciiWords
    case .capture: []
    case .affixed(_, _, let prefix, let suffix): prefix.asciiWords + suffix.asciiWords
    }
  }
}

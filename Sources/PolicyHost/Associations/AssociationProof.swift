import PolicyProofs
import SceneCore

extension Diagnostic.Code {
  package static let routeNotAssociated = Self("route-not-associated")
  package static let claimedButUnrouted = Self("claimed-but-unrouted")
}

/// Holds a policy's web routes and its association files to each other, in both directions.
///
/// ``HostLinks`` gives one link of every sort, and the engine judges each. So a finding's link is a
/// real one, and with no finding and nothing unknown there is no such link.
package struct AssociationProof {
  package private(set) var findings: [ProofReport.Entry] = []
  package private(set) var unknown: [ProofReport.Entry] = []
  private let policy: Policy
  private let router: Router

  package init(_ policy: Policy, budget: Int = ProofReport.standardBudget) throws(Diagnostic) {
    self.policy = policy
    router = try Router(policy: policy, scenes: [])
    guard policy.app.associations != nil else { return }
    for host in hosts {
      var links = HostLinks(host: host, policy: policy, budget: budget)
      checkRoutes(&links)
      checkClaims(&links)
      if !links.isComplete {
        addUnknown(
          "whether the routes and the association file of \(host.quoted) agree: their patterns are too intricate",
          as: [.claimedButUnrouted, .routeNotAssociated])
      }
    }
    findings = findings.filter { policy.app.allowed[$0.diagnostic.code.rawValue] == nil }
  }

  /// The hosts that a route or a file names. For a wildcard, one made-up subdomain stands for all.
  private var hosts: [String] {
    let app = policy.app
    let routed = policy.rules.filter { $0.kinds.contains(.url) }.flatMap {
      $0.route?.patterns ?? []
    }.flatMap(\.webHosts)
    let served = (app.associations?.map(\.domain) ?? []) + (app.associatedDomains ?? [])
    let names = (routed + served).filter { !$0.hasUnresolvedVariable }.map(\.unicodeDomain)
    return names.map { $0.hasPrefix("*.") ? Self.anySubdomain + $0.dropFirst() : $0 }.firstOfEach
  }

  private static let anySubdomain = "subdomain"

  // MARK: Every link of a route opens the app

  private mutating func checkRoutes(_ links: inout HostLinks) {
    var refused: [Int: (link: String, why: String)] = [:]
    var tried: Set<Int> = []
    for path in links.paths ?? [] {
      for index in path.routes
      where refused[index] == nil && isHeldToFile(links.routes[index], on: links.host) {
        let route = links.routes[index]
        for link in links.links(at: path, of: route)
        where isOwn(link, of: route, among: path.routes.map { links.routes[$0] }) {
          tried.insert(index)
          let verdict = policy.app.verdict(onLink: Identifier(link))
          guard !verdict.isOwned, refused[index] == nil else { continue }
          refused[index] = (link, verdict.why)
        }
      }
    }
    for (index, (link, why)) in refused.sorted(by: { $0.key < $1.key }) {
      let route = links.routes[index]
      let choices = tried.filter { links.routes[$0].pattern === route.pattern }
      // If every choice of a pattern is refused, only the first is reported.
      guard index == choices.min() || !choices.allSatisfy(refused.keys.contains) else { continue }
      add(
        route.rule.blaming(
          Diagnostic(
            .routeNotAssociated,
            "the link \(link.quoted) of the route \(route.pattern.text.quoted) would not open the app",
            severity: .warning,
            help:
              "\(why), so a device opens it in the browser; `export --to association` writes a file that fits"
          )),
        witness: link, details: ["rule": .string(route.rule.name)])
    }
  }

  /// Whether the file of `host` must claim the route's links. A route for any host, or any scheme,
  /// may be meant for other links.
  private func isHeldToFile(_ route: WebRoute, on host: String) -> Bool {
    guard !route.isExternal else { return false }
    guard route.pattern.head == .anyTarget else {
      // Where some subdomains are named, a wildcard is not held to all the rest.
      let isStandIn = host.hasPrefix(Self.anySubdomain + ".")
      let named = hosts.filter { $0 != host && route.pattern.host?.matches($0) == true }
      let isServed = !policy.app.associations(serving: host).isEmpty
      return !route.pattern.webHosts.isEmpty && (!isStandIn || isServed || named.isEmpty)
    }
    return policy.app.baseURL.map { Identifier($0).host } == host
  }

  /// Whether `link` gets as far as `route`, and its rule may take it.
  private func isOwn(_ link: String, of route: WebRoute, among rivals: [WebRoute]) -> Bool {
    let identifier = policy.environment.identifier(link)
    let isTakenFirst = rivals.contains {
      $0.index < route.index && $0.rule.when == nil
        && $0.rule.directives?.contains { $0.mayPass && $0.verb != .external } == false
        && $0.rule.screen == nil && $0.pattern.mismatch(with: identifier) == nil
    }
    return !isTakenFirst && route.pattern.mismatch(with: identifier) == nil
      && route.rule.mayTake(Event(link: link), in: policy)
  }

  // MARK: Every link that opens the app has a rule

  private mutating func checkClaims(_ links: inout HostLinks) {
    var witnesses: [Int: (link: String, isAsWritten: Bool)] = [:]
    var doubted: String?
    for path in links.paths ?? []
    where path.components.contains(where: { links.components[$0].file != nil }) {
      for link in links.links(at: path) {
        let parts = Link(Identifier(link))
        let matching = path.components.filter { links.components[$0].matches(parts) }
        // If a file made from the routes would claim the link too, Apple's patterns cannot leave
        // it out, so it is no finding.
        let own = matching.first { links.components[$0].file == nil }
        guard let index = matching.first, links.components[index].file != nil,
          path.plainComponents.contains(index),
          witnesses[index]?.isAsWritten != true,
          own.map({ links.components[$0].value.isExcluded }) != false,
          policy.app.verdict(onLink: Identifier(link)).isOwned
        else { continue }
        switch isRouted(link) {
        case true?: break
        case nil: doubted = doubted ?? link
        case false?:
          // `/a/*` takes `/a` too, but `/a/x` makes the better example.
          let isAsWritten = path.writtenComponents.contains(index)
          if isAsWritten || witnesses[index] == nil { witnesses[index] = (link, isAsWritten) }
        }
      }
    }
    for (index, (link, _)) in witnesses.sorted(by: { $0.key < $1.key }) {
      let file = links.components[index].file ?? ""
      add(
        Diagnostic(
          .claimedButUnrouted,
          "\(links.components[index].value.label) in \(file.quoted) gives the app \(link.quoted), which no rule takes",
          severity: .warning, at: place,
          help:
            "add a screen for such links, or leave them out of the file, as `export --to association` would"
        ),
        witness: link, details: ["association": .string(file)])
    }
    if let doubted {
      addUnknown(
        "whether a rule takes every link like \(doubted.quoted): that turns on a `when` or a function",
        as: [.claimedButUnrouted])
    }
  }

  /// Whether some rule takes `link`; nil if that may turn on more than the routes.
  private func isRouted(_ link: String) -> Bool? {
    let event = Event(link: link)
    guard let decision = try? router.decide(event) else { return nil }
    if decision.reason == .unsafeLink { return true }
    if let rule = policy.firstRule(of: decision), !rule.isGuard {
      return rule.when == nil && rule.directives != nil ? true : nil
    }
    let hasWindow = policy.configurations.contains {
      $0.opensFor?.node.mayHold(for: event, in: policy) == true
    }
    let mayBeTaken = policy.rules.contains { rule in
      // A gate's `hold` hides what the rules behind it would do.
      (rule.when != nil || rule.directives == nil || decision.rule != nil) && !rule.isGuard
        && rule.mayTake(event, in: policy)
    }
    return hasWindow || mayBeTaken ? nil : false
  }

  // MARK: Reporting

  private var place: SourcePlace { policy.app.place ?? SourcePlace(file: policy.file) }

  private mutating func add(_ diagnostic: Diagnostic, witness link: String, details: JSONObject) {
    findings.append(ProofReport.Entry(diagnostic, witness: Event(link: link), details: details))
  }

  /// - Parameter codes: The findings that it may hide. It is left out only if all are allowed.
  private mutating func addUnknown(_ message: String, as codes: [Diagnostic.Code]) {
    guard let code = codes.first(where: { policy.app.allowed[$0.rawValue] == nil }) else { return }
    unknown.append(ProofReport.Entry(Diagnostic(code, message, severity: .warning, at: place)))
  }
}

import Foundation
import SceneCore

extension Diagnostic.Code {
  package static let malformedDomain = Self("malformed-domain")
  package static let developmentOnlyDomain = Self("development-only-domain")
  package static let deadLinkService = Self("dead-link-service")
}

/// What an app's entitlements say about universal links.
package struct Entitlements: Sendable {
  static let domainsKey = "com.apple.developer.associated-domains"
  static let carPlayPrefixes = [
    "com.apple.developer.carplay", "com.apple.developer.playable-content",
  ]
  /// Link services that have shut down, by the domain below which they gave out hosts.
  private static let deadServices = [
    (domain: "page.link", name: "Firebase Dynamic Links", date: "August 2025"),
    (domain: "app.goo.gl", name: "Firebase Dynamic Links", date: "August 2025"),
  ]

  /// The associated domains of every service, without their modes.
  private(set) var entries: [(service: String, host: PlistText)] = []
  let keys: [String]
  /// The `applinks:` domains, as DNS has them.
  package private(set) var domains: [String] = []
  /// `TEAM.bundle`, which the entitlements of a signed app hold.
  package private(set) var appID: String?
  package private(set) var findings: [Diagnostic] = []

  package init(_ list: PropertyList, variables: [String: String] = [:]) throws(Diagnostic) {
    var reader = try PlistReader(list, variables: variables)
    keys = reader.root.members.map(\.key)
    reader.checkSpelling(in: reader.root, of: [Self.domainsKey])
    KeyPlaces.entitlements.check(&reader)
    appID = reader.string(reader.root["application-identifier"])
    let declared = reader.root[Self.domainsKey]
    // A provisioning profile allows any domain in this way.
    if declared?.value.scalar == "*" {
      domains = ["$(any)"]
    } else {
      var written: [(text: String, node: PlistNode)] = []
      for node in reader.array(declared) ?? [] {
        if let text = reader.string(node) { written.append((text, node)) }
      }
      for (text, node) in written {
        readDomain(text, at: node, &reader)
        readEntry(text, at: node, &reader)
      }
      Self.checkModes(of: written, &reader)
    }
    findings = reader.findings.all
  }

  /// Whether `list` holds entitlements, rather than an Info.plist.
  package static func describes(_ list: PropertyList) -> Bool {
    let keys = list.root.entries?.map(\.key) ?? []
    return list.path.hasSuffix(".entitlements")
      || keys.contains(domainsKey) && !keys.contains { $0.hasPrefix("CFBundle") }
  }

  /// Checks each `?mode=`, which limits where a domain works.
  private static func checkModes(
    of entries: [(text: String, node: PlistNode)], _ reader: inout PlistReader
  ) {
    let known = ["?mode=developer", "?mode=managed", "?mode=developer+managed"]
    let plain = Set(entries.map { $0.text.asciiLowercased })
    for (text, node) in entries where text.hasPrefix("applinks:") {
      let domain = String(text.prefix { $0 != "?" })
      let mode = String(text.dropFirst(domain.count))
      guard !mode.isEmpty, !mode.hasUnresolvedVariable else { continue }
      if !known.contains(mode) {
        reader.report(
          .invalidValue, "\(text.quoted) at \(node.name) has an unknown mode", severity: .warning,
          at: node, help: Suggestion.help(for: mode, among: known) ?? "remove it")
      } else if mode.contains("developer"), !plain.contains(domain.asciiLowercased),
        !plain.contains(domain.asciiLowercased + "?mode=managed")
      {
        reader.report(
          .developmentOnlyDomain,
          "\(text.quoted) at \(node.name) works only in a development build, on a device that opts in",
          severity: .warning, at: node, help: "add \(domain.quoted) for the app that ships")
      }
    }
  }

  private mutating func readDomain(_ text: String, at node: PlistNode, _ reader: inout PlistReader)
  {
    func report(_ fault: String) {
      reader.report(
        .malformedDomain, "\(text.quoted) at \(node.name) \(fault)", severity: .error, at: node,
        help: "write it as `applinks:example.com` or `applinks:*.example.com`")
    }
    guard text.hasPrefix("applinks:") else {
      let service = String(text.prefix { $0 != ":" })
      if service.hasUnresolvedVariable {
        domains.append("$(any)")
      } else if service == text || service.hasPrefix("http") {
        report("names no service")
      } else if !AssociationCheck.services.contains(service),
        Suggestion.closest(to: service, among: ["applinks"]) != nil
      {
        report("misspells `applinks`")
      }
      return
    }
    let domain = String(text.dropFirst("applinks:".count).prefix { $0 != "?" })
    if domain.hasUnresolvedVariable {
      domains.append(domain.asciiLowercased)
    } else if let fault = Self.fault(inDomain: domain) {
      report(fault)
    } else {
      domains.append(domain.asciiDomain)
    }
  }

  private mutating func readEntry(_ text: String, at node: PlistNode, _ reader: inout PlistReader) {
    let (service, rest) = text.cut(at: ":")
    guard AssociationCheck.services.contains(service), let host = rest?.cut(at: "?").head,
      host.hasUnresolvedVariable || Self.fault(inDomain: host) == nil
    else { return }
    let domain = host.hasUnresolvedVariable ? host : host.asciiDomain
    entries.append((service, PlistText(text: domain, offset: node.value.offset)))
    guard service == "applinks",
      let dead = Self.deadServices.first(where: { domain.hasSuffix(".\($0.domain)") })
    else { return }
    reader.report(
      .deadLinkService,
      "\(domain.quoted) belongs to \(dead.name), which shut down in \(dead.date), so its links "
        + "no longer work", at: node,
      help: "remove it, and send universal links on a domain of your own")
  }

  /// Why `domain` is neither a host nor `*.host`; nil if it is one.
  static func fault(inDomain domain: String) -> String? {
    let host = domain.hasPrefix("*.") ? domain.dropFirst(2) : domain[...]
    if host.contains("/") { return "has a scheme or a path, where only a host belongs" }
    if host.contains(":") { return "has a port, which an associated domain cannot have" }
    if host.contains("*") { return "has a `*` that is not its whole first label" }
    let isBlank = host.isEmpty || host.contains(" ") || String(host).hasInvisibles
    return isBlank ? "is empty, or holds a space or an invisible character" : nil
  }
}

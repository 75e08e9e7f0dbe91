extension Diagnostic.Code {
  package static let uncertainLink = Self("uncertain-link")
  package static let domainNotEntitled = Self("domain-not-entitled")
}

extension App {
  /// The association file that a domain serves.
  package struct Association: Sendable {
    /// A host, or `*.host` for its subdomains.
    package let domain: String
    /// The file's path, for explanations.
    package let path: String
    package let file: AssociationFile

    package init(domain: String, path: String, file: AssociationFile) {
      self.domain = domain.asciiDomain
      self.path = path
      self.file = file
    }
  }

  /// Whether a web URL opens the app, and why.
  package struct LinkVerdict: Sendable {
    package var isOwned: Bool
    package var why: String
    /// Whether a component with `exclude` settled it.
    var isExcluded = false
    /// Set when a device might not agree.
    var warning: Diagnostic?
  }

  /// Gives up after a second, with a warning. ``verdict(onLink:meter:)`` leaves that to its caller.
  package func verdict(onLink url: Identifier) -> LinkVerdict {
    var meter = WorkMeter(seconds: Limits().time)
    let verdict = verdict(onLink: url, meter: &meter)
    guard meter.isExhausted else { return verdict }
    let why = "matching the association file's patterns took too long"
    return LinkVerdict(
      isOwned: false, why: why,
      warning: Diagnostic(.limitExceeded, why, severity: .warning, help: "use fewer wildcards"))
  }

  /// The verdict means nothing if `meter` is exhausted afterwards.
  package func verdict(onLink url: Identifier, meter: inout WorkMeter) -> LinkVerdict {
    if let scheme = url.scheme,
      urlSchemes?.contains(where: { $0.asciiLowercased == scheme }) == true
    {
      return LinkVerdict(isOwned: true, why: "`\(scheme)` is one of the app's URL schemes")
    }
    guard let associations else { return verdictWithoutAssociations(on: url) }
    let link = Link(url)
    guard isEntitled(to: link.host) else {
      return LinkVerdict(isOwned: false, why: Self.notEntitled(link.host))
    }
    var why = missingFile(for: link.host)
    for association in serving(link.host, among: associations) {
      let name = association.path.quoted
      guard let outcome = association.file.outcome(for: link, appID: id, meter: &meter) else {
        why =
          association.file.lists(appID: id)
          ? "no component in \(name) matches"
          : "\(name) has no entry for \(id?.quoted ?? "a well-formed app id")"
        continue
      }
      let isOwned = !outcome.component.isExcluded
      let subject = "\(outcome.component.label) in \(name)"
      let warning = outcome.doubt.map {
        Diagnostic(
          .uncertainLink, "\(subject) settles this link, but \($0)", severity: .warning,
          help: "Apple does not document this; move the component into the app's first entry")
      }
      return LinkVerdict(
        isOwned: isOwned, why: "\(subject) \(isOwned ? "matches" : "excludes") it",
        isExcluded: !isOwned, warning: warning
      )
    }
    return LinkVerdict(isOwned: false, why: why)
  }

  /// Why the association files refuse the link that routes would see in `url`; nil if they do not.
  ///
  /// They match a link as it is written, so `/%61ccount` gets past an exclusion of `/account`, and
  /// `/p/../account` counts as one of `/p/*`.
  package func refusal(ofNormalFormOf url: Identifier, meter: inout WorkMeter) -> LinkVerdict? {
    guard associations != nil else { return nil }
    func verdict(onOtherSpelling text: String) -> LinkVerdict? {
      guard !text.hasSameBytes(as: url.text) else { return nil }
      let other = Identifier(text)
      guard other[.raw] != url[.raw] else { return nil }
      var verdict = self.verdict(onLink: other, meter: &meter)
      verdict.why = "routes read it as \(text.quoted), and \(verdict.why)"
      return verdict
    }
    if let resolved = verdict(onOtherSpelling: url.withResolvedPath), !resolved.isOwned {
      return resolved
    }
    return verdict(onOtherSpelling: url.normalText).flatMap { $0.isExcluded ? $0 : nil }
  }

  /// Whether the entitlements, if there are any, let the app claim `host`.
  package func isEntitled(to host: String) -> Bool {
    associatedDomains?.contains { Self.domain($0, covers: host) } ?? true
  }

  private func verdictWithoutAssociations(on url: Identifier) -> LinkVerdict {
    var verdict = LinkVerdict(
      isOwned: true, why: "no associations are declared, so every web URL is the app's")
    if associatedDomains != nil, let host = url.host?.asciiDomain, !isEntitled(to: host) {
      verdict.warning = Diagnostic(
        .domainNotEntitled, Self.notEntitled(host), severity: .warning,
        help: "a device would open this link in the browser; add the domain to the entitlements")
    }
    return verdict
  }

  /// Whether a device ever fetches the file that `associations` gives for `domain`.
  package func fetchesFile(of domain: String) -> Bool {
    domain.hasPrefix("*.")
      ? lists(domain: domain) : lists(domain: domain) || listsWildcard(servedBy: domain)
  }

  /// The files to try for `host`: its own, then those of wildcard domains, the nearest first.
  ///
  /// A device fetches one file for each entitled domain, and for `*.example.com` that of
  /// `example.com`. So a subdomain's own file counts only if the entitlements name the subdomain.
  package func serving(_ host: String, among associations: [Association]) -> [Association] {
    let wildcards = associations.filter { association in
      let domain = association.domain
      return domain.hasPrefix("*.")
        ? Self.domain(domain, covers: host) && lists(domain: domain)
        : host.hasSuffix(".\(domain)") && listsWildcard(servedBy: domain)
    }
    return associations.filter { $0.domain == host && lists(domain: host) }
      + wildcards.ordered { $0.domain.utf8.count > $1.domain.utf8.count }
  }

  /// Whether the entitlements, if there are any, have this very host or `*.host`.
  private func lists(domain: String) -> Bool {
    associatedDomains?.contains { $0.mayName(domain) } ?? true
  }

  private func listsWildcard(servedBy host: String) -> Bool {
    associatedDomains?.contains { $0.hasPrefix("*.") && $0.mayName("*.\(host)") } ?? false
  }

  private func missingFile(for host: String) -> String {
    guard !lists(domain: host),
      let wildcard = associatedDomains?.first(where: { Self.domain($0, covers: host) })
    else { return "`associations` has no file for \(host.quoted)" }
    return "`associations` has no file for \(String(wildcard.dropFirst(2)).quoted), which is the "
      + "one that a device fetches for \("applinks:\(wildcard)".quoted)"
  }

  private static func domain(_ domain: String, covers host: String) -> Bool {
    domain.hasPrefix("*.") ? ("$(any)" + domain.dropFirst()).mayName(host) : domain.mayName(host)
  }

  private static func notEntitled(_ host: String) -> String {
    "the entitlements have no \("applinks:\(host)".quoted)"
  }
}

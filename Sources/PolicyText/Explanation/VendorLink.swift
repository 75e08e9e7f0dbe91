import SceneCore

/// A link that a push service put in a payload, under a key of its own.
package struct VendorLink: Sendable {
  /// Each row is from the service's own SDK. CONTRIBUTING.md lists them.
  private static let places: [(vendor: String, keys: [String])] = [
    ("Airship", ["^d"]),
    ("Airship", ["^u"]),
    ("Amazon Pinpoint", ["data", "pinpoint", "deeplink"]),
    ("Braze", ["ab_uri"]),
    ("CleverTap", ["wzrk_dl"]),
    ("Customer.io", ["CIO", "push", "link"]),
    ("Iterable", ["itbl", "defaultAction", "data"]),
    ("OneSignal", ["custom", "u"]),
  ]

  package let vendor: String
  package let link: String
  private let keys: [String]

  /// The links in a notification that are not its target, and that no rule may have read.
  package static func unread(in event: Event, by policy: Policy, decision: Decision) -> [VendorLink]
  {
    guard event.kind == .notification else { return [] }
    let found = places.compactMap { vendor, keys -> VendorLink? in
      let value = keys.reduce(JSONValue.object(event.userInfo)) { $0[$1] ?? .null }
      guard let link = value.string, link.asLink != nil || link.hasPrefix("/") else { return nil }
      return VendorLink(vendor: vendor, link: link, keys: keys)
    }
    return found.filter { found in
      found.link != event.target && !policy.rules.contains { found.mayBeRead(by: $0, in: decision) }
    }
  }

  private func mayBeRead(by rule: Rule, in decision: Decision) -> Bool {
    guard rule.kinds.contains(.notification) else { return false }
    guard let directives = rule.directives else {
      // What a function reads cannot be seen, so one that decided is taken to have read the link.
      return rule.name == decision.rule || decision.via.contains { $0.rule == rule.name }
    }
    let terms =
      (rule.when?.node.comparisons ?? []).flatMap(\.terms)
      + directives.flatMap { $0.argument.paths + $0.data.paths }.map(\.term)
    return terms.contains { term in
      guard let steps = term.subjectPath?.map(\.key),
        ["payload", "user_info"].contains(steps.first)
      else { return false }
      return keys.starts(with: steps.dropFirst()) { $0 == $1 }
    }
  }

  /// As a rule writes it.
  package var keyPath: String {
    keys.reduce("payload") { $0 + ($1.hasPrefix("^") ? "['\($1)']" : ".\($1)") }
  }

  package var note: Diagnostic {
    Diagnostic(
      .unreadLink, "no rule read \(keyPath.quoted), where \(vendor) put the link \(link.quoted)",
      severity: .note,
      help: "add a rule with `on = \"notification\", decide = redirect(field \"\(keyPath)\")`")
  }
}

extension Diagnostic.Code {
  package static let unreadLink = Self("unread-link")
}

extension Explanation {
  var unreadLinks: [VendorLink] {
    VendorLink.unread(in: event, by: router.policy, decision: decision)
  }
}

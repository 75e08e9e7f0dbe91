/// The `applinks` of an apple-app-site-association file.
package struct AssociationFile: Sendable {
  /// One of `details`: some apps, and the components that are tried for them in order.
  package struct Entry: Sendable {
    package let appIDs: [String]
    fileprivate let wellFormedIDs: [String]
    package var components: [LinkComponent]

    fileprivate init(_ node: JSONNode, appIDs: [String], defaults: LinkComponent) {
      self.appIDs = appIDs
      wellFormedIDs = appIDs.filter { AssociationFile.fault(inAppID: $0) == nil }
      let base = defaults.applying(node["defaults"]) ?? defaults
      if let list = node["components"] {
        components = ((try? list.elements()) ?? []).compactMap(base.applying)
      } else {
        components = ((try? node["paths"]?.elements()) ?? []).compactMap(base.withOldPath)
      }
    }
  }

  /// How an id fails to be a team's ten-character prefix, a dot and a bundle id.
  package enum AppIDFault {
    case invisibleCharacter, noTeam, noBundleID, otherCharacter
  }

  /// The component that settled a URL.
  package struct Match {
    package var component: LinkComponent
    /// Why a device might settle it otherwise.
    package var doubt: String?
  }

  /// What was read, from which the same file can be read again.
  package let json: JSONValue
  package var entries: [Entry] = []
  package var variables: LinkPattern.Variables = [:]

  /// Reads what it can, as a device would, and passes over the rest. `check` reports those parts.
  package init(_ root: JSONValue) {
    json = .compact(["applinks": root["applinks"] ?? .null])
    guard let links = JSONNode(root)["applinks"] else { return }
    for (name, values) in links["substitutionVariables"]?.value.object ?? [:] {
      variables[name] = (values.array ?? []).compactMap(\.string).map {
        LinkPattern($0, allowsVariables: false)
      }
    }
    let defaults = LinkComponent().applying(links["defaults"]) ?? LinkComponent()
    guard let details = links["details"] else { return }
    // The oldest files key each entry by its app.
    for (id, node) in (try? details.members()) ?? [] where node.value.object != nil {
      entries.append(Entry(node, appIDs: [id], defaults: defaults))
    }
    for node in (try? details.elements()) ?? [] where node.value.object != nil {
      let ids = node["appIDs"].map { $0.value.array ?? [] } ?? [node["appID"]?.value ?? .null]
      entries.append(Entry(node, appIDs: ids.compactMap(\.string), defaults: defaults))
    }
  }

  package var appIDs: [String] { entries.flatMap(\.appIDs) }

  /// Whether the file lists the app; with no id, any app.
  package func lists(appID: String?) -> Bool { !entries(for: appID).isEmpty }

  /// Nil when no component matches.
  @_optimize(speed) package func outcome(for link: Link, appID: String?, meter: inout WorkMeter)
    -> Match?
  {
    for (index, entry) in entries(for: appID).enumerated() {
      for component in entry.components {
        if component.matches(link, variables: variables, meter: &meter) {
          let isLater = index > 0 && appID?.hasUnresolvedVariable == false
          return Match(
            component: component,
            doubt: isLater ? "it is not in the app's first entry, where a device may stop" : nil)
        }
        if meter.isExhausted { return nil }
      }
    }
    return nil
  }

  package func entries(for appID: String?) -> [Entry] {
    entries.filter { entry in
      entry.appIDs.contains { $0 == appID }
        || entry.wellFormedIDs.contains { appID?.mayName($0) != false }
    }
  }

  package static func fault(inAppID id: String) -> AppIDFault? {
    if id.unicodeScalars.contains(where: { $0.properties.isWhitespace || $0.isUnprintable }) {
      return .invisibleCharacter
    }
    let parts = id.utf8.split(separator: UInt8(ascii: "."), omittingEmptySubsequences: false)
    guard let team = parts.first, team.count == 10,
      team.allSatisfy({ $0.isASCIIUppercase || $0.isASCIIDigit })
    else { return .noTeam }
    guard parts.count > 1, !parts.contains(where: \.isEmpty) else { return .noBundleID }
    let isPlain = parts.joined().allSatisfy {
      $0.isASCIILetter || $0.isASCIIDigit || $0 == UInt8(ascii: "-") || $0 == UInt8(ascii: "_")
    }
    return isPlain ? nil : .otherCharacter
  }
}

import SceneCore

extension Diagnostic.Code {
  package static let malformedAppID = Self("malformed-app-id")
  package static let mixedFormats = Self("mixed-formats")
  package static let noLinks = Self("no-links")
  package static let notChecked = Self("not-checked")
}

/// Reports each part of an association file that a device would pass over.
struct AssociationCheck {
  static let services = [
    "applinks", "webcredentials", "activitycontinuation", "appclips", "authsrv",
  ]
  private static let componentKeys = [
    "/", "?", "#", "exclude", "caseSensitive", "percentEncoded", "comment",
  ]

  let variables: LinkPattern.Variables
  var findings = Findings()
  var order = ComponentOrderCheck()

  static func findings(in root: JSONNode, readAs file: AssociationFile) -> [Diagnostic] {
    var check = AssociationCheck(variables: file.variables)
    check.check(root, entries: file.entries)
    return check.findings.all
  }

  private mutating func check(_ root: JSONNode, entries: [AssociationFile.Entry]) {
    guard isObject(root) else { return }
    checkKeys(of: root, Self.services)
    for service in Self.services.dropFirst() { checkApps(of: root[service]) }
    guard let links = root["applinks"] else {
      return findings.add(
        .noLinks, "this file has no `applinks`, so it gives no link to an app", severity: .note,
        at: root, help: "for universal links, add `applinks` with `details`")
    }
    guard isObject(links) else { return }
    checkKeys(of: links, ["apps", "details", "defaults", "substitutionVariables"])
    checkVariables(links["substitutionVariables"])
    let defaults = checkComponent(links["defaults"], over: LinkComponent())

    guard let details = links["details"], details.value != [], details.value != [:] else {
      return findings.add(
        .noLinks, "`applinks` has no `details`, so it gives no link to an app", at: links,
        atKey: true, help: "add `\"details\": [{\"appIDs\": […], \"components\": […]}]`")
    }
    let keyed = try? details.members()
    for (id, node) in keyed ?? [] { checkAppID(id, at: node, atKey: true) }
    let nodes = (keyed?.map(\.node) ?? elements(of: details)).filter { isObject($0) }
    for (node, entry) in zip(nodes, entries) {
      checkKeys(of: node, ["appID", "appIDs", "components", "paths", "defaults", "comment"])
      if keyed == nil { checkAppIDs(of: node) }
      checkEntry(node, readAs: entry, defaults: defaults)
    }
    if order.gaveUp {
      findings.add(
        .notChecked, "there are too many components to check them all for hidden ones",
        severity: .note, at: details, atKey: true, help: "merge similar ones with `*` or a variable"
      )
    }
  }

  /// A service other than `applinks`, which only lists its apps.
  private mutating func checkApps(of service: JSONNode?) {
    for node in (try? service?["apps"]?.elements()) ?? [] {
      guard let id = node.value.string else { continue }
      checkAppID(id, at: node, atKey: false, severity: .warning)
    }
  }

  private mutating func checkVariables(_ node: JSONNode?) {
    guard let node, isObject(node) else { return }
    for (name, values) in node.allMembers {
      if name.contains(where: "$()".contains) {
        findings.add(
          .invalidValue, "the variable name \(name.quoted) holds `$`, `(` or `)`", severity: .error,
          at: values, atKey: true, help: "define `name`, and write `$(name)` in patterns")
      }
      for element in elements(of: values) { _ = string(element) }
    }
  }

  private mutating func checkEntry(
    _ node: JSONNode, readAs entry: AssociationFile.Entry, defaults: LinkComponent
  ) {
    let base = checkComponent(node["defaults"], over: defaults)
    let isOld = node["components"] == nil
    let list = node["components"] ?? node["paths"]
    for element in elements(of: list) {
      if isOld {
        checkPattern(element, part: .oldPath, in: base)
      } else {
        _ = checkComponent(element, over: base)
      }
    }
    guard let list, !entry.components.isEmpty else {
      return findings.add(
        .noLinks, "this entry has no `components` or `paths` to match, so it gives the app no link",
        at: list ?? node, help: "add `\"components\": [{\"/\": \"/*\"}]` for every link")
    }
    order.check(entry, at: list, isOld: isOld, into: &findings)
    if !isOld, let paths = node["paths"] {
      order.check(ignoredPaths: paths, beside: entry, variables: variables, into: &findings)
    }
  }

  private mutating func checkAppIDs(of entry: JSONNode) {
    let list = entry["appIDs"]
    let single = entry["appID"]
    let nodes = list == nil ? single.map { [$0] } ?? [] : elements(of: list)
    if nodes.isEmpty {
      findings.add(
        .malformedAppID, "this entry names no app", severity: .error, at: list ?? entry,
        help: "add `\"appIDs\": [\"ABCDE12345.com.example.app\"]`")
    } else if let single, list != nil, !nodes.contains(where: { $0.value == single.value }) {
      findings.add(
        .mixedFormats, "this entry has both `appIDs` and `appID`, so `appID` is ignored",
        at: single, atKey: true, help: "move the id into `appIDs`")
    }
    for node in nodes {
      if let id = string(node) { checkAppID(id, at: node, atKey: false) }
    }
  }

  private mutating func checkAppID(
    _ id: String, at node: JSONNode, atKey: Bool, severity: Diagnostic.Severity = .error
  ) {
    guard !id.hasUnresolvedVariable else {
      return findings.add(
        .malformedAppID, "the app id \(id.quoted) holds a variable, which no server expands",
        at: node, atKey: atKey,
        help: "write the id out, unless this is a template that is filled in before it is served")
    }
    guard let fault = AssociationFile.fault(inAppID: id) else { return }
    findings.add(
      .malformedAppID, "the app id \(id.quoted) is malformed: \(fault.text)", severity: severity,
      at: node, atKey: atKey,
      help: "write the team id, a dot and the bundle id: `ABCDE12345.com.example.app`")
  }

  /// Returns the component as a device reads it, or `base` if a device would pass over it.
  private mutating func checkComponent(_ node: JSONNode?, over base: LinkComponent) -> LinkComponent
  {
    guard let node, isObject(node) else { return base }
    checkKeys(of: node, Self.componentKeys)
    for key in ["exclude", "caseSensitive", "percentEncoded"] {
      guard let flag = node[key], flag.value.bool == nil else { continue }
      findings.addWrongType(flag, expected: "true or false")
    }
    let component = base.applying(node) ?? base
    checkPattern(node["/"], part: .path, in: component)
    checkPattern(node["#"], part: .fragment, in: component)
    guard let query = node["?"], query.value.object != nil else {
      checkPattern(node["?"], part: .query, in: component)
      return component
    }
    let items = query.allMembers.map(\.node)
    let others = items.filter { $0.value.string == nil }
    for member in others {
      findings.add(
        .wrongType,
        "\(member.pathText.quoted) is \(member.value.typeName), not a string, so a device ignores "
          + "the whole `?` object and any query matches",
        severity: .error, at: member, help: "write a pattern in quotes; `\"?*\"` requires a value")
    }
    for item in items where others.isEmpty { checkPattern(item, part: .query, in: component) }
    return component
  }

  private mutating func checkPattern(
    _ node: JSONNode?, part: PatternCheck.Part, in component: LinkComponent
  ) {
    guard let node, let text = string(node) else { return }
    PatternCheck(text: text, node: node, part: part, isPercentEncoded: component.isPercentEncoded)
      .check(variables: variables, into: &findings)
  }

  private mutating func checkKeys(of node: JSONNode, _ known: [String]) {
    for (key, member) in node.allMembers where !known.contains(key) {
      // Other services keep their own keys at the top.
      if node.isRoot, Suggestion.closest(to: key, among: known) == nil { continue }
      findings.add(
        .unknownKey, "unknown key \(key.quoted), which a device ignores", at: member, atKey: true,
        help: Suggestion.help(for: key, among: known) ?? "remove it")
    }
  }

  private mutating func isObject(_ node: JSONNode) -> Bool {
    if node.value.object == nil { findings.addWrongType(node, expected: "an object") }
    return node.value.object != nil
  }

  private mutating func string(_ node: JSONNode) -> String? {
    if node.value.string == nil { findings.addWrongType(node, expected: "a string") }
    return node.value.string
  }

  private mutating func elements(of node: JSONNode?) -> [JSONNode] {
    guard let node else { return [] }
    guard node.value.array != nil else {
      findings.addWrongType(node, expected: "an array")
      return []
    }
    return (try? node.elements()) ?? []
  }
}

extension AssociationFile.AppIDFault {
  var text: String {
    switch self {
    case .invisibleCharacter: "it holds a space or an invisible character"
    case .noTeam: "it does not start with a team id of ten capitals and digits"
    case .noBundleID: "its bundle id is missing or has an empty part"
    case .otherCharacter: "a bundle id holds only letters, digits, hyphens and dots"
    }
  }
}

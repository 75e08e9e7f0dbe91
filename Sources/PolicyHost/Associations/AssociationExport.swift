import AppProject
import PolicyProofs
import SceneCore

/// An app's entry in a site's apple-app-site-association file, made from its policy's web routes.
package struct AssociationExport {
  /// Apple's limit.
  private static let greatestSize = 128 * 1024

  private let appID: String
  private let components: [JSONValue]
  /// About the rules whose links the file cannot claim.
  package let warnings: [Diagnostic]

  /// - Parameter host: Nil will do if every host has the same routes.
  package init(_ policy: Policy, host: String?) throws(Diagnostic) {
    let place = policy.app.place ?? SourcePlace(file: policy.file)
    guard let id = policy.app.id, AssociationFile.fault(inAppID: id) == nil else {
      throw Diagnostic(
        .notExportable,
        "an association file needs the app's id"
          + (policy.app.id.map { ", and \($0.quoted) is none" } ?? ""),
        at: place,
        help: "write `app { app_id = \"ABCDE12345.com.example.app\" }`, with the team's id first")
    }
    appID = id
    let named = policy.webHosts
    let chosen = host.map { [$0.unicodeDomain] } ?? named
    let hosts: [String?] = chosen.isEmpty ? [nil] : chosen
    let lists = hosts.map { policy.components(forFileOf: $0) }
    let choice = "give `--host` \(named.prefix(12).listed())"
    guard lists.allSatisfy({ $0 == lists[0] }) else {
      throw Diagnostic(
        .notExportable,
        "the policy's hosts have different routes, and each needs a file of its own", at: place,
        help: choice)
    }
    components = lists[0]
    guard components.contains(where: { $0["exclude"] == nil }) else {
      throw Diagnostic(
        .notExportable,
        "the policy has no route for a web link" + (host.map { " on \($0.quoted)" } ?? ""),
        at: place,
        help: named.isEmpty || host == nil
          ? "give a screen one such as `https://example.com/p/:id`" : choice)
    }
    warnings = policy.rules.filter(\.mayTakeLinksWithoutRoute).map { rule in
      rule.blaming(
        Diagnostic(
          .routeNotAssociated, "it has no `route`, so the file claims none of its links",
          severity: .note,
          help: "give it one, if it is for web links"))
    }
  }

  /// The whole file.
  ///
  /// - Parameter existing: A file whose other apps and services are to stay as they are.
  package func text(into existing: SourceFile?, limits: Limits) throws(Diagnostic) -> String {
    var root =
      try existing.map { file throws(Diagnostic) in try Self.contents(of: file, limits: limits) }
      ?? [:]
    let old = root
    var links = root["applinks"]?.object ?? [:]
    links["details"] = .array(
      details(replacingIn: links["details"], defaults: links["defaults"]?.object ?? [:]))
    root["applinks"] = .object(links)
    let json = JSONValue.object(root)
    // A file that says the same keeps its layout.
    let kept = root == old ? existing.map { String(decoding: $0.bytes, as: UTF8.self) } : nil
    let forms = [kept, Self.layout(json, indent: "") + "\n", json.description + "\n"]
      .compactMap { $0 }
    guard let text = forms.first(where: { $0.utf8.count <= Self.greatestSize }) else {
      throw tooLarge(json.description.utf8.count)
    }
    return text
  }

  /// A warning if `existing` gives the app links that the new entry may not.
  package func loss(from existing: SourceFile, limits: Limits) throws(Diagnostic) -> Diagnostic? {
    let old = AssociationFile(.object(try Self.contents(of: existing, limits: limits)))
    let claims = components.compactMap { LinkComponent().applying(JSONNode($0)) }
      .filter { !$0.isExcluded }
    var meter = WorkMeter(seconds: 60)
    let lost = old.entries(for: appID).flatMap(\.components).filter { component in
      !component.isExcluded && !claims.contains { $0.hides(component, meter: &meter) }
    }
    guard let first = lost.first else { return nil }
    return Diagnostic(
      .routeNotAssociated,
      "the new entry no longer claims every link of \(first.label)"
        + (lost.count > 1 ? ", or of \(lost.count - 1) more" : ""),
      severity: .warning, at: SourcePlace(file: existing.path),
      help: "such links will open in the browser; give a screen a route for any that should not")
  }

  private static func contents(of file: SourceFile, limits: Limits) throws(Diagnostic) -> JSONObject
  {
    func refusal(_ cause: String, help: String) -> Diagnostic {
      Diagnostic(
        .notExportable, "\(file.path.quoted) \(cause)", at: SourcePlace(file: file.path), help: help
      )
    }
    guard !SignedMessage.describes(file.bytes) else {
      throw refusal(
        "is signed, and a change would void that",
        help: "no iOS since 9 needs a signature: save its JSON alone")
    }
    let text = try file.utf8()
    guard !text.allSatisfy(\.isJSONSpace) else { return [:] }
    return try JSONNode.reading(text, file: file.path, limits: limits) {
      node, reader throws(Diagnostic) in
      try reader.refuseRepeatedKeys()
      if let leniency = reader.leniencies.first?.0 {
        throw refusal(
          "has \(leniency.rawValue), which is not JSON and would be lost", help: "remove it first")
      }
      _ = try node["applinks"]?.object()
      if let details = node["applinks"]?["details"], details.value.object == nil {
        _ = try details.elements()
      }
      return try node.object()
    }
  }

  private func details(replacingIn old: JSONValue?, defaults: JSONObject) -> [JSONValue] {
    // The oldest files key each entry by its app.
    let keyed = old?.object?.map {
      JSONValue.object(($0.value.object ?? [:]).overlaying(["appID": .string($0.key)]))
    }
    var entries: [JSONValue] = []
    var place: Int?
    var own: JSONObject = ["appIDs": [.string(appID)]]
    for entry in old?.array ?? keyed ?? [] {
      let ids = entry["appIDs"]?.array ?? [entry["appID"] ?? .null]
      guard var members = entry.object, ids.contains(.string(appID)) else {
        entries.append(entry)
        continue
      }
      place = place ?? entries.count
      let others = ids.filter { $0 != .string(appID) }
      if others.isEmpty {
        for key in ["appID", "paths", "defaults"] { members[key] = nil }
        own = own.overlaying(members)
      } else {
        members["appIDs"] = .array(others)
        // Before iOS 13 only `appID` is read.
        if members["appID"] == .string(appID) { members["appID"] = others[0] }
        entries.append(.object(members))
      }
    }
    // The site's defaults are for its other apps.
    let standard: JSONObject = [
      "/": "*", "?": "*", "#": "*", "exclude": false, "caseSensitive": true, "percentEncoded": true,
    ]
    let overrides = standard.filter { key, value in defaults[key].map { $0 != value } == true }
    if !overrides.isEmpty { own["defaults"] = .object(JSONObject(unique: overrides)) }
    own["components"] = .array(components)
    entries.insert(.object(own), at: place ?? entries.count)
    return entries
  }

  /// Indented, with each component on a line of its own.
  private static func layout(_ value: JSONValue, indent: String) -> String {
    let inner = indent + "  "
    func block(_ open: String, _ lines: [String], _ close: String) -> String {
      lines.isEmpty
        ? open + close
        : "\(open)\n\(lines.map { inner + $0 }.joined(separator: ",\n"))\n\(indent)\(close)"
    }
    if let list = value.array { return block("[", list.map { layout($0, indent: inner) }, "]") }
    guard let members = value.object, !members.has("/") else { return value.description }
    return block(
      "{", members.map { "\(JSONValue($0.key)): \(layout($0.value, indent: inner))" }, "}")
  }

  private func tooLarge(_ size: Int) -> Diagnostic {
    let groups = Dictionary(grouping: components) {
      $0["/"]?.string?.pieces(between: "/").dropFirst().first ?? ""
    }
    let largest = groups.sorted { ($1.value.count, $0.key) < ($0.value.count, $1.key) }.prefix(3)
    let names = largest.map { "\("/\($0.key)".quoted) (\($0.value.count))" }.joined(separator: ", ")
    return Diagnostic(
      .limitExceeded, "the association file would have \(size / 1024) KB, and Apple allows 128",
      help:
        "most of its \(components.count) components are under \(names); merge such routes, with a capture in place of a "
        + "choice or a list, or as \("/\(largest.first?.key ?? "")/*rest".quoted)")
  }
}

extension Policy {
  /// The hosts whose files its routes need, in order.
  fileprivate var webHosts: [String] {
    let patterns = rules.filter { $0.kinds.contains(.url) && !$0.isGuard }.flatMap {
      $0.route?.patterns ?? []
    }
    return patterns.flatMap(\.webHosts).firstOfEach
  }

  /// One file serves a host and, for a wildcard domain, its subdomains.
  fileprivate func components(forFileOf host: String?) -> [JSONValue] {
    guard let host else { return WebRoute.all(in: self, host: nil).components }
    let bare = host.hasPrefix("*.") ? String(host.dropFirst(2)) : host
    let own = WebRoute.all(in: self, host: bare)
    let below = WebRoute.all(in: self, host: "subdomain.\(bare)").filter {
      $0.pattern.host?.matches(bare) == false
    }
    return (own + below).components
  }
}

extension Rule {
  fileprivate var mayTakeLinksWithoutRoute: Bool {
    guard route == nil, kinds.contains(.url), !isGuard else { return false }
    let reads = when?.node.comparisons.flatMap(\.terms) ?? []
    return directives == nil
      || reads.contains {
        $0 == .subject
          || ["url", "urls", "target", "identifier"].contains($0.subjectPath?.first?.key ?? "")
      }
  }
}

/// Reads all of an app's files but its association files, which may be about to be written.
package struct AppFilesWithoutAssociations: AppFileReading {
  package init() {}

  package func app(
    declaredBy table: JSONNode, at place: SourcePlace, in folder: PolicyFolder,
    definitions: [String: String]
  ) throws(Diagnostic) -> (app: App, warnings: [Diagnostic]) {
    var members = table.value.object ?? [:]
    members["associations"] = nil
    return try AppFiles().app(
      declaredBy: JSONNode(.object(members)), at: place, in: folder, definitions: definitions)
  }

  package func warnings(about policy: Policy) -> [Diagnostic] { [] }
}

import SceneCore

extension Diagnostic.Code {
  package static let hiddenComponent = Self("hidden-component")
  package static let onlyExclusions = Self("only-exclusions")
  package static let optionalQueryItem = Self("optional-query-item")
}

/// Judges an association file's components together, since the first that matches wins.
struct ComponentOrderCheck {
  /// Every pair is compared, so the search stops when this runs out.
  private var meter = WorkMeter(seconds: 0.25)
  private var entries: [AssociationFile.Entry] = []

  var gaveUp: Bool { meter.isExhausted }

  /// `list` is the entry's `components`, or its `paths` if it `isOld`.
  mutating func check(
    _ entry: AssociationFile.Entry, at list: JSONNode, isOld: Bool, into findings: inout Findings
  ) {
    let ids = Set(entry.appIDs)
    var earlier: [LinkComponent] = []
    for other in entries {
      guard !ids.isEmpty, meter.charge(50 * (other.appIDs.count + other.components.count + 1))
      else { break }
      if ids.isSubset(of: other.appIDs) { earlier += other.components }
    }
    entries.append(entry)

    func node(_ component: LinkComponent) -> JSONNode {
      JSONNode(component.source, in: list.text, path: component.steps)
    }
    var reported: Set<[JSONNode.PathComponent]> = []
    for component in entry.components {
      if let other = hider(of: component, among: earlier) {
        reported.formUnion([component.steps, other.steps])
        let help = remedy(for: component, hiddenBy: other)
        findings.add(
          .hiddenComponent, "\(component.label) is never reached: \(other.label) matches first",
          at: node(component), help: help)
      }
      earlier.append(component)
    }
    for component in entry.components where !reported.contains(component.steps) {
      Self.checkQuery(of: component, at: node(component), into: &findings)
    }

    guard earlier.allSatisfy(\.isExcluded) else { return }
    let message = "\(list.pathText.quoted) has only exclusions, so no link opens the app"
    let isDeliberate = earlier.contains {
      $0.itemThatMayBeAbsent == nil && $0.hides(LinkComponent(), meter: &meter)
    }
    findings.add(
      .onlyExclusions, message, severity: isDeliberate ? .note : .warning, at: list, atKey: true,
      help: isDeliberate
        ? "if some links should open it, put their patterns first"
        : "end the list with \(isOld ? "`\"*\"`" : "`{\"/\": \"*\"}`") to take the rest")
  }

  private mutating func hider(of component: LinkComponent, among earlier: [LinkComponent])
    -> LinkComponent?
  {
    for other in earlier {
      guard meter.charge(100) else { return nil }
      guard other.hides(component, meter: &meter) else { continue }
      // Files spell out `/` and `/a` beside `*` and `/a/*`, which older systems are said to need.
      let mine = component.path.written
      let theirs = other.path.written
      guard other.isExcluded == component.isExcluded, mine != theirs else { return other }
      let isSpeltOut =
        mine == LinkPattern("/")
        || theirs != LinkPattern("/*")
          && !theirs.covers(mine, ignoringCase: !other.isCaseSensitive, meter: &meter)
      return isSpeltOut ? nil : other
    }
    return nil
  }

  private mutating func remedy(for component: LinkComponent, hiddenBy other: LinkComponent)
    -> String
  {
    if let item = other.itemThatMayBeAbsent {
      return
        "`*` also matches when the query item \(item.quoted) is absent; write `?*` to require it"
    }
    if other.isExcluded == component.isExcluded { return "remove it; it changes nothing" }
    let move = "the first match wins, so move it above that one"
    if let item = component.itemThatMayBeAbsent {
      return "\(move), and write `?*` for \(item.quoted), since `*` also matches when it is absent"
    }
    return component.hides(other, meter: &meter)
      ? "the two match the same links, so remove the one that you do not mean" : move
  }

  /// A query that seems to ask for an item, and asks for nothing.
  private static func checkQuery(
    of component: LinkComponent, at node: JSONNode, into findings: inout Findings
  ) {
    guard case .items(let items) = component.query, let item = items.first?.name,
      items.allSatisfy({ $0.value == .anything })
    else { return }
    let isWholeSite = component.path.forms == [.anything] && component.fragment == .anything
    let links = isWholeSite ? "every link of the site" : "its links with no query too"
    findings.add(
      .optionalQueryItem,
      "`*` also matches when the query item \(item.quoted) is absent, so this component "
        + "\(component.isExcluded ? "excludes" : "takes") \(links)",
      severity: isWholeSite || component.isExcluded ? .warning : .note, at: node,
      help: "write `?*` to require the item")
  }

  /// `paths` beside `components` serves iOS 12. It is a fault only if it has links that they lack.
  mutating func check(
    ignoredPaths paths: JSONNode, beside entry: AssociationFile.Entry,
    variables: LinkPattern.Variables, into findings: inout Findings
  ) {
    let old = (paths.value.array ?? []).compactMap {
      LinkComponent().withOldPath(JSONNode($0))
    }
    let lost = old.filter { !isKept($0, by: entry.components, variables: variables) }
      .compactMap(\.source.string)
    let message = "this entry has both `components` and `paths`, so iOS 13 and later ignore `paths`"
    guard !lost.isEmpty, !gaveUp else {
      return findings.add(
        .mixedFormats, message, severity: .note, at: paths, atKey: true,
        help: "remove `paths` once iOS 12 no longer matters; Apple advises against mixing them")
    }
    let more = lost.count > 4 ? " and \(lost.count - 4) more" : ""
    findings.add(
      .mixedFormats, "\(message), which alone has \(lost.prefix(4).listed(joinedBy: "and"))\(more)",
      at: paths, atKey: true,
      help: "move \(lost.count == 1 ? "it" : "them") into `components`, and then remove `paths`")
  }

  private mutating func isKept(
    _ old: LinkComponent, by components: [LinkComponent], variables: LinkPattern.Variables
  ) -> Bool {
    let sample = old.path.forms[0].elements.map { element -> Character in
      if case .scalar(let scalar) = element { Character(scalar) } else { "\u{FFFD}" }
    }
    var isTaken = false
    for component in components where meter.charge(100) {
      let isCaseless = !component.isCaseSensitive
      let covers = component.path.forms.contains {
        $0.matches(String(sample), ignoringCase: isCaseless, variables: variables, meter: &meter)
      }
      // `paths` has no variables, so it can only come near a pattern that has one.
      let isNear =
        !component.path.written.variableNames.isEmpty
        && old.path.covers(component.path) { $0.covers($1, ignoringCase: true, meter: &meter) }
      guard covers || isNear else { continue }
      if component.isExcluded == old.isExcluded { return true }
      isTaken = true
    }
    // What no component takes is excluded anyway.
    return old.isExcluded && !isTaken
  }
}

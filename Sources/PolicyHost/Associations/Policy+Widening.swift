import AppProject
import SceneCore

extension Policy {
  /// This policy, in an app that also has the ways in and the screens that only `new` has.
  ///
  /// A proof takes the association files as a whole, so it could tell nothing about two that differ.
  /// What the new app gains was never sent to the old one, and breaks no promise.
  package func widened(toMatch new: Policy) throws(Diagnostic) -> Policy {
    var app = app
    for list in [\App.urlSchemes, \.activityTypes, \.documentTypes, \.associatedDomains] {
      guard let names = app[keyPath: list], let more = new.app[keyPath: list],
        names.allSatisfy({ more.firstIndex(withBytesOf: $0) != nil })
      else { continue }
      app[keyPath: list] = more
    }
    if new.app.keepsLinks(of: app) {
      app.associations = new.app.associations
      app.id = new.app.id
    }
    // Until a policy has a screen, its data is untyped.
    let added = screens.all.isEmpty ? [] : new.screens.all.filter { screens[$0.name] == nil }
    return try Policy(
      app: app, configurations: configurations, rules: rules,
      screens: screens.all + added.filter { new.screens.lineage(of: $0).allSatisfy(canStand) },
      runtime: runtime, file: file, limits: limits)

    /// A parent that has changed might not fit its new child.
    func canStand(_ screen: Screen) -> Bool {
      screens[screen.name].map { $0.params == screen.params && $0.parent == screen.parent } ?? true
    }
  }
}

extension App {
  /// Whether the association files give this app every link that they give `old`. It may miss a
  /// case, but never claims one wrongly.
  fileprivate func keepsLinks(of old: App) -> Bool {
    guard let associations else { return true }
    guard let earlier = old.associations, id == old.id else { return false }
    let domains = earlier.map(\.domain)
    // A further file comes before a wildcard's for its own host, so it may take links away.
    let hasWildcard = (domains + (associatedDomains ?? [])).contains { $0.hasPrefix("*.") }
    guard !hasWildcard || associations.map(\.domain) == domains else { return false }
    return earlier.allSatisfy { association in
      let later = associations.filter { $0.domain == association.domain }
      guard later.count == 1, let file = later.first?.file else { return false }
      // Where a file says nothing of a link, a wildcard's may.
      return file.json == association.file.json
        || (!hasWildcard || domains.count == 1) && file.keepsLinks(of: association.file, appID: id)
    }
  }
}

extension AssociationFile {
  fileprivate func keepsLinks(of old: AssociationFile, appID: String?) -> Bool {
    guard old.variables == variables else { return false }
    let before = old.entries(for: appID).flatMap(\.components)
    let after = entries(for: appID).flatMap(\.components)
    var meter = WorkMeter(seconds: 60)
    let includes = before.indices.filter { !before[$0].isExcluded }
    var keepers: [Int: Int] = [:]
    for place in includes {
      keepers[place] = after.firstIndex { !$0.isExcluded && $0.hides(before[place], meter: &meter) }
    }
    guard keepers.count == includes.count else { return false }
    return after.indices.filter { after[$0].isExcluded }.allSatisfy { place in
      let met = includes.filter { before[$0].path.mayOverlap(after[place].path) }
      guard !met.isEmpty else { return true }
      // An exclusion that comes too late to take a link still refuses its other spellings.
      let ahead = met.first { place < keepers[$0] ?? 0 }
      return before[..<(ahead ?? before.count)].contains {
        ($0.isExcluded || ahead == nil) && $0.hides(after[place], meter: &meter)
      }
    }
  }
}

extension PathPattern {
  /// False only if their plain beginnings show that no path, however it is spelt, matches both.
  fileprivate func mayOverlap(_ other: PathPattern) -> Bool {
    func plain(_ element: LinkPattern.Element) -> Unicode.Scalar? {
      guard case .scalar(let scalar) = element, scalar.isASCII, scalar != "%" else { return nil }
      return scalar.caseless
    }
    return forms.contains { own in
      other.forms.contains { theirs in
        for (first, second) in zip(own.elements, theirs.elements) {
          guard let first = plain(first), let second = plain(second) else { return true }
          if first != second { return false }
        }
        let shared = min(own.elements.count, theirs.elements.count)
        let rest = own.elements.dropFirst(shared) + theirs.elements.dropFirst(shared)
        return rest.allSatisfy { $0 == .anyRun }
          || rest.contains { if case .variable = $0 { true } else { false } }
      }
    }
  }
}

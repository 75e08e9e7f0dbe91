import SceneCore

/// Where in a policy a condition is declared.
package struct ConditionSite: Sendable, Hashable {
  package enum Key: String, Sendable {
    case prefers, can
    case opensFor = "opens_for"
    case when, requires
  }

  package let key: Key
  /// The place in the policy's list of the rule, the screen or the configuration that has it.
  package let index: Int
}

extension Policy {
  /// The conditions that scenes declare. One that is left at its default is not among them.
  var sceneConditionSites: [ConditionSite] {
    configurations.enumerated().flatMap { index, scene -> [ConditionSite] in
      guard scene.role == .application else { return [] }
      let declared: [(ConditionSite.Key, Bool)] = [
        (.prefers, scene.prefers.constant?.node != .constant(false)),
        (.can, scene.can.constant?.node != .constant(true)),
        (.opensFor, scene.opensFor != nil),
      ]
      return declared.filter(\.1).map { ConditionSite(key: $0.0, index: index) }
    }
  }

  var requiresSites: [ConditionSite] {
    screens.all.indices.filter { screens.all[$0].requires != nil }.map {
      ConditionSite(key: .requires, index: $0)
    }
  }

  subscript(site: ConditionSite) -> Computed<Condition> {
    switch site.key {
    case .prefers: configurations[site.index].prefers
    case .can: configurations[site.index].can
    case .opensFor: .constant(configurations[site.index].opensFor ?? .never)
    case .when: .constant(rules[site.index].when ?? .always)
    case .requires: .constant(screens.all[site.index].requires ?? .always)
    }
  }

  /// The rule, screen or scene that declares the condition. A title is such as "rule `a`".
  func owner(of site: ConditionSite) -> (name: String, title: String, place: SourcePlace) {
    switch site.key {
    case .when:
      let rule = rules[site.index]
      return (rule.name, rule.title, rule.place)
    case .requires:
      let screen = screens.all[site.index]
      return (screen.name, "screen \(screen.name.quoted)", screen.place)
    case .prefers, .can, .opensFor:
      let scene = configurations[site.index]
      return (scene.name, "scene \(scene.name.quoted)", scene.place)
    }
  }
}

import Foundation
import PolicyProofs
import SceneCore

extension Diagnostic.Code {
  package static let lowCoverage = Self("low-coverage")
}

/// So many out of so many.
package struct Share: Sendable, Hashable {
  package var covered: Int
  package var total: Int

  /// Nothing out of nothing is all.
  package var percentage: Double { total == 0 ? 100 : 100 * Double(covered) / Double(total) }

  /// Rounded down, so that only all is 100%.
  package var text: String {
    let tenths = total == 0 ? 1000 : 1000 * covered / total
    return "\(covered)/\(total) (\(tenths / 10)\(tenths % 10 == 0 ? "" : ".\(tenths % 10)")%)"
  }
}

/// What the tests exercised of one policy.
package struct PolicyCoverage: Sendable {
  /// A rule, or one condition of a scene configuration or a screen.
  package struct Item: Sendable {
    package let name: String
    /// Its owner as a report names it, such as "rule `a`".
    let title: String
    package let key: ConditionSite.Key
    package let place: SourcePlace
    package let tally: Tally
    /// The condition's value, if it can have only one.
    package let constant: Bool?

    /// Whether the tests saw the condition both true and false, or its one value if constant.
    package var wasBothWays: Bool {
      (constant == false || tally.timesTrue > 0) && (constant == true || tally.timesFalse > 0)
    }
  }

  package let path: String
  /// Hits by file and line, for the policy and its modules.
  package let lineHits: [String: [Int: Int]]
  package let rules: [Item]
  package let conditions: [Item]

  init(_ policy: Policy, tallies: [ConditionSite: Tally]) {
    func item(_ site: ConditionSite) -> Item {
      let (name, title, place) = policy.owner(of: site)
      var constant: Bool?
      if case .constant(let value)? = policy[site].constant?.node { constant = value }
      return Item(
        name: name, title: title, key: site.key, place: place, tally: tallies[site] ?? Tally(),
        constant: constant
      )
    }
    path = policy.file ?? ""
    lineHits = policy.lineHits
    rules = policy.rules.indices.map { item(ConditionSite(key: .when, index: $0)) }
    // No test can ask the gate of a screen that only the app itself shows.
    let given = policy.rules.flatMap { $0.directives ?? [] }.compactMap {
      $0.data.screenName.flatMap { policy.screens[$0] }
    }
    let reached = Set(given.flatMap(policy.screens.lineage).map(\.name))
    let gates = policy.requiresSites.filter {
      tallies[$0] != nil || reached.contains(policy.owner(of: $0).name)
    }
    conditions = (policy.sceneConditionSites + gates).map(item)
  }
}

/// What the tests exercised of every policy that they loaded.
package struct Coverage: Sendable {
  package let policies: [PolicyCoverage]
  /// In order of path. A module that several policies require is here once.
  package let files: [(path: String, hits: [Int: Int])]

  init(_ loaded: [Policy], recorder: CoverageRecorder) {
    policies = loaded.map { PolicyCoverage($0, tallies: recorder.tallies[$0.file ?? ""] ?? [:]) }
    let hits = policies.reduce(into: [String: [Int: Int]]()) { all, policy in
      all.merge(policy.lineHits) { $0.merging($1, uniquingKeysWith: +) }
    }
    files = hits.sorted { $0.key < $1.key }.map { ($0.key, $0.value) }
  }

  package var lines: Share { Share(ofLines: files.flatMap(\.hits.values)) }

  /// A rule is covered once it has decided.
  package var rules: Share { Share(of: policies.flatMap(\.rules)) { $0.tally.timesDeciding > 0 } }

  package var conditions: Share {
    Share(of: policies.flatMap(\.conditions).filter { $0.key != .requires }, where: \.wasBothWays)
  }
  package var gates: Share {
    Share(of: policies.flatMap(\.conditions).filter { $0.key == .requires }, where: \.wasBothWays)
  }

  func shortfalls(from minimum: Double) -> [Diagnostic] {
    guard !policies.isEmpty else {
      return [Diagnostic(.lowCoverage, "there is no coverage to measure: no spec loads a policy")]
    }
    let least = String(format: "%g", minimum)
    return [("line", lines), ("rule", rules), ("`requires`", gates)].filter {
      $1.percentage < minimum
    }.map {
      Diagnostic(.lowCoverage, "\($0) coverage is \($1.text), below the minimum of \(least)%")
    }
  }
}

extension Share {
  init<Items: Collection>(of items: Items, where isCovered: (Items.Element) -> Bool) {
    self.init(covered: items.count(where: isCovered), total: items.count)
  }

  /// The lines that ran, from how often each did.
  init(ofLines hits: some Collection<Int>) { self.init(of: hits) { $0 > 0 } }
}

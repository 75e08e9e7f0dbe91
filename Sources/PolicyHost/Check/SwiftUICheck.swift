import SceneCore

extension Diagnostic.Code {
  package static let broadMatch = Self("broad-match")
  package static let literalStar = Self("literal-star")
}

/// SwiftUI's strings look like identifiers, but match any target that contains them.
struct SwiftUICheck {
  /// One string of a scene's `matching`, `preferring` or `allowing`.
  private struct Use {
    var scene: Int
    var key: String
    var text: String
    var folded: String
  }

  private let policy: Policy
  private var uses: [Use] = []

  init(_ policy: Policy) { self.policy = policy }

  mutating func add(_ condition: Condition, key: String, scene: Int) {
    let folding: Folding = [.letterCase, .diacritics]
    var texts = condition.node.comparisons.flatMap(\.right.strings).filter { !$0.isEmpty }
    if key == "matching", condition.node == .constant(true) { texts = ["*"] }
    uses += texts.map { Use(scene: scene, key: key, text: $0, folded: folding.fold($0)) }
  }

  var findings: [Diagnostic] {
    var meter = WorkMeter(seconds: policy.limits.time)
    return uses.compactMap { use in
      guard meter.charge(uses.count * 50), let (code, fault, help) = fault(in: use) else {
        return nil
      }
      let scene = policy.configurations[use.scene]
      return Diagnostic(
        code, "\(use.text.quoted) in `\(use.key)` of \(scene.name.quoted) \(fault)",
        severity: .warning, at: scene.place, help: help)
    }
  }

  private func fault(in use: Use) -> (Diagnostic.Code, String, help: String)? {
    if use.text != "*", use.text.contains("*") {
      return (
        .literalStar, "has a `*`, which inside a longer string is an ordinary character",
        "leave it out: a string already matches every target that contains it"
      )
    }
    // New scenes are tried in the order of their declarations; open ones in no set order.
    let rival = uses.first { other in
      other.key == use.key && other.key != "allowing"
        && (use.key == "matching" ? other.scene > use.scene : other.scene != use.scene)
        && (use.text == "*" || other.folded.contains(use.folded))
    }
    if let rival {
      let name = policy.configurations[rival.scene].name
      return (
        .broadMatch, "also captures \(rival.text.quoted), which is meant for \(name.quoted)",
        use.key == "matching"
          ? "make it longer, or declare \(name.quoted) first" : "make it longer"
      )
    }
    let schemes = (policy.app.urlSchemes ?? []).filter { !$0.hasUnresolvedVariable }
    if let scheme = schemes.first(where: { $0.asciiLowercased.contains(use.folded) }) {
      return (
        .broadMatch, "is part of the scheme, so it captures every \("\(scheme)://".quoted) URL",
        "include what surrounds it, as in \("://\(use.text)/".quoted)"
      )
    }
    if use.text.utf8.last?.isASCIIDigit == true {
      return (
        .broadMatch, "also captures \("\(use.text)2".quoted), since SwiftUI matches substrings",
        "end each id with a delimiter, as in \("\(use.text)/".quoted)"
      )
    }
    return nil
  }
}

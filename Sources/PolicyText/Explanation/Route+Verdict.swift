import SceneCore

extension Route {
  /// What a route made of a target, for explanations.
  package struct Verdict: Sendable {
    /// The pattern that matched, or else the one that came nearest.
    package let pattern: RoutePattern
    /// Nil if it matched.
    package let mismatch: RoutePattern.Mismatch?
    /// Empty unless it matched.
    package let params: JSONObject
    package let target: Identifier

    /// How many of the target's parts matched before one failed.
    package var progress: Int {
      switch mismatch {
      case .scheme: 0
      case .host: 1
      case .segment(let index): index + (pattern.head == .anyTarget && index == 0 ? 0 : 2)
      case .item: pattern.segments.count + 2
      case .fragment: pattern.segments.count + 3
      case nil: .max
      }
    }
  }

  /// Nil for an event with no target, which nothing matches.
  package func verdict(on target: Identifier?) -> Verdict? {
    guard let target else { return nil }
    var nearest: Verdict?
    for pattern in patterns {
      let mismatch = pattern.mismatch(with: target)
      let verdict = Verdict(
        pattern: pattern, mismatch: mismatch,
        params: mismatch == nil ? pattern.captures.values(in: target) : [:], target: target)
      if mismatch == nil { return verdict }
      if verdict.progress > nearest?.progress ?? -1 { nearest = verdict }
    }
    return nearest
  }
}

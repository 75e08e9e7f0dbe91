import SceneCore

// The app stage, as `run --explain` prints it.
extension Explanation {
  /// With more rules than this, those that could not apply are folded into one line.
  private static let greatestUnfoldedCount = 20
  private static let nearMissCount = 3

  func ruleLines(_ style: TextStyle) -> [String] {
    guard decision.system.action != .ignore else {
      return ["  no rule runs: the event never reaches the app"]
    }
    guard decision.reason != .unsafeLink || decision.rule != nil else {
      return ["  no rule runs: \(link?.why ?? "")", "  " + style(decision.headline, .bold)]
    }
    var lines = Self.lines(for: rules, kind: event.kind, style)
    for hop in hops {
      let target = Decision.shown(hop.event.target ?? "")
      lines.append("  the rules run again, on a `url` event for \(style(target, .bold))")
      lines += Self.lines(for: hop.rules, kind: .url, style)
    }
    return lines + ["  " + conclusion(style)]
  }

  private func conclusion(_ style: TextStyle) -> String {
    if let last = hops.last, !last.rules.contains(where: \.outcome.isFinal) {
      return "no rule decided, so the app is to \(style(decision.headline, .bold))"
    }
    guard decision.rule == nil else { return style(decision.headline, .bold) }
    let fallback =
      decision.system.reason == .command
      ? "the app is to \(style(decision.headline))" : "the system's choice stands"
    return "\(rules.isEmpty ? "the policy has no rules" : "no rule decided"), so \(fallback)"
  }

  private static func lines(for rules: [RuleVerdict], kind: Event.Kind, _ style: TextStyle)
    -> [String]
  {
    let shown = indexesWorthShowing(in: rules)
    var table = TextTable()
    for (index, entry) in rules.enumerated() where shown.contains(index) {
      let isFinal = entry.outcome.isFinal
      table.append(cells: [
        .init(isFinal ? "→" : "", .green),
        .init(JSONValue(entry.rule.name.shortened(to: 60)).description, isFinal ? .green : .bold),
        .init(entry.rule.place.line.map { "line \($0)" } ?? "", .dim),
        .init(entry.text(kind: kind)),
      ])
    }
    let folded = rules.indices.filter { !shown.contains($0) }
    let unreached = folded.count { rules[$0].outcome == .notReached }
    let counts = [(folded.count - unreached, "could not apply"), (unreached, "not reached")]
    let summary = counts.filter { $0.0 > 0 }.map { "\($0) \($1)" }.joined(separator: ", ")
    let note = "other rules: \(summary); `--format json` lists them all"
    return table.lines(style: style, indent: 2) + (folded.isEmpty ? [] : ["  " + style(note, .dim)])
  }

  /// The rules that applied or whose route matched, and the few that came nearest.
  private static func indexesWorthShowing(in rules: [RuleVerdict]) -> Set<Int> {
    guard rules.count > greatestUnfoldedCount else { return Set(rules.indices) }
    var shown = Set<Int>()
    var misses: [(index: Int, progress: Int)] = []
    for (index, entry) in rules.enumerated() {
      if entry.outcome.applies == true || entry.outcome.isFinal
        || entry.route.map({ $0.mismatch == nil }) == true
      {
        shown.insert(index)
      } else if entry.progress > 0 {
        misses.append((index, entry.progress))
      }
    }
    let best = misses.map(\.progress).max()
    let nearest = misses.filter { $0.progress == best }.map(\.index)
    // If many missed by as little, a few of them help only when there is nothing else to show.
    if nearest.count > nearMissCount, !shown.isEmpty { return shown }
    return shown.union(nearest.prefix(nearMissCount))
  }
}

extension Explanation.RuleVerdict {
  /// How far a rule that did not apply got: by its route past the scheme, or by clauses that held.
  fileprivate var progress: Int {
    if let route { return route.progress - 1 }
    guard let when, case .and(let parts) = when.condition.node else { return 0 }
    return parts.firstIndex(of: when.clause) ?? 0
  }

  /// Why the rule passed or decided.
  package func text(kind: Event.Kind) -> String {
    let tests = [route?.text, when.map { "`when` is \($0.holds): \($0.text)" }].compactMap { $0 }
    let reasons = tests.joined(separator: "; ")
    let also = tests.isEmpty ? "" : "; \(reasons)"
    switch outcome {
    case .otherKind where rule.kinds == .standard:
      return "passed: a rule sees `\(kind)` events only by `on`"
    case .otherKind:
      return "passed: it is for \(rule.kinds.kinds.map(\.rawValue).listed(joinedBy: "and")) events"
    case .staysInBackground:
      return "passed: nobody asked to go anywhere, and it has no `when` that reads `action_id`"
    case .unsafeLink:
      return "refused the link, since a capture has `..` between slashes: \(reasons)"
    case .routeMismatch where route == nil: return "passed: with no target, no route matches"
    case .routeMismatch, .conditionFalse: return "passed: \(reasons)"
    case .functionPassed: return "passed: its function gave no decision\(also)"
    case .noTargetToResolve: return "passed: the target to resolve is nil\(also)"
    case .noTargetToRedirect: return "passed: the target to redirect to is nil\(also)"
    case .redirectRefused: return "passed: its redirect is to no link of the app's\(also)"
    case .noWebLink:
      return "passed: only a web link that the user followed can go to the browser\(also)"
    case .unfitParam: return "passed: \(note ?? "")\(also)"
    case .barred: return "decided, but \(note ?? ""), which is false\(also)"
    case .redirected: return "redirected: \(tests.isEmpty ? "it has no `when`" : reasons)"
    case .decided: return "decided: \(tests.isEmpty ? "it has no `when`" : reasons)"
    case .notReached: return "not reached"
    }
  }
}

extension Route.Verdict {
  /// The captures, or the part that failed.
  package var text: String {
    let name = pattern.text.shortened(to: 100).quoted
    guard let mismatchText else {
      let values = params.map { "\($0.key) is \($0.value.description.shortened(to: 60))" }
      return "\(name) matches" + (values.isEmpty ? "" : " (\(values.joined(separator: ", ")))")
    }
    return "\(name) does not match: \(mismatchText)"
  }

  /// Segments are counted from 1.
  var mismatchText: String? {
    func shown(_ text: String) -> String { text.shortened(to: 60).quoted }
    switch mismatch {
    case nil: return nil
    case .scheme:
      return target.scheme.map { "the scheme is \(shown($0))" } ?? "the target is no URL"
    case .host: return target.host.map { "the host is \(shown($0))" } ?? "the URL has no host"
    case .segment(let index):
      let wanted = index < pattern.segments.count ? pattern.segments[index] : nil
      guard let found = target.string(.segment(index)) else {
        return "segment \(index + 1), \(shown(wanted?.format ?? "")), is missing"
      }
      return
        "segment \(index + 1) is \(shown(found)), \(wanted.map { "not \($0.phrase)" } ?? "but the pattern has ended")"
    case .item(let name):
      guard let found = target.query[name]?.string else { return "the query has no \(shown(name))" }
      let wanted = pattern.query.first { $0.name == name }?.value
      return "the query's \(shown(name)) is \(shown(found)), not \(wanted?.phrase ?? "")"
    case .fragment:
      return target.fragment.map { "the fragment is \(shown($0))" } ?? "it has no fragment"
    }
  }
}

extension RoutePattern.Segment {
  fileprivate var phrase: String {
    switch self {
    case .literal(let text): text.shortened(to: 60).quoted
    case .capture(_, .integer): "a whole number from 0 to 2⁶³−1"
    case .capture(_, .uuid): "a UUID"
    case .capture(_, .oneOf(let texts)): texts.listed().shortened(to: 100)
    case .capture(_, .text), .affixed: "like \(format.shortened(to: 60).quoted)"
    }
  }
}

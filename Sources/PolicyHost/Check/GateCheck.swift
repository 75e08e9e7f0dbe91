import SceneCore

extension Diagnostic.Code {
  package static let gateBypassed = Self("gate-bypassed")
}

/// Finds a rule that should stop some links, such as one for a login, and that a link can get past.
///
/// A test of the link's text misses `Notes://` or `%61dmin`, which a later route still takes.
enum GateCheck {
  static func findings(in policy: Policy) -> [Diagnostic] {
    var meter = WorkMeter(seconds: policy.limits.time)
    return policy.rules.indices.compactMap { index in
      let gate = policy.rules[index]
      guard isGate(gate), let when = gate.when else { return nil }
      for (clause, isNegated) in textClauses(in: when.node) {
        guard let test = try? Condition(.comparison(clause)) else { continue }
        func stops(_ link: String) -> Bool {
          var event = Event(kind: .url)
          event.urls = [link]
          event.deriveTarget()
          var evaluation = Evaluation(of: event, in: policy.environment)
          return (try? test.evaluate(&evaluation)) == !isNegated
        }
        for rule in policy.rules[(index + 1)...] where !isGate(rule) && meter.readClock() {
          guard gate.kinds.kinds.contains(where: rule.kinds.contains),
            let link = bypass(of: gate, clause, to: rule, stops: stops)
          else { continue }
          return when.diagnostic(
            .gateBypassed,
            "\(link.quoted) gets past this clause, and rule \(rule.name.quoted) takes it",
            severity: .warning, at: clause,
            help:
              "a link's text is as it was spelt: give the rule a `route`, or test a part of `identifier`"
          ).within("rule \(gate.name.quoted)").placed(at: gate.place)
        }
      }
      return nil
    }
  }

  /// A rule that stops events, or that depends on the app's state and so may show a login.
  private static func isGate(_ rule: Rule) -> Bool {
    rule.directives?.contains { $0.verb == .hold || $0.verb == .ignore } == true
      || rule.route == nil
        && rule.when?.node.comparisons.flatMap(\.terms).contains {
          $0.subjectPath?.first?.key == EventField.context.rawValue
        } == true
  }

  /// The clauses that compare a link's text with constants.
  private static func textClauses(in node: PredicateNode, isNegated: Bool = false)
    -> [(Comparison, isNegated: Bool)]
  {
    switch node {
    case .constant: return []
    case .not(let inner): return textClauses(in: inner, isNegated: !isNegated)
    case .and(let parts), .or(let parts):
      return parts.flatMap { textClauses(in: $0, isNegated: isNegated) }
    case .comparison(let clause):
      let keys = clause.left.subjectPath?.compactMap(\.key) ?? []
      let isText =
        clause.left == .subject || [["target"], ["url"], ["identifier", "text"]].contains(keys)
        || keys.starts(with: ["identifier", "raw"])
      return isText && !clause.right.strings.isEmpty ? [(clause, isNegated)] : []
    }
  }

  /// Another spelling of a link that the clause stops, which it does not stop.
  private static func bypass(
    of gate: Rule, _ clause: Comparison, to rule: Rule, stops: (String) -> Bool
  ) -> String? {
    let texts = clause.right.strings.prefix(8).map { $0.replacing("*", with: "1") }
    for pattern in rule.route?.patterns ?? [] {
      let example = pattern.example
      var links = [example]
      for text in texts {
        links += [text, "\(text)1", "\(text)/1", "\(example)/\(text)", "\(example)?\(text)"]
      }
      for link in links where stops(link) {
        let found = spellings(of: link).first { other in
          let target = Identifier(other)
          return !stops(other) && pattern.mismatch(with: target) == nil
            && (gate.route == nil || gate.route?.captures(matching: target) != nil)
        }
        if let found { return found }
      }
    }
    return nil
  }

  private static func spellings(of link: String) -> [String] {
    guard Identifier(link).isURL, case (let scheme, let rest?) = link.cut(at: ":") else {
      return []
    }
    var spellings = ["\(scheme.capitalized):\(rest)"]
    if rest.hasPrefix("//") { spellings.append("\(scheme)://u@\(rest.dropFirst(2))") }
    // An escape for one letter, anywhere after the scheme.
    for index in rest.indices.prefix(200) where rest[index].isASCII && rest[index].isLetter {
      let escape = "%" + String(rest.utf8[index], radix: 16, uppercase: true)
      spellings.append("\(scheme):\(rest[..<index])\(escape)\(rest[index...].dropFirst())")
    }
    return spellings
  }
}

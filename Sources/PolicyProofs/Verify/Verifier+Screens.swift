import SceneCore

// Each screen's own link must lead back to it. `link` has read it back by the screen's own rule, so
// what is left to prove is that nothing comes before that rule.
extension Verifier {
  func checkScreens() {
    let shadowed = Set(
      report.findings.filter { $0.diagnostic.code == .shadowedRule }.compactMap {
        $0.details["rule"]?.string
      })
    for screen in policy.screens.all where screen.requires != nil && isClosed(screen) {
      guard screen.parent.flatMap({ policy.screens[$0] }).map(isClosed) != true else { continue }
      let diagnostic = Diagnostic(
        .deadCondition,
        "no context meets `requires` of screen \(screen.name.quoted)\(screen.parent == nil ? "" : " and its parents")",
        at: screen.place, help: "correct it: the screen can never be shown")
      report.add(diagnostic, details: ["screen": .string(screen.name), "key": "requires"])
    }
    for (index, rule) in policy.rules.enumerated() where !shadowed.contains(rule.name) {
      guard let screen = rule.screen.flatMap({ policy.screens[$0] }) else { continue }
      progress("links of screen \(screen.name.quoted)")
      checkLinks(OwnLinks(of: screen, rule: index, in: model))
    }
  }

  private func isClosed(_ screen: Screen) -> Bool {
    let shape = EventShape(kind: .launch)
    return !space.mayHold(model.translator(shape).gate(of: screen), in: shape)
  }

  private func checkLinks(_ links: OwnLinks) {
    let screen = links.screen
    /// The situation in which the link with the same values as the trial's goes astray.
    func stray(like trial: WitnessSearch.Trial) -> (trial: WitnessSearch.Trial, values: JSONValue)?
    {
      guard policy.admits(screen, in: trial.event.context) == true,
        let (event, values) = links.own(like: trial.event)
      else { return nil }
      var situation = trial.situation
      situation.event = event
      let own = WitnessSearch.Trial(situation, in: search)
      let isUsable = (try? Router(policy: policy, scenes: situation.scenes)) != nil
      return isUsable && (try? own.result(by: 0).get().data) != values ? (own, values) : nil
    }
    var answer = search.find(links.leads) { stray(like: $0) != nil }
    if case .impossible = answer, policy.app.associations != nil {
      // The proof about the association files covers every link of a route. This names the values.
      let doubts = links.leadsPastAssociations
      let tried = search.find(doubts, isBrief: doubts.allSatisfy { $0.obstacle == nil }) {
        stray(like: $0) != nil
      }
      if case .found = tried { answer = tried }
      if case .impossible = answer, let obstacle = doubts.lazy.compactMap(\.obstacle).first {
        answer = .unknown(obstacle)
      }
    }
    switch answer {
    case .impossible: break
    case .unknown(let obstacle):
      report.addUnknown(
        .brokenLink, "whether each link of screen \(screen.name.quoted) leads back to it", obstacle,
        at: screen.place)
    case .found(let found):
      guard let (trial, values) = stray(like: found) else { return }
      reportStray(trial, of: screen, with: values)
    }
  }

  private func reportStray(_ trial: WitnessSearch.Trial, of screen: Screen, with values: JSONValue)
  {
    let result = trial.result(by: 0)
    let decision = try? result.get()
    let taker = decision.flatMap(policy.firstRule(of:))
    let cause =
      if decision == nil {
        "is an error"
      } else if let taker {
        "is \(decision?.reason == .unsafeLink ? "refused as unsafe" : "taken") by the earlier \(taker.title)"
      } else {
        "is refused by the association files"
      }
    let params = (values.object ?? [:]).filter { $0.key != Screen.key }.map {
      "\($0.key) = \($0.value)"
    }
    let subject =
      "the link of screen \(screen.name.quoted)\(params.isEmpty ? "" : " with \(params.joined(separator: ", "))")"
    var entry = ProofReport.Entry(
      Diagnostic(
        .brokenLink, "\(subject), \((trial.event.target ?? "").quoted), \(cause)", at: screen.place,
        help: taker == nil
          ? nil : "narrow one of the two, by a type or another path, or put the screen first"),
      witness: trial.event,
      details: ["screen": .string(screen.name), "data": values, "rule": JSONValue(taker?.name)],
      lines: [("it gets", result.account)])
    if !trial.situation.scenes.isEmpty { entry.show(trial.situation.scenes) }
    report.findings.append(entry)
  }
}

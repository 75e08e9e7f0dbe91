import SceneCore

extension Explanation {
  /// The text of `run --explain`, beneath the decision's own two lines.
  package func lines(style: TextStyle) -> [String] {
    let sections = [
      ("Target", targetLines(style)), ("Open scenes, frontmost first", sceneLines(style)),
      ("System stage", systemLines(style)), ("App stage", ruleLines(style)),
      ("A link that was not used", unreadLinkLines(style)),
      ("Assumed, since Apple does not document it", assumptions.map { "  - " + style($0.text) }),
    ]
    return sections.filter { !$0.1.isEmpty }.flatMap { [style($0.0, .bold, .cyan)] + $0.1 }
  }

  private func targetLines(_ style: TextStyle) -> [String] {
    guard let target = event.target else {
      let cause =
        event.userInfo["aps"] != nil
        ? "the payload has no `aps.target-content-id`" : "the event has none"
      return ["  none: \(cause), so predicates see `SELF == nil`"]
    }
    let origin = event.kind == .drop && event.targetOrigin != .given ? " of the leading item" : ""
    return [
      "  \(style(Decision.shown(target), .bold)), from \(event.targetOrigin.rawValue)\(origin)"
    ]
  }

  private func unreadLinkLines(_ style: TextStyle) -> [String] {
    unreadLinks.map(\.note).flatMap {
      ["  " + style($0.message), "  " + style($0.help ?? "", .dim)]
    }
  }

  private func sceneLines(_ style: TextStyle) -> [String] {
    guard !scenes.isEmpty else { return ["  none"] }
    var table = TextTable(header: [
      "", "scene", "configuration", "state", "condition", "result", "settled by",
    ])
    for entry in scenes {
      let scene = entry.scene.scene
      let isChosen = decision.system.scene == scene.id
      let lead: [TextTable.Cell] = [
        .init(isChosen ? "→" : "", .green),
        .init(scene.id.shortened(to: 40), isChosen ? .green : .bold),
        .init(scene.configuration.shortened(to: 40)), .init(scene.state.rawValue),
      ]
      guard entry.scene.isApplication else {
        table.append(
          cells: lead + [
            .init(""), .init(""),
            .init("takes no part: its role is \(entry.scene.role.name)", .dim),
          ])
        continue
      }
      table.append(cells: lead + cells("prefers", entry.prefers))
      table.append(cells: lead.map { _ in .init("") } + cells("can", entry.can))
    }
    let note =
      usedPredicates
      ? [] : ["  " + style("The system did not ask these conditions for this event.", .dim)]
    return table.lines(style: style, indent: 2) + note
  }

  private func cells(_ name: String, _ verdict: Verdict) -> [TextTable.Cell] {
    [.init(name), .init(verdict.resultText, verdict.holds ? .green : .dim), .init(verdict.text)]
  }

  private func systemLines(_ style: TextStyle) -> [String] {
    var details = link.map { ["the link: \($0.why)"] } ?? []
    details += event.items.indices.map { "item \($0 + 1): \(fate(of: event.items[$0]))" }
    for (index, verdict) in openings {
      let name = router.policy.configurations[index].name
      details.append("`opens_for` of \(name) is \(verdict.holds): \(verdict.text)")
    }
    let system = decision.system
    if system.action == .open || system.reason == .limit, system.reason != .delivered,
      !openings.contains(where: \.verdict.holds)
    {
      details.append("\(system.configuration ?? "") is the default configuration")
    }
    let reason = system.because(hasTarget: event.target != nil)
    return details.map { "  " + style($0) }
      + ["  \(style(system.headline, .bold)), \(style("because \(reason)"))"]
  }

  private func fate(of item: DropItem) -> String {
    let app = router.policy.app
    guard let rank = event.onto.flatMap(router.rank(of:)) else {
      let obstacles = app.obstacles(for: item, isRestricted: event.isRestricted)
      return obstacles.isEmpty
        ? "can open a window"
        : "cannot open a window (\(obstacles.map(\.rawValue).joined(separator: ", ")))"
    }
    let accepted = router.scenes[rank].accepts
    if let (type, ancestor) = app.acceptance(of: item, by: accepted) {
      return "accepted, since \(type.quoted) conforms to \(ancestor.quoted)"
    }
    let types = app.types(of: item)
    return
      "not accepted: it has \(types.isEmpty ? "no type" : types.listed(joinedBy: "and")), and the scene takes "
      + (accepted.isEmpty ? "nothing" : accepted.listed())
  }
}

extension Verdict {
  package var resultText: String { result?.description ?? "unknown" }

  /// The clause that settled it, with what its key paths read.
  package var text: String {
    if let failure { return failure.message }
    var text = clause.format.shortened(to: 140)
    if clauseHolds != holds { text += " is \(clauseHolds), under NOT" }
    let read = readings.map {
      "\($0.path) is \($0.value.isNull ? "nil" : $0.value.description.shortened(to: 60))"
    }
    return read.isEmpty ? text : "\(text) (\(read.joined(separator: ", ")))"
  }
}

extension Explanation.Assumption {
  package var text: String {
    switch self {
    case .tie:
      "A tie: several scenes qualify. The frontmost is given, but a device may pick any of them."
    case .noTarget:
      "No target: the predicates are evaluated with `SELF == nil`. A device may skip them."
    case .prefersWithoutCan:
      "`prefers` without `can`: the scene wins although its `can` is false, as Apple's sample code implies."
    case .disconnected: "A disconnected scene competes with the conditions that it last had."
    case .noScene:
      "With no scene able, a new one opens. Apple says so only for SwiftUI and SharePlay."
    case .otherRoles: "Scenes with other roles than `application` take no part."
    case .activityURL:
      "An activity with no target is matched by its URL. Apple says so only for SwiftUI."
    case .newWindow:
      "A drop or a request opens a new window although an open scene prefers the target."
    }
  }
}

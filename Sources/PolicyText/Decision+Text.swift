import SceneCore

extension Choice {
  /// "activate B (Editor)", "open a new Editor".
  package var headline: String {
    if reason == .external { return "give it to the browser" }
    return reason == .held ? "hold" : action.headline(scene: scene, configuration: configuration)
  }

  /// The reason as a phrase: "it prefers the target".
  package func because(hasTarget: Bool) -> String {
    let target = hasTarget ? "the target" : "an event with no target"
    let rivals = candidates.filter { $0 != scene }
    let others =
      rivals.prefix(4).joined(separator: ", ")
      + (rivals.count > 4 ? " and \(rivals.count - 4) more" : "")
    let tie = isTie ? ", tied with \(others)" : ""
    switch reason {
    case .prefers: return "it prefers \(target)\(tie)"
    case .can: return "it can take \(target), and no scene prefers it\(tie)"
    case .noScene: return "no open scene can take \(target)"
    case .silent: return "a silent push has nothing to tap"
    case .delivered:
      return action == .open
        ? "the device opened it for the event" : "the device delivered the event there"
    case .arrival: return "the notification arrived while the app was in front, and was not tapped"
    case .command where action == .activate:
      return "no window sent the command, and it is frontmost"
    case .command where action == .open: return "no window is open to take the command"
    case .command: return "the system is not asked about a command"
    case .dismissed: return "the notification was dismissed"
    case .action: return "the notification's action does not bring the app forward"
    case .unsafeLink: return "the association files refuse the link that its spelling hides"
    case .singleScene: return "the app does not support multiple scenes"
    case .request: return "the app asked for a new window"
    case .limit: return "another would pass the configuration's `limit`"
    case .linkNotAssociated: return "the link is not associated with the app"
    case .drop: return "it was dropped at the screen's edge"
    case .dropAccepted: return "it accepts a dropped type"
    case .dropTypeNotAccepted: return "the scene accepts none of the dropped types"
    case .dropRestricted: return "the drag is restricted to the app"
    case .dropNotVisible: return "an item's visibility is not `all`"
    case .activityTypeNotDeclared: return "the activity's type is not in `activity_types`"
    case .urlNotHandled: return "the app does not open the dropped URL"
    case .dropNoWindowContent: return "no item has an activity or a URL"
    default: return reason.rawValue
    }
  }
}

extension Decision.Action {
  fileprivate func headline(scene: String?, configuration: String?) -> String {
    let name = (configuration ?? "").shortened(to: 80)
    switch self {
    case .background: return "work in the background"
    case .ignore: return "ignore"
    case .open: return "open a new \(name)"
    case .activate, .close:
      return scene.map { "\(self) \($0.shortened(to: 80)) (\(name))" } ?? "\(self) the new \(name)"
    }
  }
}

extension Decision.Step {
  package var headline: String { action.headline(scene: scene, configuration: configuration) }
}

extension Decision {
  /// "notification notes://doc/7".
  package var eventText: String { "\(kind) \(target.map(Self.shown) ?? "with no target")" }

  /// The final choice with its data and further steps: "open a new Editor with {…}, then close A".
  package var headline: String {
    func with(_ data: JSONValue?) -> String {
      data.map { " with " + $0.description.shortened(to: 160) } ?? ""
    }
    let why = action == .ignore || isHeld ? data?["why"]?.string : nil
    let first = choice.headline + (why.map { " (\($0.shortened(to: 160)))" } ?? with(data))
    return ([first] + also.map { $0.headline + with($0.data) }).joined(separator: ", then ")
  }

  /// Why, as a phrase that follows "because".
  package var because: String {
    guard let rule else { return choice.because(hasTarget: target != nil) }
    let name = "rule \(JSONValue(rule.shortened(to: 120)))"
    guard let last = via.last else { return because(of: name) }
    let hops = via.map {
      "rule \(JSONValue($0.rule.shortened(to: 120))) redirected to \(Self.shown($0.target))"
    }
    let chain = hops.joined(separator: ", ")
    guard last.rule == rule, reason != .unsafeLink else {
      return "\(chain), and \(because(of: name))"
    }
    return reason == .rule ? chain : "\(chain): \(choice.because(hasTarget: true))"
  }

  private func because(of name: String) -> String {
    guard reason != .unsafeLink else {
      return "the route of \(name) would capture text with `..` between slashes"
    }
    if let gate, let requires = gate.requires {
      let fate = isHeld ? "" : ", and this event cannot wait"
      return
        "\(name) chose a screen, but \(gate.name.quoted) requires \(requires.text.shortened(to: 120).quoted)\(fate)"
    }
    switch verb {
    case .external: return "\(name) decided"
    case .keep where system.reason == .command:
      return "\(name) kept the usual window: \(choice.because(hasTarget: target != nil))"
    case .keep:
      return "\(name) kept the system's choice: \(choice.because(hasTarget: target != nil))"
    case .resolve where resolvedTargets.first == via.last?.target:
      return "\(name) decided: \(choice.because(hasTarget: true))"
    case .resolve:
      let resolved = resolvedTargets.first ?? ""
      return "\(name) resolved \(Self.shown(resolved)): \(choice.because(hasTarget: true))"
    case .hold: return "\(name) put it off until the app's state has changed"
    case .activate, .open, .reuse, .background, .ignore, .close, .closeSystem, .redirect, nil:
      return reason == .rule
        ? "\(name) decided" : "\(name) asked for a new one, but \(choice.because(hasTarget: true))"
    }
  }

  /// The two lines that `run` prints for an event.
  package func lines(source: SourcePlace?, style: TextStyle) -> [String] {
    let place = source.map { style("\($0):", .dim) + " " } ?? ""
    let differs =
      system.reason != .command
      && (system.action, system.scene, system.configuration) != (action, scene, configuration)
    let before = differs ? "; the system's own choice was to \(system.headline)" : ""
    return [
      "\(place)\(style(eventText)) → \(style(headline, .bold, isTie ? .yellow : .green))",
      "  " + style("because \(because)\(before)"),
    ]
  }

  /// A target for reading: quoted only where its bounds would not show.
  package static func shown(_ target: String) -> String {
    let text = target.shortened(to: 200)
    return text.isEmpty || text.contains(where: \.isWhitespace) ? JSONValue(text).description : text
  }
}

import PolicyText
import SceneCore

// A release is compatible if each event that the old policy gave data, or held, is decided alike.
// The same suspects are marked off as for any diff, less the events to which it promised nothing.
extension Differ {
  /// The events of `shape` that must be decided as before.
  func promised(_ shape: EventShape) -> Formula {
    guard options.asksOnlyCompatibility else { return .yes }
    let events = knownPromises[shape] ?? promised(by: models[0].appStage(shape))
    knownPromises[shape] = events
    return store.all(models[0].reached(shape), events, !newQuickActions(shape))
  }

  /// The quick actions that only the new app declares. The old app was never sent these.
  private func newQuickActions(_ shape: EventShape) -> Formula {
    guard shape.kind == .shortcut else { return .no }
    let translator = models[1].translator(shape)
    return store.any(newShortcutTypes.map { translator.test(FieldSteps("type"), is: .string($0)) })
  }

  /// A type that the old rules name is not new: the app may have made such items as it ran.
  private var newShortcutTypes: [String] {
    guard let types = new.app.shortcuts?.map(\.type) else { return [] }
    let named = Set(old.rules.flatMap { $0.when?.literals ?? [] })
    return types.filter { old.app.shortcut(ofType: $0) == nil && !named.contains($0) }
  }

  private func promised(by stage: Ranking<RuleStep>) -> Formula {
    let places = stage.options.indices.filter { stage.options[$0].value.body.mayPromise }
    return store.any(places.map(stage.events(takenBy:)))
  }

  func ruling(of step: RuleStep) -> Ruling {
    guard options.asksOnlyCompatibility, let directives = step.directives else {
      return Ruling(step.body, of: step)
    }
    let trimmed = directives.map { directive in
      // `open` and `reuse` tell windows apart by all of their data.
      guard !directive.verb.dataIsUserInfo, let data = directive.data.constant else {
        return directive
      }
      return Directive(directive.verb, directive.argument, data: .value(withoutNewParams(data)))
    }
    return Ruling(.constant(trimmed), of: step)
  }

  func breaksPromise(_ change: Change) -> Bool {
    guard (try? change.before.get())?.isPromise == true else { return false }
    if change.event.kind == .shortcut, newShortcutTypes.contains(change.event.type ?? "") {
      return false
    }
    func trimming(_ effect: JSONValue) -> JSONValue {
      guard var members = effect.object else { return effect }
      members["data"] = members["data"].map(withoutNewParams)
      members["also"] = members["also"]?.array.map { .array($0.map(trimming)) }
      return .object(members)
    }
    return change.before.effect != trimming(change.after.effect)
  }

  /// A screen's data without the optional params that the old policy does not declare.
  private func withoutNewParams(_ data: JSONValue) -> JSONValue {
    guard let members = data.object, let name = members[Screen.key]?.string,
      let before = old.screens[name], let after = new.screens[name]
    else { return data }
    return .object(
      JSONObject(
        unique: members.filter {
          before.params[$0.key] != nil || after.params[$0.key]?.isRequired != false
        }))
  }
}

extension RuleStep.Body {
  /// Whether the decision that it leads to may have data, or be a hold.
  var mayPromise: Bool {
    guard case .constant(let directives) = self else { return self != .failure }
    return directives.contains {
      $0.verb == .hold || ![.ignore, .external].contains($0.verb) && $0.data.constant != .null
    }
  }
}

extension Decision {
  /// Whether the app relies on it. The data of `ignore` only says why.
  fileprivate var isPromise: Bool {
    isHeld || action != .ignore && data != nil || also.contains { $0.data != nil }
  }
}

extension Change {
  /// The old link, and what it would now do.
  var breach: String {
    let link = (try? before.get())?.via.last?.target ?? event.target
    let subject =
      event.kind == .url
      ? (link ?? "").quoted : event.kind.phrase + (link.map { " for \($0.quoted)" } ?? "")
    guard let decision = try? after.get() else { return "\(subject) would now be an error" }
    let fate =
      if decision.isHeld {
        "be held"
      } else if decision.reason == .external {
        "go to the browser"
      } else if decision.action == .ignore {
        "be ignored"
      } else if decision.data == nil, decision.also.isEmpty, (try? before.get())?.data != nil {
        "give the app no data"
      } else {
        decision.headline
      }
    return "\(subject) would now \(fate)"
  }
}

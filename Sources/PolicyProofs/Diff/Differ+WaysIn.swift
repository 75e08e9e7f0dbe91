import SceneCore

// What an app declares settles which events reach it at all, and what a quick action sends. Two
// policies that decide every event alike still differ if one app gets events that the other does not.
extension Differ {
  func compareWaysIn() {
    for key in Input.AppKey.allCases where !isDone && !space.agreement.isSame(key) {
      switch key {
      case .shortcuts: compareShortcuts()
      case .urlSchemes:
        compare(key, \.urlSchemes) { scheme in
          let examples = (old.rules + new.rules).flatMap { $0.route?.patterns ?? [] }.map(\.example)
          let link =
            examples.first { Identifier($0).scheme == scheme.asciiLowercased } ?? "\(scheme)://x"
          return (
            "links with the scheme \(scheme.quoted)", [["kind": "url", "url": .string(link)]]
          )
        }
      case .associatedDomains:
        compare(key, \.associatedDomains) { domain in
          let link = "https://\(domain.withWildcardsFilled)/"
          return ("links to \(domain.quoted)", [["kind": "url", "url": .string(link)]])
        }
      case .documentTypes:
        compare(key, \.documentTypes) { type in
          let files = space.samples.links.filter { Identifier($0).isFileURL }
          return (
            "files of the type \(type.quoted)", files.map { ["kind": "url", "url": .string($0)] }
          )
        }
      case .activityTypes:
        compare(key, \.activityTypes) { type in
          let event: JSONValue = ["kind": "activity", "activity": ["type": .string(type)]]
          return ("activities of the type \(type.quoted)", [event])
        }
      // The two stages read these, and have been compared.
      case .id, .associations, .supportsMultipleScenes, .types, .notificationActions: break
      case .baseURL, .plusIsSpace: break
      case .context: if options.comparesDeclarations { compareContexts() }
      case .lifecycle, .allowed: break
      }
    }
  }

  /// Reports each name that only one app's list has, by an event that reaches only that app.
  private func compare(
    _ key: Input.AppKey, _ list: (App) -> [String]?,
    examples: (String) -> (subject: String, events: [JSONValue])
  ) {
    guard let before = list(old.app), let after = list(new.app) else {
      return addUnknown(
        Obstacle(
          "only one of the apps declares its \(key.rawValue.quoted), so other events may reach it"))
    }
    var isShown = false
    let sides = [(0, before, after), (1, after, before)]
    for (side, own, other) in sides.prefix(options.asksOnlyCompatibility ? 1 : 2) {
      for name in own.withoutRepeats where other.firstIndex(withBytesOf: name) == nil && !isDone {
        let (subject, candidates) = examples(name)
        let events = candidates.compactMap { try? Event(JSONNode($0)) }
        let apps = [space.policies[side].app, space.policies[1 - side].app]
        guard !name.hasUnresolvedVariable,
          let event = events.first(where: { apps[0].isGiven($0) && !apps[1].isGiven($0) })
        else { continue }
        add(
          event, reachingOnly: side, key,
          "\(subject) \(side == 0 ? "no longer" : "now") open the app")
        isShown = true
      }
    }
    guard !isShown else { return }
    addUnknown(
      Obstacle(
        "the apps declare other \(key.rawValue.quoted), and no event was found that shows a difference"
      ))
  }

  private func add(_ event: Event, reachingOnly side: Int, _ key: Input.AppKey, _ message: String) {
    let situation = Situation(event: event, scenes: search.givenScenes ?? [])
    let result = WitnessSearch.Trial(situation, in: search).result(by: side)
    let labels = ["before", "after"]
    let entry = ProofReport.Entry(
      Diagnostic(.changed, message, at: SourcePlace(file: new.file)), witness: event,
      details: JSONObject(
        unique: labels.map { ($0, $0 == labels[side] ? result.json : .null) }
          + [("declaration", .string(key.rawValue))]),
      lines: labels.map { ($0, $0 == labels[side] ? result.account : "the app is not given it") })
    add(entry, in: situation)
  }

  // MARK: Quick actions

  private func compareShortcuts() {
    let types = space.policies.flatMap { $0.app.shortcuts ?? [] }.map(\.type).withoutRepeats
    for type in types where !isDone {
      let events = space.policies.map { policy in
        policy.app.shortcut(ofType: type).map {
          Event.shortcut(type: type, target: $0.target, userInfo: $0.userInfo)
        }
      }
      switch (events[0], events[1]) {
      case (let earlier?, let later?): compare(earlier, sentNowAs: later)
      case (let earlier?, nil):
        add(earlier, reachingOnly: 0, .shortcuts, "the quick action \(type.quoted) is gone")
      case (nil, let later?):
        guard !options.asksOnlyCompatibility else { continue }
        add(later, reachingOnly: 1, .shortcuts, "the quick action \(type.quoted) is new")
      case (nil, nil): break
      }
    }
  }

  /// For a tap that is one event under the old policy and another under the new.
  private func compare(_ earlier: Event, sentNowAs later: Event) {
    guard earlier.json != later.json, mayRead(earlier, otherwiseThan: later) else { return }
    let lead = Lead(EventShape(kind: .shortcut), .yes)
    for scenes in [later, earlier].lazy.flatMap({ self.search.situations(for: $0, lead) }).map(
      \.scenes)
    {
      let trials = [earlier, later].map {
        WitnessSearch.Trial(Situation(event: $0, scenes: scenes), in: search)
      }
      let change = Change(
        event: later, before: trials[0].result(by: 0), after: trials[1].result(by: 1))
      guard counts(change) else { continue }
      var entry = entry(for: change)
      entry.details["witness_before"] = earlier.json
      entry.lines.insert(("it sent", earlier.json.description), at: 0)
      return add(entry, in: trials[1].situation)
    }
    addUnknown(
      Obstacle(
        "the shortcut \((later.type ?? "").quoted) sends another `target` or `user_info`, and no "
          + "windows were found that show a difference"))
  }

  /// False only if the model of the new policy is whole, and has no variable for a field in which
  /// two shortcuts differ.
  private func mayRead(_ first: Event, otherwiseThan second: Event) -> Bool {
    let shape = EventShape(kind: .shortcut)
    let steps = models[1].appStage(shape).steps
    guard steps.allSatisfy({ $0.directives != nil || $0.body == .failure }) else { return true }
    let openings = steps.filter { $0.footing == .everything }.flatMap(\.translator.openings)
    let formulas =
      models[1].systemStage(shape).options.map(\.events) + steps.map(\.events)
      + openings.map(\.events)
    let used = formulas.flatMap(store.atoms(in:)).map(\.variable) + steps.flatMap(\.fields)
    return used.contains { variable in
      guard case .field(let path) = space.variables[variable].meaning, let field = path.field else {
        return true
      }
      return first[field] != second[field]
    }
  }
}

extension App {
  /// Whether the app's declarations let a device give it this link, file or activity.
  fileprivate func isGiven(_ event: Event) -> Bool {
    if event.kind == .activity, let type = event.activity?.type {
      return declares(activityType: type) || Self.isSystemActivity(type)
    }
    let url = Identifier(event.urls.first ?? "")
    guard url.isWebURL else { return handles(url) }
    return url.host.map { isEntitled(to: $0.asciiDomain) } == true
  }
}

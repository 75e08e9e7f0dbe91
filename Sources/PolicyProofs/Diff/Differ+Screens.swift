import SceneCore

// The app is written against the screens and the context: it can show a screen with no event, and
// puts its parents behind it. So a change to either counts, even if no rule's decision shows it.
extension Differ {
  func compareScreens() {
    // Until a policy has a screen, the app can rely on none.
    guard !old.screens.all.isEmpty else { return }
    let decisions = witnesses.map { WitnessSearch.Trial($0, in: search) }.flatMap { trial in
      [0, 1].compactMap { try? trial.result(by: $0).get() }
    }
    // A screen that a witness shows has been reported already.
    let shown = Set(decisions.flatMap(\.screenNames))
    let names = (new.screens.all + old.screens.all).map(\.name).withoutRepeats
    for name in names where !isDone && !shown.contains(name) {
      let title = "screen \(name.quoted)"
      guard let before = old.screens[name], let after = new.screens[name] else {
        let place = (new.screens[name] ?? old.screens[name])?.place
        add(
          declared: "screen", "\(title) is \(new.screens[name] == nil ? "gone" : "new")", at: place)
        continue
      }
      if JSONValue(before.parent) != JSONValue(after.parent) {
        add(
          declared: "screen", "\(title) has another `parent`",
          [before, after].map { JSONValue($0.parent) }, at: after.place)
      } else if before.params.map(\.meaning) != after.params.map(\.meaning) {
        add(
          declared: "screen", "\(title) has other `params`", [before, after].map(\.params.json),
          at: after.place)
      } else if JSONValue(before.requires?.format) != JSONValue(after.requires?.format) {
        compareGates(before, after)
      }
    }
  }

  private func compareGates(_ before: Screen, _ after: Screen) {
    let events = space.agreement.gateDifferences(before, after)
    let lead = Lead(EventShape(kind: .launch), events, at: after.place)
    let answer = search.find([lead]) {
      old.admits(before, in: $0.event.context) != new.admits(after, in: $0.event.context)
    }
    switch answer {
    case .impossible: break
    case .unknown(let obstacle): addUnknown(obstacle)
    case .found(let trial):
      let change = new.admits(after, in: trial.event.context) == true ? "can now" : "can no longer"
      add(
        declared: "screen",
        "screen \(after.name.quoted) \(change) be shown with the context \(JSONValue.object(trial.event.context))",
        [before, after].map { JSONValue($0.requires?.text) }, at: after.place)
    }
  }

  func compareContexts() {
    let keys = space.policies.map { $0.app.context ?? [] }
    var changed = keys.joined().map(\.name).withoutRepeats.filter {
      keys[0][$0]?.type.json != keys[1][$0]?.type.json
    }
    if options.asksOnlyCompatibility {
      changed = changed.filter { name in keys.allSatisfy { $0[name] != nil } }
      guard !changed.isEmpty else { return }
    }
    let subject =
      changed.isEmpty
      ? "only one of the apps declares its `context`"
      : "`app.context` declares \(changed.listed(joinedBy: "and")) otherwise"
    add(
      declared: "context", subject, keys.map { $0.filter { changed.contains($0.name) }.json },
      at: new.app.place)
  }

  /// - Parameter versions: The declaration before and after, if both policies have it.
  private func add(
    declared key: String, _ message: String, _ versions: [JSONValue] = [], at place: SourcePlace?
  ) {
    report.add(
      Diagnostic(.changed, message, at: place ?? SourcePlace(file: new.file)),
      details: ["before": .null, "after": .null, "declaration": .string(key)],
      lines: zip(["before", "after"], versions).map {
        ($0, $1.isNull ? "none" : $1.string ?? $1.description)
      })
  }
}

extension Decision {
  /// The screens that it shows, or else the one that holds it back.
  package var screenNames: [String] {
    ([data] + also.map(\.data)).compactMap { $0?[Screen.key]?.string }
      + [gate?.name].compactMap { $0 }
  }
}

import PolicyText
import SceneCore

/// Where one event can land, whichever windows are open.
///
/// It tries up to three windows, in every order, connected and not, and each winner of a tie.
package struct AnyScenes {
  package struct Landing {
    /// The simplest arrangement that gives it.
    package let situation: Situation
    package let result: Result<Decision, Diagnostic>
  }

  /// Each distinct outcome, the one with the simplest windows first.
  package private(set) var landings: [Landing] = []
  /// What was not tried.
  package private(set) var notes: [Diagnostic] = []

  private static let mostWindows = 3
  private static let mostArrangements = 50_000

  private let policy: Policy
  private let event: Event
  private var seen: Set<JSONValue> = []
  private var work = 0

  package init(deciding event: Event, with policy: Policy, progress: (String) -> Void = { _ in }) {
    self.policy = policy
    self.event = event
    let windows = sampleWindows()
    for count in 0...Self.mostWindows {
      let total = (0..<count).reduce(1) { product, _ in product * windows.count }
      // Only Lua and `system` can see a window's state. For the rest it just changes the order.
      let mostDisconnected = policy.canSeeStates ? count : 0
      for disconnected in 0...mostDisconnected {
        for number in 0..<total {
          guard work < Self.mostArrangements else {
            note("some arrangements of \(count) or more windows were left out: there are too many")
            return
          }
          var scenes = (0..<count).map { place in
            windows[
              (0..<count - 1 - place).reduce(number) { rest, _ in rest / windows.count }
                % windows.count]
          }
          for place in scenes.indices {
            scenes[place].state =
              place >= count - disconnected ? .disconnected : place == 0 ? .active : .background
          }
          decide(with: scenes.named([event.deliveredTo, event.onto].compactMap { $0 }))
          progress("\(work) arrangements")
        }
      }
    }
  }

  private mutating func sampleWindows() -> [OpenScene] {
    let complete = policy.app.completing(event)
    var targets = [complete.target]
    // A rule may look for a window by a target of its own making.
    let decision = try? policy.decide(event)
    if let decision { targets += decision.via.map(\.target) + decision.resolvedTargets }
    let functions = FunctionCatalog([policy])
    var windows: [OpenScene] = []
    for configuration in policy.configurations {
      let keys = functions.userInfoKeys(readBy: configuration, in: policy)
      let samples = targets.map { WindowSamples(of: [configuration], for: $0, keys: keys) }
      var own = samples.flatMap(\.windows)
      if let filled = own[0].filled(with: decision?.data) { own.append(filled) }
      for window in own where !windows.contains(window) {
        // A guess that a `function(scene)` refuses says nothing about the policy.
        let isUsable = (try? Router(policy: policy, scenes: [window].named())) != nil
        if isUsable || window == own[0] { windows.append(window) }
      }
      for clause in samples[0].unmet where samples.allSatisfy({ $0.unmet.contains(clause) }) {
        let names = clause.variableNames.withoutRepeats.map { "$" + $0 }.listed(joinedBy: "and")
        note(
          "no value of \(names) was found that makes \(clause.format.quoted) of "
            + "\(configuration.name.quoted) true for \(complete.targetPhrase)",
          at: configuration.place)
      }
      if configuration.hasComputedCondition {
        note(
          "\(configuration.name.quoted) has a `function(scene)`, so only a few guesses at its `user_info` were tried",
          at: configuration.place)
      }
    }
    return windows
  }

  private mutating func note(_ message: String, at place: SourcePlace? = nil) {
    notes.append(
      Diagnostic(
        .notTried, message, severity: .note, at: place ?? SourcePlace(file: policy.file),
        help: "to try windows of your own, list them with `--scenes`"))
  }

  private mutating func decide(with scenes: [OpenScene]) {
    work += 1
    let ids = scenes.map(\.id)
    let windows = scenes.count {
      policy.configuration(named: $0.configuration)?.role == .application
    }
    guard policy.app.supportsMultipleScenes || windows <= 1,
      [event.deliveredTo, event.onto].allSatisfy({ $0.map(ids.contains) ?? true })
    else { return }
    let router: Router
    do {
      router = try Router(policy: policy, scenes: scenes)
    } catch {
      return add(.failure(error), Situation(event: event, scenes: scenes))
    }
    let frontmost = router.result(for: event)
    add(frontmost, Situation(event: event, scenes: scenes))
    for winner in (try? frontmost.get().system.candidates.dropFirst()) ?? [] {
      add(
        router.result(for: event, tieWinner: winner),
        Situation(event: event, scenes: scenes, tieWinner: winner))
    }
  }

  /// Landings that differ only in the windows' made-up ids are one.
  private mutating func add(_ result: Change.Side, _ situation: Situation) {
    let key: JSONValue
    switch result {
    case .failure(let error):
      if error.code == .limitExceeded { work += Self.mostArrangements / 10 }
      key = [.string(error.code.rawValue), JSONValue(error.line)]
    case .success(let decision):
      let steps = ([decision.effect] + decision.also.map(\.json)).map { step in
        JSONValue.array(["action", "configuration", "subject", "data"].map { step[$0] ?? .null })
      }
      key = [.array(steps), .bool(decision.isHeld), JSONValue(decision.strayConfiguration)]
    }
    if seen.insert(key).inserted { landings.append(Landing(situation: situation, result: result)) }
  }
}

extension AnyScenes.Landing {
  /// The keys that its line of JSON has besides a decision's or an error's.
  package var details: JSONObject {
    var members: JSONObject = ["scenes": situation.scenes.briefJSON]
    members["tie_winner"] = situation.tieWinner.map(JSONValue.string)
    return members
  }

  /// "with A (Main) and B (Editor, disconnected) open".
  package var arrangement: String {
    guard !situation.scenes.isEmpty else { return "with no window open" }
    let windows = situation.scenes.map { scene in
      let details = [
        scene.configuration, scene.state == .disconnected ? "disconnected" : nil,
        scene.userInfo.isEmpty
          ? nil : JSONValue.object(scene.userInfo).description.shortened(to: 120),
      ]
      return "\(scene.id.shortened(to: 80)) (\(details.compactMap { $0 }.joined(separator: ", ")))"
    }
    return "with \(windows.joined(separator: " in front of "))"
      + (situation.tieWinner.map { ", if the tie goes to \($0)" } ?? "")
  }
}

extension Diagnostic.Code {
  static let notTried = Self("not-tried")
}

extension Policy {
  fileprivate var canSeeStates: Bool {
    rules.contains { $0.function != nil || $0.readsSystem }
      || configurations.contains { !$0.functions.isEmpty }
  }
}

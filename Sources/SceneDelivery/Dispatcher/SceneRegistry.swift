import SceneCore

/// The open scenes as the policy sees them: the system's sessions, and what the dispatcher adds.
@MainActor final class SceneRegistry {
  /// Each scene's id and state, most recently used first.
  typealias Arrangement = [(id: String, state: OpenScene.State)]

  /// What outlasts the process. It is saved as JSON text, since a property list has no null.
  struct Saved: Equatable {
    /// The scene's place in the policy's `configurations`.
    var configuration: Int
    var userInfo = JSONObject()
    /// Greater for a scene that was used later.
    var lastUse = 0
  }

  /// What the dispatcher knows of one session.
  @MainActor final class Entry {
    var saved: Saved
    /// Whether the system made it, and no event has yet been decided for it.
    var isUnclaimed = false
    /// Whether something explains its connection, which is then no plain launch.
    var hasPurpose = false
    /// Whether it has been given a destination or a `user_info` in this process.
    var isFilled = false
    var isClosing = false
    /// Whether it has been active since it last left the screen.
    var hasBeenActive = false
    /// Whether it has stopped being active, but has not left the screen.
    var hasResigned = false
    /// The scenes before it set out for the screen, for an event that is known only afterwards.
    var earlierArrangement: Arrangement?
    /// The type of the activity that Handoff is fetching for it.
    var handoffType: String?
    /// The intent in its connection options, which its delegate is about to hear of again.
    var connectionIntent: Event?
    /// The scene from which its conditions were last worked out, and what went wrong then.
    var conditionsSource: OpenScene?
    var conditionsError: Diagnostic?

    init(_ saved: Saved) { self.saved = saved }
  }

  private let policy: Policy
  private let system: any SceneSystem
  private var sessions: [String: SceneSession] = [:]
  private(set) var entries: [String: Entry] = [:]
  var disabledSafeguards: Set<Safeguard> = []
  /// What went wrong here, for the dispatcher to report when it is safe to call the app.
  var problems: [Diagnostic] = []

  init(policy: Policy, system: any SceneSystem) { (self.policy, self.system) = (policy, system) }

  /// Reads the system's sessions again. Those of a role that the policy lacks stay unknown.
  func refresh() {
    sessions = Dictionary(system.sessions.map { ($0.id, $0) }) { first, _ in first }
    for (id, session) in sessions where entries[id] == nil {
      entries[id] = (savedState(of: session) ?? firstState(of: session)).map(Entry.init)
    }
  }

  func forget(_ id: String) { (entries[id], sessions[id]) = (nil, nil) }

  // MARK: Reading

  /// Nil for a scene that has gone, or is going.
  func state(of id: String) -> OpenScene.State? {
    entries[id]?.isClosing == false ? sessions[id]?.state : nil
  }

  func isConnected(_ id: String) -> Bool { state(of: id) ?? .disconnected != .disconnected }

  func isOnScreen(_ id: String) -> Bool { [.active, .inactive].contains(state(of: id)) }

  func isWindow(_ id: String) -> Bool {
    entries[id].map { policy.configurations[$0.saved.configuration].role == .application } ?? false
  }

  func scene(_ id: String) -> OpenScene? {
    guard let session = sessions[id], let saved = entries[id]?.saved else { return nil }
    let configuration = policy.configurations[saved.configuration]
    return OpenScene(
      id: id, configuration: configuration.name, state: session.state,
      userInfo: saved.userInfo.overlaying(configuration.userInfo), activity: session.activity,
      sizeClass: session.sizeClass)
  }

  /// The ids of the open scenes, most recently used first.
  private var byLastUse: [String] {
    entries.filter { state(of: $0.key) != nil }
      .sorted { ($1.value.saved.lastUse, $0.key) < ($0.value.saved.lastUse, $1.key) }.map(\.key)
  }

  /// The ids of the open windows, frontmost first.
  var windows: [String] {
    let ids = byLastUse.filter(isWindow)
    return OpenScene.State.allCases.flatMap { wanted in ids.filter { state(of: $0) == wanted } }
  }

  /// Whether there is more than one window, counting those that are closing.
  var hasSeveralWindows: Bool { sessions.keys.count(where: isWindow) > 1 }

  /// Whether a window is closing, or is between the screen and the background.
  var hasWindowUnderWay: Bool {
    sessions.keys.contains { isWindow($0) && state(of: $0) ?? .inactive == .inactive }
  }

  /// The scenes as they are, except that one on its way to the screen has not yet set out.
  func arrangement(connecting: String? = nil) -> Arrangement {
    byLastUse.map { id in
      let state = id == connecting ? .disconnected : state(of: id) ?? .disconnected
      return (id, state == .inactive && entries[id]?.hasBeenActive == false ? .background : state)
    }
  }

  /// The open scenes, frontmost first. Those in `arrangement` have its order and states.
  func scenes(as arrangement: Arrangement? = nil) -> [OpenScene] {
    let earlier = (arrangement ?? []).filter { state(of: $0.id) != nil }
    var scenes = byLastUse.filter { id in !earlier.contains { $0.id == id } }.compactMap(scene)
    for (id, state) in earlier {
      guard var scene = scene(id) else { continue }
      scene.state = state
      scenes.append(scene)
    }
    return OpenScene.State.allCases.flatMap { state in scenes.filter { $0.state == state } }
  }

  // MARK: Changing

  /// Takes note of a session that is about to connect for the first time.
  @discardableResult
  func add(_ id: String, as saved: Saved) -> Entry {
    let entry = Entry(saved)
    entries[id] = entry
    save(id)
    return entry
  }

  func markUsed(_ id: String) {
    guard !disabledSafeguards.contains(.tracksLastUse), isWindow(id), let entry = entries[id] else {
      return
    }
    let latest = entries.filter { $0.key != id }.map(\.value.saved.lastUse).max() ?? 0
    guard entry.saved.lastUse <= latest else { return }
    entry.saved.lastUse = latest + 1
    save(id)
  }

  func save(_ id: String) {
    guard !disabledSafeguards.contains(.savesSceneState), let saved = entries[id]?.saved else {
      return
    }
    let json: JSONValue = [
      "configuration": .string(policy.configurations[saved.configuration].name),
      "user_info": .object(saved.userInfo), "last_use": .integer(saved.lastUse),
    ]
    system.save(json.description, in: id)
  }

  /// Gives each connected window, and the one that is `connecting`, its conditions if they are due.
  func updateConditions(connecting: String? = nil) {
    guard !disabledSafeguards.contains(.updatesConditions) else { return }
    for (id, entry) in entries where isWindow(id) && (id == connecting || isConnected(id)) {
      guard let scene = scene(id), id == connecting || scene != entry.conditionsSource else {
        continue
      }
      do {
        system.setConditions(try policy.activationConditions(for: scene), of: id)
        entry.conditionsError = nil
      } catch {
        // A new window lacks its `$name`s until its event is decided.
        if entry.isUnclaimed { continue }
        if error != entry.conditionsError { problems.append(error) }
        entry.conditionsError = error
      }
      entry.conditionsSource = scene
    }
  }

  // MARK: Sessions from before this process

  private func savedState(of session: SceneSession) -> Saved? {
    guard let text = session.savedState else { return nil }
    guard let json = try? JSONValue(parsing: text), let name = json["configuration"]?.string,
      let userInfo = json["user_info"]?.object, let lastUse = json["last_use"]?.integer,
      (0..<Int.max / 2).contains(lastUse)
    else {
      let message = "the saved state of scene \(session.id.quoted) is damaged, so it starts afresh"
      problems.append(Diagnostic(.invalidValue, message, severity: .warning))
      return nil
    }
    let index =
      (try? policy.indexOfConfiguration(named: name))
      ?? configuration(of: session, formerlyNamed: name)
    return index.map { Saved(configuration: $0, userInfo: userInfo, lastUse: lastUse) }
  }

  private func firstState(of session: SceneSession) -> Saved? {
    configuration(of: session, formerlyNamed: session.configurationName).map {
      Saved(configuration: $0)
    }
  }

  /// The configuration with the session's name in the plist, or else the usual one for its role.
  private func configuration(of session: SceneSession, formerlyNamed name: String?) -> Int? {
    let candidates = policy.configurations(ofRole: session.role)
    let named = candidates.first {
      policy.configurations[$0].nameInPlist == session.configurationName
    }
    if let named { return named }
    guard let usual = policy.usualConfiguration(ofRole: session.role) else { return nil }
    if let name, candidates.count > 1 {
      problems.append(
        Diagnostic(
          .unknownConfiguration,
          "the policy declares no scene \(name.quoted), so \(session.id.quoted) counts as "
            + policy.configurations[usual].name.quoted,
          severity: .warning, help: "declare it, or give a scene that `plist_name`"))
    }
    return usual
  }
}

import SceneCore

/// The open scenes as the policy sees them: the system's sessions, and what the dispatcher adds.
///
/// Scenes change far less often than events come, so what is worked out from them is kept until
/// one does.
@MainActor final class SceneRegistry {
  /// Most launches decide no more than this, and so need not wait for the rules to be indexed.
  private static let fewEvents = 4

  var policy: Policy { didSet { applyPolicy() } }
  /// Most recently used first.
  private(set) var known: [KnownScene] = []
  /// What went wrong here, for the dispatcher to report when it is safe to call the app.
  private var problems: [Diagnostic] = []
  /// The scenes whose saved state has held events that the dispatcher has yet to take up.
  var scenesWithSavedEvents: [KnownScene] = []

  private let system: any SceneSystem
  private var sessions: [SceneSession] = []
  private var currentArrangement: Arrangement?
  private var currentScenes: [OpenScene]?
  private var lastRouter: Router?
  private var routerRequests = 0
  private var routerScenes: [OpenScene] = []
  private var areConditionsDue = false

  init(policy: Policy, system: any SceneSystem) {
    self.policy = policy
    self.system = system
  }

  /// Reads the system's sessions again.
  func refresh() {
    let latest = system.sessions
    guard latest != sessions else { return }
    sessions = latest
    for scene in known {
      let session = latest.first { $0.id == scene.id }
      if session != scene.session { scene.session = session }
    }
    forgetDiscarded()
    for session in latest where self[session.id] == nil { adopt(session) }
  }

  func scenesDidChange() {
    currentArrangement = nil
    currentScenes = nil
    areConditionsDue = true
  }

  func note(_ problem: Diagnostic) { problems = problems + [problem] }

  func takeProblem() -> Diagnostic? {
    guard let first = problems.first else { return nil }
    problems = Array(problems.dropFirst())
    return first
  }

  // MARK: Reading

  subscript(id: String?) -> KnownScene? {
    for scene in known where scene.id == id { return scene }
    return nil
  }

  /// The open windows, frontmost first.
  var windows: [KnownScene] {
    OpenScene.State.allCases.flatMap { state in known.filter { $0.isWindow && $0.state == state } }
  }

  /// The frontmost window that is active.
  var activeWindow: KnownScene? { known.first { $0.isWindow && $0.state == .active } }

  /// Whether there is more than one window, counting those that are closing.
  var hasSeveralWindows: Bool { known.count { $0.isWindow && !$0.isGone } > 1 }

  /// Whether a window is closing, or is between the screen and the background.
  var hasWindowUnderWay: Bool {
    known.contains { $0.isWindow && !$0.isGone && ($0.isClosing || $0.state == .inactive) }
  }

  /// The scenes as they are, except that one on its way to the screen has not yet set out.
  func arrangement(connecting: KnownScene? = nil) -> Arrangement {
    if connecting == nil, let currentArrangement { return currentArrangement }
    let arrangement = Arrangement(
      known.compactMap { scene in
        guard let state = scene.state else { return nil }
        if scene === connecting { return (scene.id, .disconnected) }
        return (scene.id, state == .inactive && !scene.hasBeenActive ? .background : state)
      })
    if connecting == nil { currentArrangement = arrangement }
    return arrangement
  }

  /// The open scenes, frontmost first. Those in `arrangement` have its order and states.
  func scenes(as arrangement: Arrangement? = nil) -> [OpenScene] {
    let isCurrent = arrangement != nil && arrangement === currentArrangement
    if isCurrent, let currentScenes { return currentScenes }
    let earlier = (arrangement?.places ?? []).filter { self[$0.id]?.state != nil }
    let newer = known.filter { scene in
      scene.state != nil && !earlier.contains { $0.id == scene.id }
    }
    var scenes = newer.compactMap(\.openScene)
    for place in earlier {
      guard var scene = self[place.id]?.openScene else { continue }
      scene.state = place.state
      scenes.append(scene)
    }
    scenes = OpenScene.State.allCases.flatMap { state in scenes.filter { $0.state == state } }
    // Arrays that share their storage are compared at once.
    if scenes == routerScenes { scenes = routerScenes }
    if isCurrent { currentScenes = scenes }
    return scenes
  }

  func router(among scenes: [OpenScene]) throws(Diagnostic) -> Router {
    routerRequests += 1
    if routerRequests == Self.fewEvents + 1 { lastRouter = nil }
    if let lastRouter, scenes == routerScenes { return lastRouter }
    let router = try Router(
      policy: policy, scenes: scenes, isForFewEvents: routerRequests <= Self.fewEvents
    ) { _, _ in SourcePlace() }
    lastRouter = router
    routerScenes = scenes
    return router
  }

  // MARK: Changing

  /// Takes note of a session that is about to connect for the first time.
  @discardableResult
  func add(_ id: String, as configuration: SceneConfiguration, userInfo: JSONObject = [:])
    -> KnownScene
  {
    let saved = SavedState(configuration: configuration.name, userInfo: userInfo)
    let scene = KnownScene(id: id, role: configuration.role, saved: saved, in: self)
    scene.configuration = configuration
    scene.session = sessions.first { $0.id == id }
    insert(scene)
    save(scene)
    return scene
  }

  func discard(_ id: String) {
    self[id]?.isDiscarded = true
    forgetDiscarded()
  }

  private func forgetDiscarded() { known = known.filter { !$0.isDiscarded || $0.session != nil } }

  func markUsed(_ scene: KnownScene) {
    let other = known.first === scene ? 1 : 0
    let latest = other < known.count ? known[other].saved.lastUse : 0
    guard scene.isWindow, scene.saved.lastUse <= latest else { return }
    scene.saved.lastUse = latest + 1
    insert(scene)
    save(scene)
  }

  func save(_ scene: KnownScene) { system.save(scene.saved.text, in: scene.id) }

  /// Gives each connected window, and the one that is `connecting`, its conditions if they are due.
  func updateConditions(connecting: KnownScene? = nil) {
    guard areConditionsDue || connecting != nil else { return }
    areConditionsDue = false
    for scene in known where scene.isWindow && (scene === connecting || scene.isConnected) {
      guard let source = scene.openScene, scene === connecting || source != scene.conditionsSource
      else { continue }
      do {
        system.setConditions(try policy.activationConditions(for: source), of: scene.id)
        scene.conditionsError = nil
      } catch {
        // A new window lacks its `$name`s until its event is decided.
        guard !scene.isUnclaimed else {
          areConditionsDue = true
          continue
        }
        if error != scene.conditionsError { note(error) }
        scene.conditionsError = error
      }
      scene.conditionsSource = source
    }
  }

  /// Puts a scene at its place in the order of use.
  private func insert(_ scene: KnownScene) {
    var scenes = known.filter { $0.id != scene.id }
    let place = scenes.firstIndex { ($0.saved.lastUse, scene.id) < (scene.saved.lastUse, $0.id) }
    scenes.insert(scene, at: place ?? scenes.endIndex)
    known = scenes
    scenesDidChange()
  }

  // MARK: Matching sessions with the policy's declarations

  /// Takes note of a session from before this process.
  private func adopt(_ session: SceneSession) {
    let saved = session.savedState.flatMap(SavedState.init)
    if saved == nil, session.savedState != nil {
      let message = "the saved state of scene \(session.id.quoted) is damaged, so it starts afresh"
      note(Diagnostic(.invalidValue, message, severity: .warning))
    }
    let scene = KnownScene(
      id: session.id, role: SceneRole(session.role), saved: saved ?? SavedState(configuration: ""),
      in: self)
    scene.session = session
    scene.configuration = configuration(for: scene)
    if saved == nil { scene.saved.configuration = scene.configuration?.name ?? "" }
    if !scene.saved.held.isEmpty { scenesWithSavedEvents = scenesWithSavedEvents + [scene] }
    insert(scene)
  }

  private func applyPolicy() {
    lastRouter = nil
    for scene in known {
      scene.configuration = configuration(for: scene)
      scene.conditionsSource = nil
    }
  }

  /// The declaration with the saved name, or with the session's name in the plist, or else the
  /// usual one for its role.
  private func configuration(for scene: KnownScene) -> SceneConfiguration? {
    let candidates = policy.configurations.filter { $0.role == scene.role }
    let name = scene.saved.configuration
    let plistName = scene.session?.configurationName
    let match =
      candidates.first { $0.name == name } ?? candidates.first { $0.nameInPlist == plistName }
      ?? candidates.first { $0.nameInPlist == scene.configuration?.nameInPlist ?? name }
    if let match { return match }
    guard let usual = policy.usualConfiguration(of: scene.role) else { return nil }
    if let lacking = name.isEmpty ? plistName : name, candidates.count > 1 {
      note(
        Diagnostic(
          .unknownConfiguration,
          "the policy declares no scene \(lacking.quoted), so \(scene.id.quoted) counts as "
            + usual.name.quoted,
          severity: .warning, help: "declare it, or give a scene that `plist_name`"))
    }
    return usual
  }
}

/// Tells which window each of a rule's decisions is about.
///
/// Rules decide against the scenes as they were before the event, so "open an Editor" may mean the
/// window that the system has opened already. This follows those windows through a rule's decisions.
struct OpenedWindows {
  /// The configuration of the window that the system opened, while that window lasts.
  private var systemConfiguration: String?
  /// The configurations of the further windows so far.
  private var further: [String] = []

  init(system: Choice) { systemConfiguration = system.action == .open ? system.configuration : nil }

  /// - Parameter router: The scenes as the decisions before this one left them.
  mutating func subject(of choice: Choice, by verb: Directive.Verb, in router: Router)
    -> Decision.Subject?
  {
    guard !choice.hasScene else { return .existing }
    guard let name = choice.configuration else { return nil }
    if verb.usesSystemChoice, systemConfiguration != nil {
      if choice.action == .close { systemConfiguration = nil }
      return .system
    }
    if choice.action == .close { return verb.usesSystemChoice ? .system : .new }
    let reuses = verb != .open || choice.action == .activate
    if reuses, further.contains(where: { $0.hasSameBytes(as: name) }) { return .new }
    if let opened = systemConfiguration,
      reuses && opened.hasSameBytes(as: name) || takesLastPlace(opened, from: name, in: router)
    {
      return .system
    }
    if choice.action == .open { further.append(name) }
    return .new
  }

  /// Whether the system's window leaves no room for a new `name`, and so stands in for it.
  private func takesLastPlace(_ opened: String, from name: String, in router: Router) -> Bool {
    let policy = router.policy
    guard let new = try? policy.indexOfConfiguration(named: name),
      !policy.app.supportsMultipleScenes || policy.configurations[new].limit != nil,
      let system = try? policy.indexOfConfiguration(named: opened),
      let others = try? further.map(policy.indexOfConfiguration)
    else { return false }
    let existing = router.scenes.filter { !$0.id.isEmpty }.map(\.configurationIndex)
    return policy.substitute(forNew: new, among: [system] + others + existing)?.rank == 0
  }
}

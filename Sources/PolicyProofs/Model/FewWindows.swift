import SceneCore

/// A few arrangements of windows that stand for all, so that the engine can be asked about each.
///
/// One decision that names no window goes by the system's choice, the frontmost window of the app,
/// the frontmost of the configuration that it names, and whether that has reached its limit. Of the
/// configurations that are not named, one with the application role and one without stand for the
/// rest.
final class FewWindows {
  /// An arrangement as each policy sees it, and a choice that the system may make in it.
  typealias Trial = (routers: [Router], system: Choice)

  /// Stacks of windows are built up to this limit.
  private static let greatestLimit = 64

  private let policy: Policy
  private let named: [String]
  private let others: [SceneConfiguration]
  private var arrangements: [[Router]] = []
  private var known: [JSONValue: [Trial]] = [:]

  /// The configurations that `directives` name; nil if they go by more than a few windows.
  static func names(in directives: [Directive]) -> [String]? {
    guard let only = directives.first else { return [] }
    guard directives.count == 1 else { return nil }
    return switch only.verb.argument {
    case nil, .why: []
    case .configuration: only.configurationName.map { [$0] }
    case .scene, .target: nil
    }
  }

  /// Nil if the policies do not allow the same windows, or a limit is too high.
  fileprivate init?(naming named: [String], in space: EventSpace) {
    let shared = space.agreement.shared
    let versions = named.flatMap { name in space.policies.map { $0.configuration(named: name) } }
    guard !versions.contains(where: { $0 == nil || $0?.limit ?? 0 > Self.greatestLimit }),
      space.agreement.holds(on: .roles)
    else { return nil }
    policy = space.policies[space.newestSide]
    self.named = named
    let unnamed = shared.map(\.new).filter { named.firstIndex(withBytesOf: $0.name) == nil }
    others = [true, false].compactMap { isWindow in
      unnamed.first { ($0.role == .application) == isWindow }
    }

    var stacks: [[[String]]] = [[]]
    for name in named + others.map(\.name) {
      let isNamed = named.firstIndex(withBytesOf: name) != nil
      let limits = isNamed ? space.policies.compactMap { $0.configuration(named: name)?.limit } : []
      let counts = Set([0, 1, 2] + limits + limits.map { $0 - 1 }).sorted()
      stacks = stacks.flatMap { stack in
        counts.map { stack + ($0 == 0 ? [] : [Array(repeating: name, count: $0)]) }
      }
    }
    for stack in stacks {
      for front in 0..<max(stack.count, 1) {
        let windows = Array((stack[front...] + stack[..<front]).joined())
        let count = windows.count { policy.configuration(named: $0)?.role == .application }
        guard policy.app.supportsMultipleScenes || count <= 1 else { continue }
        guard let routers = try? space.policies.map({ try $0.bareRouter(windows) }) else {
          return nil
        }
        arrangements.append(routers)
      }
    }
  }

  /// Equal for two choices that have the same trials.
  func sort(of choice: Choice) -> JSONValue {
    [
      .string(choice.action.rawValue), JSONValue(standIn(for: choice)),
      .string(choice.reason.rawValue),
    ]
  }

  /// The arrangements in which the system can make a choice like this one.
  func trials(after choice: Choice) -> [Trial] {
    if let trials = known[sort(of: choice)] { return trials }
    let trials = arrangements.flatMap { routers in
      choices(like: choice, in: routers[routers.count - 1]).map { (routers, $0) }
    }
    known[sort(of: choice)] = trials
    return trials
  }

  private func standIn(for choice: Choice) -> String? {
    guard let name = choice.configuration, named.firstIndex(withBytesOf: name) == nil,
      let role = policy.configuration(named: name)?.role
    else { return choice.configuration }
    return others.first { ($0.role == .application) == (role == .application) }?.name ?? name
  }

  private func choices(like choice: Choice, in router: Router) -> [Choice] {
    guard let name = standIn(for: choice), let index = policy.placeOfConfiguration(named: name)
    else {
      return [choice]
    }
    guard choice.action == .open else {
      let ranks = router.scenes.indices.filter { router.scenes[$0].configurationIndex == index }
      return ranks.prefix(2).map { router.choice(.activate, $0, reason: choice.reason) }
    }
    // A stand-in's own limit says nothing of those that it stands for.
    let mayOpen =
      choice.reason == .delivered || router.choice(opening: index, reason: .noScene).action == .open
      || policy.app.supportsMultipleScenes && named.firstIndex(withBytesOf: name) == nil
    return mayOpen ? [Choice(.open, configuration: name, reason: choice.reason)] : []
  }
}

extension EventSpace {
  /// The arrangements for decisions that name these configurations; nil if a few are not enough.
  func fewWindows(naming names: [String]) -> FewWindows? {
    let distinct = names.withoutRepeats
    let few = knownFewWindows[JSONValue(distinct)] ?? FewWindows(naming: distinct, in: self)
    knownFewWindows[JSONValue(distinct)] = .some(few)
    return few
  }
}

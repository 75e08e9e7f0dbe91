/// An app's scene configurations and rules.
///
/// ```swift
/// let policy = try Policy(contentsOf: policyURL)
/// let decision = try policy.decide(.url(link), scenes: openScenes)
/// ```
///
/// A policy is a value, and is safe to share between threads.
public struct Policy: Sendable {
  package private(set) var app: App
  /// A mutant may change a configuration, but not its name or its place in the list.
  package var configurations: [SceneConfiguration]
  private let configurationIndexes: ByteTable
  package var rules: [Rule] { didSet { sharedIndex = RuleIndex.Shared() } }
  private var sharedIndex = RuleIndex.Shared()
  package var screens: Screens
  /// What serves the rules' functions; nil if it has none.
  package let runtime: (any RuleRuntime)?
  package var file: String?
  package let environment: Evaluation.Environment
  /// The Lua that it was loaded from; nil for an export.
  package var sources: PolicyBundle.Sources?

  /// What loading found that did not stop it.
  public package(set) var warnings: [Diagnostic] = []

  /// Checks that the parts fit together. Their conditions are checked by whoever reads them.
  package init(
    app: App, configurations: [SceneConfiguration], rules: [Rule], screens: [Screen] = [],
    runtime: (any RuleRuntime)? = nil, file: String? = nil, limits: Limits
  ) throws(Diagnostic) {
    self.app = app
    self.configurations = configurations
    configurationIndexes = try Self.index(configurations.map(\.name), "scene") {
      configurations[$0].place
    }
    self.rules = rules
    self.screens = try Screens(screens)
    self.runtime = runtime
    self.file = file
    environment = Evaluation.Environment(
      limits: limits, types: app.types, plusIsSpace: app.plusIsSpace)
    try validate()
  }

  /// Makes it the policy of an app that does not support multiple scenes.
  package mutating func limitToOneWindow() { app.supportsMultipleScenes = false }

  var ruleIndex: RuleIndex { sharedIndex.index(of: rules) }

  /// A route is matched in a moment, while a `when` must first be compiled.
  var hasRulesQuickToTry: Bool { rules.count <= 1000 && rules.count { $0.when != nil } <= 32 }

  /// This policy with one rule changed, but not renamed, without indexing all the rules again.
  package func replacingRule(at index: Int, with rule: Rule) throws(Diagnostic) -> Policy {
    try validate(rule)
    var policy = self
    policy.rules[index] = rule
    policy.sharedIndex = RuleIndex.Shared(RuleIndex(ruleIndex, exempting: index))
    return policy
  }

  package var limits: Limits { environment.limits }

  /// Decides one event. For many events against the same scenes, keep a ``Router``.
  ///
  /// - Parameters:
  ///   - event: What happened.
  ///   - scenes: The open scenes, most recently used first.
  public func decide(_ event: Event, scenes: [OpenScene] = []) throws(Diagnostic) -> Decision {
    try Router(policy: self, scenes: scenes).decide(event)
  }

  package func placeOfConfiguration(named name: String) -> Int? {
    configurationIndexes.value(for: name)
  }

  package func indexOfConfiguration(named name: String) throws(Diagnostic) -> Int {
    guard let index = configurationIndexes.value(for: name) else {
      throw Diagnostic(
        .unknownConfiguration, "the policy declares no scene \(name.quoted)",
        help: Suggestion.help(for: name, among: configurations.map(\.name)))
    }
    return index
  }

  /// The place in `configurations` of the one to open when no `opens_for` matches.
  package var defaultConfigurationIndex: Int? {
    let windows = configurations.indices.filter { configurations[$0].role == .application }
    return windows.first { configurations[$0].isDefault }
      ?? windows.first { configurations[$0].opensFor == nil } ?? windows.first
  }

  /// The open scene that comes forward in place of a new one, when the app or the configuration's
  /// `limit` allows no more. Nil if a new one may open.
  ///
  /// - Parameters:
  ///   - index: The new scene's place in `configurations`.
  ///   - open: The same for each open scene, frontmost first.
  package func substitute(forNew index: Int, among open: some Collection<Int>)
    -> (rank: Int, reason: Decision.Reason)?
  {
    func frontmost(where matches: (Int) -> Bool) -> Int? {
      open.firstIndex(where: matches).map { open.distance(from: open.startIndex, to: $0) }
    }
    if !app.supportsMultipleScenes, configurations[index].role == .application,
      let rank = frontmost(where: { configurations[$0].role == .application })
    {
      return (rank, .singleScene)
    }
    guard let limit = configurations[index].limit, open.count(where: { $0 == index }) >= limit
    else { return nil }
    return frontmost { $0 == index }.map { ($0, .limit) }
  }

  private func validate() throws(Diagnostic) {
    _ = try Self.index(rules.map(\.name), "rule") { rules[$0].place }
    guard !configurations.isEmpty else {
      throw Diagnostic(
        .missingKey, "the policy declares no scene", at: SourcePlace(file: file, line: 1),
        help: "add one, such as `scene \"Main\" {}`")
    }
    let defaults = configurations.filter(\.isDefault)
    if defaults.count > 1 {
      throw Diagnostic(
        .invalidValue,
        "both \(defaults[0].name.quoted) and \(defaults[1].name.quoted) are the default",
        at: defaults[1].place, help: "keep `default = true` on one of them")
    }
    for scene in configurations where scene.role != .application {
      guard scene.isDefault || scene.opensFor != nil else { continue }
      throw Diagnostic(
        .invalidValue, "scene \(scene.name.quoted) cannot have `default` or `opens_for`",
        at: scene.place, help: "events open only scenes with the `application` role")
    }
    for rule in rules { try validate(rule) }
    try checkPlistNames()
  }

  private func validate(_ rule: Rule) throws(Diagnostic) {
    guard case .constant(let directives) = rule.body else { return }
    do throws(Diagnostic) {
      try directives.checkCombination()
      try rule.checkFields(of: directives)
      for directive in directives {
        if let name = directive.configurationName { _ = try indexOfConfiguration(named: name) }
      }
    } catch {
      throw rule.blaming(error)
    }
  }

  /// A session is known by its role and its name in the plist, so no two scenes may share both.
  private func checkPlistNames() throws(Diagnostic) {
    var seen = ByteTable()
    for (index, scene) in configurations.enumerated() {
      guard let first = seen.insert("\(scene.role.name) \(scene.nameInPlist)", value: index) else {
        continue
      }
      throw Diagnostic(
        .duplicateName,
        "\(configurations[first].name.quoted) and \(scene.name.quoted) have the same role, and "
          + "both are \(scene.nameInPlist.quoted) in the plist", at: scene.place,
        help: "give one of them another `plist_name`")
    }
  }

  /// Each name's place in the list. No name may repeat.
  static func index(_ names: [String], _ what: String, place: (Int) -> SourcePlace)
    throws(Diagnostic) -> ByteTable
  {
    var seen = ByteTable(capacity: names.count)
    for (index, name) in names.enumerated() {
      guard let first = seen.insert(name, value: index) else { continue }
      throw Diagnostic(
        .duplicateName, "\(what) \(name.quoted) is declared twice", at: place(index),
        help: "the first is at \(place(first)); rename one of them")
    }
    return seen
  }
}

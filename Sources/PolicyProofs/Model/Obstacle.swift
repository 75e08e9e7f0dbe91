import SceneCore

/// What hides an answer, and where it is written.
struct Obstacle {
  /// A clause: "`MATCHES` is not analysed".
  var cause: String
  var place: SourcePlace
  var help: String?
  /// Whether what is unknown is which links and drops the app takes, rather than a clause.
  private(set) var isAboutApp = false

  init(_ cause: String, at place: SourcePlace = SourcePlace(), help: String? = nil) {
    self.cause = cause
    self.place = place
    self.help = help
  }

  static let scenesHelp = "list the open scenes with `--scenes`"
  static let searchHelp =
    "a spec that decides such an event gives the search a start; `diff OLD NEW EVENT…` replays real ones"

  static let budget = Obstacle(
    "the search passed its size budget", help: "simplify the conditions, or raise `--budget`")

  static let relatedFields = Obstacle("it depends on how the event's fields relate to each other")

  static func app(_ cause: String, help: String? = nil) -> Obstacle {
    var obstacle = Obstacle(cause, help: help)
    obstacle.isAboutApp = true
    return obstacle
  }

  static func function(of rule: Rule) -> Obstacle {
    var place = rule.place
    if case .function(_, let defined) = rule.body, defined.file != nil { place = defined }
    return Obstacle(
      "rule \(rule.name.quoted) decides with a Lua function", at: place,
      help: "a rule can be proved when it has only a `when` and a constant decision")
  }

  static func function(_ key: String, of configuration: SceneConfiguration, at place: SourcePlace)
    -> Obstacle
  {
    Obstacle(
      "`\(key)` of \(configuration.name.quoted) is a Lua function of the scene", at: place,
      help: scenesHelp)
  }

  static func clause(_ clause: Comparison, at place: SourcePlace) -> Obstacle {
    Obstacle(
      "the clause \(clause.format.quoted) is not analysed", at: place,
      help: clause.op == .matches
        ? "`LIKE`, `BEGINSWITH`, `ENDSWITH`, `CONTAINS` and `IN` are analysed exactly" : nil)
  }

  static func variable(_ name: String, at place: SourcePlace) -> Obstacle {
    Obstacle("\("$\(name)".quoted) has no known value", at: place, help: scenesHelp)
  }
}

import SceneCore

extension Policy {
  func configuration(named name: String) -> SceneConfiguration? {
    placeOfConfiguration(named: name).map { configurations[$0] }
  }

  var defaultConfiguration: SceneConfiguration? {
    defaultConfigurationIndex.map { configurations[$0] }
  }

  /// The rule that took the event itself, by deciding or by redirecting.
  package func firstRule(of decision: Decision) -> Rule? {
    rules.first { $0.name == decision.via.first?.rule ?? decision.rule }
  }

  var hasRuleFunctions: Bool { rules.contains { $0.function != nil } }

  var conditions: [Condition] {
    let scenes = configurations.flatMap { [$0.can.constant, $0.prefers.constant, $0.opensFor] }
    return (scenes + rules.map(\.when) + screens.all.map(\.requires)).compactMap { $0 }
  }

  /// A word of a UIKit scene's declaration, as this policy's life cycle writes it.
  package func spelling(of word: String) -> String {
    let swiftUI = [
      "prefers": "preferring", "can": "allowing", "opens_for": "matching", "false": "{}",
    ]
    return app.lifecycle == .swiftui ? swiftUI[word] ?? word : word
  }

  /// Whether `screen` may be shown; nil if asking is an error.
  func admits(_ screen: Screen, in context: JSONObject) -> Bool? {
    var event = Event.launch
    event.context = context
    var evaluation = Evaluation(of: event, in: environment)
    return try? screens.lineage(of: screen).allSatisfy {
      try $0.requires?.evaluate(&evaluation) != false
    }
  }

  /// A window of each of these configurations, frontmost first, with no conditions.
  func bareRouter(_ configurations: [String]) throws(Diagnostic) -> Router {
    let scenes = try configurations.enumerated().map { rank, name throws(Diagnostic) in
      try PreparedScene(
        OpenScene(id: "window \(rank)", configuration: name), under: self, withConditions: false)
    }
    return try Router(policy: self, ranked: scenes)
  }
}

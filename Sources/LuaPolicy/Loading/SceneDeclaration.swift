import SceneCore

/// A `scene "Name" { … }` as it was read. `app` may come later in the file, and settles its meaning.
struct SceneDeclaration {
  static let keys = [
    "can", "prefers", "opens_for", "default", "role", "limit", "accepts", "user_info",
    "matching", "preferring", "allowing", "plist_name",
  ]
  /// Each UIKit key, and the one that SwiftUI has in its place.
  private static let counterparts = [
    (uikit: "opens_for", swiftUI: "matching"), (uikit: "prefers", swiftUI: "preferring"),
    (uikit: "can", swiftUI: "allowing"),
  ]

  private var configuration: SceneConfiguration
  private let givenKeys: [String]

  init(_ table: DeclarationTable, name: String) throws(Diagnostic) {
    givenKeys = try table.keys(among: Self.keys)
    var scene = SceneConfiguration(name: name, place: table.place)
    scene.can = try table.computed("can", Self.deviceCondition) ?? scene.can
    scene.prefers = try table.computed("prefers", Self.deviceCondition) ?? scene.prefers
    scene.opensFor = try table.eventCondition("opens_for")
    scene.isDefault = try table.boolean("default") ?? false
    scene.role = try table.json("role", SceneRole.init) ?? .application
    scene.plistName = try table.json("plist_name") { node throws(Diagnostic) in try node.string() }
    scene.limit = try table.json("limit", SceneConfiguration.limit)
    scene.accepts = try table.computed("accepts", Self.types) ?? scene.accepts
    scene.userInfo =
      try table.json("user_info") { node throws(Diagnostic) in try node.object() } ?? [:]

    let preferring = try table.computed("preferring", Self.externalEvents)
    let allowing = try table.computed("allowing", Self.externalEvents)
    if preferring != nil || allowing != nil {
      scene.prefers = preferring ?? .constant(.never)
      scene.can = allowing ?? .constant(.never)
    }
    if let matching = try table.strings("matching") {
      scene.opensFor = try Condition(externalEvents: matching)
    }
    configuration = scene
  }

  /// The configurations that `declarations` make in `app`.
  static func configurations(_ declarations: [SceneDeclaration], in app: App) throws(Diagnostic)
    -> [SceneConfiguration]
  {
    for declaration in declarations { try declaration.checkKeys(suit: app.lifecycle) }
    var scenes = declarations.map(\.configuration)
    let windows = scenes.indices.filter { scenes[$0].role == .application }
    // With no fallback the first scene would open, even one that `matching = {}` rules out.
    if app.lifecycle == .swiftui, !scenes.contains(where: \.isDefault),
      windows.allSatisfy({ scenes[$0].opensFor != nil }),
      let first = windows.first(where: { scenes[$0].opensFor?.node != .constant(false) }),
      first != windows.first
    {
      scenes[first].isDefault = true
    }
    return scenes
  }

  private func checkKeys(suit lifecycle: App.Lifecycle) throws(Diagnostic) {
    let isSwiftUI = lifecycle == .swiftui
    for (uikit, swiftUI) in Self.counterparts {
      let wrong = isSwiftUI ? uikit : swiftUI
      guard givenKeys.contains(wrong) else { continue }
      throw Diagnostic(
        .unknownKey,
        "scene \(configuration.name.quoted) has `\(wrong)`, but the app's life cycle is "
          + "`\(lifecycle.rawValue)`", at: configuration.place,
        help: isSwiftUI
          ? "write `\(swiftUI)`, with a list of strings"
          : "write `\(uikit)`, or declare `app { lifecycle = \"swiftui\" }`")
    }
  }

  private static func externalEvents(_ lua: LuaState, _ objects: LuaObjects, name: String)
    throws(Diagnostic) -> Condition
  {
    try Condition(externalEvents: try types(lua, objects, name: name))
  }

  private static func deviceCondition(_ lua: LuaState, _ objects: LuaObjects, name: String)
    throws(Diagnostic) -> Condition
  {
    let condition = try objects.condition(at: -1, name, in: lua)
    try condition.checkUsableOnDevice()
    return condition
  }

  private static func types(_ lua: LuaState, _: LuaObjects, name: String) throws(Diagnostic)
    -> [String]
  {
    lua.isTruthy(at: -1) ? try lua.strings(at: -1, name) : []
  }
}

extension Condition {
  /// SwiftUI's test: the target contains one of `strings`, whatever its case and diacritics.
  convenience init(externalEvents strings: [String]) throws(Diagnostic) {
    let clauses = strings.map { text -> PredicateNode in
      let folding: Folding = [.letterCase, .diacritics]
      return .comparison(
        Comparison(.subject, .contains, .constant(.string(text)), folding: folding))
    }
    try self.init(strings.contains("*") ? .constant(true) : .any(of: clauses))
  }
}

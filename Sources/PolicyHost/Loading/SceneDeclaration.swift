import SceneCore

/// A `scene "Name" { … }` as it was read. `app` may come later in the file, and settles its meaning.
struct SceneDeclaration {
  static let keys = [
    "can", "prefers", "opens_for", "default", "role", "limit", "accepts", "user_info",
  ]

  private var configuration: SceneConfiguration

  init(_ table: DeclarationTable, name: String) throws(Diagnostic) {
    try table.checkKeys(Self.keys)
    var scene = SceneConfiguration(name: name, place: table.place)
    scene.can = try table.computed("can", Self.deviceCondition) ?? scene.can
    scene.prefers = try table.computed("prefers", Self.deviceCondition) ?? scene.prefers
    scene.opensFor = try table.eventCondition("opens_for")
    scene.isDefault = try table.boolean("default") ?? false
    scene.role = try table.json("role", SceneRole.init) ?? .application
    scene.limit = try table.json("limit", SceneConfiguration.limit)
    scene.accepts = try table.computed("accepts", Self.types) ?? scene.accepts
    scene.userInfo =
      try table.json("user_info") { node throws(Diagnostic) in try node.object() } ?? [:]
    configuration = scene
  }

  /// The configurations that `declarations` make in `app`.
  static func configurations(_ declarations: [SceneDeclaration], in app: App) throws(Diagnostic)
    -> [SceneConfiguration]
  {
    declarations.map(\.configuration)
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

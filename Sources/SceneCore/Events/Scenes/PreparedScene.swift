/// An open scene with its configuration applied: defaults filled in, functions run, `$name` bound.
package final class PreparedScene: Sendable {
  package static let fieldNames = [
    "id", "configuration", "role", "state", "user_info", "activity", "size_class",
  ]

  /// The scene, with a `userInfo` that includes the configuration's defaults.
  package let scene: OpenScene
  package let role: SceneRole
  /// Its configuration's place in the policy's list.
  package let configurationIndex: Int
  package let can: Condition
  package let prefers: Condition
  package let accepts: [String]

  package subscript(key: SceneConfiguration.ConditionKey) -> Condition {
    key == .can ? can : prefers
  }

  package init(_ given: OpenScene, under policy: borrowing Policy, withConditions: Bool = true)
    throws(Diagnostic)
  {
    configurationIndex = try policy.indexOfConfiguration(named: given.configuration)
    let configuration = policy.configurations[configurationIndex]
    var scene = given
    scene.userInfo = given.userInfo.overlaying(configuration.userInfo)
    self.scene = scene
    role = configuration.role
    guard withConditions else {
      can = .never
      prefers = .never
      accepts = []
      return
    }

    var owner: String {
      given.id.isEmpty ? "the new \(given.configuration.quoted)" : "scene \(given.id.quoted)"
    }
    let environment = policy.environment
    func bind(_ source: Computed<Condition>, key: String) throws(Diagnostic) -> Condition {
      do throws(Diagnostic) {
        let condition = try source.value(for: scene, role: configuration.role)
        return try condition.bound(
          to: { $0 == "id" ? .string(scene.id) : scene.userInfo[$0] }, owner: owner,
          in: environment)
      } catch {
        throw error.within("`\(key)` of \(configuration.name.quoted)").placed(
          at: configuration.place)
      }
    }
    can = try bind(configuration.can, key: "can")
    prefers = try bind(configuration.prefers, key: "prefers")
    accepts = try configuration.accepts.value(for: scene, role: role)
  }

  /// A scene as a `function(scene)` sees it, while its conditions are still being worked out.
  package init(withoutConditions scene: OpenScene, role: SceneRole) {
    self.scene = scene
    self.role = role
    configurationIndex = -1
    can = .never
    prefers = .never
    accepts = []
  }

  package var id: String { scene.id }
  package var isApplication: Bool { role == .application }

  /// Every field, as key paths see it.
  package var fields: JSONValue {
    [
      "id": .string(id), "configuration": .string(scene.configuration), "role": .string(role.name),
      "state": .string(scene.state.rawValue), "user_info": .object(scene.userInfo),
      "activity": scene.activity?.fields ?? .null, "size_class": .string(scene.sizeClass.rawValue),
    ]
  }
}

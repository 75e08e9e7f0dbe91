import SceneCore

extension LuaObjects {
  private enum Field: String, CaseIterable {
    case id, configuration, role, state, activity, can, prefers
    case userInfo = "user_info"
    case sizeClass = "size_class"
  }

  func installScenes(in lua: LuaState) {
    let fields = FieldTable<Field>("a scene")
    let can = method(in: lua) { [self] lua throws(Diagnostic) in try test("can", .can, in: lua) }
    let prefers = method(in: lua) { [self] lua throws(Diagnostic) in
      try test("prefers", .prefers, in: lua)
    }
    define(
      .scene, in: lua,
      [
        "__index": { [self] lua throws(Diagnostic) in
          let rank = try receiver(.scene, of: "index", in: lua)
          let scene = scenes[rank]
          switch try fields.field(in: lua) {
          case .id: lua.push(scene.id.isEmpty ? nil : scene.id)
          case .configuration: lua.push(scene.scene.configuration)
          case .role: lua.push(scene.role.name)
          case .state: lua.push(scene.scene.state.rawValue)
          case .sizeClass: lua.push(scene.scene.sizeClass.rawValue)
          case .activity:
            scene.scene.activity == nil ? lua.pushNil() : push(.activity, rank, in: lua)
          case .userInfo:
            try push(.object(scene.scene.userInfo), slot: Slot.userInfo(ofScene: rank), in: lua)
          case .can: lua.push(can)
          case .prefers: lua.push(prefers)
          }
          return 1
        },
        "__tostring": { [self] lua throws(Diagnostic) in
          let scene = scenes[try receiver(.scene, of: "tostring", in: lua)]
          lua.push("scene \(scene.id) (\(scene.scene.configuration))")
          return 1
        },
      ])
    installLists(in: lua)
  }

  /// Pushes the scene with this rank, or nil.
  func push(scene rank: Int?, in lua: LuaState) {
    guard let rank else { return lua.pushNil() }
    push(.scene, rank, in: lua)
  }

  func ranks(in list: Int) -> [Int] { list == Self.primary ? Array(scenes.indices) : lists[list] }

  private func test(
    _ name: StaticString, _ key: SceneConfiguration.ConditionKey, in lua: LuaState
  ) throws(Diagnostic) -> Int32 {
    let rank = try receiver(.scene, of: name, in: lua)
    guard router != nil else {
      throw Diagnostic(
        .luaRuntime, "`\(name)` cannot be asked while the scene's conditions are being worked out")
    }
    var evaluation = evaluation(of: JSONValue(try target(at: 2, of: name, in: lua)), in: lua)
    lua.push(try scenes[rank][key].evaluate(&evaluation))
    return 1
  }

  private func installLists(in lua: LuaState) {
    let methods = FieldTable(
      "a scenes list",
      [
        ("get", method(in: lua) { [self] lua throws(Diagnostic) in try get(in: lua) }),
        ("of", method(in: lua) { [self] lua throws(Diagnostic) in try of(in: lua) }),
        ("preferring", matching("preferring", by: .prefers, in: lua)),
        ("able", matching("able", by: .can, in: lua)),
        ("where", method(in: lua) { [self] lua throws(Diagnostic) in try satisfying(in: lua) }),
      ])
    define(
      .sceneList, in: lua,
      [
        "__index": { [self] lua throws(Diagnostic) in
          guard let position = lua.number(at: 2) else {
            lua.push(try methods.field(in: lua))
            return 1
          }
          let list = try receiver(.sceneList, of: "index", in: lua)
          guard let place = Int(exactly: position - 1), place >= 0, place < count(of: list) else {
            return 0
          }
          push(scene: list == Self.primary ? place : lists[list][place], in: lua)
          return 1
        },
        "__len": { [self] lua throws(Diagnostic) in
          lua.push(count(of: try receiver(.sceneList, of: "length", in: lua)))
          return 1
        },
        "__tostring": { [self] lua throws(Diagnostic) in
          let ids = try members("tostring", in: lua).map { scenes[$0].id }
          lua.push("scenes [\(ids.joined(separator: ", "))]")
          return 1
        },
      ])
  }

  private func count(of list: Int) -> Int {
    list == Self.primary ? scenes.count : lists[list].count
  }

  /// The ranks in the list that a method was called on.
  private func members(_ method: StaticString, in lua: LuaState) throws(Diagnostic) -> [Int] {
    let ranks = ranks(in: try receiver(.sceneList, of: method, in: lua))
    try lua.charge(ranks.count)
    return ranks
  }

  private func get(in lua: LuaState) throws(Diagnostic) -> Int32 {
    let list = try receiver(.sceneList, of: "get", in: lua)
    guard !lua.type(at: 2).isNil else {
      lua.pushNil()
      return 1
    }
    let rank = router?.rank(of: try lua.requireString(at: 2, "the id given to `get`"))
    push(
      scene: rank.flatMap { list == Self.primary || lists[list].contains($0) ? $0 : nil }, in: lua)
    return 1
  }

  private func of(in lua: LuaState) throws(Diagnostic) -> Int32 {
    let ranks = try members("of", in: lua)
    let name = try lua.requireString(at: 2, "the name given to `of`")
    let index = try router?.policy.indexOfConfiguration(named: name)
    try push(list: ranks.filter { scenes[$0].configurationIndex == index }, in: lua)
    return 1
  }

  private func matching(
    _ name: StaticString, by key: SceneConfiguration.ConditionKey, in lua: LuaState
  ) -> LuaReference {
    method(in: lua) { [self] lua throws(Diagnostic) in
      let list = try receiver(.sceneList, of: name, in: lua)
      let target = try targetBytes(at: 2, of: name, in: lua)
      guard let router else { return 0 }
      // Reading the clock costs as much as the look-up, so it is left to conditions that can be slow.
      var meter = WorkMeter(seconds: router.isFullyIndexed ? .infinity : lua.timeRemaining)
      var ranks = try router.ranks(matching: target, by: key, meter: &meter)
      if list != Self.primary {
        try lua.charge(lists[list].count + ranks.count)
        ranks = lists[list].filter(Set(ranks).contains)
      }
      try push(list: ranks, in: lua)
      return 1
    }
  }

  private func satisfying(in lua: LuaState) throws(Diagnostic) -> Int32 {
    let ranks = try members("where", in: lua)
    let condition = try condition(at: 2, "the argument of `where`", in: lua)
    try condition.checkFields(PreparedScene.fieldNames, of: "a scene")
    var evaluation = evaluation(of: .null, in: lua)
    var kept: [Int] = []
    for rank in ranks {
      evaluation.subject = scenes[rank].fields
      if try condition.evaluate(&evaluation) { kept.append(rank) }
    }
    try push(list: kept, in: lua)
    return 1
  }
}

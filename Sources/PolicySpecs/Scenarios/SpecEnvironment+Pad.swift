import LuaPolicy
import ModelPad
import SceneCore

// `ipad {…}` and its steps.
//
// A pad is an empty table with its history attached, so Lua's collector frees both. Its
// note holds, by id, the tables of the open scenes that the script has asked for.
extension SpecEnvironment {
  /// The Lua steps that one step of an iPad costs, so that the step limit ends an endless loop.
  private static let costOfStep = 1000
  private static let padFields = [
    "scenes", "app_state", "trace", "model", "orientation", "screen",
    "os", "mode", "focused", "context", "held", "time",
  ]
  private static let padQueries = ["scene", "callbacks", "caption"]

  /// Adds `ipad`. `didMake` is told of each that a script makes.
  func installPad(didMake: ((PadHistory) -> Void)? = nil) {
    let footprint = PadHistory.Footprint()
    let metatable = makePadMetatable()
    define("ipad") { [unowned self] lua throws(Diagnostic) in
      try lua.charge(Self.costOfStep)
      let history = PadHistory(try makePad(), footprint: footprint)
      didMake?(history)
      lua.pushTable()
      lua.attach(history, to: -1)
      lua.push(metatable)
      lua.setMetatable(of: -2)
      return 1
    }
  }

  private func makePad() throws(Diagnostic) -> ModelPad {
    guard lua.type(at: 1) == .table else {
      throw Diagnostic(
        .wrongType, "`ipad` needs a table, but got \(lua.describe(at: 1))",
        help: "write `ipad { policy = policy \"notes.lua\" }`")
    }
    var settings = JSONObject()
    try lua.forEachEntry(in: 1) { key, value throws(Diagnostic) in
      let name = try lua.requireString(at: key, "a key of `ipad`")
      settings[name] = name == "policy" ? true : try json(at: value, named: name.quoted)
    }
    let node = JSONNode(.object(settings))
    try node.checkKeys(
      ["policy", "model", "orientation", "os", "mode", "scenes"] + AppSettings.keys, in: "`ipad`")
    lua.rawGet("policy", in: 1)
    let policy = try policy(at: lua.top, for: "ipad")
    let appSettings = try AppSettings(node, for: policy)
    return try ModelPad(
      policy: policy,
      device: node["model"].map(Device.init) ?? .standard,
      orientation: node["orientation"]?.choice(of: Device.Orientation.self),
      os: node["os"].map(ModelPad.OSVersion.init(reading:)),
      mode: node["mode"]?.choice(of: Display.Mode.self),
      hasScenes: node["scenes"]?.flag(), settings: appSettings)
  }

  private func makePadMetatable() -> LuaReference {
    var methods: [String: LuaReference] = [:]
    lua.pushTable(fields: 4)
    pushFunction { [unowned self] lua throws(Diagnostic) in
      let name = lua.repairedString(at: 2) ?? lua.typeName(at: 2)
      if let known = methods[name] {
        lua.push(known)
      } else if PadArguments.steps.contains(name) || Self.padQueries.contains(name) {
        pushFunction { [unowned self] _ throws(Diagnostic) in try call(name, on: history(for: name))
        }
        methods[name] = lua.reference(at: -1)
      } else {
        try pushField(name, of: history(for: name))
      }
      return 1
    }
    lua.rawSet("__index", in: -2)
    lua.setFunctions([
      "__newindex": { _ throws(Diagnostic) in
        throw Diagnostic(.invalidValue, "an iPad is read-only", help: "only its steps change it")
      },
      "__tostring": { [unowned self] lua throws(Diagnostic) in
        let history = try history(for: "tostring")
        lua.push(history.steps.last?.screenText ?? history.pad.title)
        return 1
      },
    ])
    lua.push("iPad")
    lua.rawSet("__metatable", in: -2)
    return lua.popReference()
  }

  /// The history of the pad at index 1.
  private func history(for name: String) throws(Diagnostic) -> PadHistory {
    guard let history = lua.attachment(at: 1) as? PadHistory else {
      throw Diagnostic(
        .wrongType, "`\(name)` needs its iPad first, but got \(lua.describe(at: 1))",
        help: "call it with a colon, as in `pad:\(name)(…)`")
    }
    return history
  }

  /// The pad is at index 1.
  private func pushField(_ name: String, of history: PadHistory) throws(Diagnostic) {
    let pad = history.pad
    switch name {
    case "scenes": try pushScenes(pad.openSessions.map(\.id), of: history)
    case "app_state": lua.push(pad.appState.rawValue)
    case "model": lua.push(pad.device.name)
    case "orientation": lua.push(pad.orientation.rawValue)
    case "screen": try lua.push(json: .array(pad.windows.map(\.json)))
    case "os": try lua.push(json: JSONValue(pad.os.rawValue))
    case "mode": try lua.push(json: JSONValue(pad.mode?.rawValue))
    case "context": try lua.push(json: .object(pad.context))
    case "held": try lua.push(json: .array(pad.held.map(\.event.json)))
    case "time": try lua.push(json: .double(pad.time))
    case "focused":
      guard let id = pad.focused?.sceneID else { return lua.pushNil() }
      try pushScene(id, of: history)
    case "trace": try pushTrace(of: history)
    default: throw Self.unknownMember(name)
    }
  }

  private static func unknownMember(_ name: String) -> Diagnostic {
    let names = PadArguments.steps + padQueries + padFields
    let hints = [
      (["launch", "start"], "write `pad:deliver(events.launch {})`"),
      (["unplug", "disconnect_"], "`pad:disconnect(scene)` unplugs a display or a car"),
      (["display", "external"], "write `pad:connect \"external_display\"`"),
      (["car"], "write `pad:connect \"carplay\"`"),
      (["dock", "icon"], "did you mean `drag_dock_icon`?"),
      (
        ["drop", "drag", "tap"], "events go through `deliver`, as in `pad:deliver(events.drop {…})`"
      ),
      (["sleep", "advance", "clock"], "`pad:wait(seconds)` lets time pass"),
      (["kill", "quit"], "did you mean `terminate`?"),
    ]
    let hint = hints.first { $0.0.contains(where: name.lowercased().contains) }?.1
    let isNear = Suggestion.closest(to: name, among: names) != nil
    return Diagnostic(
      .unknownKey, "an iPad has no step or field \(name.quoted)",
      help: isNear
        ? Suggestion.help(for: name, among: names)
        : hint ?? "its steps are \(PadArguments.steps.listed(joinedBy: "and"))")
  }

  private func call(_ name: String, on history: PadHistory) throws(Diagnostic) -> Int32 {
    while lua.top > 1, lua.type(at: -1).isNil { lua.pop() }
    var values: [JSONValue] = []
    for index in stride(from: 2, through: lua.top, by: 1) {
      let isEvent = name == "deliver" && index == 2
      values.append(isEvent ? true : try json(at: index, named: "argument \(index - 1)"))
    }
    let arguments = PadArguments(step: name, pad: history.pad, values: values)
    switch name {
    case "caption":
      history.caption = try string(at: 2, for: name, "the words for the next step")
      return 0
    case "scene":
      try pushScene(arguments.scene(values.first ?? .null), of: history)
    case "callbacks":
      // The scene may be one that the step closed.
      let given = values.first.map { $0["id"] ?? $0 }
      let closed = given?.string.flatMap { history.pad.usedIDs.contains($0) ? $0 : nil }
      let id = closed == nil ? try values.first.map(arguments.scene) : closed
      let callbacks = (history.steps.last?.callbacks ?? []).filter { id == nil || $0.scene == id }
      try lua.push(json: JSONValue(callbacks.map(\.name.rawValue)))
    default:
      let app = history.pad.policy.app
      let action = try arguments.action { () throws(Diagnostic) in
        let event = try event(at: 2, for: name)
        try app.checkKeys(of: event.context)
        return event
      }
      if case .setContext(let context) = action { try app.checkKeys(of: context) }
      return try perform(action, on: history)
    }
    return 1
  }

  private func perform(_ action: PadAction, on history: PadHistory) throws(Diagnostic) -> Int32 {
    try lua.charge(Self.costOfStep)
    if case .setContext = action { try lua.charge(Self.costOfStep * history.pad.held.count) }
    var next = history.pad
    var step = try offTheClock { () throws(Diagnostic) in try next.perform(action) }
    step.place = callerPlace
    try history.commit(step, leaving: next, in: lua)
    try refreshScenes(of: history)
    if let delivery = step.delivery {
      // Even a double's decision counts for coverage and mutants, since it settles what is dropped.
      try push(delivery, on: next)
      if delivery.isDouble { lua.pushNil() }
    } else if case .wait = action {
      try lua.push(json: .array(step.expired.map(\.json)))
    } else if case .setContext = action {
      try pushList(step.redeliveries) { delivery throws(Diagnostic) in
        try push(delivery, on: next)
      }
    } else if let id = step.subject {
      try pushScene(id, of: history)
    } else {
      return 0
    }
    return 1
  }

  private func push(_ delivery: Delivery, on pad: ModelPad) throws(Diagnostic) {
    let event = delivery.event
    let router = delivery.router
    session.coverage?.record(delivery.explanation)
    session.trace?.noteClauses(of: router, for: event, delivery.decision)
    if session.decisions != nil, !pad.device.hasOneWindow, !pad.hasFewerWindowsThanDeclared {
      let recorded = RecordedDecision(
        test: session.runningTest, place: callerPlace, policyPath: router.policy.file,
        scenes: router.scenes.map(\.scene), event: event, decision: delivery.decision)
      session.decisions?.append(recorded)
    }
    try push(
      SpecDecision(decision: delivery.decision, event: event, router: router, tieWinner: nil))
    guard event.onto != nil else { return }
    let items = delivery.items
    for (key, isAccepted) in [("accepted", true), ("refused", false)] {
      let positions = items.indices.filter { items[$0].isAccepted == isAccepted }
      try lua.push(json: .array(positions.map { .integer($0 + 1) }))
      lua.rawSet(key, in: -2)
    }
  }

  private func pushTrace(of history: PadHistory) throws(Diagnostic) {
    lua.pushTable(fields: 1)
    lua.setFunctions([
      "__tostring": { lua in
        guard lua.type(at: 1) == .table else { return 0 }
        lua.rawGet("scene", in: 1)
        lua.rawGet("name", in: 1)
        lua.push("\(lua.string(at: -2) ?? "app") \(lua.string(at: -1) ?? "")")
        return 1
      }
    ])
    let metatable = lua.top
    lua.pushTable()
    var count = 0
    for (index, step) in history.steps.enumerated() {
      try lua.charge(1)
      for callback in step.callbacks {
        try lua.push(json: callback.json)
        lua.push(index + 1)
        lua.rawSet("step", in: -2)
        lua.pushCopy(of: metatable)
        lua.setMetatable(of: -2)
        count += 1
        lua.rawSet(count, in: -2)
      }
    }
    lua.remove(at: metatable)
  }
}

extension ModelPad.OSVersion {
  fileprivate init(reading node: JSONNode) throws(Diagnostic) {
    let text = node.value.string ?? node.value.description
    guard let version = Int(text).flatMap(Self.init(rawValue:)) else {
      throw Diagnostic(
        .invalidValue, "the model has no `os` \(text.quoted)",
        help: "use 18 for Split View, or 26 or 27 for free windows")
    }
    self = version
  }
}

extension Device {
  /// Reads `11-inch`, and the likes of `11`, `iPad Pro 11"` and `iPhone`.
  fileprivate init(_ node: JSONNode) throws(Diagnostic) {
    func core(_ name: String) -> String {
      ["ipad", "pro", "inch", "\"", "-", " "].reduce(name.lowercased()) {
        $0.replacing($1, with: "")
      }
    }
    let name = node.value.string ?? node.value.description
    guard let device = Self.all.first(where: { core($0.name) == core(name) }) else {
      throw Diagnostic(
        .invalidValue, "there is no model \(name.quoted)",
        help: "expected \(Self.all.map(\.name).listed())")
    }
    self = device
  }
}

import AppProject
import SceneCore

// `fixture(path [, overrides])`: an event, a list of events, or a list of scenes.
extension SpecEnvironment {
  func installFixtures() {
    define("fixture") { [unowned self] lua throws(Diagnostic) in
      let path = path(fromCaller: try string(at: 1, for: "fixture", "a file's path"))
      guard lua.type(at: 2).isNil || lua.type(at: 2) == .table else {
        throw lua.wrongType(at: 2, "the overrides of `fixture`", expected: "a table")
      }
      lua.top = 2
      switch try offTheClock({ () throws(Diagnostic) in try read(fixtureAt: path) }) {
      case .scenes(let scenes): try push(scenes: scenes)
      case .events(let events, let isList): try push(events: events, isList: isList)
      }
      return 1
    }
  }

  private enum Fixture {
    case scenes([OpenScene])
    case events([Event], isList: Bool)
  }

  private func read(fixtureAt path: String) throws(Diagnostic) -> Fixture {
    let file = try session.read(path)
    let limits = session.limits
    let whole = try? JSONNode.reading(file.utf8(), limits: limits) { node, _ in node.value }
    if let items = whole?.array, items.isEmpty || items.contains(where: \.looksLikeScene) {
      return .scenes(try file.readingJSON(limits: limits, OpenScene.list))
    }
    let stream = EventStream(file, limits: limits)
    var events: [Event] = []
    do {
      while let event = try stream.next() { events.append(event) }
    } catch {
      throw error.diagnostic
    }
    guard !events.isEmpty else {
      throw Diagnostic(.invalidValue, "\(path.quoted) holds neither events nor scenes")
    }
    let hasLines = path.hasSuffix(".jsonl") || path.hasSuffix(".ndjson")
    return .events(events, isList: events.count > 1 || hasLines || whole?.array != nil)
  }

  private func push(events: [Event], isList: Bool) throws(Diagnostic) {
    let changes = try lua.type(at: 2).isNil ? [:] : json(at: 2, named: "the overrides")
    guard let members = changes.object else {
      throw Diagnostic(.wrongType, "the overrides of an event must be a table with keys")
    }
    func pushEvent(_ read: Event) throws(Diagnostic) {
      let event = try members.isEmpty ? read : read.overridden(by: members)
      try push(event.json, madeFrom: event)
    }
    if isList { try pushList(events, pushEvent) } else { try pushEvent(events[0]) }
  }

  /// Overrides are keyed by a scene's id, or by its place in the list.
  private func push(scenes read: [OpenScene]) throws(Diagnostic) {
    var scenes = read
    if lua.type(at: 2) == .table {
      try lua.forEachEntry(in: 2) { key, value throws(Diagnostic) in
        let id = lua.string(at: key)
        guard
          let index = read.indices.first(where: {
            read[$0].id == id || $0 + 1 == lua.integer(at: key)
          })
        else {
          let name = id ?? lua.integer(at: key).map(String.init) ?? lua.typeName(at: key)
          throw Diagnostic(
            .sceneNotOpen, "the fixture has no scene \(name.quoted) to override",
            help: "key the overrides by a scene's id, as in `{ A = { state = \"active\" } }`")
        }
        let changes = try json(at: value, named: "the overrides")
        scenes[index] = try OpenScene(JSONNode(scenes[index].json.merging(changes)))
      }
    }
    try pushList(scenes) { scene throws(Diagnostic) in try push(scene.json, madeFrom: scene) }
  }
}

extension JSONValue {
  fileprivate var looksLikeScene: Bool {
    self["aps"] == nil && self["kind"] == nil && (self["id"] ?? self["configuration"]) != nil
  }
}

extension Event {
  /// For a push, a key that is not an event's own, such as `aps`, goes into the payload.
  fileprivate func overridden(by overrides: JSONObject) throws(Diagnostic) -> Event {
    var base = json.object ?? [:]
    var changes = overrides
    if let payload = base["payload"] {
      let own = Event.keys(for: kind)
      changes = changes.nesting(under: "payload") { !own.contains($0) }
      var inner = (changes["payload"] ?? [:]).merging(changes["user_info"] ?? [:])
      if let target = changes["target"] {
        inner = inner.merging(["aps": ["target-content-id": target]])
      }
      changes["payload"] = inner
      changes["user_info"] = nil
      // What came from the payload must follow the changed one.
      let plain = try Event(payload: JSONNode(payload))
      if plain.kind == kind { base["kind"] = .string(Kind.notification.rawValue) }
      if plain.category == category { base["category"] = nil }
      if plain.threadID == threadID { base["thread_id"] = nil }
    }
    if changes["url"] != nil { base["urls"] = nil }
    if changes["urls"] != nil { base["url"] = nil }
    var event = try Event(written: JSONNode(JSONValue.object(base).merging(.object(changes))))
    event.place = place
    return event
  }
}

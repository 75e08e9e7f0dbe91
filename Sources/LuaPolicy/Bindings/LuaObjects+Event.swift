import SceneCore

extension LuaObjects {
  private enum Field {
    case stored(EventField)
    case params, origin
  }

  /// Where a JSON table is kept for the length of a call. Scenes' tables take the slots from 8 up.
  enum Slot: Int {
    case userInfo = 1
    case context, urls, items, activityUserInfo

    /// Those below zero change within a decision: `params` with each rule, the rest with each hop.
    func number(atHop hop: Int) -> Int {
      hop == 0 || self == .context ? rawValue : -8 * hop - rawValue
    }
    static func params(ofCall call: Int) -> Int { -100 - call }

    static func userInfo(ofScene rank: Int) -> Int { 8 + rank * 2 }
    static func activityUserInfo(ofScene rank: Int) -> Int { 9 + rank * 2 }
  }

  func installEvents(in lua: LuaState) {
    let eventFields = FieldTable<Field>(
      "an event",
      EventField.allCases.map { ($0.rawValue, .stored($0)) }
        + [(RuleField.params.rawValue, .params), (RuleField.origin.rawValue, .origin)])
    define(
      .event, in: lua,
      [
        "__index": { [self] lua throws(Diagnostic) in
          let isOrigin = handle(of: .event, at: 1, in: lua) == Self.origin
          try push(eventFields.field(in: lua), ofOrigin: isOrigin, in: lua)
          return 1
        },
        "__tostring": { [self] lua in
          let event = handle(of: .event, at: 1, in: lua) == Self.origin ? firstEvent : input?.event
          let words = [event?.kind.rawValue, "event", event?.target]
          lua.push(words.compactMap { $0 }.joined(separator: " "))
          return 1
        },
      ])

    lua.pushTable()
    lua.setFunctions([
      "__index": { [self] lua throws(Diagnostic) in
        let key = lua.repairedString(at: 2) ?? lua.describe(at: 2)
        if let app = router?.policy.app, app.context?[key] == nil {
          throw app.undeclaredContext(key)
        }
        return 0
      }
    ])
    // It serves every decision, so no function may get at it.
    lua.push("context")
    lua.rawSet("__metatable", in: -2)
    contextMetatable = lua.popReference()

    let activityFields = FieldTable(
      "an activity", SceneActivity.fieldNames.map { ($0, $0) })
    define(
      .activity, in: lua,
      [
        "__index": { [self] lua throws(Diagnostic) in
          let handle = try receiver(.activity, of: "index", in: lua)
          try push(activityFields.field(in: lua), ofActivity: handle, in: lua)
          return 1
        },
        "__eq": { lua in
          lua.push(lua.object(at: 1) == lua.object(at: 2))
          return 1
        },
      ])

    let systemFields = FieldTable<Choice.Key>("the system's choice")
    define(
      .system, in: lua,
      [
        "__index": { [self] lua throws(Diagnostic) in
          try push(systemFields.field(in: lua), in: lua)
          return 1
        }
      ])
  }

  func activity(_ handle: Int) -> SceneActivity? {
    // An event that a redirect made has none.
    handle == Self.primary ? firstEvent?.activity : scenes[handle].scene.activity
  }

  private func push(_ field: Field, ofOrigin isOrigin: Bool, in lua: LuaState) throws(Diagnostic) {
    guard let firstEvent, let event = input?.event else { return lua.pushNil() }
    switch field {
    case .stored(let field):
      try push(field, of: isOrigin ? firstEvent : event, hop: isOrigin ? 0 : hop, in: lua)
    case .origin:
      let origin = isOrigin ? nil : event.origin(underRoute: input?.captures != nil)
      origin == nil ? lua.pushNil() : push(.event, Self.origin, in: lua)
    case .params where isOrigin: lua.pushTable()
    case .params: try pushParams(in: event.target, in: lua)
    }
  }

  private func pushParams(in target: String?, in lua: LuaState) throws(Diagnostic) {
    try lua.charge((target?.utf8.count ?? 0) / 16)
    try push(
      .object(
        target.flatMap {
          input?.captures?.values(in: input?.identifier ?? environment.identifier($0))
        } ?? [:]),
      slot: Slot.params(ofCall: callCount), in: lua)
  }

  private func push(_ field: EventField, of event: Event, hop: Int, in lua: LuaState)
    throws(Diagnostic)
  {
    switch field {
    case .target: lua.push(event.target)
    case .identifier: push(identifier: event.target, in: lua)
    case .actionID: lua.push(event.actionID)
    case .category: lua.push(event.category)
    case .threadID: lua.push(event.threadID)
    case .type: lua.push(event.type)
    case .kind: lua.push(event.kind.rawValue)
    default: try push(composite: field, of: event, hop: hop, in: lua)
    }
  }

  private func push(
    composite field: EventField, of event: Event, hop: Int, in lua: LuaState
  ) throws(Diagnostic) {
    switch field {
    case .activity where event.activity != nil: push(.activity, Self.primary, in: lua)
    case .payload where !event.kind.isPush: lua.pushNil()
    case .payload, .userInfo:
      try push(event[field], slot: Slot.userInfo.number(atHop: hop), in: lua)
    case .context:
      try push(event[field], slot: Slot.context.number(atHop: hop), in: lua)
      guard router?.policy.app.context != nil, let contextMetatable else { return }
      lua.push(contextMetatable)
      lua.setMetatable(of: -2)
    case .urls: try push(event[field], slot: Slot.urls.number(atHop: hop), in: lua)
    case .items: try push(event[field], slot: Slot.items.number(atHop: hop), in: lua)
    default: try lua.push(json: event[field])
    }
  }

  private func push(_ name: String, ofActivity handle: Int, in lua: LuaState) throws(Diagnostic) {
    let activity = activity(handle)
    switch name {
    case "identifier": push(identifier: activity?.effectiveTarget, in: lua)
    case "user_info":
      let slot =
        handle == Self.primary
        ? Slot.activityUserInfo.rawValue : Slot.activityUserInfo(ofScene: handle)
      try push(activity?[name] ?? .null, slot: slot, in: lua)
    default: try lua.push(json: activity?[name] ?? .null)
    }
  }

  private func push(_ field: Choice.Key, in lua: LuaState) throws(Diagnostic) {
    guard let system else { return lua.pushNil() }
    switch field {
    case .action: lua.push(system.action.rawValue)
    case .scene: push(scene: system.rank, in: lua)
    case .configuration: lua.push(system.configuration)
    case .reason: lua.push(system.reason.rawValue)
    case .tie: lua.push(system.isTie)
    case .candidates: try push(list: system.candidateRanks, in: lua)
    }
  }
}

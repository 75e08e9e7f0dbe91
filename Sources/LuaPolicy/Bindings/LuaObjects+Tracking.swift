import SceneCore

// While a record is made or audited, tables lack the event's hidden keys. Asking for one then
// reaches `__index`, which tells the tracker. No other decision sees such a table.
extension LuaObjects {
  var tracker: ReadTracker? { firstEvent?.pointee.tracker }

  /// Makes the table on top, which holds `value`, report what is asked of it.
  func track(_ value: JSONValue, at path: EventPath, in lua: LuaState) throws(Diagnostic) {
    guard let tracker else { return }
    tracker.enter(path)
    guard let members = value.object, tracker.hidesAnything(in: path),
      let identity = lua.identity(at: -1), trackedTables[identity] == nil
    else { return }
    try lua.reserve(4)
    // The reference keeps the table's address from being used again.
    trackedTables[identity] = (path, lua.reference(at: -1))
    for (key, member) in members {
      if tracker.hides(path.appending(key)) {
        lua.pushNil()
        lua.rawSet(key, in: -2)
      } else if member.object != nil, tracker.hidesAnything(in: path.appending(key)) {
        lua.rawGet(key, in: -1)
        try track(member, at: path.appending(key), in: lua)
        lua.pop()
      }
    }
    lua.pushTable()
    lua.setFunctions([
      "__index": { lua in
        if let key = lua.string(at: 2) { tracker.enter(path.appending(key)) }
        return 0
      },
      "__pairs": { lua in
        tracker.read(path)
        lua.pushBase()
        lua.rawGet("next", in: -1)
        lua.pushCopy(of: 1)
        return 2
      },
    ])
    lua.setMetatable(of: -2)
  }

  /// Tells the tracker that a function was given `field`, which is on top of the stack.
  @inline(never)
  func track(_ field: EventField, of event: UnsafePointer<Event>, in lua: LuaState)
    throws(Diagnostic)
  {
    guard let tracker, field != .identifier else { return }
    let event = event.pointee
    tracker.see(event[field])
    guard lua.type(at: -1) == .table else { return tracker.enter(EventPath([field.rawValue])) }
    try track(event[field], at: EventPath([field.rawValue]), in: lua)
  }

  /// Tells the tracker that all of the table at `index` is being read.
  func trackWhole(at index: Int32, in lua: LuaState) {
    guard !trackedTables.isEmpty, let table = lua.identity(at: index).flatMap({ trackedTables[$0] })
    else { return }
    tracker?.read(table.path)
  }

  /// Tells the tracker that the whole text of the identifier at `index` is being used.
  func trackText(at index: Int32, in lua: LuaState) {
    tracker?.see(.string(text(of: index, in: lua)))
  }

  func endTracking(in lua: LuaState) {
    for table in trackedTables.values { lua.release(table.reference) }
    trackedTables = [:]
  }
}

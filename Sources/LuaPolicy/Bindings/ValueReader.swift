import SceneCore

/// Turns a Lua value into JSON, perhaps with `field`s inside, within the limits on size and depth.
struct ValueReader {
  private let lua: LuaState
  private let objects: LuaObjects?
  private let name: String
  private let limit: Limit
  private var room: Int
  // The innermost step and table are kept apart, so that a flat table needs neither list.
  private var path: [JSONNode.PathComponent] = []
  private var step: JSONNode.PathComponent?
  private var ancestors: [UnsafeRawPointer?] = []
  private var table: UnsafeRawPointer?
  private var allowsFields = false
  /// For a predicate's values, where an empty table counts as an empty list.
  var emptyTableIsList = false
  /// About how many bytes of memory the result holds.
  private(set) var footprint = 0

  init(_ lua: LuaState, objects: LuaObjects?, name: String, limit: Limit) {
    self.lua = lua
    self.objects = objects
    self.name = name
    self.limit = limit
    room = if case .dataSize = limit { lua.limits.dataSize } else { lua.limits.fileSize }
  }

  mutating func json(at index: Int32) throws(Diagnostic) -> JSONValue {
    try read(at: lua.absolute(index)).constant ?? .null
  }

  mutating func template(at index: Int32) throws(Diagnostic) -> Template {
    allowsFields = true
    return try read(at: lua.absolute(index))
  }

  private mutating func read(at index: Int32) throws(Diagnostic) -> Template {
    guard lua.type(at: index) == .table else { return try leaf(at: index) }
    let outer = (step: step, table: table)
    if let step { path.append(step) }
    if let table { ancestors.append(table) }
    step = nil
    table = lua.identity(at: index)
    defer {
      if outer.step != nil { path.removeLast() }
      if outer.table != nil { ancestors.removeLast() }
      step = outer.step
      table = outer.table
    }
    try enterTable()
    var members: [Template.Member] = []
    guard let count = try listLength(at: index, orKeys: &members) else {
      // The order of `pairs`.
      members.sort { $0.key.precedesByBytes($1.key) }
      for place in members.indices {
        lua.rawGet(members[place].key, in: index)
        members[place].value = try readTop(reachedBy: .key(members[place].key))
      }
      return Template(members: members)
    }
    var elements: [Template] = []
    for position in 0..<count {
      lua.rawGet(position + 1, in: index)
      elements.append(try readTop(reachedBy: .index(position + 1)))
    }
    return Template(elements: elements)
  }

  /// Pops the value that it reads.
  @inline(__always) private mutating func readTop(reachedBy step: JSONNode.PathComponent)
    throws(Diagnostic) -> Template
  {
    self.step = step
    let value = try read(at: lua.top)
    lua.pop()
    return value
  }

  private mutating func enterTable() throws(Diagnostic) {
    guard !ancestors.contains(table) else {
      throw error("holds a table that it is inside, which makes a cycle")
    }
    guard ancestors.count < lua.limits.depth else { throw lua.limits.exceeded(.depth) }
    try lua.reserve(4)
    try spend(2)
  }

  /// How many items a list has. For a table with keys it is nil, and `members` gets the keys.
  private mutating func listLength(at index: Int32, orKeys members: inout [Template.Member])
    throws(Diagnostic) -> Int?
  {
    var integers = 0
    var greatest = 0
    // Noted for later: the order of keys varies, and which error is given must not.
    var keysAreText = true
    lua.pushNil()
    while lua.rawNext(in: index) {
      lua.pop()
      if lua.type(at: -1) == .string {
        if members.isEmpty { members.reserveCapacity(2) }
        let key = lua.string(at: -1)
        keysAreText = keysAreText && key != nil
        members.append(Template.Member(key: key ?? "", value: .value(.null)))
      } else if let position = lua.integer(at: -1), position >= 1 {
        integers += 1
        greatest = max(greatest, position)
      } else {
        throw error("has a key that is neither a string nor a position in a list")
      }
    }
    try lua.charge(members.count + integers)
    guard integers <= room else { throw lua.limits.exceeded(limit) }
    guard members.isEmpty || integers == 0 else {
      throw error("has mixed keys: both list items and named fields")
    }
    guard keysAreText else { throw error("has a key that is not valid UTF-8") }
    for member in members { try spend(member.key.utf8.count) }
    guard members.isEmpty else { return nil }
    guard let original = lua.arrayNote(at: index) else {
      guard integers == greatest else { throw error("is a list with a gap in it") }
      return integers > 0 || emptyTableIsList ? integers : nil
    }
    guard greatest <= original.count + integers else { throw error("is a list with a gap in it") }
    return original.length(lastKey: greatest)
  }

  private mutating func leaf(at index: Int32) throws(Diagnostic) -> Template {
    try spend(2)
    switch lua.type(at: index) {
    case .absent, .nil: return .value(.null)
    case .boolean: return .value(.bool(lua.isTruthy(at: index)))
    case .string:
      try spend(lua.rawLength(at: index))
      guard let text = lua.string(at: index) else { throw error("is not valid UTF-8") }
      return .value(.string(text))
    case .number:
      if let number = lua.integer(at: index) { return .value(.integer(number)) }
      guard let number = lua.number(at: index), number.isFinite else {
        throw error("is NaN or infinite, which JSON cannot hold")
      }
      return .value(.double(number))
    default:
      guard let template = try objects?.template(at: index, in: lua),
        allowsFields || template.constant != nil
      else { throw error("is \(lua.describe(at: index)), which JSON cannot hold") }
      try spend(template.constant?.extent.size ?? 0)
      return template
    }
  }

  private mutating func spend(_ bytes: Int) throws(Diagnostic) {
    room -= bytes
    footprint += bytes + MemoryLayout<Template>.stride
    guard room >= 0 else { throw lua.limits.exceeded(limit) }
    guard footprint <= lua.limits.memory else { throw lua.limits.exceeded(.memory) }
    try lua.charge(1 + bytes / 64)
  }

  private func error(_ complaint: String) -> Diagnostic {
    let path = step.map { self.path + [$0] } ?? self.path
    let place = path.isEmpty ? "" : " at \(JSONNode(.null, path: path).pathText.quoted)"
    return Diagnostic(.invalidValue, "\(name)\(place) \(complaint)")
  }
}

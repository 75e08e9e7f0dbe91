/// A JSON value with its key path and source text, so that a decoding error can say where it is.
///
/// With no text behind it (a Lua table, a plist), messages still name the key path.
package struct JSONNode {
  package enum PathComponent: Sendable, Hashable {
    case key(String)
    case index(Int)
  }

  package let value: JSONValue
  package let text: JSONText?
  // A path is asked for only by a message, so it is not joined until then. A leaf keeps its last
  // step apart, and so needs no allocation.
  private let trail: Trail?
  private let lastStep: PathComponent?

  /// A path, from its end back.
  private final class Trail {
    let earlier: Trail?
    let step: PathComponent

    init(_ earlier: Trail?, _ step: PathComponent) {
      self.earlier = earlier
      self.step = step
    }
  }

  package init(_ value: JSONValue, in text: JSONText? = nil) {
    self.init(value, in: text, trail: nil, lastStep: nil)
  }

  package init(_ value: JSONValue, in text: JSONText? = nil, path: [PathComponent]) {
    self.init(value, in: text, trail: path.reduce(nil, Trail.init), lastStep: nil)
  }

  private init(_ value: JSONValue, in text: JSONText?, trail: Trail?, lastStep: PathComponent?) {
    self.value = value
    self.text = text
    self.trail = trail
    self.lastStep = lastStep
  }

  private var wholeTrail: Trail? { lastStep.map { Trail(trail, $0) } ?? trail }

  package var isRoot: Bool { trail == nil && lastStep == nil }

  package var path: [PathComponent] {
    guard let last = wholeTrail else { return [] }
    return sequence(first: last, next: \.earlier).map(\.step).reversed()
  }

  /// The key path as messages show it, such as `items[0].activity`.
  package var pathText: String {
    path.reduce(into: "") { text, step in
      switch step {
      case .key(let key): text += text.isEmpty ? key : ".\(key)"
      case .index(let index): text += "[\(index)]"
      }
    }
  }

  /// The member named `key`, with null taken as absent.
  package subscript(key: String) -> JSONNode? {
    guard case .object(let members) = value, let member = members.present(key) else { return nil }
    return child(member, at: .key(key))
  }

  package func required(_ key: String, in owner: String) throws(Diagnostic)
    -> JSONNode
  {
    guard let member = self[key] else {
      throw diagnostic(.missingKey, "\(owner) needs the key \(key.quoted)")
    }
    return member
  }

  /// A member that must be there, and be a string. It makes a node only to place an error.
  package func string(_ key: String, in owner: String) throws(Diagnostic)
    -> String
  {
    if let text = value[key]?.string { return text }
    return try required(key, in: owner).string()
  }

  package func string() throws(Diagnostic) -> String {
    guard let text = value.string else { throw wrongType("a string") }
    return text
  }

  package func integer() throws(Diagnostic) -> Int {
    guard let number = value.integer else { throw wrongType("a whole number") }
    return number
  }

  package func flag() throws(Diagnostic) -> Bool {
    if value.isSetFlag { return true }
    guard value == false || value == 0 || value == "0" else { throw wrongType("true or false") }
    return false
  }

  package func object() throws(Diagnostic) -> JSONObject {
    guard let members = value.object else { throw wrongType("an object") }
    return members
  }

  /// An object's members, in the order that they were written.
  package func members() throws(Diagnostic) -> [(key: String, node: JSONNode)] {
    try object().map { ($0.key, child($0.value, at: .key($0.key))) }
  }

  package func elements() throws(Diagnostic) -> [JSONNode] {
    var nodes: [JSONNode] = []
    nodes.reserveCapacity(value.array?.count ?? 0)
    try forEachElement { nodes.append($0) }
    return nodes
  }

  package func forEachElement(_ body: (JSONNode) throws(Diagnostic) -> Void) throws(Diagnostic) {
    // An empty Lua table is an empty list as much as an empty object.
    if text == nil, value.object?.isEmpty == true { return }
    guard let elements = value.array else { throw wrongType("an array") }
    let trail = wholeTrail
    for index in elements.indices {
      try body(child(elements[index], at: .index(index), after: trail))
    }
  }

  package func strings() throws(Diagnostic) -> [String] {
    try elements().map { element throws(Diagnostic) in try element.string() }
  }

  @inline(never) @_semantics("optimize.sil.specialize.generic.never")
  package func choice<Choice: RawRepresentable<String> & CaseIterable>(
    of type: Choice.Type
  ) throws(Diagnostic) -> Choice {
    let name = try string()
    guard let choice = Choice(rawValue: name) else {
      throw diagnostic(
        .invalidValue, "\(pathText.quoted) cannot be \(name.quoted)",
        help: Suggestion.help(for: name, among: Choice.allCases.map(\.rawValue)))
    }
    return choice
  }

  /// Requires an object with no keys but `known`.
  @inline(never) package func checkKeys(_ known: [String], in owner: String) throws(Diagnostic) {
    let members = try object().members
    for index in members.indices where known.firstIndex(withBytesOf: members[index].key) == nil {
      let key = members[index].key
      throw child(members[index].value, at: .key(key)).diagnostic(
        .unknownKey, "unknown key \(key.quoted) in \(owner)", atKey: true,
        help: Suggestion.help(for: key, among: known))
    }
  }

  package func wrongType(_ expected: String, severity: Diagnostic.Severity = .error) -> Diagnostic {
    let subject = path.isEmpty ? "this" : pathText.quoted
    let isUnquoted = expected == "a string" && value.typeName == "a number"
    return diagnostic(
      .wrongType, "\(subject) must be \(expected), not \(value.typeName)", severity: severity,
      help: isUnquoted ? "put it in quotes" : nil)
  }

  package func diagnostic(
    _ code: Diagnostic.Code, _ message: String, severity: Diagnostic.Severity = .error,
    atKey: Bool = false, help: String? = nil
  ) -> Diagnostic {
    guard let text else { return Diagnostic(code, message, severity: severity, help: help) }
    var reader = JSONReader(text, limits: .deepest)
    let offset = (try? reader.offset(of: path, atKey: atKey)) ?? 0
    return text.diagnostic(code, message, severity: severity, at: offset, help: help)
  }

  package func child(_ value: JSONValue, at step: PathComponent) -> JSONNode {
    child(value, at: step, after: wholeTrail)
  }

  private func child(_ value: JSONValue, at step: PathComponent, after trail: Trail?) -> JSONNode {
    guard case .object = value else {
      return JSONNode(value, in: text, trail: trail, lastStep: step)
    }
    return JSONNode(value, in: text, trail: Trail(trail, step), lastStep: nil)
  }
}

extension JSONReader {
  /// Where the value at `path` starts, or its key; the nearest parent if the path leads nowhere.
  fileprivate mutating func offset(of path: [JSONNode.PathComponent], atKey: Bool)
    throws(Diagnostic) -> Int
  {
    try skipSpace()
    var found = (key: position, value: position)
    for step in path {
      position = found.value
      guard let child = try children().last(where: { $0.step == step }) else { break }
      found = (child.key, child.value)
    }
    return atKey ? found.key : found.value
  }

  /// Where each element or member of the collection at the current position starts.
  package mutating func children() throws(Diagnostic) -> [(
    step: JSONNode.PathComponent, key: Int, value: Int
  )] {
    try skipSpace()
    let isObject = current == UInt8(ascii: "{")
    guard isObject || current == UInt8(ascii: "[") else { return [] }
    let closer = UInt8(ascii: isObject ? "}" : "]")
    var children: [(step: JSONNode.PathComponent, key: Int, value: Int)] = []
    var hasMore = try enter(depth: 0, closer: closer)
    while hasMore {
      let start = position
      let step: JSONNode.PathComponent = isObject ? .key(try readKey()) : .index(children.count)
      try skipSpace()
      children.append((step, start, position))
      _ = try readValue(depth: 0)
      hasMore = try advance(closer: closer)
    }
    return children
  }
}

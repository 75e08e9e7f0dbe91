/// The members of a JSON object, in the order that they were written.
///
/// Keys compare by their bytes, so a composed and a decomposed `é` are different keys.
public struct JSONObject: Sendable {
  /// A key and its value.
  public typealias Element = (key: String, value: JSONValue)

  // A struct, since an array of tuples is copied and freed through slow generic code.
  struct Member: Sendable {
    let key: String
    var value: JSONValue
  }

  private(set) var members: [Member]

  /// Creates an empty object.
  public init() { members = [] }

  /// The keys must be unique, which is not checked.
  init(members: [Member]) { self.members = members }

  /// The keys must be unique, which is not checked.
  package init(unique members: [Element]) { self.members = members.map(Member.init) }

  /// A repeated key keeps its first place and its last value.
  package init(merging members: [(String, JSONValue)]) {
    var builder = Builder(capacity: members.count)
    for (key, value) in members { _ = builder.set(key, to: value) }
    self = builder.finish()
  }

  /// The value for `key`. Assigning `nil` removes it.
  public subscript(key: String) -> JSONValue? {
    get { place(of: key).map { members[$0].value } }
    set {
      switch (place(of: key), newValue) {
      case (let place?, let value?): members[place].value = value
      case (let place?, nil): members.remove(at: place)
      case (nil, let value?): members.append(Member(key: key, value: value))
      case (nil, nil): break
      }
    }
  }

  /// The value for `key`, with null taken as absent.
  package func present(_ key: String) -> JSONValue? {
    guard let place = place(of: key), !members[place].value.isNull else { return nil }
    return members[place].value
  }

  package func has(_ key: String) -> Bool { place(of: key) != nil }

  package var keys: [String] { members.map(\.key) }
  package var values: [JSONValue] { members.map(\.value) }

  package var sortedByKey: JSONObject {
    JSONObject(members: members.ordered { $0.key.precedesByBytes($1.key) })
  }

  /// These members on top of `defaults`, key by key.
  package func overlaying(_ defaults: JSONObject) -> JSONObject {
    guard !defaults.isEmpty, !isEmpty else { return isEmpty ? defaults : self }
    var builder = Builder(capacity: Swift.max(count, defaults.count))
    for member in defaults.members { _ = builder.set(member.key, to: member.value) }
    for member in members { _ = builder.set(member.key, to: member.value) }
    return builder.finish()
  }

  @_optimize(speed) @inline(never) private func place(of key: String) -> Int? {
    for place in members.indices where members[place].key.hasSameBytes(as: key) { return place }
    return nil
  }
}

extension JSONObject: RandomAccessCollection {
  /// The position of the first member.
  public var startIndex: Int { 0 }
  /// The position after the last member.
  public var endIndex: Int { members.count }
  /// The member at `position`.
  public subscript(position: Int) -> Element { (members[position].key, members[position].value) }
}

extension JSONObject: Hashable {
  /// Whether two objects have the same members, in any order.
  public static func == (left: JSONObject, right: JSONObject) -> Bool {
    left.count == right.count
      && (left.hasValues(of: right) ?? left.sortedByKey.hasValues(of: right.sortedByKey) ?? false)
  }

  /// Whether the values are equal; nil if the keys differ, or their order. The counts are the same.
  @inline(never) private func hasValues(of other: JSONObject) -> Bool? {
    for index in indices where !members[index].key.hasSameBytes(as: other.members[index].key) {
      return nil
    }
    return indices.allSatisfy { members[$0].value == other.members[$0].value }
  }

  /// Feeds `hasher` so that the order of members does not matter.
  public func hash(into hasher: inout Hasher) {
    for (key, value) in sortedByKey {
      hasher.combine(key)
      hasher.combine(value)
    }
  }
}

extension JSONObject: ExpressibleByDictionaryLiteral {
  /// Creates an object. A repeated key keeps its last value.
  public init(dictionaryLiteral elements: (String, JSONValue)...) {
    if elements.isEmpty { self.init() } else { self.init(merging: elements) }
  }
}

extension JSONObject {
  /// Gathers members, and notices a repeated key.
  struct Builder {
    private var members: [Member] = []
    /// One bit for each key so far: a key whose bit is clear is new, with no search.
    private var seen: UInt64 = 0
    /// For an object too large to search.
    private var places: ByteTable?

    init(capacity: Int = 6) { if capacity > 0 { members.reserveCapacity(capacity) } }

    consuming func finish() -> JSONObject { JSONObject(members: members) }

    /// Says whether the key is new.
    @_optimize(speed) mutating func set(_ key: String, to value: JSONValue) -> Bool {
      let bit: UInt64 = key.withBytes {
        1 &<< ($0.count * 7 + Int($0.first ?? 0) + Int($0.last ?? 0) * 3)
      }
      if seen & bit != 0 || members.count >= 24, let place = place(of: key) {
        members[place].value = value
        return false
      }
      seen |= bit
      members.append(Member(key: key, value: value))
      return true
    }

    private mutating func place(of key: String) -> Int? {
      guard members.count >= 24 else { return JSONObject(members: members).place(of: key) }
      if places == nil {
        places = members.indices.reduce(into: ByteTable()) { $0.insert(members[$1].key, value: $1) }
      }
      return places?.insert(key, value: members.count)
    }
  }
}

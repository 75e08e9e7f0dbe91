/// The members of a JSON object, in the order that they were written.
///
/// Keys compare by their bytes, so a composed and a decomposed `é` are different keys.
public struct JSONObject: Sendable {
  /// A key and its value.
  public typealias Element = (key: String, value: JSONValue)

  private var members: [Element]

  /// Creates an empty object.
  public init() { members = [] }

  /// The caller vouches that no key repeats.
  package init(unique members: [Element]) { self.members = members }

  /// A repeated key keeps its first place and its last value.
  package init(merging members: [(String, JSONValue)]) {
    var places = ByteTable()
    self.members = []
    for (key, value) in members {
      if let place = places.insert(key, value: self.members.count) {
        self.members[place].value = value
      } else {
        self.members.append((key, value))
      }
    }
  }

  /// The value for `key`. Assigning `nil` removes it.
  public subscript(key: String) -> JSONValue? {
    get { place(of: key).map { members[$0].value } }
    set {
      switch (place(of: key), newValue) {
      case (let place?, let value?): members[place].value = value
      case (let place?, nil): members.remove(at: place)
      case (nil, let value?): members.append((key, value))
      case (nil, nil): break
      }
    }
  }

  /// The value for `key`, with null taken as absent.
  package func present(_ key: String) -> JSONValue? {
    guard let value = self[key], !value.isNull else { return nil }
    return value
  }

  package var keys: [String] { members.map(\.key) }
  package var values: [JSONValue] { members.map(\.value) }

  package var sortedByKey: JSONObject {
    JSONObject(unique: members.sorted { $0.key.precedesByBytes($1.key) })
  }

  /// These members on top of `defaults`, key by key.
  package func overlaying(_ defaults: JSONObject) -> JSONObject {
    defaults.isEmpty ? self : JSONObject(merging: defaults.members + members)
  }

  private func place(of key: String) -> Int? {
    members.indices.first { members[$0].key.hasSameBytes(as: key) }
  }
}

extension JSONObject: RandomAccessCollection {
  /// The position of the first member.
  public var startIndex: Int { 0 }
  /// The position after the last member.
  public var endIndex: Int { members.count }
  /// The member at `position`.
  public subscript(position: Int) -> Element { members[position] }
}

extension JSONObject: Hashable {
  /// Whether two objects have the same members, in any order.
  public static func == (left: JSONObject, right: JSONObject) -> Bool {
    left.count == right.count
      && left.sortedByKey.elementsEqual(right.sortedByKey) {
        $0.key.hasSameBytes(as: $1.key) && $0.value == $1.value
      }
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
  public init(dictionaryLiteral elements: (String, JSONValue)...) { self.init(merging: elements) }
}

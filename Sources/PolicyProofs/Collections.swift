import SceneCore

extension Sequence<String> {
  /// The first of each text, compared as bytes.
  var withoutRepeats: [String] {
    var seen = ByteTable()
    return filter { seen.insert($0, value: 0) == nil }
  }
}

extension JSONValue {
  /// The elements of a list or the values of a table; none for anything else.
  var innerValues: [JSONValue] { array ?? object?.values ?? [] }
}

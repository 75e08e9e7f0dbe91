import SceneCore

extension Sequence<String> {
  /// The first of each text, compared as bytes.
  var withoutRepeats: [String] {
    var seen = ByteTable()
    return filter { seen.insert($0, value: 0) == nil }
  }
}

extension Sequence where Element: Hashable {
  /// The first of each element, compared with `==`.
  package var firstOfEach: [Element] {
    var seen: Set<Element> = []
    return filter { seen.insert($0).inserted }
  }
}

extension JSONValue {
  /// The elements of a list or the values of a table; none for anything else.
  var innerValues: [JSONValue] { array ?? object?.values ?? [] }
}

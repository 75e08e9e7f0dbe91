import SceneCore

// For checks, which look at whatever is there rather than fail on a value of the wrong type.
extension JSONNode {
  /// An object's members, null ones included; empty for any other value.
  var allMembers: [(key: String, node: JSONNode)] {
    // Not `try? members()`: making its error would take a pass over the file for each other value.
    (value.object ?? [:]).map { ($0.key, child($0.value, at: .key($0.key))) }
  }

  /// The shallowest member, at most `depth` objects down, whose key passes `test`.
  func firstMember(depth: Int = 4, where test: (String) -> Bool) -> JSONNode? {
    var level = [self]
    for _ in 0..<depth {
      var next: [JSONNode] = []
      for node in level {
        for (key, value) in node.value.object ?? [:] {
          if test(key) { return node.child(value, at: .key(key)) }
          if value.object != nil { next.append(node.child(value, at: .key(key))) }
        }
      }
      level = next
    }
    return nil
  }

  /// Where this value, or its key, is written.
  func place(atKey: Bool = false) -> SourcePlace {
    diagnostic(.invalidValue, "", atKey: atKey).location
  }
}

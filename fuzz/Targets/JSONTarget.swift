import PolicyHost

/// What is read is written as strict JSON that reads back the same, and each part can be located.
enum JSONTarget {
  static func check(_ input: [UInt8]) throws {
    try JSONNode.reading(input, limits: Limits()) { node, reader in
      reader.warnings.forEach(expectShowable)
      expect(node.value.extent.depth <= Limits().depth, "nested past the limit")
      checkReadsBack(node.value.description, as: node.value)
      checkReadsBack(node.value.indented, as: node.value)
      checkPlace(of: node)
    }
  }

  private static func checkReadsBack(_ text: String, as value: JSONValue) {
    succeeding("cannot read \(text)") {
      try JSONNode.reading(Array(text.utf8), limits: Limits()) { node, reader in
        expect(node.value == value, "\(text) reads back as \(node.value)")
        expect(node.value.hashValue == value.hashValue, "equal values hash apart: \(text)")
        expect(reader.leniencies.isEmpty && reader.warnings.isEmpty, "not strict: \(text)")
      }
    }
  }

  /// Follows one path down, since each look-up reads the text again.
  private static func checkPlace(of root: JSONNode) {
    var node = root
    for _ in 0..<6 {
      if let (key, value) = node.value.object?.last {
        node = node.child(value, at: .key(key))
      } else if let elements = node.value.array, !elements.isEmpty {
        node = node.child(elements[elements.count / 2], at: .index(elements.count / 2))
      }
    }
    let diagnostic = node.diagnostic(.invalidValue, "here")
    expectShowable(diagnostic)
    let marked = diagnostic.excerpt.flatMap { $0.text.unicodeScalars.dropFirst($0.caret).first }
    let starts =
      node.value.typeName == "a number" ? "-0123456789" : node.value.description.prefix(1)
    expect(
      starts.utf8.contains { UInt32($0) == marked?.value }
        || node.value.string != nil && marked == "\"",
      "the caret for \(node.pathText) is not at \(node.value)")
  }
}

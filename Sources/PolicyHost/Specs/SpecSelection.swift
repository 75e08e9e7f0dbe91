import SceneCore

/// Which tests to run. An empty list rules nothing out.
package struct SpecSelection: Sendable {
  /// A test's full name must contain one of these, as plain text or as a Lua pattern.
  package var filters: [String] = []
  package var excludedFilters: [String] = []
  /// A test, or a block around it, must have one of these tags. A leading `#` is optional.
  package var tags: [String] = []
  package var excludedTags: [String] = []

  package init() {}

  /// The words after `#`, up to the first character that is not part of a word.
  static func tags(in names: [String]) -> [String] {
    textsAfterHashes(in: names).map { String($0.prefix(while: isPartOfWord)) }
      .filter { !$0.isEmpty }
  }

  private static func textsAfterHashes(in names: [String]) -> [Substring] {
    names.flatMap { $0.split(separator: "#", omittingEmptySubsequences: false).dropFirst() }
  }

  private static func isPartOfWord(_ character: Character) -> Bool {
    character.isLetter || character.isNumber || character == "_" || character == "-"
  }

  /// - Parameter matches: Whether the Lua pattern, given second, is found in the text.
  func includes(_ names: [String], matches: (String, String) -> Bool) -> Bool {
    if !tags.isEmpty || !excludedTags.isEmpty {
      let texts = Self.textsAfterHashes(in: names)
      func has(_ given: String) -> Bool {
        let tag = given.trimmingPrefix("#")
        return texts.contains {
          $0.hasPrefix(tag) && $0.dropFirst(tag.count).first.map(Self.isPartOfWord) != true
        }
      }
      guard tags.isEmpty || tags.contains(where: has), !excludedTags.contains(where: has) else {
        return false
      }
    }
    guard !filters.isEmpty || !excludedFilters.isEmpty else { return true }
    let name = names.joined(separator: " ")
    func isFound(_ filter: String) -> Bool { name.contains(filter) || matches(name, filter) }
    return (filters.isEmpty || filters.contains(where: isFound))
      && !excludedFilters.contains(where: isFound)
  }
}

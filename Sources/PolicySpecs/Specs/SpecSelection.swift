import SceneCore

/// Which tests to run. An empty list rules nothing out.
package struct SpecSelection: Sendable {
  /// A test's full name must contain one of these, as plain text or as a Lua pattern.
  package var filters: [String] = []
  package var excludedFilters: [String] = []
  /// A test, or a block around it, must have one of these tags. A leading `#` is optional.
  package var tags: [String] = []
  package var excludedTags: [String] = []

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

  /// Whether a Lua pattern is found in a text.
  typealias Matcher = (_ text: String, _ pattern: String) -> Bool

  /// Whether a test runs, given its own name and those of the blocks around it.
  func includes(_ names: [String], matches: Matcher) -> Bool {
    (tags.isEmpty || Self.any(tags: tags, in: names))
      && (filters.isEmpty || Self.any(filters: filters, in: names, matches))
      && !excludes(names, matches: matches)
  }

  /// Whether a test is ruled out, or a block with all that is in it.
  func excludes(_ names: [String], matches: Matcher) -> Bool {
    Self.any(tags: excludedTags, in: names)
      || Self.any(filters: excludedFilters, in: names, matches)
  }

  private static func any(tags: [String], in names: [String]) -> Bool {
    tags.contains { given in
      let tag = given.trimmingPrefix("#")
      return textsAfterHashes(in: names).contains {
        $0.hasPrefix(tag) && $0.dropFirst(tag.count).first.map(isPartOfWord) != true
      }
    }
  }

  private static func any(filters: [String], in names: [String], _ matches: Matcher) -> Bool {
    filters.contains { filter in
      let name = names.joined(separator: " ")
      return name.contains(filter) || matches(name, filter)
    }
  }
}

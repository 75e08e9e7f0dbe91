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
    names.flatMap { $0.split(separator: "#", omittingEmptySubsequences: false).dropFirst() }
      .map { String($0.prefix { $0.isLetter || $0.isNumber || $0 == "_" || $0 == "-" }) }
      .filter { !$0.isEmpty }
  }

  /// - Parameter matches: Whether the Lua pattern, given second, is found in the text.
  func includes(_ names: [String], matches: (String, String) -> Bool) -> Bool {
    if !tags.isEmpty || !excludedTags.isEmpty {
      let own = Self.tags(in: names)
      func has(_ tag: String) -> Bool { own.contains(String(tag.trimmingPrefix("#"))) }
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

/// Finds the name that a misspelling most likely meant.
package enum Suggestion {
  /// "did you mean `x`?", or else the names that would do.
  package static func help(for word: String, among names: [String]) -> String? {
    if let name = closest(to: word, among: names) { return "did you mean \(name.quoted)?" }
    guard !names.isEmpty else { return nil }
    return names.count > 24
      ? "expected one such as \(names.prefix(8).listed())" : "expected \(names.listed())"
  }

  package static func closest(to word: String, among names: [String]) -> String? {
    guard word.utf8.count <= 80 else { return nil }
    let wanted = simplified(word)
    var best: (name: String, distance: Int)?
    for name in names {
      let letters = simplified(name)
      let allowed = min(3, max(1, max(wanted.count, letters.count) / 3))
      guard abs(wanted.count - letters.count) <= allowed else { continue }
      let distance = distance(wanted, letters)
      // Replacing every letter is no typo.
      guard distance <= allowed, distance < max(wanted.count, letters.count) else { continue }
      if distance < best?.distance ?? .max { best = (name, distance) }
    }
    return best?.name
  }

  /// Case and separators are ignored, so `userInfo` finds `user_info`.
  private static func simplified(_ word: String) -> [UInt8] {
    word.lowercased().utf8.filter { !"_- ".utf8.contains($0) }
  }

  /// Edit distance, with a swap of neighbours as one edit.
  private static func distance(_ a: [UInt8], _ b: [UInt8]) -> Int {
    var rows = [Array(0...b.count)]
    for i in a.indices {
      var row = [i + 1]
      for j in b.indices {
        var cost = min(row[j] + 1, rows[i][j + 1] + 1, rows[i][j] + (a[i] == b[j] ? 0 : 1))
        if i > 0, j > 0, a[i] == b[j - 1], a[i - 1] == b[j] {
          cost = min(cost, rows[i - 1][j - 1] + 1)
        }
        row.append(cost)
      }
      rows.append(row)
    }
    return rows[a.count][b.count]
  }
}

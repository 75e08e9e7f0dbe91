import Foundation
import SceneCore

/// The .gitignore files in a folder and below, each read when it is first needed.
final class IgnoreFiles: @unchecked Sendable {
  private struct Pattern {
    var glob: String
    var isNegated: Bool
    /// Whether it is matched against the path from its file, rather than against a name.
    var isAnchored: Bool

    init?(_ line: String) {
      var text = line.trimmingCharacters(in: .whitespaces)[...]
      isNegated = text.hasPrefix("!")
      if isNegated { text.removeFirst() }
      for suffix in ["/**", "/"] where text.hasSuffix(suffix) {
        text.removeLast(suffix.count)
        // `a/**` is anchored, as any pattern with a slash inside it is.
        if suffix == "/**", !text.contains("/") { text = "/" + text }
      }
      guard !text.isEmpty, !text.hasPrefix("#"), text.utf8.count < 512 else { return nil }
      if text.hasPrefix("**/"), !text.dropFirst(3).contains("/") { text.removeFirst(3) }
      isAnchored = text.contains("/")
      glob = String(text.drop { $0 == "/" })
    }

    func matches(_ path: String, name: String) -> Bool {
      guard isAnchored else { return fnmatch(glob, name, 0) == 0 }
      guard glob.contains("**/") else { return fnmatch(glob, path, FNM_PATHNAME) == 0 }
      return fnmatch(glob.replacingOccurrences(of: "**/", with: ""), path, FNM_PATHNAME) == 0
        || fnmatch(glob, path, 0) == 0
    }
  }

  /// Empty for the current folder, as a walk's paths have it.
  private let root: String
  private let lock = NSLock()
  private var patterns: [String: [Pattern]] = [:]

  init(root: String) { self.root = root == "." ? "" : root }

  /// The nearest file with a matching pattern decides, by the last such pattern.
  func ignore(folder path: String) -> Bool {
    let name = path.fileName
    var holder = path
    while holder.utf8.count > root.utf8.count {
      holder = FilePaths.folder(of: holder)
      let patterns = patterns(in: holder)
      guard !patterns.isEmpty else { continue }
      let rest = path.utf8.dropFirst(holder.utf8.count).drop { $0 == UInt8(ascii: "/") }
      let relative = String(decoding: rest, as: UTF8.self)
      if let last = patterns.last(where: { $0.matches(relative, name: name) }) {
        return !last.isNegated
      }
    }
    return false
  }

  private func patterns(in folder: String) -> [Pattern] {
    lock.withLock {
      if let known = patterns[folder] { return known }
      let text = SearchableText(path: FilePaths.resolve(".gitignore", from: folder), upTo: 1 << 18)
      let read = (text?.lines ?? []).compactMap(Pattern.init)
      patterns[folder] = read
      return read
    }
  }
}

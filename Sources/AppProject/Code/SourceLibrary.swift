import Foundation
import SceneCore

/// Reads source files, each once, though several targets may share it.
///
/// Few of an app's files say anything of scenes or links. So each is first searched as plain text,
/// and only one with such a word is split into tokens.
final class SourceLibrary {
  struct File: Sendable {
    var isReadable = false
    var imports: [String] = []
    /// Empty for a file with no telling word. An Objective-C file brings its header.
    var outlines: [SourceOutline] = []
  }

  /// Words that show a file to be about scenes or links. Only a file that has `common`, which is
  /// quick to find, is searched for `exact`.
  private static let tellingWords: [(common: String, exact: [String])] = [
    (
      "Scene",
      [
        "UIScene", "WindowScene", "SceneDelegate", "some Scene", "SwiftUI.Scene",
        "onSceneDestination", "SceneDelivery",
      ]
    ),
    (
      "Application", ["ApplicationDelegate", "ApplicationMain", "func application", "application:"]
    ),
    ("AppDelegate", []), ("OpenURL", ["onOpenURL"]),
    ("ContinueUserActivity", ["onContinueUserActivity"]),
  ]

  private let limits: Limits
  private var files: [String: File] = [:]

  init(limits: Limits) { self.limits = limits }

  static func isSource(_ name: String) -> Bool {
    name.hasSuffix(".swift") || name.hasSuffix(".m") || name.hasSuffix(".mm")
  }

  /// The source files in `folder`. Given a `depth`, it leaves out vendored folders too.
  static func paths(in folder: String, depth: Int? = nil) -> [String] {
    FolderWalker.files(in: folder, depth: depth, named: isSource)
  }

  func files(at paths: [String]) -> [File] {
    let read = paths.concurrentMap { [limits, files] in files[$0] ?? Self.read($0, limits: limits) }
    files.reserveCapacity(paths.count)
    for (path, file) in zip(paths, read) { files[path] = file }
    return read
  }

  /// The outlines of the files whose code has one of `names`. It reads them all again.
  func outlines(mentioning names: [String], in paths: [String]) -> [SourceOutline] {
    paths.concurrentMap { [limits] path -> [SourceOutline] in
      guard let text = SearchableText(path: path, upTo: limits.fileSize),
        text.contains(anyOf: names)
      else { return [] }
      return Self.outlines(of: text, path: path, limits: limits).filter { $0.mentions(names) }
    }.flatMap { $0 }
  }

  private static func read(_ path: String, limits: Limits) -> File {
    guard let text = SearchableText(path: path, upTo: limits.fileSize) else { return File() }
    var file = File(isReadable: text.isWhole)
    var previous = ""
    var isTelling = false
    // The imports, and the head of the first declaration.
    for token in SourceLexer(text, isSwift: path.hasSuffix(".swift")) {
      if token.text == "{" { break }
      if previous == "import" {
        // `import struct Module.Name` has a keyword first.
        if ["struct", "class", "enum", "protocol", "func"].contains(token.text) { continue }
        file.imports.append(token.text)
      }
      if token.text == "App" { isTelling = true }
      previous = token.text
    }
    isTelling =
      isTelling
      || tellingWords.contains { common, exact in
        text.containsCapitalized(common) && (exact.isEmpty || text.contains(anyOf: exact))
      }
    if isTelling { file.outlines = outlines(of: text, path: path, limits: limits) }
    return file
  }

  private static func outlines(of text: SearchableText, path: String, limits: Limits)
    -> [SourceOutline]
  {
    let outline = SourceOutline(text, path: path)
    // A class's header names its superclass, and a target does not list headers.
    let headerPath = path.dropLast(path.fileExtension.count) + "h"
    guard !outline.isSwift,
      let header = SearchableText(path: String(headerPath), upTo: limits.fileSize)
    else { return [outline] }
    return [outline, SourceOutline(header, path: String(headerPath))]
  }
}

extension [String] {
  /// Reading a file is mostly the system's work, which every core can do at once.
  fileprivate func concurrentMap<Result: Sendable>(_ transform: @Sendable (String) -> Result)
    -> [Result]
  {
    let size = 128
    let batches = Batches<Result>()
    DispatchQueue.concurrentPerform(iterations: (count + size - 1) / size) { batch in
      let results = dropFirst(batch * size).prefix(size).map(transform)
      batches.lock.withLock { batches.results[batch] = results }
    }
    return batches.results.sorted { $0.key < $1.key }.flatMap(\.value)
  }
}

private final class Batches<Result>: @unchecked Sendable {
  let lock = NSLock()
  var results: [Int: [Result]] = [:]
}

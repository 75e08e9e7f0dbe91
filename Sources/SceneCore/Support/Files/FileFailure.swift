import Foundation

/// Words for why a file could not be read or written.
package enum FileFailure {
  private final class Allowance: @unchecked Sendable {
    private let lock = NSLock()
    private var remaining = 10

    func take() -> Bool {
      lock.withLock {
        remaining -= 1
        return remaining >= 0
      }
    }
  }

  private static let suggestions = TaskLocal<Allowance?>(wrappedValue: nil)

  /// The everyday causes have plainer words than the system's.
  package static func reason(_ errorNumber: Int32) -> String {
    let reasons = [
      ENOENT: "no such file", EISDIR: "it is a folder", EACCES: "permission denied",
      ENOTDIR: "a part of its path is not a folder", ELOOP: "its links form a loop",
    ]
    return reasons[errorNumber] ?? String(cString: strerror(errorNumber)).lowercased()
  }

  /// Runs work that may miss many files. Only the first few get a "did you mean", since each one
  /// costs a look at every name in its folder.
  package static func limitingSuggestions<Result>(_ work: () throws -> Result) rethrows -> Result {
    try suggestions.withValue(Allowance(), operation: work)
  }

  static func unreadable(_ path: String, errorNumber: Int32) -> Diagnostic {
    unreadable(
      path, because: reason(errorNumber), help: errorNumber == ENOENT ? suggestion(for: path) : nil)
  }

  package static func unreadable(_ path: String, because reason: String, help: String?)
    -> Diagnostic
  {
    Diagnostic(
      .unreadableFile, "cannot read \(path.quoted): \(reason)", at: SourcePlace(file: path),
      help: help)
  }

  private static func suggestion(for path: String) -> String? {
    guard suggestions.get()?.take() ?? true else { return nil }
    let folder = FilePaths.folder(of: path)
    let names = try? FileManager.default.contentsOfDirectory(atPath: folder.isEmpty ? "." : folder)
    return Suggestion.closest(to: path.fileName, among: names?.orderedSet ?? [])
      .map { "did you mean \(FilePaths.resolve($0, from: folder).quoted)?" }
  }
}

import Foundation

/// The files that a run depends on, each as it was just before the run read it.
///
/// It asks the file system each time, which works alike on every platform and in containers.
package struct WatchedFiles: Sendable {
  private struct Stamp: Equatable {
    let values: [Int]

    /// Empty for a file that is not there.
    init(_ path: String) {
      var status = stat()
      guard stat(path, &status) == 0 else {
        values = []
        return
      }
      #if canImport(Darwin)
        let time = status.st_ctimespec
      #else
        let time = status.st_ctim
      #endif
      values = [
        time.tv_sec, time.tv_nsec, Int(status.st_size), Int(truncatingIfNeeded: status.st_ino),
      ]
    }
  }

  private var stamps: [String: Stamp] = [:]
  private var folders: Set<String> = []

  mutating func add(_ path: String) {
    if stamps[path] == nil { stamps[path] = Stamp(path) }
  }

  mutating func addFolder(ofPolicy path: String) { folders.insert(FilePaths.folder(of: path)) }

  /// Whether any file has been changed, made or removed since it was added.
  package var haveChanged: Bool { stamps.contains { Stamp($0.key) != $0.value } }
}

import AppProject
import Foundation

/// Fetches single lines of files, to show beneath diagnostics.
///
/// It resumes from the last line that it found, so a fault on every line of a file costs one pass.
package final class SourceLineReader: @unchecked Sendable {
  /// Where a line starts.
  private struct Cursor {
    var path: String
    var revision: [Int]
    var line = 1
    var offset = 0
  }

  private static let greatestScan = 32 << 20
  private static let greatestLine = 4 << 20
  private static let newline = UInt8(ascii: "\n")

  private let lock = NSLock()
  private var cursor: Cursor?

  package init() {}

  /// The line's text to somewhat past scalar `column`, or nil if it cannot be had cheaply.
  package func line(_ number: Int, of path: String, reaching column: Int = 0) -> String? {
    // Opening a pipe could block or disturb its writer, so look before opening.
    guard number > 0, path != "-", let file = FileStatus(path), file.isRegularFile else {
      return nil
    }
    let descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
    guard descriptor >= 0 else { return nil }
    defer { close(descriptor) }
    let top = Cursor(path: path, revision: file.revision)
    guard let start = lock.withLock({ seek(to: number, from: top, descriptor) }) else { return nil }

    let length = min(column, Self.greatestLine / 4) * 4 + 1024
    var bytes = Self.read(length, at: start, from: descriptor).prefix { $0 != Self.newline }
    if start == 0, bytes.starts(with: [0xEF, 0xBB, 0xBF]) { bytes = bytes.dropFirst(3) }
    return String(decoding: bytes, as: UTF8.self)
  }

  private func seek(to line: Int, from top: Cursor, _ descriptor: Int32) -> Int? {
    var place = top
    if let cursor, cursor.path == top.path, cursor.revision == top.revision, cursor.line <= line {
      place = cursor
    }
    defer { cursor = place }
    var offset = place.offset
    let end = offset + Self.greatestScan
    while place.line < line {
      let chunk = Self.read(4096, at: offset, from: descriptor)
      guard !chunk.isEmpty, offset < end else { return nil }
      var rest = chunk[...]
      while place.line < line, let index = rest.firstIndex(of: Self.newline) {
        place.line += 1
        place.offset = offset + index + 1
        rest = chunk[(index + 1)...]
      }
      offset += chunk.count
    }
    return place.offset
  }

  private static func read(_ count: Int, at offset: Int, from descriptor: Int32) -> [UInt8] {
    [UInt8](unsafeUninitializedCapacity: count) { buffer, length in
      guard let start = buffer.baseAddress else { return }
      length = max(0, pread(descriptor, start, count, off_t(offset)))
    }
  }
}

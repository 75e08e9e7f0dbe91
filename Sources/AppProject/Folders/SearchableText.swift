import Foundation
import SceneCore

/// Text to look for a few words in, at the speed that a repository's thousands of files need.
///
/// A search ends at the first zero byte, so it finds little in a file that is not text.
package struct SearchableText: Sendable {
  /// With a zero at the end.
  private let storage: [UInt8]
  /// False if the file goes on.
  private(set) var isWhole = true

  package init(_ bytes: [UInt8]) { storage = bytes + [0] }

  /// The start of a regular file, as UTF-8. Nil if it cannot be read.
  package init?(path: String, upTo limit: Int) {
    // Opening a pipe in any other way would wait for a writer.
    let descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
    guard descriptor >= 0 else { return nil }
    defer { close(descriptor) }
    var status = stat()
    guard fstat(descriptor, &status) == 0, status.st_mode & S_IFMT == S_IFREG else { return nil }
    var bytes = [UInt8](repeating: 0, count: min(Int(status.st_size), limit) + 1)
    let count = max(read(descriptor, &bytes, bytes.count - 1), 0)
    // Plain UTF-8, which has no byte-order mark, needs no copy.
    if bytes[0] < 0x80, count == bytes.count - 1 {
      storage = bytes
    } else {
      var decoder = TextDecoder(path: path)
      let text = Array(bytes[..<count])
      storage = ((try? decoder.decode(text, isLast: count < limit)) ?? text) + [0]
    }
    isWhole = count == status.st_size
  }

  package var bytes: ArraySlice<UInt8> { storage.dropLast() }

  var lines: [String] { Array(bytes).lines.map { String(decoding: $0, as: UTF8.self) } }

  package func contains(_ word: String) -> Bool { offset(of: word) != nil }

  package func contains(anyOf words: [String]) -> Bool { words.contains(where: contains) }

  /// As `contains`, but several times as fast for a word that starts with a capital, which is rare.
  func containsCapitalized(_ word: String) -> Bool {
    word.withCString { word in
      storage.withUnsafeBytes { buffer in
        var rest = buffer.baseAddress?.assumingMemoryBound(to: CChar.self)
        while let start = rest, let found = strchr(start, Int32(word[0])) {
          if found[1] == word[1], strncmp(found, word, strlen(word)) == 0 { return true }
          rest = UnsafePointer(found + 1)
        }
        return false
      }
    }
  }

  package func offset(of word: String, from start: Int = 0) -> Int? {
    storage.withUnsafeBytes { buffer in
      guard start < buffer.count,
        let base = buffer.baseAddress?.assumingMemoryBound(to: CChar.self),
        let found = strstr(base + start, word)
      else { return nil }
      return UnsafePointer(found) - base
    }
  }
}

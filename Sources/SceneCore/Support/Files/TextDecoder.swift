import Foundation

/// Turns a file into UTF-8 with no byte-order mark, a piece at a time. UTF-16 needs its mark.
package struct TextDecoder {
  private let path: String
  /// Nil until enough has been seen to tell.
  private var encoding: String.Encoding?
  private var pending: [UInt8] = []

  package init(path: String) { self.path = path }

  package mutating func decode(_ bytes: [UInt8], isLast: Bool) throws(Diagnostic) -> [UInt8] {
    guard encoding != .utf8 else { return bytes }
    pending = pending.isEmpty ? bytes : pending + bytes
    if encoding == nil, pending.count >= 4 || isLast { try readMark() }
    guard let encoding else { return [] }
    // A piece may end inside a code unit, or between the two halves of a character.
    var end = pending.count
    if encoding != .utf8, !isLast {
      end -= end % 2
      if end > 0, pending[end - (encoding == .utf16BigEndian ? 2 : 1)] & 0xFC == 0xD8 { end -= 2 }
    }
    let whole = end == pending.count ? pending : Array(pending[..<end])
    pending = Array(pending[end...])
    guard encoding != .utf8 else { return whole }
    guard end.isMultiple(of: 2), let text = String(bytes: whole, encoding: encoding) else {
      throw notText
    }
    return Array(text.utf8)
  }

  private mutating func readMark() throws(Diagnostic) {
    let marks: [([UInt8], String.Encoding)] = [
      ([0xEF, 0xBB, 0xBF], .utf8), ([0xFF, 0xFE], .utf16LittleEndian),
      ([0xFE, 0xFF], .utf16BigEndian),
    ]
    let (mark, marked) = marks.first { pending.starts(with: $0.0) } ?? ([], .utf8)
    if !mark.isEmpty { pending.removeFirst(mark.count) }
    encoding = marked
    // Read as text, a compressed log would give an error for each of thousands of "lines".
    let isBinary = marked == .utf8 ? pending.prefix(32).contains(0) : pending.starts(with: [0, 0])
    if isBinary { throw notText }
  }

  private var notText: Diagnostic {
    FileFailure.unreadable(
      path, because: "it is not text in UTF-8, or in UTF-16 with a byte-order mark",
      help: "save it as UTF-8; if it is compressed, decompress it first")
  }
}

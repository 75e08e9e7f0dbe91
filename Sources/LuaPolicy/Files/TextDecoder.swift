/// Turns text in any Unicode encoding into UTF-8 with no byte-order mark, a piece at a time.
///
/// What is not valid becomes the byte 0xFF, which readers refuse where they meet it.
package struct TextDecoder {
  /// Bytes in a code unit; nil until enough has been seen to tell.
  private var width: Int?
  private var isBigEndian = false
  private var pending: [UInt8] = []

  package init() {}

  /// Whether input needs no decoding from here on.
  package var passesThrough: Bool { width == 1 }

  package mutating func decode(_ bytes: [UInt8], isLast: Bool, into output: inout [UInt8]) {
    // Assigned where possible, so that a whole file in UTF-8 is never copied.
    if pending.isEmpty { pending = bytes } else { pending += bytes }
    if width == nil, pending.count >= 4 || isLast { detect() }
    guard let width else { return }
    guard width > 1 else {
      if output.isEmpty { output = pending } else { output += pending }
      pending = []
      return
    }
    let used = transcode(width: width, into: &output)
    if isLast, used < pending.count { output.append(0xFF) }
    pending.removeFirst(used)
  }

  /// By the mark, or else by the zeros of a first character that is ASCII.
  private mutating func detect() {
    let marks: [(mark: [UInt8], width: Int, isBigEndian: Bool)] = [
      ([0xEF, 0xBB, 0xBF], 1, false), ([0xFF, 0xFE, 0, 0], 4, false),
      ([0, 0, 0xFE, 0xFF], 4, true),
      ([0xFF, 0xFE], 2, false), ([0xFE, 0xFF], 2, true),
    ]
    if let known = marks.first(where: { pending.starts(with: $0.mark) }) {
      (width, isBigEndian) = (known.width, known.isBigEndian)
      pending.removeFirst(known.mark.count)
      return
    }
    switch pending.prefix(4).map({ $0 == 0 }) {
    case [false, true, true, true]: width = 4
    case [true, true, true, false]: (width, isBigEndian) = (4, true)
    case [false, true, false, true]: width = 2
    case [true, false, true, false]: (width, isBigEndian) = (2, true)
    default: width = 1
    }
  }

  /// Returns how many pending bytes made whole scalars.
  private func transcode(width: Int, into output: inout [UInt8]) -> Int {
    func unit(at offset: Int) -> UInt32? {
      guard offset + width <= pending.count else { return nil }
      return (0..<width).reduce(0) {
        $0 << 8 | UInt32(pending[offset + (isBigEndian ? $1 : width - 1 - $1)])
      }
    }
    var offset = 0
    while var value = unit(at: offset) {
      if width == 2, value & 0xFC00 == 0xD800 {
        guard let low = unit(at: offset + 2) else { break }
        if low & 0xFC00 == 0xDC00 {
          value = 0x10000 + (value & 0x3FF) << 10 + low & 0x3FF
          offset += 2
        }
      }
      offset += width
      if let scalar = Unicode.Scalar(value) {
        UTF8.encode(scalar) { output.append($0) }
      } else {
        output.append(0xFF)
      }
    }
    return offset
  }
}

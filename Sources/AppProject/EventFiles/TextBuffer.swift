import SceneCore

/// A window on a stream of UTF-8 that knows the line and column of its start.
final class TextBuffer {
  /// Appends more input, and returns false at its end.
  typealias Supply = (inout [UInt8]) throws(Diagnostic) -> Bool

  private var storage: [UInt8] = []
  private var start = 0
  private var decoder: TextDecoder
  private let supply: Supply
  private var isExhausted = false
  private var followsReturn = false
  private(set) var line = 1
  private(set) var column = 1

  init(path: String, supply: @escaping Supply) {
    decoder = TextDecoder(path: path)
    self.supply = supply
  }

  /// How many bytes are read and not yet consumed.
  var count: Int { storage.count - start }

  /// The byte `offset` past the start, waiting for it if need be; nil past the end of the input.
  func byte(at offset: Int) throws(Diagnostic) -> UInt8? {
    while offset >= count {
      guard try readMore() else { return nil }
    }
    return storage[start + offset]
  }

  /// The offset of the first line break at or after `offset`, among the bytes read so far.
  func lineBreak(from offset: Int) -> Int? {
    withBytes(count) { bytes in
      let feed = bytes.index(of: 0x0A, from: offset)
      return Bytes(rebasing: bytes[..<(feed ?? bytes.count)]).index(of: 0x0D, from: offset) ?? feed
    }
  }

  /// False once nothing more will come.
  @inline(never)
  func readMore() throws(Diagnostic) -> Bool {
    guard !isExhausted else { return false }
    storage.removeFirst(start)
    start = 0
    // A failed read ends the input too.
    isExhausted = true
    var piece: [UInt8] = []
    let isLast = try !supply(&piece)
    storage += try decoder.decode(piece, isLast: isLast)
    isExhausted = isLast
    return true
  }

  func withBytes<Result, Failure>(_ length: Int, _ body: (Bytes) throws(Failure) -> Result)
    throws(Failure) -> Result
  {
    try storage.withUnsafeBufferPointer { all throws(Failure) in
      try body(Bytes(rebasing: all[start..<start + length]))
    }
  }

  func consume(_ length: Int) {
    for index in start..<start + length {
      let byte = storage[index]
      if byte == 0x0D || byte == 0x0A && !followsReturn {
        line += 1
        column = 1
      } else if byte != 0x0A, !byte.isUTF8Continuation {
        column += 1
      }
      followsReturn = byte == 0x0D
    }
    start += length
  }

  /// Consumes bytes that reach to a line's end, without looking at each.
  func consumeRestOfLine(_ length: Int) {
    start += length
    followsReturn = followsReturn && length == 0
  }
}

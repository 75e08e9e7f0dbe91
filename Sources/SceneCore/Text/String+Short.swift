// Most keys and values are short ASCII, which a `String` holds in its own two words. The standard
// library takes ten times as long to fill those in as this does.
extension String {
  typealias Words = (low: UInt64, high: UInt64)

  /// The same as `init(decoding:as:)`.
  @inline(__always)
  package init(utf8 bytes: Bytes) {
    if bytes.count <= 15, Self.hasKnownLayout {
      let words = Self.words(of: bytes)
      if ByteGroup(word: words.low | words.high).nonASCII == 0 {
        var tagged = Self.tagging(words, count: bytes.count)
        self = withUnsafeMutablePointer(to: &tagged) {
          $0.withMemoryRebound(to: String.self, capacity: 1) { $0.move() }
        }
        return
      }
    }
    self.init(longOrUnicode: bytes)
  }

  @inline(never)
  private init(longOrUnicode bytes: Bytes) { self.init(decoding: bytes, as: UTF8.self) }

  /// Two strings that both have these are equal exactly when these are.
  @inline(__always)
  var shortASCII: Words? {
    guard Self.hasKnownLayout else { return nil }
    let words = unsafeBitCast(self, to: Words.self)
    return words.high &>> 60 == 0xE ? words : nil
  }

  /// Asked of literals, so an optimizing compiler knows the answer. Apple's ABI fixes this layout.
  @inline(__always)
  private static var hasKnownLayout: Bool {
    MemoryLayout<String>.size == MemoryLayout<Words>.size
      && unsafeBitCast("123456789abcdef", to: Words.self)
        == tagging((0x3837_3635_3433_3231, 0x66_6564_6362_6139), count: 15)
      && unsafeBitCast("1", to: Words.self) == tagging((0x31, 0), count: 1)
  }

  @inline(__always)
  private static func tagging(_ words: Words, count: Int) -> Words {
    (words.low, words.high | UInt64(truncatingIfNeeded: 0xE0 | count) &<< 56)
  }

  @inline(__always)
  private static func words(of bytes: Bytes) -> Words {
    guard bytes.count >= 8 else { return (bytes.lastWord(from: 0), 0) }
    return (bytes.word(at: 0), bytes.count == 8 ? 0 : bytes.lastWord(from: 8))
  }
}

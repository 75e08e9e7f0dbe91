/// Eight bytes that are tested at once. A test gives the high bit of each byte that passes it.
struct ByteGroup {
  private static var ones: UInt64 { 0x0101_0101_0101_0101 }
  private static var highBits: UInt64 { ones &* 0x80 }

  let word: UInt64

  @inline(__always)
  var nonASCII: UInt64 { word & Self.highBits }

  /// `range` is within ASCII.
  @inline(__always)
  func within(_ range: ClosedRange<UInt8>) -> UInt64 {
    let low = word & ~Self.highBits
    let atLeast = low &+ Self.ones &* UInt64(0x80 &- range.lowerBound)
    let above = low &+ Self.ones &* UInt64(0x7F &- range.upperBound)
    return atLeast & ~(above | word) & Self.highBits
  }

  @inline(__always)
  func outside(_ range: ClosedRange<UInt8>) -> UInt64 { within(range) ^ Self.highBits }

  /// Exact up to the first byte that passes. `bound` is at most 0x80.
  @inline(__always)
  func firstBelow(_ bound: UInt8) -> UInt64 {
    (word &- Self.ones &* UInt64(bound)) & ~word & Self.highBits
  }

  /// Exact up to the first byte that passes.
  @inline(__always)
  func first(_ byte: UInt8) -> UInt64 {
    ByteGroup(word: word ^ Self.ones &* UInt64(byte)).firstBelow(1)
  }

  /// A quote, a backslash, a control character, or no ASCII. Exact up to the first.
  @inline(__always)
  fileprivate var firstSpecialInJSON: UInt64 {
    // Flipping one bit makes the quote 0x20, next to the control characters, and the space 0x22.
    ByteGroup(word: word ^ Self.ones &* 2).firstBelow(0x21) | first(UInt8(ascii: "\\")) | nonASCII
  }
}

extension ClosedRange<UInt8> {
  @inline(__always) static var lowercase: Self { UInt8(ascii: "a")...UInt8(ascii: "z") }
  @inline(__always) static var uppercase: Self { UInt8(ascii: "A")...UInt8(ascii: "Z") }
  @inline(__always) static var digits: Self { UInt8(ascii: "0")...UInt8(ascii: "9") }
  /// `-`, `.`, `/` and the digits.
  @inline(__always) static var hyphenToNine: Self { UInt8(ascii: "-")...UInt8(ascii: "9") }

  @inline(__always)
  static func only(_ sign: Unicode.Scalar) -> Self { UInt8(ascii: sign)...UInt8(ascii: sign) }
}

extension UnsafeBufferPointer<UInt8> {
  /// The first index from `start` whose byte passes `test`, or else the end. Zero must pass it.
  @inline(__always)
  func endOfRun(from start: Int, until test: (ByteGroup) -> UInt64) -> Int {
    var end = start
    while true {
      let stops = test(ByteGroup(word: end &+ 8 <= count ? word(at: end) : paddedWord(at: end)))
      guard stops == 0 else { return end &+ stops.trailingZeroBitCount &>> 3 }
      end &+= 8
    }
  }

  // Inlined, its arithmetic is hoisted into the loop, which then takes half as long again.
  @inline(never)
  private func paddedWord(at index: Int) -> UInt64 { lastWord(from: index) }

  /// Where the ASCII that stands for itself in a JSON string ends.
  @inline(__always)
  func plainRun(from start: Int) -> Int { endOfRun(from: start) { $0.firstSpecialInJSON } }

  /// Whether a JSON string can show all of these as they are. A terminal would hide DEL.
  @inline(__always)
  var needsNoEscape: Bool {
    endOfRun(from: 0) { $0.firstSpecialInJSON | $0.first(0x7F) } == count
  }

  @inline(__always)
  func word(at index: Int) -> UInt64 {
    let base = UnsafeRawPointer(baseAddress.unsafelyUnwrapped)
    return UInt64(littleEndian: base.loadUnaligned(fromByteOffset: index, as: UInt64.self))
  }

  /// The last bytes, from `start`, and then zeros. They are fewer than eight.
  @inline(__always)
  func lastWord(from start: Int) -> UInt64 {
    let size = count &- start
    guard size > 0 else { return 0 }
    guard count < 8 else { return word(at: count &- 8) &>> ((8 &- size) &* 8) }
    // The pieces may overlap, and then agree.
    guard size >= 4 else {
      return UInt64(self[start]) | UInt64(self[start &+ size &>> 1]) &<< (size &>> 1 &* 8)
        | UInt64(self[count &- 1]) &<< ((size &- 1) &* 8)
    }
    return halfWord(at: start) | halfWord(at: count &- 4) &<< ((size &- 4) &* 8)
  }

  @inline(__always)
  func halfWord(at index: Int) -> UInt64 {
    let base = UnsafeRawPointer(baseAddress.unsafelyUnwrapped)
    return UInt64(UInt32(littleEndian: base.loadUnaligned(fromByteOffset: index, as: UInt32.self)))
  }
}

/// Where the parts lie of a link that is in its normal form already, as most are:
/// `scheme://host/path`, with nothing to decode or resolve. It needs no allocation.
///
/// ``URLLayout`` takes every other text apart, and a seeded test holds the two to the same result.
struct PlainLink: Sendable {
  /// A byte for each of the scheme, the host and the segments, the first lowest.
  private var starts: UInt64 = 0
  private var ends: UInt64 = 0
  private(set) var partCount = 0

  /// One with no parts.
  init() {}

  /// Nil for any other text, and for a link that is very short or whose parts do not fit.
  @_optimize(speed) @inline(never) init?(_ bytes: Bytes) {
    guard bytes.count >= 8 else { return nil }
    var end = 0
    while end < bytes.count, bytes[end].isASCIILowercase || end > 0 && bytes[end].isSignInScheme {
      end &+= 1
    }
    guard end > 0, bytes.count - end > 2, bytes[end] == UInt8(ascii: ":"),
      bytes[end &+ 1] == .slash, bytes[end &+ 2] == .slash
    else { return nil }
    addPart(from: 0, to: end)

    end &+= 3
    var start = end
    while end < bytes.count {
      let byte = bytes[end]
      if !byte.isASCIILowercase, !byte.isASCIIDigit {
        if byte == .slash || byte.endsPath { break }
        // Punycode has two hyphens in a row.
        guard byte == .hyphen || byte == .dot, bytes[end &- 1] != byte else { return nil }
      }
      end &+= 1
    }
    guard bytes[end &- 1] != .dot else { return nil }
    addPart(from: start, to: end)

    while end < bytes.count, bytes[end] == .slash {
      end &+= 1
      start = end
      if end < bytes.count, bytes[end] == .dot { return nil }
      end = bytes.endOfPlainSegment(from: end)
      if end > start { addPart(from: start, to: end) }
    }
    guard partCount <= 8, end <= 0xFF, end == bytes.count || bytes[end] != .percent else {
      return nil
    }
  }

  /// The range of the part at `place`; nil if there is none.
  subscript(place: Int) -> Range<Int>? {
    @inline(__always) get {
      guard place >= 0, place < 8 else { return nil }
      let start = Int(starts &>> (place &* 8) & 0xFF)
      let end = Int(ends &>> (place &* 8) & 0xFF)
      return start < end ? start..<end : nil
    }
  }

  @inline(__always) private mutating func addPart(from start: Int, to end: Int) {
    starts |= UInt64(truncatingIfNeeded: start) &<< (partCount &* 8)
    ends |= UInt64(truncatingIfNeeded: end) &<< (partCount &* 8)
    partCount &+= 1
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// Where the next of `#%/?` is, or else the end. There are at least eight bytes in all, and
  /// they are read eight at a time, so that most segments need no loop.
  @inline(__always) fileprivate func endOfPlainSegment(from start: Int) -> Int {
    var end = start
    while end < count {
      let first = Swift.min(end, count &- 8)
      let word = UnsafeRawBufferPointer(self).loadUnaligned(fromByteOffset: first, as: UInt64.self)
      let rest = word.littleEndian &>> ((end &- first) &* 8)
      let found =
        rest.marks(of: "#") | rest.marks(of: "%") | rest.marks(of: "/") | rest.marks(of: "?")
      if found != 0 { return end &+ found.trailingZeroBitCount &>> 3 }
      end &+= 8
    }
    return count
  }
}

extension UInt64 {
  /// Its lowest set bit is in the lowest byte that is `sign`. Zero if there is none.
  @inline(__always) fileprivate func marks(of sign: Unicode.Scalar) -> UInt64 {
    let ones: UInt64 = 0x0101_0101_0101_0101
    let others = self ^ (ones &* UInt64(sign.value))
    return (others &- ones) & ~others & ones << 7
  }
}

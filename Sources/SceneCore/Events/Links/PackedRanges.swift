/// Up to eight ranges within the first 255 bytes of a text, as most links' segments are. They need
/// no allocation.
struct PackedRanges: Sendable {
  /// A byte for each range, the first lowest.
  private var starts: UInt64 = 0
  private var ends: UInt64 = 0
  private(set) var count = 0
  /// Whether every range that it was given has fitted.
  private(set) var isWhole = true

  subscript(index: Int) -> Range<Int>? {
    @inline(__always) get {
      guard index >= 0, index < count else { return nil }
      return Int(starts &>> (index &* 8) & 0xFF)..<Int(ends &>> (index &* 8) & 0xFF)
    }
  }

  @inline(__always) mutating func append(_ range: Range<Int>) {
    guard count < 8, range.upperBound <= 0xFF else {
      isWhole = false
      return
    }
    starts |= UInt64(truncatingIfNeeded: range.lowerBound) &<< (count &* 8)
    ends |= UInt64(truncatingIfNeeded: range.upperBound) &<< (count &* 8)
    count += 1
  }
}

/// Where the parts of an identifier lie in its text.
///
/// It is made in one pass and holds only offsets, so parts are compared where they stand. Every
/// method takes the bytes that it was made from.
package struct IdentifierLayout: Sendable {
  /// The parts that are one string each.
  package enum Part: Sendable, Hashable {
    case text, scheme, host, path, fragment
    case segment(Int)
  }

  /// A range that may be absent. It is small, since a layout is copied with what holds it.
  private struct Span {
    private var (start, end): (UInt32, UInt32) = (1, 0)

    @inline(__always)
    var range: Range<Int>? { start > end ? nil : Range(uncheckedBounds: (Int(start), Int(end))) }

    init() {}

    @inline(__always)
    init(_ start: Int, _ end: Int) {
      (self.start, self.end) = (UInt32(truncatingIfNeeded: start), UInt32(truncatingIfNeeded: end))
    }
  }

  /// How many parts have their place in `starts` and `ends`: the scheme, the host and six segments.
  private static var slotCount: Int { 8 }

  /// A byte for each of those parts that ends within 255 bytes. Others are searched for.
  private var (starts, ends): (UInt64, UInt64) = (0, 0)
  private var (hostSpan, pathSpan) = (Span(), Span(0, 0))
  /// The scheme's length is zero for text that is no URL.
  private var (schemeLength, segments): (UInt32, UInt32) = (0, 0)
  /// Whether the scheme and host, and the path, read as they are written.
  private var (isHeadPlain, isPathPlain) = (true, true)
  private var mayHaveDotSegment = false

  /// Nil for text that is no URL.
  package var scheme: Range<Int>? { schemeLength == 0 ? nil : 0..<Int(schemeLength) }
  var host: Range<Int>? { hostSpan.range }
  /// What the segments are cut from: the path, or the whole of a text that is no URL.
  package var path: Range<Int> { pathSpan.range ?? 0..<0 }
  package var segmentCount: Int { Int(segments) }
  /// Whether each segment reads as it is written, and none is `.` or `..`.
  package var hasOnlyPlainSegments: Bool { isPathPlain && !mayHaveDotSegment }

  /// That of the empty text.
  package init() {}

  package init(_ text: Bytes) { read(text) }

  /// Makes the layout of the empty text that of `text`, where it lies: a copy would be felt.
  @inline(never)
  mutating func read(_ text: Bytes) {
    let bytes = Bytes(start: text.baseAddress, count: min(text.count, Int(UInt32.max)))
    var position = bytes.endOfRun(from: 0) { $0.outside(.lowercase) }
    if !Self.endsScheme(at: position, in: bytes) { position = readUnusualScheme(in: bytes) }
    if position > 0 {
      schemeLength = UInt32(truncatingIfNeeded: position)
      place(0, position, inSlot: 0)
      position &+= 1
      if position &+ 1 < bytes.count, bytes[position] == .slash, bytes[position &+ 1] == .slash {
        position = readAuthority(bytes, from: position &+ 2)
      }
    }
    readPath(bytes, from: position)
  }

  /// Gives the scheme's length, or zero.
  @inline(never)
  private mutating func readUnusualScheme(in bytes: Bytes) -> Int {
    let length = Self.schemeLength(in: bytes) ?? 0
    isHeadPlain = !bytes.prefix(length).contains(where: \.isASCIIUppercase)
    return length
  }

  /// Nil for text that is no URL.
  @inline(__always)
  static func schemeLength(in bytes: Bytes) -> Int? {
    guard bytes.first?.isASCIILetter == true else { return nil }
    var end = 1
    while end < bytes.count, bytes[end].isInScheme { end &+= 1 }
    return endsScheme(at: end, in: bytes) ? end : nil
  }

  @inline(__always)
  private static func endsScheme(at end: Int, in bytes: Bytes) -> Bool {
    // "Note: call back" is prose, not a URL.
    end > 0 && end < bytes.count && bytes[end] == UInt8(ascii: ":")
      && (end &+ 1 == bytes.count || !bytes[end &+ 1].isJSONSpace)
  }

  /// Returns where the authority ends.
  @inline(__always)
  private mutating func readAuthority(_ bytes: Bytes, from start: Int) -> Int {
    let bareEnd = bytes.endOfRun(from: start) {
      $0.outside(.lowercase) & ($0.outside(.hyphenToNine) | $0.within(.only("/")))
    }
    var end = bareEnd
    while end < bytes.count, bytes[end] != .slash, !bytes[end].endsPath { end &+= 1 }
    if end > bareEnd {
      readHost(inAuthority: bytes[start..<end])
    } else if end > start {
      hostSpan = Span(start, end)
      place(start, end, inSlot: 1)
    }
    return end
  }

  @inline(never)
  private mutating func readHost(inAuthority authority: Slice<Bytes>) {
    let host = Authority(authority).host
    guard !host.isEmpty else { return }
    hostSpan = Span(host.startIndex, host.endIndex)
    place(host.startIndex, host.endIndex, inSlot: 1)
    if host.contains(where: { $0 == .percent || $0 >= 0x80 || $0.isASCIIUppercase }) {
      isHeadPlain = false
    }
  }

  @inline(__always)
  private mutating func readPath(_ bytes: Bytes, from start: Int) {
    var (position, segmentStart) = (start, start)
    while position < bytes.count {
      let byte = bytes[position]
      if byte == .slash {
        addSegment(from: segmentStart, to: position)
        position &+= 1
        segmentStart = position
      } else if byte == .percent {
        isPathPlain = false
        position &+= 1
      } else if byte.endsPath, schemeLength > 0 {
        break
      } else {
        if byte == UInt8(ascii: "."), position == segmentStart { mayHaveDotSegment = true }
        position = bytes.endOfRun(from: position &+ 1) {
          $0.firstBelow(.slash &+ 1) | $0.first(UInt8(ascii: "?"))
        }
      }
    }
    addSegment(from: segmentStart, to: position)
    pathSpan = Span(start, position)
  }

  @inline(__always)
  private mutating func addSegment(from start: Int, to end: Int) {
    guard end > start else { return }
    if segmentCount &+ 2 < Self.slotCount { place(start, end, inSlot: segmentCount &+ 2) }
    segments &+= 1
  }

  @inline(__always)
  private mutating func place(_ start: Int, _ end: Int, inSlot slot: Int) {
    guard end <= UInt8.max else { return }
    starts |= UInt64(truncatingIfNeeded: start) &<< (slot &* 8)
    ends |= UInt64(truncatingIfNeeded: end) &<< (slot &* 8)
  }

  /// The slot that a part has, if it has one.
  static func slot(of part: Part) -> UInt8? {
    switch part {
    case .scheme: 0
    case .host: 1
    case .segment(let index) where (0..<slotCount - 2).contains(index): UInt8(index + 2)
    default: nil
    }
  }

  /// Whether each part that has a slot is in it, and reads as it is written.
  var hasPlainSlots: Bool { isHeadPlain && isPathPlain && path.upperBound <= UInt8.max }

  /// Empty if the slot is.
  @inline(__always)
  subscript(slot slot: Int) -> Range<Int> {
    let shift = slot &* 8
    return Range(uncheckedBounds: (Int(starts &>> shift & 0xFF), Int(ends &>> shift & 0xFF)))
  }

  /// Where a segment lies, counted from 0; nil if there are fewer.
  @inline(__always)
  package func segment(_ index: Int, in bytes: Bytes) -> Range<Int>? {
    guard index >= 0, index < segmentCount else { return nil }
    guard index &+ 2 < Self.slotCount, !self[slot: index &+ 2].isEmpty else {
      return search(forSegment: index, in: bytes)
    }
    return self[slot: index &+ 2]
  }

  @inline(never)
  private func search(forSegment index: Int, in bytes: Bytes) -> Range<Int>? {
    var found = segment(from: path.lowerBound, in: bytes)
    for _ in 0..<index { found = found.flatMap { segment(from: $0.upperBound, in: bytes) } }
    return found
  }

  /// The first segment at or after `position`.
  package func segment(from position: Int, in bytes: Bytes) -> Range<Int>? {
    var start = position
    while start < path.upperBound, bytes[start] == .slash { start &+= 1 }
    var end = start
    while end < path.upperBound, bytes[end] != .slash { end &+= 1 }
    return end > start ? start..<end : nil
  }

  // Rules seldom read the next four, so they are found only when asked for.

  func query(in bytes: Bytes) -> Range<Int>? {
    let start = path.upperBound
    guard start < bytes.count, bytes[start] == UInt8(ascii: "?") else { return nil }
    return start + 1..<(bytes.index(of: UInt8(ascii: "#"), from: start) ?? bytes.count)
  }

  @inline(never)
  func fragment(in bytes: Bytes) -> Range<Int>? {
    bytes.index(of: UInt8(ascii: "#"), from: path.upperBound).map { $0 + 1..<bytes.count }
  }

  func user(in bytes: Bytes) -> Range<Int>? { authority(in: bytes)?.user }
  func port(in bytes: Bytes) -> Range<Int>? { authority(in: bytes)?.port }

  private func authority(in bytes: Bytes) -> Authority? {
    let start = Int(schemeLength) + "://".utf8.count
    return schemeLength > 0 && start <= path.lowerBound
      ? Authority(bytes[start..<path.lowerBound]) : nil
  }

  /// Where a part lies, if there is one, and whether it reads as it is written.
  @inline(__always)
  package func place(of part: Part, in bytes: Bytes) -> (range: Range<Int>?, isPlain: Bool) {
    switch part {
    case .text: (Range(uncheckedBounds: (0, bytes.count)), true)
    case .scheme: (scheme, isHeadPlain)
    case .host: (host, isHeadPlain)
    case .path: (scheme == nil ? nil : path, isPathPlain)
    case .fragment: (fragment(in: bytes), false)
    case .segment(let index): (segment(index, in: bytes), isPathPlain)
    }
  }

  /// Lends a part to `body` as rules see it: decoded, and a scheme or host in lower case.
  ///
  /// Nil if the identifier has no such part. Nothing is copied unless it reads otherwise than it is
  /// written.
  @inline(__always)
  package func withPart<Result>(_ part: Part, in bytes: Bytes, _ body: (Bytes) -> Result) -> Result?
  {
    let (range, isPlain) = place(of: part, in: bytes)
    guard let range else { return nil }
    if isPlain { return body(bytes.part(range)) }
    return Self.decoded(bytes.part(range), as: part).withBytes(body)
  }

  /// The same for a segment that has been found.
  @inline(__always)
  package func withSegment<Result>(at range: Range<Int>, in bytes: Bytes, _ body: (Bytes) -> Result)
    -> Result
  {
    if isPathPlain { return body(bytes.part(range)) }
    return Self.decoded(bytes.part(range), as: .path).withBytes(body)
  }

  @inline(__always)
  func string(_ part: Part, in bytes: Bytes) -> String? {
    withPart(part, in: bytes, String.init(utf8:))
  }

  @inline(never)
  private static func decoded(_ bytes: Bytes, as part: Part) -> String {
    let text = String(decoding: bytes, as: UTF8.self).percentDecoded
    return part == .scheme || part == .host ? text.lowercased() : text
  }
}

/// What lies between a URL's `//` and its path.
private struct Authority {
  private(set) var user: Range<Int>?
  private(set) var host: Slice<Bytes>
  private(set) var port: Range<Int>?

  init(_ text: Slice<Bytes>) {
    host = text
    if let at = host.lastIndex(of: UInt8(ascii: "@")) {
      user = host[..<at].prefix { $0 != UInt8(ascii: ":") }.indices
      host = host[(at + 1)...]
    }
    if let colon = host.lastIndex(of: UInt8(ascii: ":")),
      host[(colon + 1)...].allSatisfy(\.isASCIIDigit)
    {
      if Bytes(rebasing: host[(colon + 1)...]).decimalValue != nil {
        port = colon + 1..<host.endIndex
      }
      if port != nil || colon + 1 == host.endIndex { host = host[..<colon] }
    }
    if host.first == UInt8(ascii: "["), host.last == UInt8(ascii: "]") {
      host = host.dropFirst().dropLast()
    }
  }
}

extension UInt8 {
  @inline(__always) static var slash: UInt8 { UInt8(ascii: "/") }
  @inline(__always) static var percent: UInt8 { UInt8(ascii: "%") }

  @inline(__always)
  var isInScheme: Bool {
    isASCIILetter || isASCIIDigit || self == UInt8(ascii: "+") || self &- UInt8(ascii: "-") < 2
  }

  @inline(__always)
  fileprivate var endsPath: Bool { self == UInt8(ascii: "?") || self == UInt8(ascii: "#") }
}

extension UnsafeBufferPointer<UInt8> {
  @inline(__always)
  @inlinable package func part(_ range: Range<Int>) -> Bytes {
    assert(range.lowerBound >= 0 && range.upperBound <= count)
    return Bytes(
      start: baseAddress?.advanced(by: range.lowerBound),
      count: range.upperBound &- range.lowerBound)
  }

  /// Nil unless these are decimal digits alone, and fit `Int`.
  package var decimalValue: Int? {
    var value = 0
    for byte in self {
      guard byte.isASCIIDigit, count < 19 || value <= (Int.max - Int(byte &- 0x30)) / 10 else {
        return nil
      }
      value = value &* 10 &+ Int(byte &- 0x30)
    }
    return isEmpty ? nil : value
  }
}

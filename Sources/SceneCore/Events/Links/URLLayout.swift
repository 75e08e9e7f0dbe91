/// Where the parts of a URL lie among the bytes of its text. Text that is no URL is all path,
/// unless it starts with a slash: then it may have a query and a fragment too.
struct URLLayout: Sendable {
  private(set) var scheme: Range<Int>?
  /// What lies between `//` and the path.
  private(set) var authority: Range<Int>?
  /// Without its password.
  private(set) var user: Range<Int>?
  /// Without the brackets of an IPv6 address. Never empty.
  private(set) var host: Range<Int>?
  private(set) var port: Range<Int>?
  private(set) var path = 0..<0
  /// The path's non-empty parts.
  private(set) var segments = PackedRanges()
  private(set) var query: Range<Int>?
  private(set) var fragment: Range<Int>?
  /// Whether the scheme is in lower case.
  private(set) var isSchemePlain = true
  /// Whether the host is in its normal form as it stands.
  private(set) var isHostPlain = true
  /// Whether the path has no escape, and no segment that starts with a dot.
  private(set) var isPathPlain = true

  /// Whether the scheme, the host and ``segments`` are all there, and in their normal form.
  var isPlain: Bool { isSchemePlain && isHostPlain && isPathPlain && segments.isWhole }

  @inline(__always) init(_ bytes: Bytes) {
    var position = 0
    if let length = Self.schemeLength(in: bytes) {
      scheme = 0..<length
      isSchemePlain = !bytes.part(0..<length).contains(where: \.isASCIIUppercase)
      position = length + 1
      if position + 1 < bytes.count, bytes[position] == .slash, bytes[position + 1] == .slash {
        position = readAuthority(bytes, from: position + 2)
      }
    }
    position = readPath(bytes, from: position)
    guard position < bytes.count else { return }
    let hash = bytes.index(of: UInt8(ascii: "#"), from: position)
    if hash != position { query = position + 1..<(hash ?? bytes.count) }
    fragment = hash.map { $0 + 1..<bytes.count }
  }

  @inline(never) init(of text: String) { self = text.withBytes(URLLayout.init) }

  /// Nil for text that is no URL.
  @_optimize(speed) static func schemeLength(in bytes: Bytes) -> Int? {
    guard bytes.first?.isASCIILetter == true else { return nil }
    var end = 1
    while end < bytes.count, bytes[end].isInScheme { end += 1 }
    guard end < bytes.count, bytes[end] == UInt8(ascii: ":") else { return nil }
    // "Note: call back" is prose, not a URL.
    return end + 1 < bytes.count && bytes[end + 1].isJSONSpace ? nil : end
  }

  /// Returns where the authority ends.
  @inline(__always) private mutating func readAuthority(_ bytes: Bytes, from start: Int) -> Int {
    var end = start
    while end < bytes.count {
      let byte = bytes[end]
      if !byte.isASCIILowercase, !byte.isASCIIDigit {
        if byte == .slash || byte.endsPath { break }
        // Punycode has two hyphens in a row.
        if byte != .hyphen && byte != .dot || bytes[end - 1] == byte { isHostPlain = false }
      }
      end += 1
    }
    authority = start..<end
    guard end > start else { return end }
    if bytes[end - 1] == .dot { isHostPlain = false }
    if isHostPlain { host = start..<end } else { split(authority: bytes[start..<end]) }
    return end
  }

  @inline(never) private mutating func split(authority: Slice<Bytes>) {
    var name = authority
    if let at = name.lastIndex(of: UInt8(ascii: "@")) {
      user = name[..<at].prefix { $0 != UInt8(ascii: ":") }.indices
      name = name[(at + 1)...]
    }
    if let colon = name.lastIndex(of: UInt8(ascii: ":")),
      name[(colon + 1)...].allSatisfy(\.isASCIIDigit)
    {
      port = colon + 1..<name.endIndex
      name = name[..<colon]
    }
    if name.first == UInt8(ascii: "["), name.last == UInt8(ascii: "]") {
      name = name.dropFirst().dropLast()
    }
    if !name.isEmpty { host = name.indices }
  }

  /// Returns where the path ends.
  @inline(__always) private mutating func readPath(_ bytes: Bytes, from start: Int) -> Int {
    let isAllPath = scheme == nil && bytes.first != .slash
    var segmentStart = start
    var end = start
    while true {
      while end < bytes.count, !bytes[end].isSignInPath { end &+= 1 }
      guard end < bytes.count else { break }
      let byte = bytes[end]
      if byte == .slash {
        if end > segmentStart { segments.append(segmentStart..<end) }
        segmentStart = end + 1
      } else if byte.endsPath, !isAllPath {
        break
      } else if byte == .percent || byte == .dot && end == segmentStart {
        isPathPlain = false
      }
      end += 1
    }
    if end > segmentStart { segments.append(segmentStart..<end) }
    path = start..<end
    return end
  }
}

extension UInt8 {
  static var slash: UInt8 { UInt8(ascii: "/") }
  static var percent: UInt8 { UInt8(ascii: "%") }
  static var dot: UInt8 { UInt8(ascii: ".") }
  static var hyphen: UInt8 { UInt8(ascii: "-") }

  package var isInScheme: Bool {
    isASCIILetter || isASCIIDigit || self == UInt8(ascii: "+") || self == .hyphen || self == .dot
  }

  /// Whether it is one of `#%./?`. One shift tells, where comparisons would each be a branch.
  fileprivate var isSignInPath: Bool {
    let signs: UInt64 = 1 << 0x23 | 1 << 0x25 | 1 << 0x2E | 1 << 0x2F | 1 << 0x3F
    return signs >> self & 1 != 0
  }

  fileprivate var endsPath: Bool { self == UInt8(ascii: "?") || self == UInt8(ascii: "#") }
}

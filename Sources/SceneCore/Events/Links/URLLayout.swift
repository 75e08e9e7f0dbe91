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
  private(set) var path: Range<Int>
  private(set) var query: Range<Int>?
  private(set) var fragment: Range<Int>?

  init(_ bytes: Bytes) {
    path = bytes.indices
    var rest = bytes[...]
    if let length = Self.schemeLength(in: bytes) {
      scheme = 0..<length
      rest = rest.dropFirst(length + 1)
      if rest.starts(with: "//".utf8) {
        let authority = rest.dropFirst(2).prefix { $0 != .slash && !$0.endsPath }
        split(authority: authority)
        rest = rest[authority.endIndex...]
      }
    } else if bytes.first != .slash {
      return
    }
    path = rest.prefix { !$0.endsPath }.range
    guard path.upperBound < bytes.count else { return }
    let hash = bytes.index(of: UInt8(ascii: "#"), from: path.upperBound)
    if hash != path.upperBound { query = path.upperBound + 1..<(hash ?? bytes.count) }
    fragment = hash.map { $0 + 1..<bytes.count }
  }

  @inline(never) init(of text: String) { self = text.withBytes(URLLayout.init) }

  /// Nil for text that is no URL.
  static func schemeLength(in bytes: Bytes) -> Int? {
    guard bytes.first?.isASCIILetter == true else { return nil }
    var end = 1
    while end < bytes.count, bytes[end].isInScheme { end += 1 }
    guard end < bytes.count, bytes[end] == UInt8(ascii: ":") else { return nil }
    // "Note: call back" is prose, not a URL.
    return end + 1 < bytes.count && bytes[end + 1].isJSONSpace ? nil : end
  }

  private mutating func split(authority: Slice<Bytes>) {
    self.authority = authority.range
    var name = authority
    if let at = name.lastIndex(of: UInt8(ascii: "@")) {
      user = name[..<at].prefix { $0 != UInt8(ascii: ":") }.range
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
    if !name.isEmpty { host = name.range }
  }
}

extension UInt8 {
  static var slash: UInt8 { UInt8(ascii: "/") }
  static var percent: UInt8 { UInt8(ascii: "%") }
  static var dot: UInt8 { UInt8(ascii: ".") }
  static var hyphen: UInt8 { UInt8(ascii: "-") }

  package var isInScheme: Bool { isASCIILetter || isSignInScheme }

  var isSignInScheme: Bool {
    isASCIIDigit || self == UInt8(ascii: "+") || self == .hyphen || self == .dot
  }

  var endsPath: Bool { self == UInt8(ascii: "?") || self == UInt8(ascii: "#") }
}

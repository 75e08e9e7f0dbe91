import Foundation

extension String {
  /// A place in a URL, by the signs that may stand there besides letters, digits and `-._~`.
  package struct URLPlace: Sendable {
    /// Anywhere: every sign is escaped.
    package static let value = URLPlace(allowing: "")
    package static let host = URLPlace(allowing: "!$&'()*+,;=")
    package static let segment = URLPlace(allowing: "!$&'()*+,;=:@")
    /// A name or a value in a query.
    package static let queryItem = URLPlace(allowing: "!$'()*+,;:@/?")
    /// A whole path, query or fragment.
    package static let query = URLPlace(allowing: "!$&'()*+,;=:@/?")
    fileprivate static let authority = URLPlace(allowing: "!$&'()*+,;=:@[]")

    fileprivate let allowed: CharacterSet

    package init(allowing signs: String) {
      allowed = CharacterSet(charactersIn: "a"..."z").union(CharacterSet(charactersIn: "A"..."Z"))
        .union(CharacterSet(charactersIn: "0123456789-._~" + signs))
    }
  }

  package func percentEncoded(as place: URLPlace) -> String {
    addingPercentEncoding(withAllowedCharacters: place.allowed) ?? self
  }

  /// A stray `%` stays, and so does the whole text if decoding would not give UTF-8.
  package var percentDecoded: String {
    guard utf8.contains(.percent) else { return self }
    // Foundation's decoder lets some malformed UTF-8 through on Linux, and not on a device.
    var decoded: [UInt8] = []
    var rest = utf8[...]
    while let byte = rest.popFirst() {
      let digits = byte == .percent ? rest.prefix(2).compactMap(\.hexValue) : []
      decoded.append(digits.count == 2 ? UInt8(digits[0] * 16 + digits[1]) : byte)
      if digits.count == 2 { rest.removeFirst(2) }
    }
    let text = String(decoding: decoded, as: UTF8.self)
    return text.utf8.elementsEqual(decoded) ? text : self
  }

  /// This text with no needless escape, and the others in capitals, as RFC 3986 normalizes them.
  var withUsualEscapes: String {
    guard utf8.contains(.percent) else { return self }
    return mappingEscapes(
      text: { $0 },
      escape: {
        $0.percentDecoded == $0 ? $0.uppercased() : $0.percentDecoded.percentEncoded(as: .value)
      })
  }

  /// Whether this is an `http` or `https` URL. Only the scheme is read.
  package var isWebURL: Bool {
    withBytes { bytes in
      guard let length = URLLayout.schemeLength(in: bytes), length == 4 || length == 5 else {
        return false
      }
      return zip(bytes[..<length], "https".utf8).allSatisfy { $0.asciiLowercased == $1 }
    }
  }

  /// This link as a device holds it: with no spaces round it, its escapes kept, an international
  /// host in Punycode, and whatever else a URL cannot have percent-encoded.
  package var asValidURL: String {
    if withBytes({ $0.allSatisfy(\.needsNoCareInURL) }) { return self }
    return urlPieces.map { text, place in
      guard let place else { return text }
      return text.mappingEscapes(text: { $0.percentEncoded(as: place) }, escape: { $0 })
    }.joined()
  }

  /// The same for text that is meant to be a link, such as a push's; nil if it has no scheme.
  package var asLink: String? {
    let isURL = { (text: String) in text.withBytes(URLLayout.schemeLength) != nil }
    return isURL(self) || isURL(trimmingCharacters(in: .whitespacesAndNewlines)) ? asValidURL : nil
  }

  /// Whether some part of this link has both an escape and a character that needs one.
  var isHalfEncodedURL: Bool {
    utf8.contains(.percent)
      && urlPieces.contains { text, place in
        guard let place else { return false }
        let rest = text.mappingEscapes(text: { $0 }, escape: { _ in "" })
        return rest.utf8.count < text.utf8.count && rest.percentEncoded(as: place) != rest
      }
  }

  /// The parts of this link in order, and with no place the signs between them.
  private var urlPieces: [(text: String, place: URLPlace?)] {
    let text = trimmingCharacters(in: .whitespacesAndNewlines)
    let layout = URLLayout(of: text)
    return text.withBytes { bytes in
      var pieces: [(text: String, place: URLPlace?)] = []
      var position = 0
      func add(_ range: Range<Int>?, as place: URLPlace, _ change: (String) -> String = { $0 }) {
        guard let range else { return }
        pieces.append((bytes.text(position..<range.lowerBound), nil))
        pieces.append((change(bytes.text(range)), place))
        position = range.upperBound
      }
      if let authority = layout.authority {
        let host = layout.host ?? authority.upperBound..<authority.upperBound
        add(authority.lowerBound..<host.lowerBound, as: .authority)
        add(host, as: .authority, \.punycoded)
      }
      // Text with no scheme is all path here, but a device still ends its query at the first `#`.
      let hash =
        layout.scheme == nil && layout.path.count == bytes.count
        ? bytes.index(of: UInt8(ascii: "#"), from: 0) : nil
      add(hash.map { 0..<$0 } ?? layout.path, as: .query)
      add(layout.query, as: .query)
      add(hash.map { $0 + 1..<bytes.count } ?? layout.fragment, as: .query)
      return pieces
    }
  }

  /// Changes each escape, such as `%20`, and each run of text between them.
  private func mappingEscapes(text: (String) -> String, escape: (String) -> String) -> String {
    withBytes { bytes in
      var result = ""
      var start = 0
      var next = 0
      while let sign = bytes.index(of: .percent, from: next) {
        next = sign + 1
        guard sign + 2 < bytes.count, bytes[sign + 1].hexValue != nil,
          bytes[sign + 2].hexValue != nil
        else { continue }
        if start < sign { result += text(bytes.text(start..<sign)) }
        result += escape(bytes.text(sign..<sign + 3))
        start = sign + 3
      }
      return result + text(bytes.text(start..<bytes.count))
    }
  }
}

extension UInt8 {
  /// Whether it may stand anywhere in a URL. Most links have no other bytes.
  fileprivate var needsNoCareInURL: Bool {
    switch self {
    case UInt8(ascii: "a")...UInt8(ascii: "z"), UInt8(ascii: "?")...UInt8(ascii: "Z"),
      UInt8(ascii: "&")...UInt8(ascii: ";"), UInt8(ascii: "="), UInt8(ascii: "_"):
      true
    default: false
    }
  }
}

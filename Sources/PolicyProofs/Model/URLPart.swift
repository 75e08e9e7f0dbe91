import SceneCore

/// A part of an identifier about which more is known than that it follows from the text.
enum URLPart: Hashable {
  case scheme, host, user, port, path, fragment, segmentCount
  case segment(Int)
  case query(String)

  /// What the start of a text settles about a part.
  enum Knowledge {
    case oneOf([JSONValue])
    case startsWith(String)
  }

  /// - Parameter steps: A key path from an identifier.
  init?(_ steps: [Term.PathStep]) {
    let plain: [(String, URLPart)] = [
      ("scheme", .scheme), ("host", .host), ("user", .user), ("port", .port), ("path", .path),
      ("fragment", .fragment),
    ]
    if let (_, part) = plain.first(where: { steps == [.key($0.0)] }) {
      self = part
      return
    }
    guard steps.count == 2 else { return nil }
    switch (steps[0], steps[1]) {
    case (.key("query"), .key(let name)): self = .query(name)
    case (.key("segments"), .size), (.key("segments"), .collection(.count)): self = .segmentCount
    case (.key("segments"), .index(.constant(.integer(let index)))) where index >= 0:
      self = .segment(index)
    default: return nil
    }
  }

  /// What every text that has this part looks like, if anything is known of that.
  var outline: String? {
    switch self {
    case .scheme, .path: "*:*"
    case .host, .user, .port: "*://*"
    case .query: "*?*"
    case .fragment: "*#*"
    case .segment, .segmentCount: nil
    }
  }

  /// Any text has segments, and one that starts with a slash may have a query and a fragment.
  var needsScheme: Bool { [.scheme, .path, .host, .user, .port].contains(self) }

  func value(in url: Identifier) -> JSONValue {
    switch self {
    case .scheme: JSONValue(url.scheme)
    case .host: JSONValue(url.host)
    case .user: JSONValue(url.user)
    case .port: JSONValue(url.port)
    case .path: JSONValue(url.path)
    case .fragment: JSONValue(url.fragment)
    case .segmentCount: .integer(url.segments.count)
    case .segment(let index): JSONValue(url.segments.dropFirst(index).first)
    case .query(let name): url.query[name] ?? .null
    }
  }

  /// What holds of this part in every text that starts with `start`. A seeded test holds this to
  /// `Identifier`.
  func knowledge(after start: String, plusIsSpace: Bool = false) -> Knowledge? {
    let url = Identifier(start, plusIsSpace: plusIsSpace)
    let bytes = Array(start.utf8)
    let settled = Knowledge.oneOf([value(in: url)])
    func has(_ character: Unicode.Scalar) -> Bool { bytes.contains(UInt8(ascii: character)) }
    guard let scheme = url.scheme else {
      let isAbsent = needsScheme || outline != nil && bytes.first != UInt8(ascii: "/")
      return isAbsent && start.startsNoURL ? settled : nil
    }
    let rest = bytes.dropFirst(scheme.utf8.count + 1)
    // A space may yet make it prose.
    if rest.isEmpty { return self == .scheme ? .oneOf([.string(scheme), .null]) : nil }
    if self == .fragment { return nil }
    if self == .scheme || has("#") { return settled }
    if case .query = self {
      guard has("?"), let end = bytes.lastIndex(of: UInt8(ascii: "&")) else { return nil }
      let whole = String(decoding: bytes[..<end], as: UTF8.self)
      let value = value(in: Identifier(whole, plusIsSpace: plusIsSpace))
      return value.isNull ? nil : .oneOf([value])
    }
    if has("?") { return settled }
    // Until its path begins, a host may yet turn out to be a user. Until it ends, a `..` may take
    // back any segment.
    return url.hasPathBegun && [.host, .user, .port].contains(self) ? settled : nil
  }

  /// What holds of the link that a redirect makes of any text that starts with `start`.
  static func knowledge(ofLinkAfter start: String, base: String? = nil) -> Knowledge? {
    let kept = start.utf8.prefix {
      $0.isASCIILetter || $0.isASCIIDigit || ":/?&=@-._+".utf8.contains($0)
    }
    let plain = String(decoding: kept, as: UTF8.self)
    if let base, plain.hasPrefix("/") {
      guard plain.count > 1, !plain.hasPrefix("//") else { return nil }
      return knowledge(ofLinkAfter: base + plain.dropFirst(base.hasSuffix("/") ? 1 : 0))
    }
    let url = Identifier(plain)
    guard let scheme = url.scheme else { return plain.startsNoURL ? .oneOf([.null]) : nil }
    let rest = plain.dropFirst(scheme.count + 1)
    guard !rest.isEmpty else { return nil }
    // A letter that is still to come may turn the whole host into Punycode.
    let isInHost = rest.hasPrefix("//") && !url.hasPathBegun && url.encodedQuery == nil
    return .startsWith(isInHost ? String(plain.prefix(scheme.count + "://".count)) : plain)
  }
}

extension Identifier {
  /// Whether no more text could add to its host. After `a:/`, a second slash would start one.
  fileprivate var hasPathBegun: Bool {
    encodedPath?.isEmpty == false && text.utf8.count > (scheme ?? "").utf8.count + ":/".utf8.count
  }
}

extension String {
  /// For a text with no scheme: whether nothing that follows it, such as a colon, could give it one.
  fileprivate var startsNoURL: Bool { !isEmpty && Identifier(self + ":").scheme == nil }
}

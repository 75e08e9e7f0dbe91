/// A target content identifier, taken apart if it is a URL.
///
/// Foundation's `URL` refuses or rewrites text that iPadOS passes on as it is, and differs between
/// platforms, so this splits the text itself. Parts are percent-decoded after splitting.
package struct Identifier: Sendable {
  package static let fieldNames = [
    "text", "scheme", "host", "user", "port", "path", "fragment", "segments", "query",
  ]

  package let text: String
  package private(set) var scheme: String?
  package private(set) var host: String?
  package private(set) var user: String?
  package private(set) var port: Int?
  /// The path, query and fragment as they were written. The path is nil for text that is no URL.
  package private(set) var encodedPath: String?
  package private(set) var encodedQuery: String?
  package private(set) var encodedFragment: String?

  package init(_ text: String) {
    self.text = text
    text.withBytes { split($0[...]) }
  }

  package var path: String? { encodedPath?.percentDecoded }
  package var fragment: String? { encodedFragment?.percentDecoded }
  package var isWebURL: Bool { scheme == "https" || scheme == "http" }
  package var isFileURL: Bool { scheme == "file" }

  package var segments: [String] {
    (encodedPath ?? text).utf8.split(separator: UInt8(ascii: "/")).map {
      String(decoding: $0, as: UTF8.self).percentDecoded
    }
  }

  /// Every item in order, not yet decoded. One without `=` has the empty value.
  package var encodedQueryItems: [(name: String, value: String)] {
    (encodedQuery ?? "").utf8.split(separator: UInt8(ascii: "&")).map { item in
      let name = item.prefix { $0 != UInt8(ascii: "=") }
      let value = item[name.endIndex...].dropFirst()
      return (String(decoding: name, as: UTF8.self), String(decoding: value, as: UTF8.self))
    }
  }

  /// The first value for each name.
  package var query: JSONObject {
    var seen = ByteTable()
    let items = encodedQueryItems.map {
      ($0.name.percentDecoded, JSONValue($0.value.percentDecoded))
    }
    return JSONObject(unique: items.filter { seen.insert($0.0, value: 0) == nil })
  }

  /// The field that Lua and predicates know as `name`; nil if there is none.
  package subscript(name: String) -> JSONValue? {
    switch name {
    case "text": .string(text)
    case "scheme": JSONValue(scheme)
    case "host": JSONValue(host)
    case "user": JSONValue(user)
    case "port": JSONValue(port)
    case "path": JSONValue(path)
    case "fragment": JSONValue(fragment)
    case "segments": JSONValue(segments)
    case "query": .object(query)
    default: nil
    }
  }

  package var json: JSONValue {
    .object(JSONObject(unique: Self.fieldNames.map { ($0, self[$0] ?? .null) }))
  }

  private mutating func split(_ bytes: Slice<Bytes>) {
    let name = bytes.prefix { $0.isASCIILetter || $0.isASCIIDigit || "+-.".utf8.contains($0) }
    var rest = bytes[name.endIndex...]
    // "Note: call back" is prose, not a URL.
    guard name.first?.isASCIILetter == true, rest.popFirst() == UInt8(ascii: ":"),
      rest.first?.isJSONSpace != true
    else { return }
    scheme = Self.string(name).asciiLowercased
    encodedFragment = Self.cut(&rest, at: "#")
    encodedQuery = Self.cut(&rest, at: "?")
    if rest.starts(with: "//".utf8) {
      let authority = rest.dropFirst(2).prefix { $0 != UInt8(ascii: "/") }
      split(authority: authority)
      rest = rest[authority.endIndex...]
    }
    encodedPath = Self.string(rest)
  }

  private mutating func split(authority: Slice<Bytes>) {
    var rest = authority
    if let at = rest.lastIndex(of: UInt8(ascii: "@")) {
      user = Self.string(rest[..<at].prefix { $0 != UInt8(ascii: ":") }).percentDecoded
      rest = rest[(at + 1)...]
    }
    if let colon = rest.lastIndex(of: UInt8(ascii: ":")),
      rest[(colon + 1)...].allSatisfy(\.isASCIIDigit)
    {
      port = Int(Self.string(rest[(colon + 1)...]))
      if port != nil || colon + 1 == rest.endIndex { rest = rest[..<colon] }
    }
    if rest.first == UInt8(ascii: "["), rest.last == UInt8(ascii: "]") {
      rest = rest.dropFirst().dropLast()
    }
    if !rest.isEmpty { host = Self.string(rest).percentDecoded.lowercased() }
  }

  /// Removes and returns what follows the first `separator`.
  private static func cut(_ bytes: inout Slice<Bytes>, at separator: Unicode.Scalar) -> String? {
    guard let index = bytes.firstIndex(of: UInt8(ascii: separator)) else { return nil }
    defer { bytes = bytes[..<index] }
    return string(bytes[(index + 1)...])
  }

  private static func string(_ bytes: Slice<Bytes>) -> String {
    String(decoding: Bytes(rebasing: bytes), as: UTF8.self)
  }
}

extension String {
  /// A stray `%` stays, and so does the whole text if decoding would not give UTF-8.
  package var percentDecoded: String {
    guard utf8.contains(UInt8(ascii: "%")) else { return self }
    var rest = Array(utf8)[...]
    var decoded: [UInt8] = []
    while let byte = rest.popFirst() {
      guard byte == UInt8(ascii: "%"), let high = rest.first?.hexValue,
        let low = rest.dropFirst().first?.hexValue
      else {
        decoded.append(byte)
        continue
      }
      decoded.append(high << 4 | low)
      rest.removeFirst(2)
    }
    return String(validating: decoded, as: UTF8.self) ?? self
  }
}

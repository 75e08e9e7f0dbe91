/// A target content identifier, taken apart if it is a URL.
///
/// Foundation's `URL` refuses or rewrites text that iPadOS passes on as it is, and differs between
/// platforms, so this splits the text itself. Parts are percent-decoded after splitting.
package struct Identifier: Sendable {
  /// The names by which Lua and key paths know its parts.
  package enum Field: String, Sendable, CaseIterable {
    case text, scheme, host, user, port, path, fragment, segments, query, raw

    package init?(rawValue: String) {
      guard let index = fieldNames.firstIndex(withBytesOf: rawValue) else { return nil }
      self = Self.allCases[index]
    }
  }

  package static let fieldNames = Field.allCases.map(\.rawValue)
  /// The keys of `raw`.
  package static let rawFieldNames = ["path", "query", "fragment"]

  package let text: String
  package let layout: IdentifierLayout

  package init(_ text: String) {
    self.text = text
    layout = text.withBytes { IdentifierLayout($0) }
  }

  init(_ text: String, layout: IdentifierLayout) { (self.text, self.layout) = (text, layout) }

  package var scheme: String? { string(.scheme) }
  package var host: String? { string(.host) }
  package var user: String? { substring(text.withBytes(layout.user))?.percentDecoded }
  package var port: Int? {
    text.withBytes { layout.port(in: $0).map($0.part)?.decimalValue }
  }
  package var path: String? { string(.path) }
  package var fragment: String? { string(.fragment) }

  /// The path, query and fragment as they were written. The path is nil for text that is no URL.
  package var encodedPath: String? { substring(isURL ? layout.path : nil) }
  package var encodedQuery: String? { substring(text.withBytes(layout.query)) }
  package var encodedFragment: String? { substring(text.withBytes(layout.fragment)) }

  package var isURL: Bool { layout.scheme != nil }
  package var isWebURL: Bool { text.isWebURL }
  package var isFileURL: Bool { scheme == "file" }

  package var segments: [String] {
    text.withBytes { bytes in
      var (segments, position) = ([String](), layout.path.lowerBound)
      while let range = layout.segment(from: position, in: bytes) {
        segments.append(layout.withSegment(at: range, in: bytes, String.init(utf8:)))
        position = range.upperBound
      }
      return segments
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

  package subscript(field: Field) -> JSONValue {
    switch field {
    case .text: .string(text)
    case .scheme: JSONValue(scheme)
    case .host: JSONValue(host)
    case .user: JSONValue(user)
    case .port: JSONValue(port)
    case .path: JSONValue(path)
    case .fragment: JSONValue(fragment)
    case .segments: JSONValue(segments)
    case .query: .object(query)
    case .raw:
      .compact([
        "path": JSONValue(encodedPath), "query": JSONValue(encodedQuery),
        "fragment": JSONValue(encodedFragment),
      ])
    }
  }

  /// The field that Lua and predicates know as `name`; nil if there is none.
  package subscript(name: String) -> JSONValue? { Field(rawValue: name).map { self[$0] } }

  /// Every field but `raw`, which is read by name only: this can become part of a rule's data.
  package var json: JSONValue {
    let fields = Field.allCases.filter { $0 != .raw }
    return .object(JSONObject(unique: fields.map { ($0.rawValue, self[$0]) }))
  }

  package func string(_ part: IdentifierLayout.Part) -> String? {
    text.withBytes { layout.string(part, in: $0) }
  }

  private func substring(_ range: Range<Int>?) -> String? {
    range.map { range in text.withBytes { String(utf8: $0.part(range)) } }
  }
}

extension String {
  /// Whether this is an `http` or `https` URL. Only the scheme is read.
  package var isWebURL: Bool {
    withBytes { bytes in
      guard bytes.first?.asciiLowercased == UInt8(ascii: "h"),
        let length = IdentifierLayout.schemeLength(in: bytes), length == 4 || length == 5
      else { return false }
      return zip(bytes[..<length], "https".utf8).allSatisfy { $0.asciiLowercased == $1 }
    }
  }

  /// A stray `%` stays, and so does the whole text if decoding would not give UTF-8.
  package var percentDecoded: String {
    guard withBytes({ $0.contains(.percent) }) else { return self }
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

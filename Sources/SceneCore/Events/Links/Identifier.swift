/// A target content identifier, taken apart if it is a URL.
///
/// Its parts are in one normal form, so that a rule treats every spelling of a link alike: they are
/// percent-decoded after splitting, the host is in lower case and Unicode with no last dot, and `.`
/// and `..` segments are resolved. Foundation's `URL` refuses text that iPadOS passes on as a
/// target, and differs between systems, so this splits the text itself.
package struct Identifier: Sendable {
  /// The names by which Lua and key paths know its parts.
  package enum Field: String, Sendable, CaseIterable {
    case text, scheme, host, user, port, path, fragment, segments, query, raw, wrapped
    case queryAll = "query_all"
  }

  /// The parts that are one string each.
  package enum Part: Sendable, Hashable {
    case text, scheme, host, path, fragment
    case segment(Int)

    /// Its place among an identifier's ranges, if it has one.
    var placeOfRange: Int? {
      switch self {
      case .scheme: 0
      case .host: 1
      case .segment(let index): (0..<Int.max - 2).contains(index) ? index + 2 : nil
      case .text, .path, .fragment: nil
      }
    }
  }

  package static let fieldNames = Field.allCases.map(\.rawValue)
  /// The keys of `raw`.
  package static let rawFieldNames = ["path", "query", "fragment"]

  /// The scheme, host and segments one after another, of a link that does not spell them plainly.
  private final class NormalForm: Sendable {
    let text: String
    let ranges: [Range<Int>?]

    init(text: String, ranges: [Range<Int>?]) {
      self.text = text
      self.ranges = ranges
    }
  }

  package let text: String
  /// Nil for most links, whose parts are then found in `text` with no string made for each.
  private var normalForm: NormalForm?
  /// Where those parts lie in `text`. It has none if there is a normal form.
  private(set) var plain = PlainLink()
  /// Whether the host or a segment would lead out of a folder, if an app used it in a file's path.
  package private(set) var hasUnsafePart = false
  /// Whether `+` in the query is a space, as a web form writes it.
  private let plusIsSpace: Bool

  package init(_ text: String) { self.init(text, plusIsSpace: false) }

  @inline(__always) package init(_ text: consuming String, plusIsSpace: Bool) {
    self.plusIsSpace = plusIsSpace
    let plain = text.withBytes(PlainLink.init)
    self.text = text
    if let plain { self.plain = plain } else { normalize() }
  }

  @inline(never) private mutating func normalize() {
    let layout = layout
    var normal = ""
    func add(_ part: String) -> Range<Int> {
      let start = normal.utf8.count
      normal += part
      return start..<normal.utf8.count
    }
    let host = layout.host.map { text.part($0).percentDecoded.unicodeDomain }
    let segments = text.part(layout.path).resolvedSegments.filter { !$0.isEmpty }
      .map(\.percentDecoded)
    let parts = [layout.scheme.map { text.part($0).asciiLowercased }, host] + segments
    let ranges = parts.map { $0.map(add) }
    normalForm = NormalForm(text: normal, ranges: ranges)
    hasUnsafePart = host?.leavesFolder == true || segments.contains(where: \.leavesFolder)
  }

  /// Where the scheme, the host or a segment lies in the bytes of ``withNormalBytes(_:)``.
  @inline(__always) func range(of part: Part) -> Range<Int>? {
    guard let place = part.placeOfRange else { return nil }
    guard let normalForm else { return plain[place] }
    return place < normalForm.ranges.count ? normalForm.ranges[place] : nil
  }

  @inline(__always) func withNormalBytes<Result>(_ body: (Bytes) -> Result) -> Result {
    if let normalForm { normalForm.text.withBytes(body) } else { text.withBytes(body) }
  }

  @inline(__always) private func text(of part: Part) -> String? {
    range(of: part).map { range in withNormalBytes { $0.text(range) } }
  }

  /// Few rules read the other parts, so they are found only when they are asked for.
  private var layout: URLLayout { URLLayout(of: text) }

  /// Nil for text that is no URL.
  package var scheme: String? { string(.scheme) }
  package var host: String? { string(.host) }
  /// The non-empty parts of the path, or of a text that is no URL.
  package var segments: [String] { (0..<segmentCount).compactMap { string(.segment($0)) } }

  package var isURL: Bool { range(of: .scheme) != nil }
  package var isWebURL: Bool { scheme == "https" || scheme == "http" }
  package var isFileURL: Bool { scheme == "file" }

  package var user: String? { substring(layout.user)?.percentDecoded }
  package var port: Int? { substring(layout.port)?.decimalValue }
  package var path: String? { isURL ? resolvedPath.percentDecoded : nil }
  package var fragment: String? { encodedFragment?.percentDecoded }

  /// The first value for each name.
  package var query: JSONObject {
    var seen = ByteTable()
    return JSONObject(
      unique: queryItems.filter { seen.insert($0.name, value: 0) == nil }.map { ($0, .string($1)) })
  }

  /// Every value for each name.
  private var queryAll: JSONObject {
    var places = ByteTable()
    var lists: [(name: String, values: [String])] = []
    for (name, value) in queryItems {
      if let place = places.insert(name, value: lists.count) {
        lists[place].values.append(value)
      } else {
        lists.append((name, [value]))
      }
    }
    return JSONObject(unique: lists.map { ($0, JSONValue($1)) })
  }

  func queryItem(_ name: String) -> String? {
    encodedQueryItems.first { decoding($0.name).hasSameBytes(as: name) }.map { decoding($0.value) }
  }

  private var queryItems: [(name: String, value: String)] {
    encodedQueryItems.map { (decoding($0), decoding($1)) }
  }

  private func decoding(_ text: String) -> String {
    (plusIsSpace ? text.pieces(between: "+").joined(separator: " ") : text).percentDecoded
  }

  /// A link whose path and query, or whose query alone, is this one's fragment.
  func fragmentAsLink(isItems: Bool) -> Identifier {
    Identifier((isItems ? "/?" : "/") + (encodedFragment ?? ""), plusIsSpace: plusIsSpace)
  }

  /// The link that follows the app's own scheme, as in `shop://https://example.com/p/7`.
  private var wrapped: String? {
    let layout = layout
    guard let scheme = layout.scheme, !isWebURL else { return nil }
    let rest = text.part((layout.authority?.lowerBound ?? scheme.upperBound + 1)..<text.utf8.count)
    let (head, tail) = rest.cut(at: "/")
    let start = head.asciiLowercased
    if start.hasPrefix("https%3a%2f%2f") || start.hasPrefix("http%3a%2f%2f") {
      return rest.percentDecoded
    }
    guard let tail, tail.utf8.first == .slash else { return nil }
    // Some browsers drop the colon, which looks like that of an empty port.
    if start == "https" || start == "http" { return "\(head):/\(tail)" }
    return head.withBytes(URLLayout.schemeLength) == head.utf8.count - 1 ? rest : nil
  }

  /// Whether some part may have `..` in it once it is decoded.
  var hasTwoDots: Bool {
    text.withBytes { bytes in
      bytes.indices.dropFirst().contains { index in
        bytes[index - 1] == .dot && bytes[index] == .dot
          || bytes[index - 1] == UInt8(ascii: "2")
            && bytes[index].asciiLowercased == UInt8(ascii: "e") && index > 1
            && bytes[index - 2] == .percent
      }
    }
  }

  /// The host with its letters as they were written, since in an app's own scheme it may be a code.
  package var hostAsWritten: String? {
    guard normalForm != nil, !isWebURL, let written = substring(layout.host),
      !written.isInternationalDomain
    else { return host }
    return written.percentDecoded.withoutLastDot
  }

  /// The segments from `index` on, with the slashes between them, and still percent-encoded.
  package func rest(from index: Int) -> String {
    let all = text.part(layout.path).resolvedSegments
    let filled = all.indices.filter { !all[$0].isEmpty }
    guard index < filled.count else { return "" }
    return all[filled[index]...filled[filled.count - 1]].joined(separator: "/").withUsualEscapes
  }

  // MARK: As written

  /// The path is nil for text that is no URL.
  package var encodedPath: String? { substring(isURL ? layout.path : nil) }
  package var encodedQuery: String? { substring(layout.query) }
  package var encodedFragment: String? { substring(layout.fragment) }

  /// Every item in order, not yet decoded. One without `=` has the empty value.
  package var encodedQueryItems: [(name: String, value: String)] {
    (encodedQuery ?? "").pieces(between: "&").filter { !$0.isEmpty }.map { item in
      let (name, value) = item.cut(at: "=")
      return (name, value ?? "")
    }
  }

  private func substring(_ range: Range<Int>?) -> String? { range.map(text.part) }

  // MARK: Other spellings

  private var resolvedPath: String {
    let path = text.part(layout.path)
    return normalForm == nil ? path : path.resolvedSegments.joined(separator: "/")
  }

  /// This link with `.` and `..` resolved, and otherwise as it was written.
  var withResolvedPath: String {
    let path = layout.path
    return text.part(0..<path.lowerBound) + resolvedPath
      + text.part(path.upperBound..<text.utf8.count)
  }

  /// One text for all the spellings of this link.
  package var normalText: String {
    let path = segments.map { $0.percentEncoded(as: .segment) }.joined(separator: "/")
    guard let scheme else { return path }
    var normal = isWebURL ? "https:" : "\(scheme):"
    if let host = hostAsWritten {
      let user = user.map { $0.percentEncoded(as: .value) + "@" } ?? ""
      let isUsualPort = port == nil || isWebURL && port == (scheme == "http" ? 80 : 443)
      normal += "//\(user)\(host.punycoded.percentEncoded(as: .host))"
      if !isUsualPort, let port { normal += ":\(port)" }
    }
    normal += "/\(path)"
    let items = encodedQueryItems.map { item in
      [item.name, item.value].map { $0.percentDecoded.percentEncoded(as: .queryItem) }
        .joined(separator: "=")
    }
    if !items.isEmpty { normal += "?" + items.joined(separator: "&") }
    if let fragment, !fragment.isEmpty { normal += "#" + fragment.percentEncoded(as: .query) }
    return normal
  }

  // MARK: Reading by name

  package func string(_ part: Part) -> String? {
    switch part {
    case .text: text
    case .path: path
    case .fragment: fragment
    case .scheme, .host, .segment: text(of: part)
    }
  }

  var segmentCount: Int { (normalForm?.ranges.count ?? plain.partCount) - 2 }

  @inline(__always) func segment(_ index: Int) -> String? { text(of: .segment(index)) }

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
    case .queryAll: .object(queryAll)
    case .wrapped: JSONValue(wrapped)
    case .raw:
      .compact([
        "path": JSONValue(encodedPath), "query": JSONValue(encodedQuery),
        "fragment": JSONValue(encodedFragment),
      ])
    }
  }

  /// The field that Lua and predicates know as `name`; nil if there is none.
  package subscript(name: String) -> JSONValue? { Field(rawValue: name).map { self[$0] } }

  /// The fields that repeat others, and so are read by name only.
  package static let furtherFields: [Field] = [.raw, .wrapped, .queryAll]

  /// The other fields, which can become part of a rule's data.
  package var json: JSONValue {
    let fields = Field.allCases.filter { !Self.furtherFields.contains($0) }
    return .object(JSONObject(unique: fields.map { ($0.rawValue, self[$0]) }))
  }
}

extension String {
  fileprivate func part(_ range: Range<Int>) -> String { withBytes { $0.text(range) } }

  /// What lies between this path's slashes, still encoded, once `.` and `..` are resolved as in
  /// RFC 3986.
  fileprivate var resolvedSegments: [String] {
    var written = pieces(between: "/")[...]
    let root = written.count > 1 && written.first == "" ? [written.removeFirst()] : []
    var resolved: [String] = []
    while let segment = written.popFirst() {
      let dots = segment.utf8.count <= "%2E%2E".utf8.count ? segment.percentDecoded : segment
      if dots == ".." { _ = resolved.popLast() }
      if dots != "." && dots != ".." {
        resolved.append(segment)
      } else if written.isEmpty {
        resolved.append("")
      }
    }
    return root + resolved
  }

  /// Whether this is `.`, or has `..` between slashes or at an end.
  package var leavesFolder: Bool { self == "." || pieces(between: "/").contains("..") }
}

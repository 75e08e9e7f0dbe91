extension Diagnostic.Code {
  package static let routeSyntax = Self("route-syntax")
}

/// Reads a route's pattern. Each error has a caret, and names the form to use.
struct RouteParser {
  private typealias Piece = Slice<Bytes>

  private static let greatestSize = 4096

  private let text: String
  private let bytes: Bytes
  /// Those captured so far. The last is apart, so that a lone one needs no list.
  private var names: (last: String?, earlier: [String]) = (nil, [])

  static func parse(_ text: String, after previous: RoutePattern?) throws(Diagnostic)
    -> RoutePattern
  {
    try Optional(text).withBytes { bytes throws(Diagnostic) in
      var parser = RouteParser(text: text, bytes: bytes ?? Bytes(start: nil, count: 0))
      return try parser.parse(after: previous)
    }
  }

  private init(text: String, bytes: Bytes) {
    self.text = text
    self.bytes = bytes
  }

  @_optimize(speed) private mutating func parse(after previous: RoutePattern?) throws(Diagnostic)
    -> RoutePattern
  {
    guard bytes.count <= Self.greatestSize else {
      throw Diagnostic(
        .limitExceeded, "the fixed limit of 4 KiB for a route's pattern was exceeded",
        help: "test a long list of values with `IN` in the rule's `when`")
    }
    let hash = bytes.index(of: UInt8(ascii: "#"), from: 0) ?? bytes.count
    var (path, query) = Self.split(bytes[..<hash])
    var shared: RoutePattern.Head?
    if let previous { shared = Self.head(&path, sharedWith: previous) }
    let head = if let shared { shared } else { try head(&path) }
    let (segments, rest) = try self.path(path)
    return RoutePattern(
      head: head, segments: segments, rest: rest, query: try items(query),
      fragment: hash == bytes.count ? nil : try fragment(bytes[(hash + 1)...]), source: text)
  }

  /// What comes before the first `?`, and what follows it.
  private static func split(_ piece: Piece) -> (path: Piece, query: Piece?) {
    guard let mark = piece.firstIndex(of: UInt8(ascii: "?")) else { return (piece, nil) }
    return (piece[..<mark], piece[(mark + 1)...])
  }

  @_optimize(speed) private mutating func path(_ whole: Piece) throws(Diagnostic) -> (
    [RoutePattern.Segment], rest: String?
  ) {
    var path = whole
    var segments: [RoutePattern.Segment] = []
    var rest: (name: String, start: Int)?
    segments.reserveCapacity(3)
    while let start = path.firstIndex(where: { $0 != .slash }) {
      let piece = path[start...].prefix { $0 != .slash }
      path = path[piece.endIndex...]
      if let rest {
        throw error(
          "`*\(rest.name)` takes all the segments that remain, so it must come last",
          at: rest.start, help: "write `:\(rest.name)` for one segment")
      }
      if piece.starts(with: "*") {
        rest = (try restName(piece), piece.startIndex)
      } else {
        segments.append(try segment(piece))
      }
    }
    return (segments, rest?.name)
  }

  private mutating func items(_ query: Piece?) throws(Diagnostic) -> [RoutePattern.Item] {
    var items: [RoutePattern.Item] = []
    for piece in query?.split(separator: UInt8(ascii: "&"), omittingEmptySubsequences: false) ?? []
    {
      let sign = piece.firstIndex(of: UInt8(ascii: "=")) ?? piece.endIndex
      guard sign > piece.startIndex, piece[..<sign].firstIndex(ofAny: ":*/?#") == nil else {
        throw error(
          "a query item needs a name here", at: piece.startIndex,
          help: "write `?name=:value`; for an optional segment, give `route` a list of two patterns"
        )
      }
      let name = try literal(piece[..<sign])
      guard !items.contains(where: { $0.name == name }) else {
        throw error(
          "the query has \(name.quoted) twice", at: piece.startIndex,
          help: "read every value of a name from `identifier.query_all`")
      }
      items.append(
        .init(name: name, value: sign == piece.endIndex ? nil : try segment(piece[(sign + 1)...])))
    }
    return items
  }

  private mutating func fragment(_ piece: Piece) throws(Diagnostic) -> RoutePattern.Fragment {
    if piece.isEmpty || piece.contains(UInt8(ascii: "#")) {
      throw error(
        "a route may have one `#`, with something after it", at: piece.startIndex - 1,
        help: "write `#/doc/:id` or `#name=:value`")
    }
    let (path, query) = Self.split(piece)
    guard piece.first == .slash || !path.contains(UInt8(ascii: "=")) else {
      return .init(
        form: .items, pattern: RoutePattern(head: .anyTarget, segments: [], query: try items(piece))
      )
    }
    let (segments, rest) = try self.path(path)
    return .init(
      form: piece.first == .slash ? .path : .anchor,
      pattern: RoutePattern(
        head: .anyTarget, segments: segments, rest: rest, query: try items(query)))
  }

  /// Takes the scheme and host off the front of `rest`, if `other` starts with the very same.
  @_optimize(speed)
  private static func head(_ rest: inout Piece, sharedWith other: RoutePattern) -> RoutePattern
    .Head?
  {
    guard case .hosted(_, .oneOf) = other.head, let slash = rest.firstIndex(of: .slash),
      slash + 2 < rest.endIndex, let end = rest[(slash + 2)...].firstIndex(of: .slash),
      other.text.withBytes({ [rest] in $0.hasPrefix(Bytes(rebasing: rest[...end])) })
    else { return nil }
    rest = rest[end...]
    return other.head
  }

  /// Takes the scheme and host off the front of `rest`.
  @_optimize(speed) private mutating func head(_ rest: inout Piece) throws(Diagnostic)
    -> RoutePattern.Head
  {
    if rest.first == .slash { return .anyTarget }
    guard let colon = rest.firstIndex(ofAny: ":/"), rest[colon] != .slash, colon > 0 else {
      throw error(
        "a route starts with `scheme://host`, `scheme:/` or `/`", at: 0,
        help: "write one such as `notes://doc/:id`, or `/doc/:id` for the path of any target")
    }
    let scheme = try scheme(rest[..<colon])
    rest = rest[(colon + 1)...]
    guard rest.first == .slash else {
      throw error(
        "a `/` must follow the scheme", at: colon + 1,
        help: "write `\(scheme.format):/…` for URLs with no host, even those with no slash")
    }
    guard rest.dropFirst().first == .slash else { return .hostless(scheme) }
    let authority = rest.dropFirst(2).prefix { $0 != .slash }
    rest = rest[authority.endIndex...]
    return authority.isEmpty ? .hostless(scheme) : .hosted(scheme, try host(authority))
  }

  private func scheme(_ piece: Piece) throws(Diagnostic) -> RoutePattern.Scheme {
    if piece.allSatisfy(\.isASCIILowercase) { return .oneOf([piece.text]) }
    if piece.count == 1, piece.starts(with: "*") { return .any }
    let options = piece.starts(with: "<") ? try choices(piece) : [piece]
    for option in options {
      let isLetterFirst = option.first?.isASCIILetter == true
      let stray = isLetterFirst ? option.firstIndex { !$0.isInScheme } : option.startIndex
      guard let index = stray else { continue }
      throw error(
        "\(option.text.quoted) is no URL scheme", at: index,
        help: "write a name such as `notes`, a choice such as `<http|https>`, or `*`")
    }
    return .oneOf(options.map(\.text.asciiLowercased))
  }

  private mutating func host(_ piece: Piece) throws(Diagnostic) -> RoutePattern.Host {
    if piece.allSatisfy({ $0.isASCIILowercase || $0.isASCIIDigit }) { return .oneOf([piece.text]) }
    if let at = piece.firstIndex(ofAny: "@") {
      throw error(
        "a route cannot have a user: it plays no part", at: at,
        help: "leave it out, and test `identifier.user` in `when`")
    }
    if let colon = piece.lastIndex(of: UInt8(ascii: ":")),
      colon > piece.startIndex || piece.count > 1,
      piece[(colon + 1)...].allSatisfy({ $0.isASCIIDigit || $0 == UInt8(ascii: "*") })
    {
      throw error(
        "a route cannot have a port: it plays no part", at: colon,
        help: "leave it out, and test `identifier.port` in `when`")
    }
    func hosts(_ pieces: [Piece]) throws(Diagnostic) -> [String] {
      try pieces.map { piece throws(Diagnostic) in try hostName(piece) }
    }
    if piece.starts(with: ":") {
      let (name, type) = try wholeCapture(piece)
      return .capture(name, among: type.isEmpty ? nil : try hosts(choices(type)))
    }
    if piece.count == 1, piece.starts(with: "*") { return .any }
    if piece.count > 2, piece.starts(with: "*.".utf8) {
      return .subdomain(of: try hostName(piece.dropFirst(2)))
    }
    return .oneOf(try hosts(piece.starts(with: "<") ? choices(piece) : [piece]))
  }

  private func hostName(_ piece: Piece) throws(Diagnostic) -> String {
    if piece.count > 2, piece.starts(with: "["), piece.last == UInt8(ascii: "]") {
      return piece.dropFirst().dropLast().text.lowercased()
    }
    if let index = piece.firstIndex(ofAny: ":*<>{}| ") {
      throw error(
        "\(piece[index...index].text.quoted) cannot stand inside a host", at: index,
        help: "a host is a name, `<a|b>`, `*`, `*.example.com`, `:name` or `:name<a|b>`")
    }
    return piece.text.percentDecoded.unicodeDomain
  }

  @_optimize(speed) private mutating func segment(_ piece: Piece) throws(Diagnostic)
    -> RoutePattern.Segment
  {
    guard let colon = piece.firstIndex(ofAny: ":") else { return .literal(try literal(piece)) }
    let prefix = try literal(piece[..<colon])
    let (name, after) = try capture(piece[colon...])
    let end =
      after.starts(with: "<")
      ? after.firstIndex(ofAny: ">").map { $0 + 1 } ?? after.endIndex : after.startIndex
    let constraint = try constraint(after[..<end])
    if let second = after[end...].firstIndex(ofAny: ":") {
      throw error(
        "a segment may have only one capture", at: second,
        help: "capture the whole of it; for the character itself, write `%3A`")
    }
    let suffix = try literal(after[end...])
    return prefix.isEmpty && suffix.isEmpty
      ? .capture(name, constraint) : .affixed(name, constraint, prefix: prefix, suffix: suffix)
  }

  private func constraint(_ type: Piece) throws(Diagnostic) -> RoutePattern.Constraint {
    switch type.text {
    case "": .text
    case "<int>": .integer
    case "<uuid>": .uuid
    default: .oneOf(try choices(type).map(literal))
    }
  }

  private func literal(_ piece: Piece) throws(Diagnostic) -> String {
    guard piece.firstIndex(ofAny: ":*<>{}%") != nil else { return piece.text }
    guard let index = piece.firstIndex(ofAny: ":*<>{}") else { return piece.text.percentDecoded }
    let isType = piece[index] == UInt8(ascii: "<") || piece[index] == UInt8(ascii: ">")
    let form =
      isType
      ? "a type follows a capture's name, as in `:id<int>` or `:tab<a|b>`"
      : "a capture is written as in `/:id`, `/@:user` or `/*rest`"
    throw error(
      "\(piece[index...index].text.quoted) cannot stand inside a segment", at: index,
      help: "\(form); for the character itself, write "
        + "`%\(String(piece[index], radix: 16, uppercase: true))`")
  }

  private mutating func restName(_ piece: Piece) throws(Diagnostic) -> String {
    let (name, type) = try wholeCapture(piece)
    guard type.isEmpty else {
      throw error(
        "`*\(name)` cannot have a type", at: type.startIndex,
        help: "write `:\(name)\(type.text)` for one segment")
    }
    return name
  }

  /// Reads a capture with no text round it, and gives what follows from a `<` on.
  private mutating func wholeCapture(_ piece: Piece) throws(Diagnostic) -> (
    name: String, type: Piece
  ) {
    let (name, type) = try capture(piece)
    guard type.isEmpty || type.starts(with: "<") else {
      throw error(
        "no text can follow this capture, and its name has only letters, digits and `_`",
        at: type.startIndex,
        help: "write `\(piece.prefix(1).text)\(name)` alone, and test the rest in `when`")
    }
    return (name, type)
  }

  /// Reads `:name` or `*name`, and gives what follows.
  private mutating func capture(_ piece: Piece) throws(Diagnostic) -> (name: String, after: Piece) {
    let word = piece.dropFirst().prefix(while: \.isInName)
    guard word.first?.isASCIIDigit == false else {
      throw error(
        "`\(piece.prefix(1).text)` needs a name that starts with a letter", at: word.startIndex,
        help:
          "write `:name` for one segment, or `*name` for all that remain; for a colon, write `%3A`")
    }
    let name = word.text
    guard name != names.last, !names.earlier.contains(name) else {
      throw error(
        "the name \(name.quoted) is captured twice", at: word.startIndex,
        help: "give each capture a name of its own")
    }
    if let last = names.last { names.earlier.append(last) }
    names.last = name
    return (name, piece[word.endIndex...])
  }

  /// Reads `<a|b>`.
  private func choices(_ piece: Piece) throws(Diagnostic) -> [Piece] {
    guard let end = piece.firstIndex(ofAny: ">") else {
      throw error(
        "this `<` is never closed", at: piece.startIndex,
        help: "write `<a|b>`; each choice is one segment, with no `/`")
    }
    guard end + 1 == piece.endIndex else {
      throw error("nothing can follow `>`", at: end + 1, help: "put a `/` after it")
    }
    let options = piece[..<end].dropFirst().split(
      separator: UInt8(ascii: "|"), omittingEmptySubsequences: false)
    if let empty = options.first(where: \.isEmpty) {
      throw error(
        "a choice cannot be empty", at: empty.startIndex,
        help: "for an optional segment, give `route` a list of two patterns")
    }
    guard options.count > 1 else {
      throw error(
        "\(piece.text.quoted) is no type here", at: piece.startIndex + 1,
        help: "write `:name` for any text, `:name<int>` for digits, `:name<uuid>` for a UUID, "
          + "or `<a|b>` for a choice of two or more")
    }
    return options
  }

  private func error(_ message: String, at offset: Int, help: String) -> Diagnostic {
    let caret = bytes[..<offset].count { !$0.isUTF8Continuation }
    return Diagnostic(
      .routeSyntax, message, help: help, excerpt: Diagnostic.Excerpt(text: text, caret: caret))
  }
}

extension Slice<Bytes> {
  fileprivate var text: String {
    isEmpty ? "" : String(decoding: Bytes(rebasing: self), as: UTF8.self)
  }

  fileprivate func starts(with sign: Unicode.Scalar) -> Bool { first == UInt8(ascii: sign) }

  /// No sign is a letter or a digit.
  @_optimize(speed) @inline(never) fileprivate func firstIndex(ofAny signs: StaticString) -> Int? {
    let signs = Bytes(start: signs.utf8Start, count: signs.utf8CodeUnitCount)
    return firstIndex { !$0.isASCIILetter && !$0.isASCIIDigit && signs.contains($0) }
  }
}

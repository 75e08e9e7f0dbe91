import Foundation

// All but plain ASCII is percent-encoded, so equal texts mean equal bytes.
extension RoutePattern {
  /// Text that parses back to the same pattern.
  package var format: String {
    let start =
      switch head {
      case .anyTarget: ""
      case .hostless(let scheme): "\(scheme.format):"
      case .hosted(let scheme, let host): "\(scheme.format)://\(host.format)"
      }
    return written(after: start, segment: \.format, rest: { "*\($0)" }) ?? ""
  }

  /// A target that it matches.
  package var example: String {
    let hostName: String? =
      switch host {
      case nil: nil
      case .any, .capture(_, nil): "example.com"
      case .oneOf(let names), .capture(_, let names?): Self.escaped(names[0])
      case .subdomain(let domain): "www.\(Self.escaped(domain))"
      }
    let start = "\(scheme?.names?.first ?? "app"):\(hostName.map { "//\($0)" } ?? "")"
    return written(after: start, segment: { $0.link { $1.example } }, rest: { _ in "" }) ?? ""
  }

  /// The link with these values, which is only a path if the pattern is. Nil if a value is missing,
  /// or the pattern leaves its scheme or host open.
  ///
  /// - Parameters:
  ///   - items: Further query items.
  ///   - value: The decoded text for a capture.
  package func link(adding items: [(name: String, value: String)], value: (String) -> String?)
    -> String?
  {
    var start = ""
    if let scheme {
      guard let name = scheme.names?.first else { return nil }
      start = "\(name):"
    }
    switch host {
    case nil: break
    case .any, .subdomain: return nil
    case .oneOf(let names):
      start += "//\(names[0].ipv6Literal ?? names[0].asHost)"
    case .capture(let name, _):
      guard let text = value(name) else { return nil }
      start += "//\(text.asHost)"
    }
    // Apps and sites test a link's text, so it keeps the slashes that its author wrote.
    let path = text.prefix { $0 != "?" && $0 != "#" }
    if scheme != nil, host == nil, path.contains(":///") { start += "//" }
    return written(
      after: start, endsInSlash: path.hasSuffix("/"),
      adding: items.map { "\($0.percentEncoded(as: .value))=\($1.percentEncoded(as: .value))" },
      segment: { $0.link { name, _ in value(name) } },
      rest: {
        (value($0) ?? "").pieces(between: "/").map { $0.percentEncoded(as: .value) }.joined(
          separator: "/")
      })
  }

  private func written(
    after start: String, endsInSlash: Bool = false, adding more: [String] = [],
    segment: (Segment) -> String?,
    rest restText: (String) -> String
  ) -> String? {
    let parts = segments.compactMap(segment)
    let items = query.compactMap { item -> String? in
      guard let value = item.value else { return Self.escaped(item.name) }
      return segment(value).map { "\(Self.escaped(item.name))=\($0)" }
    }
    guard parts.count == segments.count, items.count == query.count else { return nil }
    let path = (parts + [rest.map(restText) ?? ""]).filter { !$0.isEmpty }.joined(separator: "/")
    // Sites write `/#/doc`, and a pattern with no host needs its slash.
    let needsSlash = !path.isEmpty || host == nil || fragment?.form == .path || endsInSlash
    var text = start + (needsSlash ? "/" : "") + path + (endsInSlash && !path.isEmpty ? "/" : "")
    if !items.isEmpty || !more.isEmpty { text += "?" + (items + more).joined(separator: "&") }
    guard let fragment else { return text }
    return fragment.pattern.written(after: "", segment: segment, rest: restText).map {
      "\(text)#\($0.dropFirst(fragment.form.impliedStart.count))"
    }
  }

  private static let literalPlace = String.URLPlace(allowing: "!$'(),;@")

  /// Literal text, as a pattern and a link both write it.
  package static func escaped(_ text: String) -> String {
    text.percentEncoded(as: literalPlace)
  }

  /// A lone choice is written twice, since `<word>` names a type.
  fileprivate static func choice(_ texts: [String]) -> String {
    "<\((texts.count == 1 ? texts + texts : texts).map(escaped).joined(separator: "|"))>"
  }
}

extension RoutePattern.Scheme {
  package var format: String {
    guard case .oneOf(let names) = self else { return "*" }
    return names.count == 1 ? names[0] : "<\(names.joined(separator: "|"))>"
  }
}

extension RoutePattern.Host {
  package var format: String {
    switch self {
    case .any: "*"
    case .oneOf(let names):
      names.count == 1 ? Self.escaped(names[0]) : RoutePattern.choice(names)
    case .subdomain(let domain): "*.\(Self.escaped(domain))"
    case .capture(let name, let names): ":\(name)\(names.map(RoutePattern.choice) ?? "")"
    }
  }

  /// An `@` would start a host after a user.
  private static func escaped(_ name: String) -> String {
    name.percentEncoded(as: .host).replacingOccurrences(of: "*", with: "%2A")
  }
}

extension RoutePattern.Segment {
  package var format: String {
    switch self {
    case .literal(let text): return RoutePattern.escaped(text)
    case .capture(let name, let constraint): return ":\(name)\(constraint.format)"
    case .affixed(let name, let constraint, let prefix, let suffix):
      var after = RoutePattern.escaped(suffix)
      // Otherwise its first letter would be read as part of the name.
      if constraint == .text, let first = after.utf8.first, first.isInName {
        after = "%" + String(first, radix: 16, uppercase: true) + after.dropFirst()
      }
      return "\(RoutePattern.escaped(prefix)):\(name)\(constraint.format)\(after)"
    }
  }

  /// As it stands in a link.
  fileprivate func link(_ value: (String, RoutePattern.Constraint) -> String?) -> String? {
    switch self {
    case .literal(let text): RoutePattern.escaped(text)
    case .capture(let name, let constraint): value(name, constraint)?.percentEncoded(as: .value)
    case .affixed(let name, let constraint, let prefix, let suffix):
      value(name, constraint).map {
        RoutePattern.escaped(prefix) + $0.percentEncoded(as: .value) + RoutePattern.escaped(suffix)
      }
    }
  }
}

extension RoutePattern.Constraint {
  fileprivate var format: String {
    switch self {
    case .text: ""
    case .integer: "<int>"
    case .uuid: "<uuid>"
    case .oneOf(let texts): RoutePattern.choice(texts)
    }
  }

  package var example: String {
    switch self {
    case .text, .integer: "1"
    case .uuid: "123e4567-e89b-42d3-a456-426614174000"
    case .oneOf(let texts): texts[0]
    }
  }
}

extension String {
  fileprivate var asHost: String { punycoded.percentEncoded(as: .value) }
}

extension UInt8 {
  /// Whether it may stand in a capture's name.
  package var isInName: Bool { isASCIILetter || isASCIIDigit || self == UInt8(ascii: "_") }
}

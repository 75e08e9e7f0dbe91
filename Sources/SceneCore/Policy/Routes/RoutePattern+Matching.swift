extension RoutePattern {
  /// The first part of a target that a pattern does not match.
  package enum Mismatch: Sendable, Hashable {
    case scheme
    /// The host differs, or only one of the two has one.
    case host
    /// The segment at this index, from 0, differs or is missing or is one too many.
    case segment(Int)
    /// The query item of this name differs or is missing.
    case item(String)
    case fragment
  }

  /// Nil if the pattern matches.
  @_optimize(speed) package func mismatch(with target: Identifier) -> Mismatch? {
    if let mismatch = target.withNormalBytes({ mismatch(with: target, in: $0) }) {
      return mismatch
    }
    for item in query {
      guard let value = target.queryItem(item.name), item.value?.matches(value) != false else {
        return .item(item.name)
      }
    }
    guard let fragment else { return nil }
    return fragment.pattern.mismatch(with: target.fragmentAsLink(isItems: fragment.form == .items))
      == nil ? nil : .fragment
  }

  @_optimize(speed) private func mismatch(with target: Identifier, in bytes: Bytes) -> Mismatch? {
    switch head {
    case .anyTarget: break
    case .hostless(let scheme):
      guard let range = target.range(of: .scheme), scheme.matches(bytes.part(range)) else {
        return .scheme
      }
      guard target.range(of: .host) == nil else { return .host }
    case .hosted(let scheme, let host):
      guard let range = target.range(of: .scheme), scheme.matches(bytes.part(range)) else {
        return .scheme
      }
      guard let range = target.range(of: .host), host.matches(bytes.part(range)) else {
        return .host
      }
    }
    for index in segments.indices {
      guard let range = target.range(of: .segment(index)),
        segments[index].matches(bytes.part(range))
      else { return .segment(index) }
    }
    let isTooLong = rest == nil && target.segmentCount > segments.count
    return isTooLong ? .segment(segments.count) : nil
  }

  /// The captures by name; nil if the pattern does not match.
  package func params(in target: Identifier) -> JSONObject? {
    mismatch(with: target) == nil ? captures.values(in: target) : nil
  }
}

extension RoutePattern.Scheme {
  /// The schemes that it matches; nil for any. A universal link may be written with `http`.
  package var names: [String]? {
    guard case .oneOf(let names) = self else { return nil }
    return names.contains("https") && !names.contains("http") ? names + ["http"] : names
  }

  package func matches(_ scheme: String) -> Bool { scheme.withBytes { matches($0) } }

  fileprivate func matches(_ scheme: Bytes) -> Bool {
    guard case .oneOf(let names) = self else { return true }
    return scheme.isAmong(names) || scheme.equals("http") && names.contains("https")
  }
}

extension RoutePattern.Host {
  package func matches(_ host: String) -> Bool { host.withBytes { matches($0) } }

  fileprivate func matches(_ host: Bytes) -> Bool {
    switch self {
    case .any, .capture(_, nil): true
    case .oneOf(let names), .capture(_, let names?): host.isAmong(names)
    case .subdomain(let domain):
      ".\(domain)".withBytes { host.count > $0.count && host.hasSuffix($0) }
    }
  }
}

extension RoutePattern.Segment {
  package func matches(_ segment: String) -> Bool { segment.withBytes { matches($0) } }

  fileprivate func matches(_ segment: Bytes) -> Bool {
    switch self {
    case .literal(let text): segment.equals(text)
    case .capture(_, let constraint): constraint.allows(segment)
    case .affixed(_, let constraint, let prefix, let suffix):
      segment.count > prefix.utf8.count + suffix.utf8.count
        && prefix.withBytes { segment.hasPrefix($0) }
        && suffix.withBytes { segment.hasSuffix($0) }
        && constraint.allows(segment.part(prefix.utf8.count..<segment.count - suffix.utf8.count))
    }
  }
}

extension RoutePattern.Constraint {
  fileprivate func allows(_ text: Bytes) -> Bool {
    switch self {
    case .text: true
    case .integer: text.decimalValue != nil
    case .uuid: text.isUUID
    case .oneOf(let texts): text.isAmong(texts)
    }
  }
}

extension RoutePattern.Capture.Source {
  /// The value in a target that the pattern matches.
  ///
  /// - Parameter decodesRest: Whether `*rest` is decoded like any other capture, as a screen's is.
  func value(in target: Identifier, decodesRest: Bool = false) -> JSONValue {
    switch self {
    case .host: return JSONValue(target.host)
    case .hostAsWritten: return JSONValue(target.hostAsWritten)
    case .segment(let index): return JSONValue(target.segment(index))
    case .integer(let index): return JSONValue(target.segment(index)?.decimalValue)
    case .rest(let index):
      let rest = target.rest(from: index)
      return .string(decodesRest ? rest.percentDecoded : rest)
    case .item(let name): return JSONValue(target.queryItem(name))
    case .inside(let whole, let constraint, let prefix, let suffix):
      guard let text = whole.value(in: target).string, text.utf8.count >= prefix + suffix else {
        return .null
      }
      let inner = text.withBytes { $0.text(prefix..<$0.count - suffix) }
      if constraint == .integer { return JSONValue(inner.decimalValue) }
      return .string(constraint == .uuid ? inner.asciiLowercased : inner)
    case .fragment(let inner, let isItems):
      return inner.value(in: target.fragmentAsLink(isItems: isItems), decodesRest: decodesRest)
    }
  }

  /// Whether it can be unsafe although no host or segment is.
  var readsMoreThanPath: Bool {
    switch self {
    case .host, .hostAsWritten, .segment, .integer, .rest: false
    case .item, .inside, .fragment: true
    }
  }

  fileprivate func leavesFolder(in target: Identifier) -> Bool {
    switch self {
    case .host, .hostAsWritten: target.hasUnsafePart && target.host?.leavesFolder == true
    case .segment(let index), .integer(let index):
      target.hasUnsafePart && target.segment(index)?.leavesFolder == true
    case .rest(let index):
      target.hasUnsafePart && target.segments.dropFirst(index).contains(where: \.leavesFolder)
    case .item, .inside, .fragment:
      target.hasTwoDots
        && value(in: target, decodesRest: true).string?.pieces(between: "/").contains("..") == true
    }
  }
}

extension [RoutePattern.Capture] {
  /// `params`, for a target that their pattern matches.
  package func values(in target: Identifier) -> JSONObject {
    JSONObject(members: map { .init(key: $0.name, value: $0.source.value(in: target)) })
  }

  /// The first that has `..` between slashes, which could lead an app out of a folder or an API.
  package func firstUnsafe(in target: Identifier) -> RoutePattern.Capture? {
    first { $0.source.leavesFolder(in: target) }
  }
}

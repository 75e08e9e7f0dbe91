/// One pattern of a rule's `route`, such as `notes://doc/:id<int>/comments/*rest`.
///
/// It never changes. Two are equal when they parse alike.
package final class RoutePattern: Sendable {
  /// What comes before the path.
  package enum Head: Sendable, Hashable {
    /// A leading `/`: any target, be it a URL or not.
    case anyTarget
    /// `scheme:/`.
    case hostless(Scheme)
    /// `scheme://host`.
    case hosted(Scheme, Host)
  }

  package enum Scheme: Sendable, Hashable {
    case any
    /// In lower case.
    case oneOf([String])
  }

  /// Its texts are in the normal form of `identifier.host`.
  package enum Host: Sendable, Hashable {
    case any
    case oneOf([String])
    /// `*.example.com`, without the `*.`.
    case subdomain(of: String)
    case capture(String, among: [String]?)
  }

  /// Its texts are decoded, as `identifier.segments` are.
  package enum Segment: Sendable, Hashable {
    case literal(String)
    case capture(String, Constraint)
    /// A capture with text before it, after it or both, as in `@:user` or `:id<int>.html`.
    indirect case affixed(String, Constraint, prefix: String, suffix: String)
  }

  /// A query item that must be there. Only the first of its name is looked at.
  package struct Item: Sendable, Hashable {
    package var name: String
    /// Nil if any value will do.
    package var value: Segment?

    package init(name: String, value: Segment?) {
      self.name = name
      self.value = value
    }
  }

  /// What follows `#`, as the pattern of a link of its own.
  package struct Fragment: Sendable, Hashable {
    package enum Form: Sendable {
      /// `#/doc/:id?tab=:tab`.
      case path
      /// `#comments`: the same, written with no slash.
      case anchor
      /// `#access_token=:token`.
      case items

      /// What goes before the fragment's text to make it a path and a query.
      package var impliedStart: String { self == .path ? "" : self == .anchor ? "/" : "/?" }
    }

    package var form: Form
    /// Its head is `anyTarget`.
    package var pattern: RoutePattern

    package init(form: Form, pattern: RoutePattern) {
      self.form = form
      self.pattern = pattern
    }
  }

  package enum Constraint: Sendable, Hashable {
    case text
    case integer
    case uuid
    case oneOf([String])
  }

  /// A name in `params`, and the part of the target that gives its value.
  package struct Capture: Sendable, Hashable {
    package enum Source: Sendable, Hashable {
      /// In lower case, as the choices of `:name<a|b>` are.
      case host
      case hostAsWritten
      /// The segment at this index, from 0, as a string or as a number.
      case segment(Int)
      case integer(Int)
      /// The segments from this index on.
      case rest(Int)
      /// The first query item of this name.
      case item(String)
      /// Another source's text, without so many bytes at either end, as its constraint reads it.
      indirect case inside(Source, Constraint, prefix: Int, suffix: Int)
      indirect case fragment(Source, isItems: Bool)
    }

    package let name: String
    package let source: Source
  }

  package let head: Head
  package let segments: [Segment]
  /// The name of a final `*name`.
  package let rest: String?
  package let query: [Item]
  package let fragment: Fragment?
  /// From left to right.
  package let captures: [Capture]
  /// As its author wrote it.
  private let source: String?

  @_optimize(speed) package init(
    head: Head, segments: [Segment], rest: String? = nil, query: [Item] = [],
    fragment: Fragment? = nil, source: String? = nil
  ) {
    self.head = head
    self.segments = segments
    self.rest = rest
    self.query = query
    self.fragment = fragment
    self.source = source
    var captures: [Capture] = []
    if case .hosted(_, .capture(let name, let choices)) = head {
      captures.append(Capture(name: name, source: choices == nil ? .hostAsWritten : .host))
    }
    for index in segments.indices {
      if let capture = segments[index].capture(of: .segment(index)) { captures.append(capture) }
    }
    if let rest { captures.append(Capture(name: rest, source: .rest(segments.count))) }
    for item in query {
      if let capture = item.value?.capture(of: .item(item.name)) { captures.append(capture) }
    }
    for inner in fragment?.pattern.captures ?? [] {
      captures.append(
        Capture(
          name: inner.name, source: .fragment(inner.source, isItems: fragment?.form == .items)))
    }
    self.captures = captures
  }

  /// The patterns of a table mostly start as the `previous` one does, and then share that part.
  package static func parse(_ text: String, after previous: RoutePattern?) throws(Diagnostic)
    -> RoutePattern
  {
    try RouteParser.parse(text, after: previous)
  }

  package static func parse(_ text: String) throws(Diagnostic) -> RoutePattern {
    try parse(text, after: nil)
  }

  package var text: String { source ?? format }

  /// About how many bytes of memory it holds, with its share of the rule index.
  package var footprint: Int { 512 + text.utf8.count * 64 }

  package func captures(_ name: String) -> Bool { captures.contains { $0.name == name } }

  package var scheme: Scheme? {
    switch head {
    case .anyTarget: nil
    case .hostless(let scheme), .hosted(let scheme, _): scheme
    }
  }

  package var host: Host? {
    if case .hosted(_, let host) = head { host } else { nil }
  }
}

extension RoutePattern: Hashable {
  package static func == (left: RoutePattern, right: RoutePattern) -> Bool {
    left.format == right.format
  }

  package func hash(into hasher: inout Hasher) { hasher.combine(format) }
}

extension RoutePattern.Segment {
  /// What it captures, where it stands for `source`.
  fileprivate func capture(of source: RoutePattern.Capture.Source) -> RoutePattern.Capture? {
    switch (self, source) {
    case (.literal, _): nil
    case (.capture(let name, .text), _), (.capture(let name, .oneOf), _):
      .init(name: name, source: source)
    case (.capture(let name, .integer), .segment(let index)):
      .init(name: name, source: .integer(index))
    case (.capture(let name, let constraint), _):
      .init(name: name, source: .inside(source, constraint, prefix: 0, suffix: 0))
    case (.affixed(let name, let constraint, let prefix, let suffix), _):
      .init(
        name: name,
        source: .inside(source, constraint, prefix: prefix.utf8.count, suffix: suffix.utf8.count))
    }
  }
}

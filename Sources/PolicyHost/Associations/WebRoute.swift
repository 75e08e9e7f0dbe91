import SceneCore

/// The web links of one pattern, with one text for each of its choices.
struct WebRoute {
  /// A segment, or a query item's value.
  struct Slot {
    enum Capture { case text, integer, uuid }

    /// All of the text, if it has no capture.
    var prefix: String
    var capture: Capture?
    var suffix = ""
  }

  struct Item {
    let name: String
    /// Nil if it may be anything, even empty.
    let value: Slot?
  }

  /// Its rule's place in the policy.
  let index: Int
  let rule: Rule
  let pattern: RoutePattern
  private(set) var segments: [Slot] = []
  /// The pattern's, and those that give its screen a required param.
  private(set) var items: [Item] = []

  /// Past this many, a pattern's further choices count as any text.
  private static let mostChoices = 4096

  var isExternal: Bool { rule.directives?.first?.verb == .external }

  /// The routes that a link on `host` can meet, in order. With nil, those that name no host.
  static func all(in policy: Policy, host: String?) -> [WebRoute] {
    policy.rules.enumerated().flatMap { index, rule -> [WebRoute] in
      guard rule.kinds.contains(.url), !rule.isGuard else { return [] }
      let screen = rule.screen.flatMap { policy.screens[$0] }
      return (rule.route?.patterns ?? []).filter { $0.takesWebLinks(on: host) }.flatMap {
        WebRoute(index: index, rule: rule, pattern: $0).eachChoice(params: screen?.params ?? [])
      }
    }
  }

  private func eachChoice(params: [Param]) -> [WebRoute] {
    var routes = [self]
    func extend(by segment: RoutePattern.Segment, _ add: (inout WebRoute, Slot) -> Void) {
      let slots = Self.slots(for: segment, params: params, most: Self.mostChoices / routes.count)
      routes = routes.flatMap { route in
        slots.map { slot in
          var longer = route
          add(&longer, slot)
          return longer
        }
      }
    }
    for segment in pattern.segments { extend(by: segment) { $0.segments.append($1) } }
    let needed = params.filter { $0.isRequired && !pattern.captures($0.name) }
    for (name, value) in pattern.query.map({ ($0.name, $0.value) })
      + needed.map({ ($0.queryName, .capture($0.name, .text)) })
    {
      var mayBeEmpty = value == nil
      if case .capture(let capture, .text) = value {
        mayBeEmpty = params[capture].map { $0.type.base == .string || !$0.isRequired } ?? true
      }
      extend(by: value ?? .literal("")) {
        $0.items.append(Item(name: name, value: mayBeEmpty ? nil : $1))
      }
    }
    return routes
  }

  private static func slots(for segment: RoutePattern.Segment, params: [Param], most: Int) -> [Slot]
  {
    func slots(
      _ name: String, _ constraint: RoutePattern.Constraint, _ prefix: String, _ suffix: String
    ) -> [Slot] {
      let type = params[name].flatMap { $0.isRequired ? $0.type : nil }
      var choices = type?.choices ?? []
      if case .oneOf(let texts) = constraint { choices = texts }
      if (1...max(most, 1)).contains(choices.count) {
        return choices.map { Slot(prefix: prefix + $0 + suffix) }
      }
      let capture: Slot.Capture =
        constraint == .integer || type?.base == .int
        ? .integer : constraint == .uuid || type?.base == .uuid ? .uuid : .text
      return [Slot(prefix: prefix, capture: capture, suffix: suffix)]
    }
    switch segment {
    case .literal(let text): return [Slot(prefix: text)]
    case .capture(let name, let constraint): return slots(name, constraint, "", "")
    case .affixed(let name, let constraint, let prefix, let suffix):
      return slots(name, constraint, prefix, suffix)
    }
  }

  /// Whether some path may match both.
  func mayOverlap(_ other: WebRoute) -> Bool {
    let (short, long) = segments.count <= other.segments.count ? (self, other) : (other, self)
    return (short.segments.count == long.segments.count || short.pattern.rest != nil)
      && zip(segments, other.segments).allSatisfy {
        $0.capture != nil || $1.capture != nil || $0.prefix == $1.prefix
      }
  }

  // MARK: For `TextClasses`

  var pathPieces: [TextClasses.Piece] { Self.pieces(of: segments, hasRest: pattern.rest != nil) }

  /// Nil if the pattern has no fragment, or one with items.
  var fragmentPieces: [TextClasses.Piece]? {
    guard let fragment = pattern.fragment, fragment.pattern.query.isEmpty else { return nil }
    let slots = fragment.pattern.segments.map {
      Self.slots(for: $0, params: [], most: Self.mostChoices)
    }
    var pieces = slots.flatMap { [.scalar("/"), .oneOf($0.map(\.pieces))] as [TextClasses.Piece] }
    if fragment.pattern.rest != nil { pieces.append(Self.anyRest) }
    return Array(pieces.dropFirst(fragment.form == .anchor ? 1 : 0))
  }

  private static let anyRest = TextClasses.Piece.oneOf([
    [], [.scalar("/"), .any(repeats: true, crossesSlash: true)],
  ])

  private static func pieces(of segments: [Slot], hasRest: Bool) -> [TextClasses.Piece] {
    let fixed = segments.flatMap { [.scalar("/")] + $0.pieces }
    return hasRest ? fixed + [anyRest] : fixed.isEmpty ? [.scalar("/")] : fixed
  }
}

extension WebRoute.Slot {
  var pieces: [TextClasses.Piece] {
    typealias Piece = TextClasses.Piece
    let inner: [Piece] =
      switch capture {
      case nil: []
      case .text:
        [.any(repeats: false, crossesSlash: false), .any(repeats: true, crossesSlash: false)]
      case .integer: [.oneOrMore([.character(among: "0123456789")])]
      case .uuid:
        RoutePattern.Constraint.uuid.example.map {
          $0 == "-" ? .scalar("-") : .character(among: "0123456789abcdef")
        }
      }
    return Piece.text(RoutePattern.escaped(prefix)) + inner
      + Piece.text(RoutePattern.escaped(suffix))
  }
}

extension Rule {
  /// Whether it only stands in front of other rules, so that its route brings no link of its own.
  var isGuard: Bool {
    let verb = directives?.first?.verb
    return verb == .hold || verb == .ignore && when != nil
  }
}

extension RoutePattern {
  fileprivate func takesWebLinks(on name: String?) -> Bool {
    guard head != .anyTarget else { return true }
    guard let host, scheme?.matches("https") == true || scheme?.matches("http") == true else {
      return false
    }
    return name.map(host.matches) ?? webHosts.isEmpty
  }

  /// The hosts that it names for web links, with `*.` before one whose subdomains it takes.
  var webHosts: [String] {
    guard scheme?.names?.contains("http") == true else { return [] }
    switch host {
    case .oneOf(let names), .capture(_, let names?): return names
    case .subdomain(let domain): return ["*.\(domain)"]
    case .any, .capture(_, nil), nil: return []
    }
  }
}

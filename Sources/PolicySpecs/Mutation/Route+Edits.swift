import SceneCore

extension Route {
  struct Edit {
    /// What goes before "`route` of rule `a`".
    let wording: String
    let result: Route?
    /// Targets that only one of the two routes is likely to match.
    let targets: [String]
  }

  /// The route or a pattern removed, and each part of a pattern made to match more or less.
  var edits: [Edit] {
    var edits: [Edit] = []
    // Without its captures a rule is broken, which is no test of its spec.
    if patterns.allSatisfy(\.captures.isEmpty) {
      edits.append(Edit(wording: "remove", result: nil, targets: ["other://other/other"]))
    }
    for (index, pattern) in patterns.enumerated() {
      if patterns.count > 1 {
        var rest = self
        rest.patterns.remove(at: index)
        edits.append(
          Edit(wording: "remove `\(pattern.text)` from", result: rest, targets: [pattern.example]))
      }
      for (wording, changed, target) in pattern.edits {
        var route = self
        route.patterns[index] = changed
        edits.append(
          Edit(wording: "\(wording) `\(pattern.text)` in", result: route, targets: [target]))
      }
    }
    return edits
  }
}

extension RoutePattern {
  fileprivate typealias Edit = (wording: String, result: RoutePattern, target: String)

  fileprivate var edits: [Edit] {
    var edits: [Edit] = []
    func narrow(_ choices: [String], _ part: ([String]) -> RoutePattern) {
      edits += Self.narrowing(choices, part)
    }

    if case .oneOf(let names)? = scheme {
      narrow(names) { kept in
        with(head: host.map { .hosted(.oneOf(kept), $0) } ?? .hostless(.oneOf(kept)))
      }
    }
    if case .hosted(let scheme, let host) = head {
      func with(_ host: Host) -> RoutePattern { self.with(head: .hosted(scheme, host)) }
      var wider: Host? = .any
      switch host {
      case .any, .capture(_, nil): wider = nil
      case .subdomain: break
      case .oneOf(let names): narrow(names) { with(.oneOf($0)) }
      case .capture(let name, let names?):
        narrow(names) { with(.capture(name, among: $0)) }
        wider = .capture(name, among: nil)
      }
      if let wider {
        edits.append(("allow any host at", with(wider), with(.oneOf(["other"])).example))
      }
    }
    for (index, segment) in segments.enumerated() {
      edits += self.edits(of: segment, called: "segment", spelt: segment.format) { changed in
        var segments = segments
        segments[index] = changed
        return with(segments: segments)
      }
    }
    let longer = with(segments: segments + [.literal("other")]).example
    if rest == nil {
      edits.append(("let anything follow", with(rest: unusedName), longer))
    } else {
      edits.append(("let nothing follow", with(rest: .some(nil)), longer))
    }
    for (index, item) in query.enumerated() {
      var others = query
      others.remove(at: index)
      let shorter = with(query: others)
      edits.append(("remove `\(item.name)` from the query of", shorter, shorter.example))
      guard let value = item.value else { continue }
      edits += self.edits(of: value, called: "value", spelt: "\(item.name)=\(value.format)") {
        changed in
        var query = query
        query[index].value = changed
        return with(query: query)
      }
    }
    guard let fragment else { return edits }
    let bare = with(fragment: .some(nil))
    edits.append(("remove the fragment of", bare, bare.example))
    // Items have no path for anything to follow, and without the last of them there is no fragment.
    for (wording, inner, target) in fragment.pattern.edits
    where fragment.form != .items || inner.rest == nil && !inner.query.isEmpty {
      var changed = fragment
      changed.pattern = inner
      let end = target.dropFirst(fragment.form == .items ? "app:/?".count : "app:".count)
      edits.append(
        ("\(wording) the fragment of", with(fragment: changed), "\(bare.example)#\(end)"))
    }
    return edits
  }

  /// - Parameter placing: The pattern with this in place of `segment`.
  private func edits(
    of segment: Segment, called noun: String, spelt: String, placing: (Segment) -> RoutePattern
  ) -> [Edit] {
    func loosening(_ constraint: Constraint, _ making: (Constraint) -> Segment, example: Segment)
      -> [Edit]
    {
      var edits: [Edit] = []
      if case .oneOf(let texts) = constraint {
        edits = Self.narrowing(texts) { placing(making(.oneOf($0))) }
      }
      guard constraint != .text else { return edits }
      return edits + [
        ("allow any \(noun) for `\(spelt)` at", placing(making(.text)), placing(example).example)
      ]
    }
    switch segment {
    case .literal(let text):
      return loosening(.oneOf([text]), { .capture(unusedName, $0) }, example: .literal("other"))
    case .capture(let name, let constraint):
      return loosening(constraint, { .capture(name, $0) }, example: .literal("other"))
    case .affixed(let name, let constraint, let prefix, let suffix):
      let bare = [(prefix, "", suffix), (suffix, prefix, "")].filter { !$0.0.isEmpty }.map {
        removed, prefix, suffix -> Edit in
        let rest: Segment =
          (prefix + suffix).isEmpty
          ? .capture(name, constraint) : .affixed(name, constraint, prefix: prefix, suffix: suffix)
        return ("remove `\(removed)` from `\(spelt)` at", placing(rest), placing(rest).example)
      }
      return bare
        + loosening(
          constraint, { .affixed(name, $0, prefix: prefix, suffix: suffix) },
          example: .literal(prefix + "other" + suffix))
    }
  }

  /// - Parameter part: The pattern with the part that it is about set to match just these texts.
  private static func narrowing(_ choices: [String], _ part: ([String]) -> RoutePattern) -> [Edit] {
    guard choices.count > 1 else { return [] }
    return choices.map { choice in
      ("remove `\(choice)` from", part(choices.filter { $0 != choice }), part([choice]).example)
    }
  }

  private func with(
    head: Head? = nil, segments: [Segment]? = nil, rest: String?? = nil, query: [Item]? = nil,
    fragment: Fragment?? = nil
  ) -> RoutePattern {
    RoutePattern(
      head: head ?? self.head, segments: segments ?? self.segments, rest: rest ?? self.rest,
      query: query ?? self.query,
      fragment: fragment ?? self.fragment)
  }

  private var unusedName: String { "any" + captures.map(\.name).joined(separator: "_") }
}

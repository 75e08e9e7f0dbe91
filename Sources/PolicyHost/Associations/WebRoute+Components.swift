import SceneCore

extension [WebRoute] {
  /// The `components` of an association file that claim these routes' links, and few others.
  ///
  /// Apple's `*` crosses slashes, so `/p/?*` alone would claim `/p/7/more` too. The longest paths
  /// therefore come first, and an exclusion of any that are still longer goes before each length.
  /// Within a length the routes keep their order, so that `external()` wins where it would here.
  var components: [JSONValue] {
    let claims = filter { !$0.isExternal }
    let externals = filter { $0.isExternal && $0.canBeExcluded }
    func isBeforeClaim(_ route: WebRoute) -> Bool {
      claims.contains { $0.index > route.index && $0.mayOverlap(route) }
    }
    let exclusions = externals.filter(isBeforeClaim)
    let ordered = (claims + exclusions).sorted { $0.index < $1.index }
    let beyond = (ordered.map(\.segments.count).max() ?? 0) + 1
    // A `*rest` can settle every length at once, unless an earlier rule does otherwise at one of them.
    let spans = ordered.map { route in
      let count = route.segments.count
      guard route.pattern.rest != nil else { return count...count }
      let isContested = (route.isExternal ? claims : exclusions).contains {
        $0.index < route.index && $0.mayOverlap(route)
      }
      return (isContested || route.isExternal && route.hasInnerCapture ? count : beyond)...beyond
    }

    var found: [JSONValue] = []
    for length in (0...beyond).reversed() {
      let here = ordered.indices.filter { spans[$0].contains(length) }
      if length < beyond {
        found += here.filter { !ordered[$0].isExternal }.flatMap {
          ordered[$0].exclusionsOfPaths(longerThan: length)
        }
      }
      for index in here {
        let route = ordered[index]
        // With no length to hold it, its `*` would exclude other routes' links.
        if length == beyond, route.isExternal, route.hasInnerCapture { continue }
        found += route.components(length: spans[index].count > 1 ? length : nil)
      }
    }
    found += externals.filter { !isBeforeClaim($0) }.flatMap { $0.components(length: nil) }
    return found.firstOfEach
  }
}

extension WebRoute {
  /// Some sites write a sign such as `@` as it is, and others escape it.
  private static var spellings: [(String) -> String] {
    [RoutePattern.escaped, { $0.percentEncoded(as: .segment) }, { $0.percentEncoded(as: .value) }]
  }

  /// Whether Apple's patterns can say which links it takes. If not, the app hands them back itself.
  fileprivate var canBeExcluded: Bool {
    let slots = segments + items.compactMap(\.value)
    let isPlainFragment =
      pattern.fragment.map { $0.pattern.captures.isEmpty && $0.pattern.query.isEmpty } ?? true
    return rule.when == nil && isPlainFragment
      && slots.allSatisfy { $0.capture == nil || $0.capture == .text }
  }

  fileprivate var hasInnerCapture: Bool {
    segments.contains { $0.capture != nil }
      && segments.drop { $0.capture == nil }.contains { !$0.prefix.isEmpty || !$0.suffix.isEmpty }
  }

  /// - Parameter length: For a `*rest`, the number of segments; nil for any number.
  fileprivate func components(length: Int?) -> [JSONValue] {
    Self.spellings.flatMap { spell in
      let path = self.path(segments, paddedTo: length ?? 0, spell)
      let isOpen = pattern.rest != nil && length == nil
      let paths = !isOpen ? [path] : segments.isEmpty ? ["/*"] : [path, path + "/*"]
      // A plain capture may be empty, which Apple cannot tell from absent.
      let query = items.compactMap { item in
        (item.value?.applePattern(spell) ?? (isExternal ? "?*" : nil)).map {
          (spell(item.name), JSONValue($0))
        }
      }
      return paths.map { path in
        JSONValue.compact([
          "/": .string(path), "?": query.isEmpty ? .null : .object(JSONObject(merging: query)),
          "#": JSONValue(fragment(spell)), "exclude": isExternal ? true : .null,
        ])
      }
    }
  }

  fileprivate func exclusionsOfPaths(longerThan length: Int) -> [JSONValue] {
    let fixed = Array(segments.prefix { $0.capture == nil })
    guard fixed.count < length else { return [] }
    return Self.spellings.map {
      ["/": .string(path(fixed, paddedTo: length + 1, $0)), "exclude": true]
    }
  }

  private func path(_ slots: [Slot], paddedTo length: Int, _ spell: (String) -> String) -> String {
    let parts =
      slots.map { $0.applePattern(spell) }
      + repeatElement("?*", count: max(0, length - slots.count))
    return "/" + parts.joined(separator: "/")
  }

  private func fragment(_ spell: (String) -> String) -> String? {
    guard let fragment = pattern.fragment else { return nil }
    let inner = fragment.pattern
    guard fragment.form != .items else {
      return inner.query.first.map { "*\(spell($0.name).withoutWildcards)*" }
    }
    var literal: [String] = []
    for segment in inner.segments {
      guard case .literal(let text) = segment else { break }
      literal.append(spell(text).withoutWildcards)
    }
    let start = (fragment.form == .path ? "/" : "") + literal.joined(separator: "/")
    // A lone `*` would also match a link with no fragment.
    return isExternal ? start : start.isEmpty && !inner.segments.isEmpty ? "?*" : start + "*"
  }
}

extension WebRoute.Slot {
  fileprivate func applePattern(_ spell: (String) -> String) -> String {
    spell(prefix).withoutWildcards + (capture == nil ? "" : "?*") + spell(suffix).withoutWildcards
  }
}

extension String {
  /// Apple's patterns have no escape, so any one character stands for a `*` or a `$`.
  fileprivate var withoutWildcards: String { String(map { $0 == "*" || $0 == "$" ? "?" : $0 }) }
}

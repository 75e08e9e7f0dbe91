/// One of an association file's `components`, or one of its old `paths`, with defaults applied.
struct LinkComponent: Sendable {
  enum Query: Sendable {
    case whole(LinkPattern)
    case items([(name: String, value: LinkPattern)])
  }

  enum Match {
    case no, yes
    /// Only as Apple's examples have it: `abc` matches `/abc`, and `/test/*` matches `/test`.
    case bySlash
  }

  var path = LinkPattern.anything
  var query = Query.whole(.anything)
  var fragment = LinkPattern.anything
  var isExcluded = false
  var isCaseSensitive = true
  var isPercentEncoded = true
  /// Where it is in its file, and what is written there.
  var steps: [JSONNode.Step] = []
  var source = JSONValue.null

  /// "`applinks.details[0].paths[1]` (`NOT /a/*`)".
  var label: String {
    var shown = source.object
    shown?["comment"] = nil
    let text = source.string ?? JSONValue.object(shown ?? [:]).description
    return "\(JSONNode(source, path: steps).pathText.quoted) (\(text.quoted))"
  }

  var patterns: [LinkPattern] {
    switch query {
    case .whole(let pattern): [path, pattern, fragment]
    case .items(let items): [path, fragment] + items.map(\.value)
    }
  }

  func match(_ link: Link, variables: LinkPattern.Variables, meter: inout WorkMeter) -> Match {
    let parts = isPercentEncoded ? link.encoded : link.decoded
    func test(_ pattern: LinkPattern, _ text: String) -> Bool {
      pattern.matches(text, ignoringCase: !isCaseSensitive, variables: variables, meter: &meter)
    }
    let isExact = test(path, parts.path)
    guard isExact || slashVariants.contains(where: { test($0, parts.path) }),
      test(fragment, parts.fragment)
    else { return .no }
    switch query {
    case .whole(let pattern):
      guard test(pattern, parts.query) else { return .no }
    case .items(let items):
      for (name, pattern) in items {
        guard meter.charge(parts.items.count * 20) else { return .no }
        let values = parts.items.filter {
          isCaseSensitive ? $0.name == name : $0.name.lowercased() == name.lowercased()
        }.map(\.value)
        guard (values.isEmpty ? [""] : values).allSatisfy({ test(pattern, $0) }) else { return .no }
      }
    }
    return isExact ? .yes : .bySlash
  }

  private var slashVariants: [LinkPattern] {
    var variants: [LinkPattern] = []
    var rooted = path.elements
    if rooted.first != .scalar("/"), rooted.first != .anyRun {
      rooted.insert(.scalar("/"), at: 0)
      variants.append(LinkPattern(elements: rooted))
    }
    if rooted.count > 2, rooted.suffix(2) == [.scalar("/"), .anyRun] {
      variants.append(LinkPattern(elements: rooted.dropLast(2)))
    }
    return variants
  }

  /// Whether every URL that `later` matches is matched by this first.
  func hides(_ later: LinkComponent, meter: inout WorkMeter) -> Bool {
    let isComparable =
      isPercentEncoded == later.isPercentEncoded && (!isCaseSensitive || later.isCaseSensitive)
    func covers(_ mine: LinkPattern, _ theirs: LinkPattern) -> Bool {
      mine == .anything
        || isComparable && mine.covers(theirs, ignoringCase: !isCaseSensitive, meter: &meter)
    }
    // Every path starts with a slash.
    guard path.elements == [.scalar("/"), .anyRun] || covers(path, later.path),
      covers(fragment, later.fragment)
    else { return false }
    switch (query, later.query) {
    case (.whole(let mine), .whole(let theirs)): return covers(mine, theirs)
    case (.whole(let mine), .items): return mine == .anything
    case (.items(let mine), .whole): return mine.allSatisfy { $0.value == .anything }
    case (.items(let mine), .items(let theirs)):
      // Ignoring case, a name also takes in items that the later component says nothing about.
      guard isCaseSensitive == later.isCaseSensitive, meter.charge(mine.count * theirs.count)
      else { return false }
      return mine.allSatisfy { name, value in
        covers(value, theirs.first { $0.name == name }?.value ?? .anything)
      }
    }
  }
}

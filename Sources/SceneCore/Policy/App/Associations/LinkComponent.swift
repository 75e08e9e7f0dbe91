/// One of an association file's `components`, or one of its old `paths`, with defaults applied.
package struct LinkComponent: Sendable {
  package enum Query: Sendable {
    case whole(LinkPattern)
    case items([(name: String, value: LinkPattern)])
  }

  package var path = PathPattern.anything
  package var query = Query.whole(.anything)
  package var fragment = LinkPattern.anything
  package var isExcluded = false
  package var isCaseSensitive = true
  package var isPercentEncoded = true
  /// Where it is in its file, and what is written there.
  package var steps: [JSONNode.PathComponent] = []
  package var source = JSONValue.null

  package init(path: PathPattern = .anything) { self.path = path }

  /// This with the keys that `node` sets; nil if it is no object, or a pattern is no string.
  package func applying(_ node: JSONNode?) -> LinkComponent? {
    guard let node, node.value.object != nil else { return nil }
    var result = self
    result.steps = node.path
    result.source = node.value
    func flag(_ key: String) -> Bool? { node[key].flatMap { try? JSONNode($0.value).flag() } }
    result.isExcluded = flag("exclude") ?? isExcluded
    result.isCaseSensitive = flag("caseSensitive") ?? isCaseSensitive
    result.isPercentEncoded = flag("percentEncoded") ?? isPercentEncoded
    for key in ["/", "#", "?"] {
      guard let value = node[key]?.value else { continue }
      if key == "?", let members = value.object {
        let items = members.compactMap { name, value in
          value.string.map { (name: name, value: LinkPattern($0)) }
        }
        // One value that is no string voids the whole object.
        result.query = items.count == members.count ? .items(items) : .whole(.anything)
        continue
      }
      guard let text = value.string else { return nil }
      switch key {
      case "/": result.path = PathPattern(LinkPattern(text))
      case "#": result.fragment = LinkPattern(text)
      default: result.query = .whole(LinkPattern(text))
      }
    }
    return result
  }

  /// This with one of the old `paths`; nil if `node` is no string.
  package func withOldPath(_ node: JSONNode) -> LinkComponent? {
    guard let text = node.value.string else { return nil }
    var result = self
    result.steps = node.path
    result.source = node.value
    result.isExcluded = text.hasPrefix("NOT ")
    result.path = PathPattern(LinkPattern(result.isExcluded ? String(text.dropFirst(4)) : text))
    return result
  }

  /// "`applinks.details[0].paths[1]` (`NOT /a/*`)".
  package var label: String {
    var shown = source.object
    shown?["comment"] = nil
    let text = source.string ?? JSONValue.object(shown ?? [:]).description
    return "\(JSONNode(source, path: steps).pathText.quoted) (\(text.quoted))"
  }

  package func matches(_ link: Link, variables: LinkPattern.Variables, meter: inout WorkMeter)
    -> Bool
  {
    isPercentEncoded
      ? matches(link.encoded, variables, &meter) : matches(link.decoded, variables, &meter)
  }

  @inline(never) private func matches(
    _ parts: Link.Parts, _ variables: LinkPattern.Variables, _ meter: inout WorkMeter
  ) -> Bool {
    func test(_ pattern: LinkPattern, _ text: String) -> Bool {
      pattern.matches(text, ignoringCase: !isCaseSensitive, variables: variables, meter: &meter)
    }
    guard path.matches(parts, by: test), test(fragment, parts.fragment) else { return false }
    switch query {
    case .whole(let pattern):
      guard test(pattern, parts.query) else { return false }
    case .items(let items):
      for (name, pattern) in items {
        guard meter.charge(parts.items.count * 20) else { return false }
        let values = parts.items.filter {
          isCaseSensitive ? $0.name == name : $0.name.lowercased() == name.lowercased()
        }.map(\.value)
        guard (values.isEmpty ? [""] : values).allSatisfy({ test(pattern, $0) }) else {
          return false
        }
      }
    }
    return true
  }
}

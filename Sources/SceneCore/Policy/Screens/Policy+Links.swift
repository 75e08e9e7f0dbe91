extension Policy {
  /// The route that `screen` was declared with.
  package func route(of screen: Screen) -> Route? {
    rules.first { $0.screen?.hasSameBytes(as: screen.name) == true }?.route
  }

  /// The link to a screen, by the first of its routes that can carry these values.
  ///
  /// - Parameter data: As a decision has it. Defaults may be left out.
  package func link(to data: JSONValue) -> String? {
    guard let screen = try? screens.screen(of: data), let members = data.object,
      case .typed(let wanted)? = try? screen.reading(members),
      let rule = rules.first(where: { $0.screen?.hasSameBytes(as: screen.name) == true })
    else { return nil }
    return rule.route?.patterns.lazy.compactMap { link(to: screen, with: wanted, by: $0) }
      .first { self.data(from: $0, by: rule, of: screen) == wanted }
  }

  private func link(to screen: Screen, with data: JSONValue, by pattern: RoutePattern) -> String? {
    let items = screen.params.flatMap { param -> [(name: String, value: String)] in
      guard !pattern.captures(param.name),
        let value = data[param.name], value != param.fallback
      else { return [] }
      return (value.array ?? [value]).map { (param.queryName, $0.plainText ?? "") }
    }
    let text = pattern.link(adding: items) { name in
      data[name].flatMap { ($0.array?.first ?? $0).plainText }
    }
    return text.flatMap(app.link(ofRoute:))
  }

  /// What the screen's own rule makes of a link. Not every value survives one: a path has no empty
  /// segment, and an earlier pattern may read the link otherwise.
  private func data(from link: String, by rule: Rule, of screen: Screen) -> JSONValue? {
    var evaluation = Evaluation(of: Event(kind: .url, target: link), in: environment)
    var filled = FilledDirectives(.keep)
    guard (try? rule.obstacle(&evaluation) == nil) == true, let directives = rule.directives,
      (try? filled.fill(from: directives, &evaluation)) != nil,
      let given = filled.first.decisionData?.object,
      case .typed(let data)? = try? screen.reading(given)
    else { return nil }
    return data
  }
}

extension App {
  /// What a pattern has written, as a valid URL. Its path is the whole path, so it takes only the
  /// scheme and host of `base_url`.
  package func link(ofRoute text: String) -> String? {
    guard text.hasPrefix("/"), let baseURL else { return absoluteLink(text) }
    return (baseURL.pieces(between: "/").prefix(3).joined(separator: "/") + text).asLink
  }

  /// `text` as a valid URL. A path starts at `base_url`; any other text needs a scheme.
  package func absoluteLink(_ text: String) -> String? {
    if let link = text.asLink { return link }
    let path = text.drop(while: \.isWhitespace)
    guard let baseURL, path.hasPrefix("/"), !path.hasPrefix("//") else { return nil }
    return (baseURL + path.dropFirst(baseURL.hasSuffix("/") ? 1 : 0)).asLink
  }
}

extension JSONValue {
  /// A string as it is, and a number or a flag as JSON writes it. Nil for anything else.
  package var plainText: String? {
    switch self {
    case .string(let text): text
    case .bool, .integer, .bigInteger, .double: description
    case .null, .array, .object: nil
    }
  }
}

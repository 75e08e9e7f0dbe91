import SceneCore

/// What a pattern makes of a variable's text.
struct RouteMatch {
  /// The events that it matches. The rest is about those alone.
  var events: Formula
  /// The variable for each name in `params`.
  var captures: [String: Int] = [:]
  /// Where a capture could lead out of a folder.
  var isUnsafe = Formula.no
}

// A route is a condition on the parts of the target, and its captures are those parts.
extension Translator {
  func formula(for pattern: RoutePattern) -> Formula {
    match(pattern)?.events ?? Formula(hop?.link.map { pattern.mismatch(with: $0) == nil } == true)
  }

  /// Of the targets that ``pattern`` matches, those with a capture that could lead out of a folder.
  var hasUnsafeCapture: Formula {
    guard let pattern else { return .no }
    return match(pattern)?.isUnsafe
      ?? Formula(hop?.link.flatMap(pattern.captures.firstUnsafe) != nil)
  }

  /// What `params.name` reads in a target that ``pattern`` matches.
  func capture(named name: String) -> Operand {
    guard let pattern else { return .constant(.null) }
    if let match = match(pattern) {
      return match.captures[name].map(Operand.variable) ?? .constant(.null)
    }
    let value = hop?.link.flatMap(pattern.params)?[name] ?? .null
    let isDecoded = isForScreen && [pattern.rest, pattern.fragment?.pattern.rest].contains(name)
    return .constant(isDecoded ? JSONValue(value.string?.percentDecoded) : value)
  }

  /// All of `params`, with a mark for each. Read whole, it has even a screen's `*rest` as written.
  var params: JSONValue {
    var plain = self
    plain.isForScreen = false
    let names = (pattern?.captures ?? []).map(\.name).sorted()
    return .object(JSONObject(unique: names.map { ($0, plain.capture(named: $0).mark ?? .null) }))
  }

  /// Nil if the target is a constant.
  private func match(_ pattern: RoutePattern) -> RouteMatch? {
    guard case .variable(let source) = target else { return nil }
    let key: JSONValue = [
      .integer(source), .string(pattern.text), .bool(isForScreen), .bool(plusIsSpace),
    ]
    let match = space.matches[key] ?? match(pattern, in: source)
    space.matches[key] = match
    return match
  }

  private func match(_ pattern: RoutePattern, in source: Int, isFragment: Bool = false)
    -> RouteMatch
  {
    var match = RouteMatch(events: .yes)
    var tests = [store.isText(source)]
    var dangers: [Formula] = []
    func add(_ wanted: RoutePattern.Segment?, for variable: Int, isSegment: Bool = false) {
      switch wanted {
      case nil: tests.append(space.isSet(variable))
      case .literal(let text): tests.append(store.text(variable, is: text))
      case .capture(let name, let constraint):
        let value = value(of: variable, under: constraint)
        tests.append(
          constraint.choices.map { store.text(variable, isOneOf: $0) } ?? space.isSet(value))
        match.captures[name] = value
        // No segment is `..`, since those are resolved.
        if value == variable { dangers.append(leavesFolder(value, or: isSegment ? [] : [".."])) }
      case .affixed(let name, let constraint, let prefix, let suffix):
        let inner = space.variable(between: prefix, and: suffix, in: variable)
        tests.append(
          constraint.choices.map { store.text(variable, isOneOf: $0.map { prefix + $0 + suffix }) }
            ?? space.text(variable, between: prefix, and: suffix))
        add(.capture(name, constraint), for: inner)
      }
    }

    if let wanted = pattern.scheme {
      let scheme = part(["scheme"], of: source)
      let host = part(["host"], of: source)
      tests.append(wanted.names.map { store.text(scheme, isOneOf: $0) } ?? space.isSet(scheme))
      switch pattern.host {
      case nil: tests.append(!space.isSet(host))
      case .any, .capture(_, nil): tests.append(space.isSet(host))
      case .oneOf(let names), .capture(_, let names?):
        tests.append(store.text(host, isOneOf: names))
      case .subdomain(let domain): tests.append(space.text(host, between: "", and: ".\(domain)"))
      }
      if case .capture(let name, let choices) = pattern.host {
        let isWeb = wanted.names?.allSatisfy { $0 == "https" || $0 == "http" } == true
        match.captures[name] = isWeb || choices != nil ? host : hostAsWritten(in: source)
        dangers.append(leavesFolder(host, or: [".", ".."]))
      }
    }
    let count = pattern.segments.count
    for index in 0..<count {
      add(pattern.segments[index], for: segment(index, of: source), isSegment: true)
    }
    if let name = pattern.rest {
      match.captures[name] = rest(from: count, in: source, isDecoded: isForScreen)
      dangers.append(
        isFragment
          ? leavesFolder(rest(from: count, in: source, isDecoded: true), or: [".."])
          : hasUnsafeSegment(from: count, in: source))
    } else {
      tests.append(!space.isSet(segment(count, of: source)))
    }
    for item in pattern.query { add(item.value, for: part(["query", item.name], of: source)) }
    if let fragment = pattern.fragment {
      let link = space.variable(forFragmentOf: source, isItems: fragment.form == .items)
      let inner = self.match(fragment.pattern, in: link, isFragment: true)
      tests.append(inner.events)
      dangers.append(inner.isUnsafe)
      match.captures.merge(inner.captures) { own, _ in own }
    }
    match.events = store.all(tests)
    match.isUnsafe = store.any(dangers)
    return match
  }

  private func value(of text: Int, under constraint: RoutePattern.Constraint) -> Int {
    switch constraint {
    case .text, .oneOf: text
    case .integer: space.variable(forDigitsIn: text)
    case .uuid: space.variable(for: text, as: ValueType(.uuid))
    }
  }

  func leavesFolder(_ variable: Int, or others: [String] = []) -> Formula {
    store.any((["../*", "*/../*", "*/.."] + others).map { store.text(variable, fits: $0) })
  }

  func part(_ keys: [String], of source: Int) -> Int {
    space.variable(
      forPart: keys.map(Term.PathStep.key), of: source, plusIsSpace: plusIsSpace, at: place)
  }

  private func segment(_ index: Int, of source: Int) -> Int {
    space.variable(forSegment: index, of: source, at: place)
  }

  private func hostAsWritten(in source: Int) -> Int {
    let host = part(["host"], of: source)
    var variable = space.variables[host]
    variable.isRespelling = true
    variable.derivation = .init(source: source) { JSONValue(Identifier($0).hostAsWritten) }
    return space.variable(named: "as written \(host)", variable) {
      !store.differ(space.isSet($0), space.isSet(host))
    }
  }

  private func rest(from start: Int, in source: Int, isDecoded: Bool) -> Int {
    let first = segment(start, of: source)
    var variable = space.variables[first]
    let steps: [Term.PathStep] = [
      .key("segments"), .index(.constant(.integer(start))), URLDraft.unescaped,
    ]
    variable.meaning = .part(steps, of: space.variables[source].meaning)
    variable.derivation = .init(source: source) {
      let rest = Identifier($0).rest(from: start)
      return .string(isDecoded ? rest.percentDecoded : rest)
    }
    return space.variable(named: "rest \(first) \(isDecoded)", variable) {
      store.implies(
        store.isText(source),
        store.all(space.isSet($0), store.differ(store.text($0, is: ""), space.isSet(first))))
    }
  }

  /// The segments that some route spells out are tested one by one, and a flag stands for the rest.
  private func hasUnsafeSegment(from start: Int, in source: Int) -> Formula {
    let end = max(space.longestRoute, start)
    let last = segment(end, of: source)
    let derivation = EventSpace.Derivation(source: source) { text in
      Identifier(text).segments.dropFirst(end).contains(where: \.leavesFolder) ? "" : .null
    }
    let flag = space.flag(
      "unsafe \(last)", .value("../x", of: space.variables[last].meaning), derivation: derivation)
    space.variables[store.variable(of: flag)].fact = store.implies(flag, space.isSet(last))
    return store.any((start..<end).map { leavesFolder(segment($0, of: source)) } + [flag])
  }
}

extension EventSpace {
  /// The link whose path and query, or whose query alone, is the fragment of the text of `source`.
  func variable(forFragmentOf source: Int, isItems: Bool) -> Int {
    let derivation = Derivation(source: source) {
      .string((isItems ? "/?" : "/") + (Identifier($0).encodedFragment ?? ""))
    }
    let meaning = Variable.Meaning.part([URLDraft.fragmentLink], of: variables[source].meaning)
    return variable(
      named: "fragment \(source) \(isItems)",
      Variable(meaning: meaning, derivation: derivation, isRespelling: true)
    ) { index in
      let fragment = variable(forPart: [.key("fragment")], of: source)
      return store.any(
        !store.isText(source), isSet(fragment), store.text(index, is: isItems ? "/?" : "/"))
    }
  }
}

extension RoutePattern.Constraint {
  var choices: [String]? {
    if case .oneOf(let texts) = self { texts } else { nil }
  }
}

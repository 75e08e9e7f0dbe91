import SceneCore

// A URL's parts, and the clauses that are not regular, are variables of their own. These facts tie
// them to the text that they follow from, wherever a formula spells that text or its start.
extension EventSpace {
  /// How a variable follows from the text of an earlier one.
  struct Derivation {
    let source: Int
    var part: URLPart?
    var plusIsSpace = false
    /// Whether it is the link that a redirect makes of that text, and where a mere path then starts.
    var isLink = false
    var base: String?
    var conversion: Conversion?
    /// Nil where it cannot be worked out.
    let value: (String) -> JSONValue?
  }

  /// The variable for `identifier` and then `steps`, where the text of `source` is the target.
  func variable(
    forPart steps: [Term.PathStep], of source: Int, plusIsSpace given: Bool = false,
    at place: SourcePlace = SourcePlace()
  ) -> Int {
    let path = FieldSteps("identifier") + steps
    let name = path.term.format
    let field = steps.first?.key.flatMap(Identifier.Field.init)
    let plusIsSpace = given && [nil, .query, .queryAll].contains(field)
    func make() -> Variable {
      let environment = Evaluation.Environment(
        limits: Limits(), types: TypeHierarchy(), plusIsSpace: plusIsSpace)
      let derivation = Derivation(source: source, part: URLPart(steps), plusIsSpace: plusIsSpace) {
        Event(kind: .launch, target: $0).value(of: path.term, in: environment)
      }
      return Variable(
        meaning: .part(steps, of: variables[source].meaning),
        obstacle: Obstacle("no URL was found that has such an \(name.quoted)", at: place),
        derivation: derivation, isObject: path.isObject)
    }
    return variable(named: "part \(source) \(name)\(plusIsSpace ? "+" : "")", make()) { index in
      if !path.isText { solver.untyped.insert(index) }
      if steps.count == 1, field == .query || field == .queryAll {
        return store.implies(store.isText(source), isSet(index))
      }
      guard field == .queryAll, steps.count == 2, steps[1].key != nil else { return .yes }
      let first = variable(
        forPart: [.key("query"), steps[1]], of: source, plusIsSpace: plusIsSpace, at: place)
      return store.all(
        !store.differ(isSet(index), isSet(first)),
        !store.differ(isSet(index), store.atom(.isCollection, of: index)))
    }
  }

  func variable(forSegment index: Int, of source: Int, at place: SourcePlace = SourcePlace()) -> Int
  {
    variable(
      forPart: [.key("segments"), .index(.constant(.integer(index)))], of: source, at: place)
  }

  /// The variable for the text of `source` made a valid URL, which is nil if it has no scheme.
  ///
  /// - Parameter base: Where a text that is only a path starts.
  func variable(forLinkIn source: Int, base: String? = nil) -> Int {
    guard !isLink(source) else { return source }
    var app = App()
    app.baseURL = base
    let derivation = Derivation(source: source, isLink: true, base: base) { [app] in
      JSONValue(app.absoluteLink($0))
    }
    return variable(
      named: "link \(source) \(base ?? "")",
      Variable(meaning: variables[source].meaning, derivation: derivation, isRespelling: true)
    ) { index in
      let outlines = (base == nil ? ["*:*"] : ["*:*", "*/*"]).map { store.text(source, fits: $0) }
      var facts = [store.any(outlines), isSet(variable(forPart: [.key("scheme")], of: index))]
      // No field of a `text` can be `..`, so none can take back a segment that is spelt before it.
      if let pieces = variables[source].outline,
        let start = pieces[0].flatMap({ app.absoluteLink($0 + "x") }),
        !pieces.contains(where: {
          $0?.utf8.first == UInt8(ascii: ".") || $0?.contains("/.") == true
            || $0?.utf8.contains(UInt8(ascii: "%")) == true
        })
      {
        facts += Identifier(start).segments.dropLast().enumerated().map {
          store.text(variable(forSegment: $0, of: index), is: $1)
        }
      }
      return store.implies(isSet(index), store.all(facts))
    }
  }

  func isWebURL(_ source: Int) -> Formula {
    let scheme = variable(forPart: [.key("scheme")], of: source)
    return store.text(scheme, isOneOf: ["https", "http"])
  }

  func isLink(_ index: Int) -> Bool { variables[index].derivation?.isLink == true }

  /// `index`, the variable that it follows from, and so on.
  func lineage(of index: Int) -> [Int] {
    Array(sequence(first: index) { self.variables[$0].derivation?.source })
  }

  func facts(aboutDerivedIn atoms: [(variable: Int, formula: Formula)]) -> [Formula] {
    let used = Set(Set(atoms.map(\.variable)).flatMap(lineage))
    let derived = used.filter { variables[$0].derivation != nil }.sorted()
    guard !derived.isEmpty else { return [] }
    var patterns: [Int: [Formula]] = [:]
    for (variable, atom) in atoms {
      guard case .atom(.text) = store.nodes[atom.node].content, atom != store.isText(variable)
      else { continue }
      patterns[variable, default: []].append(atom)
    }
    var facts: [Formula] = []
    for index in derived {
      guard let derivation = variables[index].derivation else { continue }
      let own = patterns[index] ?? []
      for atom in patterns[derivation.source] ?? [] {
        let consequence = consequence(of: atom, for: index, derivation)
        facts.append(store.implies(atom, consequence))
        // What follows from this variable in turn may depend on that text.
        if !consequence.isNegated, store.literal(of: consequence) != nil, !own.contains(consequence)
        {
          patterns[index, default: []].append(consequence)
        }
      }
      if let conversion = derivation.conversion {
        for atom in own where conversion.spelling("") != "" {
          guard let (text, isWhole) = store.literal(of: atom), isWhole else { continue }
          facts.append(
            store.implies(atom, store.text(derivation.source, is: conversion.spelling(text))))
        }
        for other in derived where variables[other].derivation?.source == derivation.source {
          guard let second = variables[other].derivation?.conversion else { continue }
          facts.append(relation(of: conversion, index, to: second, other))
        }
      }
      // The text round an affixed number has no other characters than its affixes and the number's.
      if let alphabet = derivation.conversion?.alphabet,
        let inner = variables[derivation.source].derivation,
        case .affixes(let prefix, let suffix) = inner.conversion
      {
        facts += (patterns[inner.source] ?? []).filter {
          store.literal(of: $0) != nil && store.names($0, otherThan: alphabet + prefix + suffix)
        }.map { !store.all($0, isSet(index)) }
      }
      guard let part = derivation.part else { continue }
      facts += self.facts(about: part, index, of: derivation.source, patterns: own)
      if patterns[derivation.source] != nil {
        facts += spellings(of: part, index, in: derivation.source, patterns: own)
      }
      for other in derived where variables[other].derivation?.source == derivation.source {
        guard let otherPart = variables[other].derivation?.part else { continue }
        facts.append(relation(of: part, index, to: otherPart, other))
      }
    }
    return facts
  }

  private func consequence(of atom: Formula, for index: Int, _ derivation: Derivation) -> Formula {
    let key = [atom.code, index]
    if let known = consequences[key] { return known }
    var result = Formula.yes
    if let alphabet = derivation.conversion?.alphabet, store.names(atom, otherThan: alphabet) {
      result = !isSet(index)
    } else if let (text, isWhole) = store.literal(of: atom) {
      let knowledge =
        isWhole
        ? derivation.value(text).map { .oneOf([$0]) }
        : derivation.isLink
          ? URLPart.knowledge(ofLinkAfter: text, base: derivation.base)
          : derivation.part?.knowledge(after: text, plusIsSpace: derivation.plusIsSpace)
      switch knowledge {
      case .oneOf(let values): result = store.any(values.map { formula(index, is: $0) })
      case .startsWith(let start): result = store.text(index, is: start, then: [.anyRun])
      case nil: break
      }
    }
    consequences[key] = result
    return result
  }

  func formula(_ index: Int, is value: JSONValue) -> Formula {
    if value.isNull { return !isSet(index) }
    if let text = value.string { return store.text(index, is: text) }
    guard solver.untyped.contains(index) else { return isSet(index) }
    if value.array != nil || value.object != nil { return store.atom(.isCollection, of: index) }
    guard let number = value.exactDouble else { return isSet(index) }
    return store.number(index, is: number)
  }

  private func facts(about part: URLPart, _ index: Int, of source: Int, patterns: [Formula])
    -> [Formula]
  {
    var facts = [store.implies(isSet(index), store.isText(source))]
    switch part {
    case .scheme, .host:
      facts.append(!store.text(index, is: ""))
      facts += patterns.filter { atom in
        store.literal(of: atom)?.text.utf8.contains(where: \.isASCIIUppercase) == true
      }.map { !$0 }
    case .segment:
      facts.append(!store.text(index, is: ""))
      facts += [".", ".."].map { store.text(index, is: $0) }.filter(patterns.contains).map { !$0 }
    case .port: facts.append(store.implies(isSet(index), store.atom(.atLeast(0), of: index)))
    case .segmentCount:
      facts.append(store.implies(store.isText(source), store.atom(.atLeast(0), of: index)))
    case .user, .path, .fragment, .query: break
    }
    return facts
  }

  /// What a part says of the whole text. A scheme may be written in either case.
  private func spellings(of part: URLPart, _ index: Int, in source: Int, patterns: [Formula])
    -> [Formula]
  {
    guard let outline = part.outline else { return [] }
    var facts = [store.implies(isSet(index), store.text(source, fits: outline))]
    for atom in patterns where part == .scheme {
      guard let (text, isWhole) = store.literal(of: atom), isWhole, text.utf8.count <= 64,
        text.utf8.allSatisfy({ $0 < 0x80 })
      else { continue }
      let letters = (text + ":").enumerated().map { offset, letter in
        store.any(
          [String(letter), letter.uppercased()].map {
            let before = [PatternPiece](repeating: .anyScalar, count: offset)
            return store.pattern(
              before + PatternPiece.literal($0) + [.anyRun], folding: [], of: source)
          })
      }
      facts.append(store.implies(atom, store.all(letters)))
    }
    return facts
  }

  private func relation(of part: URLPart, _ index: Int, to otherPart: URLPart, _ other: Int)
    -> Formula
  {
    switch (part, otherPart) {
    case (.segment(let later), .segment(let earlier)) where earlier < later:
      store.implies(isSet(index), isSet(other))
    case (.segment(let place), .segmentCount):
      store.any(
        store.all(isSet(index), store.atom(.atLeast(Double(place) + 1), of: other)),
        store.all(
          !isSet(index), store.any(!isSet(other), store.atom(.atMost(Double(place)), of: other))))
    case (_, .scheme) where part.needsScheme, (_, .path) where part.needsScheme:
      store.implies(isSet(index), isSet(other))
    default: .yes
    }
  }
}

/// One way in which a rule can apply, as look-ups that must all succeed.
///
/// A rule has a list of these. If an event meets none, the rule neither applies nor raises an error.
struct RuleRequirement {
  /// What is read from the event.
  enum Source: Equatable {
    case kind
    case part(Identifier.Part)
    case segmentCount
    case value(Term, Folding)
  }

  /// What is read, and how much of it is looked up.
  struct Probe: Equatable {
    enum Extent: Int { case whole, prefix, suffix }

    var source: Source
    var extent = Extent.whole
  }

  enum Key {
    case text(String)
    case number(Int)
  }

  /// Most tests have one key, which then needs no list.
  enum Keys: RandomAccessCollection {
    case one(Key)
    case several([Key])

    init(_ texts: [String]) {
      self = texts.count == 1 ? .one(.text(texts[0])) : .several(texts.map(Key.text))
    }

    var startIndex: Int { 0 }
    var endIndex: Int { if case .several(let keys) = self { keys.count } else { 1 } }

    subscript(index: Int) -> Key {
      switch self {
      case .one(let key): key
      case .several(let keys): keys[index]
      }
    }
  }

  /// Holds if the probe finds one of the keys.
  struct Test {
    var probe: Probe
    var keys: Keys

    init(_ source: Source, extent: Probe.Extent = .whole, _ keys: Keys) {
      probe = Probe(source: source, extent: extent)
      self.keys = keys
    }
  }

  var tests: [Test] = []
  /// Whether `when` is sure to be true, with no error, if the tests hold.
  var settlesWhen = true
  /// The place in the route of a pattern that is sure to match if the tests hold.
  var pattern: Int32?
  /// How many keys it has, and one for itself.
  var weight: Int { tests.reduce(1) { $0 + $1.keys.count } }

  /// Combining lists multiplies them, so it is done only while the result stays about this large.
  static func allowance(forWeight weight: Int) -> Int { 256 + 4 * weight }
}

extension Rule {
  var requirements: [RuleRequirement] {
    var given: [RuleRequirement]?
    for key in Key.allCases {
      switch key {
      case .on, .decide: break
      case .route:
        guard let patterns = route?.patterns else { break }
        given = patterns.enumerated().map {
          RuleRequirement(tests: $1.tests, pattern: $1.isSettledByTests ? Int32($0) : nil)
        }
      case .when:
        guard let node = when?.node else { break }
        given = given?.combined(with: node.requirements) ?? node.requirements
        if node.canFail { given = given?.unsettled }
      }
    }
    var found = given ?? [RuleRequirement()]
    guard kinds != .standard else { return found }
    let test = RuleRequirement.Test(
      .kind, .several(kinds.kinds.map { .number(Int($0.id.rawValue)) }))
    for index in found.indices { found[index].tests.append(test) }
    return found
  }
}

extension [RuleRequirement] {
  fileprivate var unsettled: [RuleRequirement] {
    map { RuleRequirement(tests: $0.tests, settlesWhen: false, pattern: $0.pattern) }
  }

  /// Each of these with each of `others`. If that is too much, `others` are left to the evaluator.
  fileprivate func combined(with others: [RuleRequirement]) -> [RuleRequirement] {
    if count == 1, self[0].tests.isEmpty, self[0].settlesWhen, self[0].pattern == nil {
      return others
    }
    let mine = reduce(0) { $0 + $1.weight }
    let theirs = others.reduce(0) { $0 + $1.weight }
    guard first?.tests.count ?? 0 < RuleIndex.greatestDepth,
      mine * others.count + theirs * count <= RuleRequirement.allowance(forWeight: mine + theirs),
      count * others.count <= Swift.max(count, others.count, 16)
    else { return unsettled }
    return flatMap { own in
      others.map {
        RuleRequirement(
          tests: own.tests + $0.tests, settlesWhen: own.settlesWhen && $0.settlesWhen,
          pattern: own.pattern)
      }
    }
  }
}

extension RoutePattern {
  /// Whether ``tests`` leave out nothing that it asks of a target.
  fileprivate var isSettledByTests: Bool {
    guard case .hosted(.oneOf, .oneOf) = head, rest == nil, query.isEmpty, fragment == nil else {
      return false
    }
    return segments.allSatisfy {
      switch $0 {
      case .literal, .capture(_, .text), .capture(_, .oneOf): true
      case .capture, .affixed: false
      }
    }
  }

  fileprivate var tests: [RuleRequirement.Test] {
    var tests: [RuleRequirement.Test] = []
    tests.reserveCapacity(segments.count + 4)
    if let names = scheme?.names { tests.append(.init(.part(.scheme), .init(names))) }
    switch host {
    case .oneOf(let names)?, .capture(_, let names?)?:
      tests.append(.init(.part(.host), .init(names)))
    case .subdomain(let domain)?:
      tests.append(.init(.part(.host), extent: .suffix, .one(.text("." + domain))))
    case .any?, .capture(_, nil)?, nil: break
    }
    for index in segments.indices {
      switch segments[index] {
      case .literal(let text): tests.append(.init(.part(.segment(index)), .one(.text(text))))
      case .capture(_, .oneOf(let texts)): tests.append(.init(.part(.segment(index)), .init(texts)))
      case .affixed(_, _, let prefix, _) where !prefix.isEmpty:
        tests.append(.init(.part(.segment(index)), extent: .prefix, .one(.text(prefix))))
      case .capture, .affixed: break
      }
    }
    if rest == nil { tests.append(.init(.segmentCount, .one(.number(segments.count)))) }
    return tests
  }
}

extension PredicateNode {
  private static var unknown: [RuleRequirement] { [RuleRequirement(settlesWhen: false)] }

  /// One of these is met whenever this is true, or raises an error.
  fileprivate var requirements: [RuleRequirement] {
    switch self {
    case .constant(let value): return value ? [RuleRequirement()] : []
    case .not: return Self.unknown
    case .comparison(let clause):
      return clause.test.map { [RuleRequirement(tests: [$0])] } ?? Self.unknown
    case .and(let parts):
      var found = [RuleRequirement()]
      found[0].tests.reserveCapacity(parts.count)
      for part in parts {
        if found.count == 1, case .comparison(let clause) = part, let test = clause.test {
          found[0].tests.append(test)
          continue
        }
        found = found.combined(with: part.requirements)
        // Its error is raised whatever the later clauses would say.
        if part.canFail { return found.unsettled }
      }
      return found
    case .or(let parts):
      let found = parts.flatMap(\.requirements)
      guard let probe = found.first?.tests.first?.probe,
        found.allSatisfy({ $0.tests.count == 1 && $0.tests[0].probe == probe && $0.settlesWhen })
      else { return found }
      let keys = RuleRequirement.Keys.several(found.flatMap(\.tests[0].keys))
      return [RuleRequirement(tests: [.init(probe.source, extent: probe.extent, keys)])]
    }
  }

  /// Whether evaluating it can raise any error but that of the time limit.
  fileprivate var canFail: Bool {
    switch self {
    case .constant: false
    case .not(let inner): inner.canFail
    case .and(let parts), .or(let parts): parts.contains(where: \.canFail)
    case .comparison(let clause):
      clause.op == .matches || !clause.left.isPlain || !clause.right.isPlain
    }
  }
}

extension Term {
  /// Whether it is a constant, or a key path with no computed step.
  fileprivate var isPlain: Bool {
    switch self {
    case .constant, .subject: true
    case .path: subjectPath?.allSatisfy(\.isFixed) == true
    case .variable, .aggregate, .negated, .arithmetic, .function: false
    }
  }

  /// Nil unless this reads the event, and reads the same for every rule.
  fileprivate func source(folding: Folding) -> RuleRequirement.Source? {
    guard isPlain, constant == nil else { return nil }
    guard let steps = subjectPath else {
      return folding.isEmpty ? .part(.text) : .value(self, folding)
    }
    switch folding.isEmpty ? FieldReading(whole: steps) : nil {
    case .part(let part): return .part(part)
    case .segmentCount: return .segmentCount
    default: break
    }
    return ruleField == .params || ruleField == .origin ? nil : .value(.path(nil, steps), folding)
  }
}

extension Comparison {
  /// A look-up that succeeds exactly when this clause is true; nil if there is none.
  fileprivate var test: RuleRequirement.Test? {
    guard quantifier == nil else { return nil }
    let isReversed = left.constant != nil
    guard let source = (isReversed ? right : left).source(folding: folding),
      let operand = (isReversed ? left : right).constant
    else { return nil }
    switch (op, operand, isReversed) {
    case (.equal, _, _):
      return key(for: operand).map { .init(source, .one($0)) }
    case (.in, .array(let members), false), (.contains, .array(let members), true):
      let keys = members.compactMap(key)
      return keys.count == members.count ? .init(source, .several(keys)) : nil
    case (.beginsWith, .string(let text), false), (.endsWith, .string(let text), false):
      let folded = folding.fold(text)
      return .init(
        source, extent: op == .beginsWith ? .prefix : .suffix,
        folded.isEmpty ? .several([]) : .one(.text(folded)))
    default: return nil
    }
  }

  private func key(for value: JSONValue) -> RuleRequirement.Key? {
    value.string.map { .text(folding.fold($0)) } ?? value.wholeNumber.map { .number($0) }
  }
}

extension JSONValue {
  /// The `Int` that a predicate takes this to be equal to, if there is one.
  var wholeNumber: Int? {
    switch number {
    case .whole(let value): value
    case .real(let value): Int(exactly: value)
    case .wide, nil: nil
    }
  }
}

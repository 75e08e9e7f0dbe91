import SceneCore

// From a solution to events. Each is read from its JSON, so it is exactly what `run` would read.
extension EventSpace {
  /// Gives `accept` events for `values`, and then for safer solutions, until it returns true.
  func tryEvents(
    for values: Assignment, of formula: Formula, in shape: EventShape, until accept: (Event) -> Bool
  ) {
    if tryEvents(for: reconciling(values, with: formula), in: shape, until: accept) { return }
    let certain = store.regardless(of: { variables[$0].obstacle != nil }, formula)
    let nonEmpty = store.pattern([.anyScalar, .anyRun], folding: [], of: Self.target)
    for safer in [certain, store.all(formula, nonEmpty)] where safer != formula {
      guard case .possible(let other) = solver.solve(safer) else { continue }
      if tryEvents(for: reconciling(other, with: safer), in: shape, until: accept) { return }
    }
  }

  /// The tidy draft is nearly always right, so its variants are made only if it is not.
  private func tryEvents(
    for values: Assignment, in shape: EventShape, until accept: (Event) -> Bool
  ) -> Bool {
    let (tidy, exact) = drafts(for: values, in: shape)
    return tidy.composingURLs().event.map(accept) == true
      || variants(of: tidy, exact, for: values).contains { $0.event.map(accept) == true }
  }

  /// The events for `solutions`, with guesses at what makes the clauses true that are not analysed.
  func guesses(around solutions: [(shape: EventShape, values: Assignment)]) -> some Sequence<Event>
  {
    let bases = solutions.prefix(32).map {
      drafts(for: $0.values, in: $0.shape).tidy.composingURLs()
    }
    return samples.guesses.prefix(64).lazy.flatMap { guess in
      bases.flatMap { base -> [Event] in
        var draft = base
        for (path, value) in guess where path.field.map(base.shape.varies) == true {
          if let path = base.shape.canonical(path) { draft.set(path, to: value) }
        }
        return (draft.hasURLs ? [draft.composingURLs(), draft] : [draft]).compactMap(\.event)
      }
    }
  }

  private func drafts(for values: Assignment, in shape: EventShape) -> (
    tidy: EventDraft, exact: EventDraft
  ) {
    var exact = EventDraft(shape: shape, context: policies.flatMap { $0.app.context ?? [] })
    var tidy = exact
    // A clause is made true once the fields that it reads have their values.
    func order(_ index: Int) -> (Int, Int) {
      if case .clause = variables[index].meaning { (1, index) } else { (0, index) }
    }
    for (index, value) in values.sorted(by: { order($0.key) < order($1.key) }) where !value.isNull {
      let variable = variables[index]
      if !variable.isRespelling || !exact.hasText(for: variable.meaning) {
        exact.set(variable.meaning, to: value)
      }
      if variable.isRespelling, value == "" { continue }
      // An empty string is the solver's "anything", and reads badly.
      let isAnything = value == "" && index != Self.target
      // A route for `https` takes `http` too, which is shorter, but not what anyone sends.
      let isHTTP = value == "http" && variable.derivation?.part == .scheme
      tidy.set(variable.meaning, to: isAnything ? "x" : isHTTP ? "https" : value)
    }
    return (tidy, exact)
  }

  private func variants(of tidy: EventDraft, _ exact: EventDraft, for values: Assignment)
    -> [EventDraft]
  {
    var drafts = tidy.hasURLs ? [tidy] : []
    // Two decisions with `field` show their difference only when those fields have values.
    var fields = fieldsToFill.enumerated().map {
      number, field -> (meaning: Variable.Meaning, text: String, isForced: Bool) in
      let samples = variables[field].derivation?.conversion?.samples ?? []
      let text = samples.contains("1") ? "\(number + 1)" : samples.first ?? "v\(number + 1)"
      return (
        variables[origin(of: field)].meaning, spelling(text, of: field), origin(of: field) != field
      )
    }
    // And two fields that are both nil are equal.
    for (index, value) in values.sorted(by: { $0.key < $1.key }) where value.isNull {
      if case .clause(_, let left?, _?) = variables[index].meaning {
        fields.append((left, "v\(fields.count + 1)", false))
      }
    }
    // Two types differ on a text that only one of them takes, and two ways to read `+` on that.
    let others = fieldsToFill.prefix(32).flatMap { field in
      let samples = variables[field].derivation?.conversion?.samples.prefix(16) ?? []
      return (samples + (policies.contains(where: \.app.plusIsSpace) ? ["a+b"] : [])).map {
        [
          (
            meaning: variables[origin(of: field)].meaning, text: spelling($0, of: field),
            isForced: true
          )
        ]
      }
    }
    for some in (fields.isEmpty ? [] : [fields]) + (fields.count > 1 ? fields.map { [$0] } : [])
      + others
    {
      drafts.append(tidy.filling(some).composingURLs())
    }
    if tidy.hasURLs {
      drafts += (1..<URLDraft.spellingCount).map(tidy.composingURLs) + [exact.composingURLs()]
    }
    drafts.append(exact)
    let first = tidy.composingURLs()
    // A clause with a `$name` needs room for its value, and may differ from another only by case.
    if let target = first.target, !target.isEmpty {
      // And a `..` takes back the segments that the text starts with.
      let targets = [target + "1", target.uppercased() + "1", target + "/../../.."]
      drafts += targets.map { first.setting(.target, to: .string($0)) }
    }
    guard tidy.shape.varies(.url), let path = tidy.shape.canonical(.url) else { return drafts }
    let start = first.target ?? ""
    let links = samples.links + samples.links.map { $0 + start } + [start + "//x.invalid/"]
    return drafts + links.map { first.setting(path, to: .string($0)) }
  }

  // MARK: Conversions

  /// The variable whose text this one is converted from, in however many steps.
  private func origin(of variable: Int) -> Int {
    lineage(of: variable).first { variables[$0].derivation?.conversion == nil } ?? variable
  }

  /// The text of its origin for which `variable` is `text`.
  private func spelling(_ text: String, of variable: Int) -> String {
    lineage(of: variable).lazy.map { self.variables[$0].derivation?.conversion }.prefix {
      $0 != nil
    }
    .reduce(text) { $1?.spelling($0) ?? $0 }
  }

  /// `given`, with a text for each converted variable from which its conversions really follow. The
  /// solver takes them as independent, so it may have an `int` whose text is `x`.
  private func reconciling(_ given: Assignment, with formula: Formula) -> Assignment {
    let used = Set(store.atoms(in: formula).map(\.variable)).flatMap(lineage)
    let origins = Set(used.filter { origin(of: $0) != $0 }.map(origin))
    var values = given
    for origin in origins.sorted() where values[origin]?.isNull == false {
      let family = Set(used.filter { lineage(of: $0).dropFirst().contains(origin) }).sorted()
      let own = values[origin]?.string ?? ""
      let found = family.compactMap { member in
        values[member]?.plainText.map { spelling($0.isEmpty ? "x" : $0, of: member) }
      }
      let samples = family.flatMap { member in
        (variables[member].derivation?.conversion?.samples ?? []).prefix(16).map {
          spelling($0, of: member)
        }
      }
      for text in ([own.isEmpty ? "x" : own] + found + samples + ["x", own]).withoutRepeats {
        var trial = values
        trial[origin] = .string(text)
        for member in family {
          guard let derivation = variables[member].derivation else { continue }
          guard let source = trial[derivation.source]?.plainText else {
            trial[member] = .null
            continue
          }
          trial[member] = derivation.value(source) ?? trial[member]
        }
        guard store.holds(formula, under: trial) else { continue }
        values = trial
        break
      }
    }
    return values
  }
}

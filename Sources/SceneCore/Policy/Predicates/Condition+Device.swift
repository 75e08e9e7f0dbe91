extension Diagnostic.Code {
  package static let mismatchedTypes = Self("mismatched-types")
}

// `can` and `prefers` run outside the app, where Apple allows only `SELF` and constants.
extension Condition {
  /// Refuses what no value of `$name` could make usable on a device.
  package func checkUsableOnDevice() throws(Diagnostic) {
    for comparison in node.comparisons {
      guard let (problem, help) = Self.deviceProblem(in: comparison) else { continue }
      throw diagnostic(.unusableOnDevice, problem, at: comparison, help: help)
    }
  }

  /// This condition as a device gets it: each `$name` replaced, and each `+` evaluated.
  ///
  /// - Parameter owner: The scene, as messages name it.
  package func bound(
    to variables: (String) -> JSONValue?, owner: @autoclosure () -> String,
    in environment: Evaluation.Environment
  ) throws(Diagnostic) -> Condition {
    if case .constant = node { return self }
    var isChanged = false
    var evaluation = Evaluation(in: environment)
    let bound = try node.replacingComparisons { comparison throws(Diagnostic) in
      func bind(_ term: Term) throws(Diagnostic) -> Term {
        if term == .subject || term.constant != nil { return term }
        isChanged = true
        if case .variable(let name) = term {
          return .constant(try value(of: name, variables(name), owner: owner(), at: comparison))
        }
        let inner = try term.replacingChildren(bind)
        if case .aggregate = inner { return inner }
        try checkJoins(in: inner, owner: owner(), at: comparison)
        let value = CompiledTerm(inner).value(&evaluation)
        try evaluation.checkFailure()
        return .constant(value)
      }
      var result = comparison
      result.left = try bind(comparison.left)
      result.right = try bind(comparison.right)
      return .comparison(try withLiterals(result, owner: owner()))
    }
    return isChanged ? try Condition(bound, source: source) : self
  }

  /// The text of a bound condition for `NSPredicate(format:)`, with no clause on which that throws.
  package var deviceFormat: String { node.replacingComparisons { DeviceClause($0).node }.format }

  /// A warning for each clause on which NSPredicate would throw, for a scene with these defaults.
  package func typeWarnings(defaults: JSONObject, in environment: Evaluation.Environment)
    -> [Diagnostic]
  {
    node.comparisons.compactMap { written in
      var clause = written
      if [clause.left, clause.right].contains(where: { $0 != .subject && $0.constant == nil }) {
        // A `$name` with no default has no type yet.
        let bound = try? Condition(.comparison(written)).bound(
          to: { $0 == "id" ? "A" : defaults[$0] }, owner: "", in: environment)
        guard let first = bound?.node.comparisons.first else { return nil }
        clause = first
      }
      guard let fault = DeviceClause(clause).fault else { return nil }
      return diagnostic(
        .mismatchedTypes, "\(fault), and NSPredicate may throw on that", severity: .warning,
        at: written,
        help: "a device is given `\(DeviceClause(clause).node.format.shortened(to: 60))` in its "
          + "place; the target is a string, and `'' + $n` makes one of an integer")
    }
  }

  private func value(
    of name: String, _ value: JSONValue?, owner: @autoclosure () -> String, at clause: Comparison
  ) throws(Diagnostic) -> JSONValue {
    // An empty Lua table arrives as an object, and counts as an empty list.
    if let value, !value.isNull { return value.object?.isEmpty == true ? [] : value }
    throw diagnostic(
      .missingVariable,
      "\(owner()) has \(value == nil ? "no value" : "null") for \("$\(name)".quoted)", at: clause,
      help: "set \(name.quoted) in the scene's `user_info`, or give the configuration a default")
  }

  private func checkJoins(in term: Term, owner: @autoclosure () -> String, at clause: Comparison)
    throws(Diagnostic)
  {
    guard case .arithmetic = term else { return }
    let operands = term.children.compactMap(\.constant)
    guard var left = operands.first else { return }
    for right in operands.dropFirst() {
      guard left.joined(with: right) != nil else {
        throw diagnostic(
          .unusableOnDevice,
          "`+` cannot join \(left.typeName) and \(right.typeName) for \(owner())",
          at: clause, help: "here `+` joins a string with a string or an integer")
      }
      left = ""
    }
  }

  /// A format string can hold an object only as the list of its values, so only to test membership.
  private func withLiterals(_ clause: Comparison, owner: @autoclosure () -> String)
    throws(Diagnostic) -> Comparison
  {
    var clause = clause
    if clause.op == .in, let members = clause.right.constant?.object {
      clause.right = .constant(.array(members.values))
    }
    if clause.op == .contains || clause.quantifier != nil,
      let members = clause.left.constant?.object
    {
      clause.left = .constant(.array(members.values))
    }
    guard clause.terms.allSatisfy({ $0.constant?.hasPredicateLiteral ?? true }) else {
      throw diagnostic(
        .unusableOnDevice, "\(owner()) gives this clause an object, which a predicate cannot hold",
        at: clause, help: "name one of its keys, as in `$document.id`")
    }
    return clause
  }

  private static func deviceProblem(in comparison: Comparison) -> (String, help: String)? {
    if comparison.op == .matches {
      return (
        "`MATCHES` cannot be used on a device: Apple bans regular expressions in this condition",
        "use `LIKE`, `BEGINSWITH` or `IN`, or move the test to a rule's `when`"
      )
    }
    for term in comparison.terms {
      if term.subjectPath != nil {
        return (
          "the key path \(term.format.quoted) cannot be used on a device: iPadOS gives this "
            + "condition only the target, as `SELF`",
          "compare `SELF`, write `$name` for the scene's `user_info`, or use a rule's `when`"
        )
      }
      if case .arithmetic = term,
        let odd = term.children.compactMap(\.constant).first(where: { $0.joined(with: "") == nil })
      {
        return (
          "\(odd.predicateLiteral.quoted) cannot be joined for a device",
          "here `+` joins a string with a string or an integer, and there is no other arithmetic"
        )
      }
      switch term {
      case .arithmetic(_, let rest) where rest.contains { $0.op != .add }: break
      case .negated: break
      case .arithmetic, .function, .path: guard term.readsSubject else { continue }
      default: continue
      }
      return (
        "\(term.format.quoted) cannot be used on a device: Apple documents no arithmetic there",
        "compare `SELF` itself; `+` may join strings and integers, as in `'app://w/' + $id`"
      )
    }
    return nil
  }
}

/// A directive for one event, with each `field` filled in.
struct FilledDirective {
  var verb: Directive.Verb
  var argument = JSONValue.null
  var data = JSONValue.null

  /// With no target to resolve, a rule passes.
  var passes: Bool { verb.argument == .target && argument.isNull }

  /// The text of `ignore` or `hold` becomes `data.why`.
  var decisionData: JSONValue? {
    var copy = self
    return copy.takeDecisionData()
  }

  @inline(__always) mutating func takeDecisionData() -> JSONValue? {
    guard verb.argument != .why else { return why }
    return data.isNull ? nil : exchange(&data, with: .null)
  }

  @inline(never) private var why: JSONValue? { argument.isNull ? nil : ["why": argument] }

  func text(_ meaning: String) throws(Diagnostic) -> String {
    guard let text = argument.string else {
      throw Diagnostic(
        .invalidDecision, "`\(verb)` needs \(meaning), but its `field` is \(argument.typeName)",
        help: "test the field in the rule's `when`")
    }
    return text
  }

  func checkDataIsUserInfo() throws(Diagnostic) {
    guard !data.isNull, data.object == nil else { return }
    throw Diagnostic(
      .invalidDecision, "the data of `\(verb)` must be a table with keys, not \(data.typeName)",
      help: "it becomes the new scene's `user_info`, as in `{ tabs = { event.target } }`")
  }
}

extension FilledDirective {
  /// Whatever has a `field` counts as null.
  init(_ directive: Directive) {
    self.init(
      verb: directive.verb, argument: directive.argument.constant ?? .null,
      data: directive.data.constant ?? .null)
  }
}

/// A rule's decisions for one event. Most rules give one, which then needs no list.
struct FilledDirectives {
  var first: FilledDirective
  var further: [FilledDirective] = []

  init(_ verb: Directive.Verb, _ argument: JSONValue = .null, data: JSONValue = .null) {
    first = FilledDirective(verb: verb, argument: argument, data: data)
  }

  /// Becomes `directives` with each `field` replaced, and holds all the data together to its limits.
  ///
  /// - Parameters:
  ///   - directives: At least one.
  ///   - evaluation: The event.
  @inline(__always) mutating func fill(from directives: [Directive], _ evaluation: inout Evaluation)
    throws(Diagnostic)
  {
    var room = evaluation.room
    first = try directives.filled(at: 0, &evaluation, &room)
    if directives.count > 1 || !further.isEmpty {
      try fillFurther(from: directives, &evaluation, &room)
    }
  }

  @inline(never) private mutating func fillFurther(
    from directives: [Directive], _ evaluation: inout Evaluation, _ room: inout DataRoom
  ) throws(Diagnostic) {
    further = []
    for index in directives.indices.dropFirst() {
      further.append(try directives.filled(at: index, &evaluation, &room))
    }
  }

  var passes: Bool { first.passes || !further.isEmpty && further.contains(where: \.passes) }

  var indices: Range<Int> { 0..<further.count + 1 }

  subscript(index: Int) -> FilledDirective {
    get { index == 0 ? first : further[index - 1] }
    set { if index == 0 { first = newValue } else { further[index - 1] = newValue } }
  }
}

extension [Directive] {
  @inline(__always)
  fileprivate func filled(at index: Int, _ evaluation: inout Evaluation, _ room: inout DataRoom)
    throws(Diagnostic) -> FilledDirective
  {
    let verb = self[index].verb
    let argument = verb.argument == nil ? .null : try self[index].filledArgument(&evaluation, &room)
    return FilledDirective(
      verb: verb, argument: argument, data: try self[index].data.filled(&evaluation, &room))
  }
}

extension Directive {
  @inline(never) fileprivate func filledArgument(
    _ evaluation: inout Evaluation, _ room: inout DataRoom
  ) throws(Diagnostic) -> JSONValue {
    // Only a `why` is data.
    guard verb.argument != .why else { return try argument.filled(&evaluation, &room) }
    if let constant = argument.constant { return constant }
    var own = evaluation.room
    return try argument.filled(&evaluation, &own, isLink: verb == .redirect)
  }
}

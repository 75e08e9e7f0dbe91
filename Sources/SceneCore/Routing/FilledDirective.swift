/// A directive for one event, with each `field` filled in.
struct FilledDirective {
  var verb: Directive.Verb
  var argument = JSONValue.null
  var data = JSONValue.null

  /// With no target to resolve, a rule passes.
  var passes: Bool { verb.argument == .target && argument.isNull }

  /// The text of `ignore` or `hold` becomes `data.why`.
  @inline(__always) var decisionData: JSONValue? {
    guard verb.argument == .why else { return data.isNull ? nil : data }
    return why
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
    from directives: [Directive], _ evaluation: inout Evaluation, _ room: inout Room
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

/// How many more bytes and levels a decision's data may have.
private struct Room {
  var size: Int
  var depth: Int

  @inline(__always) mutating func take(
    _ extent: (size: Int, depth: Int), _ evaluation: borrowing Evaluation
  )
    throws(Diagnostic)
  {
    size -= extent.size
    guard size < 0 || extent.depth > depth else { return }
    try refuse(in: evaluation.environment)
  }

  @inline(never) private func refuse(in environment: Evaluation.Environment) throws(Diagnostic) {
    throw environment.limits.exceeded(size < 0 ? .dataSize : .depth)
  }
}

extension Evaluation {
  fileprivate var room: Room {
    Room(size: environment.limits.dataSize, depth: environment.limits.depth)
  }
}

extension [Directive] {
  @inline(__always)
  fileprivate func filled(at index: Int, _ evaluation: inout Evaluation, _ room: inout Room)
    throws(Diagnostic) -> FilledDirective
  {
    let verb = self[index].verb
    let argument = verb.argument == nil ? .null : try self[index].filledArgument(&evaluation, &room)
    return FilledDirective(
      verb: verb, argument: argument, data: try self[index].data.filled(&evaluation, &room))
  }
}

extension Directive {
  @inline(never) fileprivate func filledArgument(_ evaluation: inout Evaluation, _ room: inout Room)
    throws(Diagnostic) -> JSONValue
  {
    // Only a `why` is data.
    guard verb.argument != .why else { return try argument.filled(&evaluation, &room) }
    if let constant = argument.constant { return constant }
    var own = evaluation.room
    return try argument.filled(&evaluation, &own, isLink: verb == .redirect)
  }
}

extension Template {
  /// The value for the event being evaluated. A field that is nil is left out of its collection.
  ///
  /// - Parameter isLink: Whether a `text` is a link, in which no field may be more than one segment
  ///   or value.
  @_optimize(speed) @inline(never)
  fileprivate func filled(_ evaluation: inout Evaluation, _ room: inout Room, isLink: Bool = false)
    throws(Diagnostic) -> JSONValue
  {
    let value: JSONValue
    switch self {
    case .value(let constant): value = constant
    case .field(let path): value = try path.value(&evaluation)
    case .firstOf(let paths, let fallback):
      value = try Self.first(of: paths, &evaluation) ?? fallback
    case .text(let parts): value = try Self.text(of: parts, &evaluation, isLink: isLink)
    case .array(let elements): return try Self.array(of: elements, &evaluation, &room)
    case .object(let members): return try Self.object(of: members, &evaluation, &room)
    }
    if !value.isNull { try room.take(value.extent, evaluation) }
    return value
  }

  @inline(never) private static func first(of paths: [FieldPath], _ evaluation: inout Evaluation)
    throws(Diagnostic) -> JSONValue?
  {
    for path in paths {
      let value = try path.value(&evaluation)
      if !value.isNull { return value }
    }
    return nil
  }

  @inline(never) private static func text(
    of parts: [Template], _ evaluation: inout Evaluation, isLink: Bool
  ) throws(Diagnostic) -> JSONValue {
    var text = ""
    for part in parts {
      // Only what becomes part of the text counts.
      var unlimited = Room(size: .max, depth: .max)
      guard let piece = try part.filled(&evaluation, &unlimited).plainText else { return .null }
      let isEscaped = isLink && !part.isConstant
      // No escape keeps these two from moving up the path.
      if isEscaped, piece == "." || piece == ".." { return .null }
      text += isEscaped ? piece.percentEncoded(as: .value) : piece
      guard text.utf8.count <= evaluation.room.size else {
        throw evaluation.environment.limits.exceeded(.dataSize)
      }
    }
    return .string(text)
  }

  @inline(never) private static func array(
    of elements: [Template], _ evaluation: inout Evaluation, _ room: inout Room
  ) throws(Diagnostic) -> JSONValue {
    try room.take((size: 2, depth: 1), evaluation)
    room.depth -= 1
    var values: [JSONValue] = []
    for element in elements {
      let value = try element.filled(&evaluation, &room)
      guard element.isConstant || !value.isNull else { continue }
      try room.take((size: value.isNull ? 2 : 1, depth: 0), evaluation)
      values.append(value)
    }
    room.depth += 1
    return .array(values)
  }

  @inline(__always) private static func object(
    of members: [Member], _ evaluation: inout Evaluation, _ room: inout Room
  ) throws(Diagnostic) -> JSONValue {
    try room.take((size: 2, depth: 1), evaluation)
    room.depth -= 1
    var values: [JSONObject.Member] = []
    values.reserveCapacity(members.count)
    for index in members.indices {
      let value = try members[index].value.filled(&evaluation, &room)
      guard !value.isNull else { continue }
      let key = members[index].key
      try room.take((size: key.utf8.count + 4, depth: 0), evaluation)
      values.append(JSONObject.Member(key: key, value: value))
    }
    room.depth += 1
    return .object(JSONObject(members: values))
  }
}

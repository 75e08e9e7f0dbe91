extension Template {
  /// The value for the event being evaluated. A field that is nil is left out of its collection.
  ///
  /// - Parameter isLink: Whether a `text` is a link, in which no field may be more than one segment
  ///   or value.
  @inline(__always)
  func filled(_ evaluation: inout Evaluation, _ room: inout DataRoom, isLink: Bool = false)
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
      var unlimited = DataRoom(size: .max, depth: .max)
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
    of elements: [Template], _ evaluation: inout Evaluation, _ room: inout DataRoom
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

  @_optimize(speed) @inline(never) private static func object(
    of members: [Member], _ evaluation: inout Evaluation, _ room: inout DataRoom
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

/// How many more bytes and levels a decision's data may have.
struct DataRoom {
  var size: Int
  var depth: Int

  @inline(__always) mutating func take(
    _ extent: (size: Int, depth: Int), _ evaluation: borrowing Evaluation
  ) throws(Diagnostic) {
    size -= extent.size
    guard size < 0 || extent.depth > depth else { return }
    try refuse(in: evaluation.environment)
  }

  @inline(never) private func refuse(in environment: Evaluation.Environment) throws(Diagnostic) {
    throw environment.limits.exceeded(size < 0 ? .dataSize : .depth)
  }
}

extension Evaluation {
  var room: DataRoom {
    DataRoom(size: environment.limits.dataSize, depth: environment.limits.depth)
  }
}

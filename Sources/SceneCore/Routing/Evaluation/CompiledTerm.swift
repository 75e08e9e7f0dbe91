/// A term turned into a closure, with event fields looked up and constant parts worked out once.
package struct CompiledTerm: Sendable {
  package let value: @Sendable (inout Evaluation) -> JSONValue

  private init(_ value: @escaping @Sendable (inout Evaluation) -> JSONValue) { self.value = value }

  // Inlined, it would copy all that follows into each of its own recursive calls.
  @inline(never) package init(_ term: Term) {
    switch term {
    case .constant(let constant): self.init { _ in constant }
    case .subject: self.init { $0.subject }
    case .variable(let name): self = .unbound(name)
    case .aggregate(let terms): self = .aggregate(terms)
    case .negated(let inner):
      self = .arithmetic(.constant(0), [Term.Operation(op: .subtract, operand: inner)])
    case .arithmetic(let first, let rest): self = .arithmetic(first, rest)
    case .function(let function, let terms): self = .call(function, terms)
    case .path(let base, let steps): self = .path(base ?? .subject, steps)
    }
  }

  private static func unbound(_ name: String) -> CompiledTerm {
    CompiledTerm { evaluation in
      evaluation.failure = evaluation.failure ?? Condition.missingVariable(name)
      return .null
    }
  }

  private static func aggregate(_ terms: [Term]) -> CompiledTerm {
    let elements = terms.map(CompiledTerm.init)
    return CompiledTerm { evaluation in
      let listMemory = evaluation.listMemory
      defer { evaluation.listMemory = listMemory }
      var values: [JSONValue] = []
      values.reserveCapacity(elements.count)
      for element in elements {
        let value = element.value(&evaluation)
        guard evaluation.hold(value) else { return .null }
        values.append(value)
      }
      return .array(values)
    }
  }

  private static func arithmetic(_ first: Term, _ rest: [Term.Operation]) -> CompiledTerm {
    let start = CompiledTerm(first)
    let operations = rest.map { (op: $0.op, operand: CompiledTerm($0.operand)) }
    return CompiledTerm { evaluation in
      var result = start.value(&evaluation)
      for (op, operand) in operations {
        result = result.applying(op, operand.value(&evaluation))
        guard evaluation.allows(result) else { return .null }
      }
      return result
    }
  }

  private static func call(_ function: MathFunction, _ terms: [Term]) -> CompiledTerm {
    let argument = CompiledTerm(terms.count == 1 ? terms[0] : .aggregate(terms))
    return CompiledTerm { evaluation in
      let value = argument.value(&evaluation)
      return evaluation.apply(function, to: value)
    }
  }

  private static func path(_ base: Term, _ steps: [Term.PathStep]) -> CompiledTerm {
    let root = base == .subject ? CompiledTerm { $0.root ?? $0.subject } : CompiledTerm(base)
    let compiled = steps.map(Subscript.init)
    guard base == .subject, let (field, used) = FieldReading.start(of: steps[...]) else {
      return CompiledTerm { evaluation in
        let value = root.value(&evaluation)
        return evaluation.follow(compiled[...], from: value)
      }
    }
    let opensJSON = field.isSendersData
    return CompiledTerm { evaluation in
      guard let value = evaluation.read(field) else {
        return evaluation.follow(compiled[...], from: evaluation.root ?? evaluation.subject)
      }
      return used == compiled.count
        ? value : evaluation.follow(compiled[used...], from: value, opensJSON: opensJSON)
    }
  }

  fileprivate enum Subscript: Sendable {
    case fixed(JSONValue)
    case computed(CompiledTerm)
    case last
    case collection(MathFunction)

    var isLength: Bool {
      if case .fixed("length") = self { true } else { false }
    }

    init(_ step: Term.PathStep) {
      switch step {
      case .key(let key): self = .fixed(.string(key))
      case .index(let index): self = .computed(CompiledTerm(index))
      case .first: self = .fixed(0)
      case .last: self = .last
      case .size: self = .collection(.count)
      case .collection(let function): self = .collection(function)
      }
    }
  }
}

extension Evaluation {
  fileprivate mutating func follow(
    _ steps: ArraySlice<CompiledTerm.Subscript>, from start: JSONValue, opensJSON: Bool = false
  ) -> JSONValue {
    var value = start
    // `@sum.price` sums the prices: such an operator waits for the rest of the path.
    var pending: [MathFunction] = []
    for step in steps {
      if opensJSON, let text = value.string, !step.isLength { value = json(in: text) ?? value }
      switch step {
      case .fixed(let index): value = element(of: value, at: index)
      case .computed(let index): value = element(of: value, at: index.value(&self))
      case .last: value = value.array?.last ?? .null
      case .collection(.count): value = apply(.count, to: value)
      case .collection(let function): pending.append(function)
      }
    }
    for function in pending.reversed() { value = apply(function, to: value) }
    return value
  }

  /// FCM allows only strings in a push's data, so senders put their objects and lists inside one.
  private mutating func json(in text: String) -> JSONValue? {
    guard let first = text.utf8.first(where: { !$0.isJSONSpace }), "{[".utf8.contains(first),
      meter.charge(text.utf8.count * 20)
    else { return nil }
    return try? JSONValue(parsing: text, limits: environment.limits)
  }

  private mutating func element(of value: JSONValue, at index: JSONValue) -> JSONValue {
    switch (value, index) {
    case (.object(let members), .string(let key)):
      return meter.charge(10 + members.count * 4) ? members[key] ?? .null : .null
    case (.array(let elements), .string):
      guard meter.charge(10 + elements.count * 10) else { return .null }
      return .array(elements.map { element(of: $0, at: index) })
    case (.array(let elements), _):
      guard let place = index.integer, elements.indices.contains(place) else { return .null }
      return elements[place]
    case (.string(let text), .string("length")): return .integer(text.utf16.count)
    default: return .null
    }
  }

  fileprivate mutating func apply(_ function: MathFunction, to value: JSONValue) -> JSONValue {
    let count = value.array?.count ?? value.object?.count ?? 0
    return meter.charge(20 + count * 50) ? function.apply(to: value) : .null
  }

  /// Counts a list's element against the memory limit: each may be a copy of most of the event.
  fileprivate mutating func hold(_ value: JSONValue) -> Bool {
    guard failure == nil, meter.charge(20) else { return false }
    let size = value.footprint
    listMemory += size
    guard listMemory <= environment.limits.memory else {
      failure = environment.limits.exceeded(.memory).within("a list in a predicate")
      return false
    }
    return meter.charge(size / 8)
  }

  /// Joining a large string to itself again and again must not use up the memory.
  fileprivate mutating func allows(_ result: JSONValue) -> Bool {
    let size = result.string?.utf8.count ?? 0
    guard size <= environment.limits.eventSize else {
      failure = failure ?? environment.limits.exceeded(.eventSize).within("a joined string")
      return false
    }
    return meter.charge(30 + size)
  }
}

import LuaPolicy
import PolicyText
import SceneCore

/// What `assert` knows, by the name that ends a chain such as `assert.are_not.same`.
struct AssertionTable {
  enum Entry {
    case lua(LuaReference)
    case swift(SpecEnvironment.Assertion, isNegatable: Bool)
  }

  /// The name of the chunk with the assertions that are written in Lua. No file has it.
  static let path = "<assertions>"
  static let negations: Set<Substring> = ["not", "no"]
  static let fillers: Set<Substring> = ["is", "are", "was", "has", "does"]

  var entries: [String: Entry] = [:]
  /// A cache of what each key of `assert` gave: at 0 in a plain chain, and at 1 in a negated one.
  var links: [[String: LuaReference]] = [[:], [:]]
  var show: LuaReference?
}

/// What follows an assertion's own arguments: tables such as `{ allow_tie = true }`, and a message.
struct AssertionOptions {
  var allowsTie = false
  var allowsUnsafeLink = false
  var note: String?
}

extension SpecEnvironment {
  /// Finds its arguments from index 1, and returns nil if they pass.
  ///
  /// An assertion throws when it is misused, which `not` does not turn into a pass.
  typealias Assertion = (_ isNegated: Bool) throws(Diagnostic) -> SpecFailure?

  /// Adds `assert.NAME`; if it is negatable, also `assert.is_not.NAME` and its kin.
  func addAssertion(_ name: String, isNegatable: Bool = false, _ body: @escaping Assertion) {
    assertions.entries[name] = .swift(body, isNegatable: isNegatable)
  }

  package var assertionNames: [String] { assertions.entries.keys.sorted() }

  func installAssert() throws(Diagnostic) {
    lua.beginUnit()
    try lua.load(PackageResources.assertions_lua, path: AssertionTable.path)
    try lua.call(arguments: 0, results: 2)
    assertions.show = lua.popReference()
    lua.pushNil()
    while lua.rawNext(in: -2) {
      let check = lua.popReference()
      assertions.entries[lua.string(at: -1) ?? ""] = .lua(check)
    }
    lua.pop()

    // A chain's handle is 1 if it is negated, and its user value is the user's own message.
    lua.pushMetatable(ofKind: Kind.assertion, name: "assert")
    pushFunction { [unowned self] _ throws(Diagnostic) in try follow() }
    lua.rawSet("__index", in: -2)
    pushFunction { [unowned self] _ throws(Diagnostic) in try assertTruthy() }
    lua.rawSet("__call", in: -2)
    lua.pop()
    pushChain(isNegated: false, note: nil)
    lua.setBase("assert")
  }

  private func pushChain(isNegated: Bool, note: String?) {
    lua.push(note)
    lua.push(LuaObject(kind: Kind.assertion, handle: isNegated ? 1 : 0), takingUserValue: true)
  }

  /// `assert(value [, message])`.
  private func assertTruthy() throws(Diagnostic) -> Int32 {
    guard !isBareModifier else {
      throw Diagnostic(
        .invalidValue, "this `assert` does not say what to check",
        help: "end it with an assertion, as in `assert.is_not.equal(1, 2)`")
    }
    if lua.isTruthy(at: 2) { return lua.top - 1 }
    let actual = lua.type(at: 2).isNil ? "nil" : "false"
    var failure = SpecFailure(try note(at: 3) ?? "assertion failed!") { style in
      SpecFailure.comparison(expected: "truthy", actual: actual, style: style)
    }
    explainLatestDecision(in: &failure)
    throw raising(failure)
  }

  /// Whether the chain being called is more than `assert` itself, as in `assert.is_not(x)`.
  private var isBareModifier: Bool {
    lua.pushBase()
    lua.rawGet("assert", in: -1)
    defer { lua.pop(2) }
    return !lua.rawEqual(1, -1)
  }

  /// Reads a key of a chain: modifiers, an assertion's name, or both joined by underscores.
  private func follow() throws(Diagnostic) -> Int32 {
    let key = try string(at: 2, for: "assert", "an assertion's name")
    let negations = lua.object(at: 1)?.handle ?? 0
    lua.pushUserValue(of: 1)
    let note = lua.repairedString(at: -1)
    if note == nil, let known = assertions.links[negations][key] {
      lua.push(known)
      return 1
    }

    var isNegated = negations == 1
    var words = key.lowercased().split(separator: "_", omittingEmptySubsequences: false)[...]
    while let word = words.first,
      AssertionTable.negations.contains(word) || AssertionTable.fillers.contains(word)
    {
      if AssertionTable.negations.contains(word) { isNegated.toggle() }
      words.removeFirst()
    }
    if words.isEmpty {
      pushChain(isNegated: isNegated, note: note)
    } else if words == ["message"] {
      pushFunction { [unowned self, isNegated] _ throws(Diagnostic) in
        try refuseColon(before: "message")
        pushChain(isNegated: isNegated, note: try self.note(at: 1))
        return 1
      }
    } else {
      try pushAssertion(named: words.joined(separator: "_"), isNegated: isNegated, note: note)
    }
    if note == nil { assertions.links[negations][key] = lua.reference(at: -1) }
    return 1
  }

  private func pushAssertion(named name: String, isNegated: Bool, note: String?) throws(Diagnostic)
  {
    switch assertions.entries[name] {
    case nil:
      throw Diagnostic(
        .unknownKey, "there is no assertion \(name.quoted)",
        help: Suggestion.help(for: name, among: assertionNames))
    case .swift(_, isNegatable: false) where isNegated:
      throw Diagnostic(.invalidValue, "`assert.\(name)` cannot be negated")
    case .swift(let body, _):
      pushFunction { [unowned self] _ throws(Diagnostic) in
        try refuseColon(before: name)
        guard let failure = try body(isNegated) else { return 0 }
        throw raising(failure.noting(note))
      }
    case .lua(let check):
      pushFunction { [unowned self] lua throws(Diagnostic) in
        try refuseColon(before: name)
        lua.push(!isNegated)
        lua.insert(at: 1)
        lua.push(check)
        lua.insert(at: 1)
        try lua.call(arguments: lua.top - 1, results: LuaState.allResults)
        guard lua.type(at: 1) == .table else { return lua.top - 1 }
        throw raising(try failure(forComplaintAt: 1, note: note))
      }
    }
  }

  /// A colon would make `assert` itself the value to check, and so `assert:truthy(false)` pass.
  private func refuseColon(before name: String) throws(Diagnostic) {
    guard lua.object(at: 1)?.kind == Kind.assertion else { return }
    throw Diagnostic(
      .invalidValue, "the assertion \(name.quoted) is called with a colon",
      help: "write a dot before it, as in `assert.\(name)(…)`")
  }

  private func failure(forComplaintAt table: Int32, note: String?) throws(Diagnostic) -> SpecFailure
  {
    func text(_ key: String) -> String? {
      defer { lua.pop() }
      lua.rawGet(key, in: table)
      return lua.repairedString(at: -1)
    }
    var differences: [String] = []
    if lua.rawGet("differences", in: table) == .table {
      for position in 0..<lua.rawLength(at: -1) {
        lua.rawGet(position + 1, in: -1)
        differences.append(lua.repairedString(at: -1) ?? "")
        lua.pop()
      }
    }
    lua.rawGet("note", in: table)
    let parts = [try self.note(at: lua.top) ?? note, text("message")]
    let expected = text("expected")
    let actual = text("actual")
    var failure = SpecFailure(
      parts.compactMap { $0 }.joined(separator: ": "), help: text("help")
    ) { [differences] style in
      let values = SpecFailure.comparison(expected: expected, actual: actual, style: style)
      guard !differences.isEmpty else { return values }
      return values + ["differences (- expected, + actual):"]
        + differences.map { "  " + style($0, $0.hasPrefix("-") ? .green : .red) }
    }
    explainLatestDecision(in: &failure)
    return failure
  }

  /// Reads the arguments from `first` on. A table may have only these `keys`.
  func options(from first: Int32, allowing keys: [String], for name: String) throws(Diagnostic)
    -> AssertionOptions
  {
    var options = AssertionOptions()
    for index in stride(from: first, through: lua.top, by: 1) {
      guard lua.type(at: index) == .table else {
        options.note = try note(at: index) ?? options.note
        continue
      }
      let node = JSONNode(try json(at: index, named: "the options"))
      try node.checkKeys(keys, in: "the options of `\(name)`")
      options.allowsTie = try node["allow_tie"]?.flag() ?? false
      options.allowsUnsafeLink = try node["allow_unsafe_link"]?.flag() ?? false
    }
    return options
  }

  /// The user's own message, which may be any value.
  private func note(at index: Int32) throws(Diagnostic) -> String? {
    guard !lua.type(at: index).isNil, let show = assertions.show else { return nil }
    if let text = lua.repairedString(at: index) { return text }
    lua.push(show)
    lua.pushCopy(of: index)
    try lua.call(arguments: 1, results: 1)
    defer { lua.pop() }
    return lua.repairedString(at: -1)
  }

  private func explainLatestDecision(in failure: inout SpecFailure) {
    guard let decision = latestDecision else { return }
    let details = failure.details
    let explanation = decision.explanation
    failure.details = { style in
      details(style) + ["", "the latest decision:"] + explanation(style)
    }
  }
}

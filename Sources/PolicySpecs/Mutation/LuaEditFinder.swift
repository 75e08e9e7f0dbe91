import LuaPolicy
import SceneCore

/// Lists the small changes that can be made inside the functions of one Lua file.
struct LuaEditFinder {
  /// No decision depends on what these are given.
  private static let unchangedCalls: Set<String> = ["error", "assert", "print", "require"]
  private static let neighbours = ["<": "<=", "<=": "<", ">": ">=", ">=": ">", "+": "-", "-": "+"]

  private let source: [UInt8]
  private let tokens: [LuaToken]
  /// The line of each token.
  private var lines: [Int] = []
  private var owner: LuaEdit.Owner?
  private var edits: [LuaEdit] = []

  /// Nil if the file nests too deeply to be read.
  static func edits(in source: [UInt8]) -> [LuaEdit]? {
    let tokens = LuaToken.tokens(in: source)
    guard tokens.contains(where: { $0.word == "function" }) else { return [] }
    guard let tree = LuaSyntax.parse(tokens) else { return nil }
    var finder = LuaEditFinder(source: source, tokens: tokens)
    finder.visit(tree)
    return finder.edits
  }

  private init(source: [UInt8], tokens: [LuaToken]) {
    self.source = source
    self.tokens = tokens
    var line = 1
    var offset = 0
    for token in tokens {
      line += (offset..<token.offset).count {
        source[$0] == 0x0A || source[$0] == 0x0D && source[$0 + 1] != 0x0A
      }
      lines.append(line)
      offset = token.offset
    }
  }

  private mutating func visit(_ node: LuaSyntax) {
    if owner == nil {
      if case .function(let name) = node.kind {
        owner = LuaEdit.Owner(name: name, line: lines[node.tokens.lowerBound])
      }
      for child in node.children { visit(child) }
      if case .function = node.kind { owner = nil }
      return
    }
    switch node.kind {
    case .condition(let keyword):
      // The other value would only make a loop endless.
      let values = keyword == "if" ? [true, false] : [keyword == "until"]
      return visit(logic: node.children[0], forcing: values, isTest: true)
    case .chain(let operators) where operators[0] == "and" || operators[0] == "or":
      return visit(logic: node, forcing: node.isBoolean ? [true, false] : [], isTest: false)
    case .chain where node.isComparison, .unary("not"):
      return visit(logic: node, forcing: [true, false], isTest: false)
    default: visit(value: node)
    }
  }

  /// - Parameters:
  ///   - values: What to force the node to, where forcing one of its parts does not do as much.
  ///   - isTest: Whether only its truth counts, and not its value.
  private mutating func visit(logic given: LuaSyntax, forcing values: [Bool], isTest: Bool) {
    let node = given.ungrouped
    switch (node.kind, node.operators.first) {
    case (_, "and"):
      if values.contains(false) { force(node, to: false) }
      for (index, operand) in node.children.enumerated() {
        let isTest = isTest || index < node.children.count - 1
        visit(logic: operand, forcing: isTest || operand.isBoolean ? [true] : [], isTest: isTest)
      }
    case (_, "or"):
      if values.contains(true) { force(node, to: true) }
      for operand in node.children { visit(logic: operand, forcing: [false], isTest: isTest) }
    case (.unary("not"), _):
      visit(logic: node.children[0], forcing: values.map(!), isTest: true)
    case (.keyword, _): visit(value: node)
    default:
      for value in values { force(node, to: value) }
      visit(value: node)
    }
  }

  private mutating func visit(value node: LuaSyntax) {
    var rest = node.children[...]
    switch node.kind {
    case .returnStatement where rest.contains { $0.kind != .keyword("nil") }:
      add(.returnNil, node, "make \(text(of: node)) return nil")
    case .effectStatement:
      guard !["print", "require"].contains(node.children[0].callee) else { return }
      add(.skip, node, "skip \(text(of: node))")
      // A statement that began with a bracket would join the one before it.
      if let callee = node.children[0].callee, rest.count == 1 {
        guard !Self.unchangedCalls.contains(callee) else { return }
        rest = node.children[0].children[...]
      }
    case .suffixed:
      guard !Self.unchangedCalls.contains(node.callee ?? "") else { return }
      if let verb = node.callee.flatMap(Directive.Verb.init) { change(verb, in: node) }
    case .field(let name):
      if node.children[0].kind != .keyword("nil") {
        add(.makeNil, node.children[0], "remove \(text(of: node, or: name))")
      }
      if node.children[0].isLiteral { return }
    case .chain(let operators):
      changeOperator(of: node)
      // To change one side of an equality is to force it.
      if operators == ["=="] || operators == ["~="] { rest = rest.filter { !$0.isLiteral }[...] }
    case .string(let value): change(string: value, node)
    case .number:
      add(.replace(with: "\(spelling(of: node)) + 1"), node, "add 1 to \(text(of: node))")
    case .keyword("true"): force(node, to: false)
    case .keyword("false"): force(node, to: true)
    default: break
    }
    for child in rest { visit(child) }
  }

  private mutating func force(_ node: LuaSyntax, to value: Bool) {
    add(.force(value), node, "force \(text(of: node)) to \(value)")
  }

  private mutating func changeOperator(of node: LuaSyntax) {
    guard node.operators.count == 1, let other = Self.neighbours[node.operators[0]] else { return }
    let changed = node.children.map(spelling).joined(separator: " \(other) ")
    guard !changed.utf8.contains(where: { $0 == 0x0A || $0 == 0x0D }) else { return }
    add(.replace(with: changed), node, "change \(text(of: node)) to \(changed.quoted)")
  }

  private mutating func change(_ verb: Directive.Verb, in call: LuaSyntax) {
    let arguments = call.children[1].children
    for other in verb.neighbours where other.argument == verb.argument && other.isLuaFunction {
      guard other.takesData == verb.takesData else { continue }
      add(
        .replace(with: other.rawValue), call.children[0],
        "change `\(verb)` to `\(other)` at \(text(of: call))")
    }
    // A table that is written out loses its keys one by one.
    guard verb.takesData, arguments.count == (verb.argument == nil ? 1 : 2),
      let data = arguments.last, data.kind != .table, data.kind != .keyword("nil")
    else { return }
    add(.makeNil, data, "remove the data from \(text(of: call))")
  }

  /// A string that is a predicate is changed as one.
  private mutating func change(string value: String, _ node: LuaSyntax) {
    let literal = spelling(of: node)
    guard !literal.utf8.contains(where: { $0 == 0x0A || $0 == 0x0D }) else { return }
    guard !literal.contains("\\"), value.contains(" "), let condition = try? Condition(value) else {
      return add(.replace(with: "\(literal) .. '!'"), node, "change \(text(of: node))")
    }
    for edit in condition.node.edits(includingNever: true) {
      add(
        .replace(with: edit.result.format.luaLiteral), node,
        "\(edit.wording) in \(text(of: node))")
    }
  }

  private mutating func add(_ form: LuaEdit.Form, _ node: LuaSyntax, _ wording: String) {
    guard let owner else { return }
    let first = node.tokens.lowerBound
    let last = node.tokens.upperBound - 1
    edits.append(
      LuaEdit(
        wording: wording, form: form, bytes: tokens[first].offset..<tokens[last].end,
        line: lines[first], owner: owner))
  }

  /// The node's tokens, with one space wherever space or a comment was.
  private func spelling(of node: LuaSyntax) -> String { spelling(of: node.tokens) }

  private func spelling(of range: Range<Int>) -> String {
    var bytes: [UInt8] = []
    for index in range {
      if index > range.lowerBound, tokens[index - 1].end < tokens[index].offset {
        bytes.append(0x20)
      }
      bytes += source[tokens[index].offset..<tokens[index].end]
    }
    return String(decoding: bytes, as: UTF8.self)
  }

  /// The node as a mutant's name quotes it. A long text is replaced by `short`, or else cut.
  private func text(of node: LuaSyntax, or short: String? = nil) -> String {
    let whole = spelling(of: node.tokens.prefix(64))
    let cut = whole.shortened(to: 60)
    return (cut == whole ? whole : short ?? cut).quoted
  }
}

extension LuaSyntax {
  fileprivate var isLiteral: Bool {
    switch kind {
    case .string, .number, .keyword: true
    default: false
    }
  }

  /// Whether its value is always `true` or `false`.
  fileprivate var isBoolean: Bool {
    let node = ungrouped
    if ["and", "or"].contains(node.operators.first) {
      return node.children.allSatisfy(\.isBoolean)
    }
    return node.isComparison || node.kind == .unary("not")
  }
}

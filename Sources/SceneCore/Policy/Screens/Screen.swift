extension Diagnostic.Code {
  package static let unknownScreen = Self("unknown-screen")
}

/// A `screen` declaration: something that the app shows in a window.
///
/// Its `route` is an ordinary rule, whose ``Rule/screen`` names it.
package final class Screen: Sendable {
  /// The key of a decision's data that names its screen.
  package static let key = "screen"

  package let name: String
  package let place: SourcePlace
  /// In order of name.
  package let params: [Param]
  /// It reads only the context.
  package let requires: Condition?
  package let parent: String?

  package init(
    name: String, place: SourcePlace, params: [Param], requires: Condition?, parent: String?
  ) {
    self.name = name
    self.place = place
    self.params = params
    self.requires = requires
    self.parent = parent
  }

  /// What a decision's data comes to.
  package enum Reading {
    /// With each param in its type, and the defaults filled in.
    case typed(JSONValue)
    /// A required param is absent, or has another type.
    case unfit(Param, JSONValue)
  }

  /// Throws for a key that is no param, since that is the policy's fault and not the event's.
  package func reading(_ data: JSONObject) throws(Diagnostic) -> Reading {
    var members: [JSONObject.Member] = []
    members.reserveCapacity(params.count + 1)
    members.append(JSONObject.Member(key: Self.key, value: .string(name)))
    var unfit: Reading?
    var knownCount = data.has(Self.key) ? 1 : 0
    for param in params {
      let given = data[param.name]
      if given != nil { knownCount += 1 }
      let value = param.type.converting(given ?? .null) ?? param.fallback
      if !value.isNull {
        members.append(JSONObject.Member(key: param.name, value: value))
      } else if param.isRequired, unfit == nil {
        unfit = .unfit(param, given ?? .null)
      }
    }
    if knownCount < data.count { try check(keys: data.keys) }
    return unfit ?? .typed(.object(JSONObject(members: members)))
  }

  /// Whether ``reading(_:)`` would change nothing in `data`, which names this screen. So it is with
  /// what most routes give.
  @_optimize(speed) @inline(never) func isPlainlyTyped(_ data: JSONObject) -> Bool {
    guard data.count == params.count + 1 else { return false }
    // The key that is left over is the one that names the screen.
    return params.indices.allSatisfy {
      params[$0].name.hasSameBytes(as: data.members[$0 + 1].key)
        && params[$0].type.plainlyDescribes(data.members[$0 + 1].value)
    }
  }

  /// This screen with those of its params that `other` has. Nil if it lacks a required one.
  func data(takenFrom other: JSONValue) -> JSONValue? {
    let members = params.compactMap { param in other[param.name].map { (param.name, $0) } }
    guard case .typed(let data)? = try? reading(JSONObject(merging: members)) else { return nil }
    return data
  }

  package func check(keys: [String]) throws(Diagnostic) {
    for key in keys where key != Self.key && params[key] == nil { throw unknownParam(key) }
  }

  package func unknownParam(_ key: String) -> Diagnostic {
    Diagnostic(
      .unknownKey, "screen \(name.quoted) has no param \(key.quoted)",
      help: Suggestion.help(for: key, among: params.map(\.name)) ?? "declare it in its `params`")
  }

  /// Why `value` will not do for `param`.
  package func complaint(about value: JSONValue, for param: Param) -> String {
    let subject = "\(param.name.quoted) of screen \(name.quoted)"
    guard !value.isNull else { return "\(subject) is missing" }
    return "\(subject) must be \(param.type.phrase), not \(value.description.shortened(to: 60))"
  }
}

/// A policy's screens, in the order of their declarations. With none, all data is untyped.
package struct Screens: Sendable {
  package let all: [Screen]
  private let places: ByteTable

  package init(_ screens: [Screen]) throws(Diagnostic) {
    all = screens
    places = try Policy.index(screens.map(\.name), "screen") { screens[$0].place }
    for screen in screens {
      do { try checkParent(of: screen) } catch {
        throw error.within("screen \(screen.name.quoted)").placed(at: screen.place)
      }
    }
  }

  package subscript(name: String) -> Screen? { places.value(for: name).map { all[$0] } }

  /// The screen that a value of the `screen` key names.
  package func screen(named value: JSONValue) throws(Diagnostic) -> Screen {
    if let screen = value.string.flatMap({ self[$0] }) { return screen }
    let name = value.string ?? value.description
    throw Diagnostic(
      .unknownScreen, "the policy declares no screen \(name.quoted)",
      help: Suggestion.help(for: name, among: all.map(\.name)))
  }

  /// The screen that `data` is for; nil if it is untyped.
  package func screen(of data: JSONValue) throws(Diagnostic) -> Screen? {
    guard !all.isEmpty, let name = data.object?.present(Screen.key) else { return nil }
    return try screen(named: name)
  }

  /// `screen`, and then those behind it.
  package func lineage(of screen: Screen) -> some Sequence<Screen> {
    sequence(first: screen) { $0.parent.flatMap { self[$0] } }
  }

  /// The data of the screens behind the one in `data`, the first of the stack first.
  package func behind(_ data: JSONValue) -> [JSONValue] {
    guard let screen = try? screen(of: data) else { return [] }
    var found: [JSONValue] = []
    for parent in lineage(of: screen).dropFirst() {
      if let next = parent.data(takenFrom: found.last ?? data) { found.append(next) }
    }
    return found.reversed()
  }

  /// Whichever of `screen` and those behind it has a `requires` that is false.
  func gate(before screen: Screen, _ evaluation: inout Evaluation) throws(Diagnostic) -> Screen? {
    if try screen.requires?.evaluate(&evaluation) == false { return screen }
    guard let parent = screen.parent.flatMap({ self[$0] }) else { return nil }
    return try gate(before: parent, &evaluation)
  }

  private static let greatestDepth = 64

  private func checkParent(of screen: Screen) throws(Diagnostic) {
    guard let name = screen.parent else { return }
    let parent = try self.screen(named: .string(name))
    let line = Array(lineage(of: screen).prefix(Self.greatestDepth + 1))
    guard line.count <= Self.greatestDepth else {
      let isLoop = line.dropLast().contains { $0 === line.last }
      throw Diagnostic(
        .invalidValue,
        isLoop
          ? "its parents go round in a loop"
          : "it has more than \(Self.greatestDepth - 1) screens behind it",
        help: "leave `parent` out of the first screen of the stack")
    }
    for wanted in parent.params {
      guard let own = screen.params[wanted.name] else {
        guard wanted.isRequired else { continue }
        throw Diagnostic(
          .missingKey, "it lacks the param \(wanted.name.quoted) of its parent \(name.quoted)",
          help: "add `\(wanted.name) = \"\(wanted.type.name)\"` to its `params`")
      }
      let isCountRight =
        own.type.count == wanted.type.count
        || own.type.count != .list && wanted.type.count != .list && !wanted.isRequired
      guard isCountRight, own.type.base == wanted.type.base,
        own.type.choices.allSatisfy(wanted.type.choices.contains)
      else {
        throw Diagnostic(
          .wrongType, "its param \(own.name.quoted) does not fit that of its parent \(name.quoted)",
          help: "give it the same type, \(wanted.type.name.quoted), and no other choices")
      }
    }
  }
}

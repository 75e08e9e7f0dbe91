import SceneCore

/// Makes small random changes to a situation's JSON, with the keys and values that the policies name.
struct Variator {
  typealias Path = [Term.PathStep]

  struct Hints {
    fileprivate var values: [JSONValue]
    fileprivate var captures: [RoutePattern.Capture] = []
    fileprivate var reads: [FunctionFingerprint.Read] = []

    init(values: [JSONValue]) { self.values = values }

    mutating func add(_ function: FunctionFingerprint) {
      reads += function.reads
      for literal in function.literals.prefix(2000) {
        values.append(literal)
        if let number = literal.integer {
          values += [.integer(number &+ 1), .integer(number &- 1)]
        }
        guard let text = literal.string, text.utf8.contains(where: "%^$[*+".utf8.contains) else {
          continue
        }
        values += PatternExample.texts(matching: text, escape: "%").map(JSONValue.string)
      }
    }

    mutating func add(_ condition: Condition) {
      values += condition.literals.map(JSONValue.string)
      for clause in condition.node.comparisons {
        for term in clause.terms { add(term, value: clause.right.constant) }
      }
    }

    /// A function reads a capture where it means a part of the target.
    mutating func add(_ route: Route) {
      values += route.patterns.map { .string($0.example) }
      captures += route.patterns.flatMap(\.captures)
    }

    mutating func add(_ template: Template) {
      for term in template.paths.map(\.term) { add(term, value: nil) }
    }

    private mutating func add(_ term: Term, value: JSONValue?) {
      guard let steps = term.subjectPath else { return }
      reads.append(.init(keys: steps.map(\.key), value: value))
    }

    mutating func finish() {
      values = (values + ["x"]).firstOfEach
      reads = (reads + [.init(keys: ["target"])]).firstOfEach
    }
  }

  private static let plainValues: [JSONValue] = [
    true, true, false, "x", "x", "Y", "", "7", "a/b c", 0, 1, 12, -1, .object([:]), [],
    [.object([:])],
    ["x", "y"], ["x": "y"],
  ]
  private static let urlParts = [
    "query", "query_all", "wrapped", "segments", "host", "scheme", "user", "port", "path",
    "fragment",
  ]

  private let hints: Hints
  private let variesScenes: Bool
  private let windows: (_ configuration: Int, _ target: String?) -> [OpenScene]
  private var state: UInt64 = 0x2545_F491_4F6C_DD1D

  init(_ hints: Hints, varyingScenes: Bool, windows: @escaping (Int, String?) -> [OpenScene]) {
    self.hints = hints
    self.windows = windows
    variesScenes = varyingScenes
  }

  /// - Parameter latest: The last variation, which is often taken further: a branch may need several
  ///   values at once, and no new line tells of the first.
  mutating func variation(of latest: JSONValue?, among corpus: [JSONValue]) -> JSONValue {
    var json = oneIn(2) ? pick(corpus) : pick(Array(corpus.suffix(4)))
    if let latest, !oneIn(3) { json = latest }
    for _ in 0...below(3) { change(&json) }
    return json
  }

  private mutating func change(_ json: inout JSONValue) {
    let places = json.keyPaths.filter {
      $0.count > 1 && (variesScenes || $0[0] == .key("event"))
        && $0 != [.key("event"), .key("kind")]
    }
    switch below(12) {
    case 0 where !places.isEmpty: json = json.removing(pick(places))
    case 1 where !places.isEmpty:
      let value = value(in: json)
      json.edit(at: pick(places)[...]) { $0 = value }
    case 2 where !places.isEmpty:
      let literal = pick(hints.values)
      let way = below(5)
      json.edit(at: pick(places)[...]) { $0 = $0.altered(way, with: literal) }
    case 3: changeTarget(&json)
    case 4, 5: if variesScenes { changeScenes(&json) } else { fallthrough }
    default:
      let read = pick(hints.reads)
      let value = read.value.flatMap { oneIn(4) ? nil : $0 } ?? value(in: json)
      set(read.keys, to: value, in: &json)
    }
  }

  /// A literal, a plain value, or one that the situation has elsewhere.
  private mutating func value(in json: JSONValue) -> JSONValue {
    switch below(6) {
    case 0, 1: return pick(Self.plainValues)
    case 2: return pick(hints.values)
    case 3:
      let query = json.target.map { Identifier($0).query.values } ?? []
      if !query.isEmpty { return pick(query) }
      fallthrough
    default:
      let own = json.texts
      let text = own.isEmpty ? "x" : pick(own)
      return oneIn(6) ? [text] : text
    }
  }

  /// Guesses what a key path starts from.
  private mutating func set(_ given: [String?], to value: JSONValue, in json: inout JSONValue) {
    var keys = Array(given.drop { $0 == "origin" })
    guard !keys.isEmpty else { return }
    if let capture = hints.captures.first(where: { keys.count <= 2 && $0.name == keys.last }) {
      json.target = URLDraft(json.target, parts: capture.source.parts(giving: value)).text
      return
    }
    func isRooted(_ keys: [String?]) -> Bool {
      keys.first.flatMap { $0 }.map { EventField(rawValue: $0) != nil } == true
    }
    let isOfURL = keys.contains { Self.urlParts.contains($0 ?? "") }
    let isOfScene =
      keys.dropFirst().contains("user_info") && keys.first != "activity"
      || keys.first == "user_info" && oneIn(3)
    if !isRooted(keys) && !isOfURL && !isOfScene || isRooted(keys) && keys.count == 1 && oneIn(4) {
      let parents = hints.reads.map(\.keys).filter { isRooted($0) || $0.contains("query") }
      keys =
        (parents.isEmpty || oneIn(6) ? pick([["payload"], ["context"], ["query"]]) : pick(parents))
        + keys
    }
    // A key that a function computes is any literal; an element is the first or the second.
    func steps(_ keys: ArraySlice<String?>) -> Path {
      keys.map { key in
        if let key { return .key(key) }
        if oneIn(4), let key = pick(hints.values).string { return .key(key) }
        return .index(.constant(.integer(oneIn(4) ? 1 : 0)))
      }
    }
    if let start = keys.firstIndex(where: { Self.urlParts.contains($0 ?? "") }),
      !["payload", "context", "user_info"].contains(keys[0])
    {
      var parts = JSONValue.null
      parts.edit(at: steps(keys[start...])[...]) { $0 = value }
      json.target = URLDraft(json.target, parts: parts).text
    } else if isOfScene, let start = keys.lastIndex(of: "user_info") {
      guard variesScenes, let count = json["scenes"]?.array?.count, count > 0 else { return }
      let scene: Path = [.key("scenes"), .index(.constant(.integer(below(count))))]
      json.edit(at: (scene + steps(keys[start...]))[...]) { $0 = value }
    } else if keys == ["target"] || keys == ["url"] {
      json.target = value.string
    } else {
      if keys[0] == "payload" || keys[0] == "user_info" {
        keys[0] = json["event"]?["payload"] == nil ? "user_info" : "payload"
      }
      json.edit(at: ([.key("event")] + steps(keys[...]))[...]) { $0 = value }
    }
  }

  private mutating func changeTarget(_ json: inout JSONValue) {
    let text = json.target ?? ""
    let word = pick(hints.values).string ?? "x"
    let other = value(in: json).string ?? "y"
    let scheme = Identifier(text).scheme ?? "app"
    let joint = text.contains("?") ? "&" : "?"
    json.target = pick([
      text + word, text + "/" + word, text + joint + word + "=" + other,
      text + "#" + word + "=" + other,
      text + "#" + word, "\(scheme)://\(word)", "\(scheme)://\(word)/\(other)", "\(scheme):\(word)",
      "\(scheme)://u@\(word):8/1", word, word + text, word + other, String(text.dropLast()),
      text + "7",
    ])
  }

  private mutating func changeScenes(_ json: inout JSONValue) {
    var scenes = (try? OpenScene.list(JSONNode(json["scenes"] ?? []))) ?? []
    let index = below(max(scenes.count, 1))
    switch scenes.isEmpty ? 0 : below(7) {
    case 0, 1, 2:
      // A function may ask about a target that it builds, so that is guessed too.
      let words = json.texts.compactMap(\.string) + ["x"]
      var built = pick(hints.values).string ?? ""
      while let range = built.firstRange(of: "%s") {
        built.replaceSubrange(
          range,
          with: (oneIn(4) ? pick(hints.values).string ?? "" : pick(words)).filter { $0 != "%" })
      }
      let options = windows(below(1 << 20), oneIn(2) ? json.target : oneIn(3) ? pick(words) : built)
      if !options.isEmpty, scenes.count < 6 {
        scenes.insert(pick(options), at: below(scenes.count + 1))
      }
    case 3: scenes[index].state = pick(OpenScene.State.allCases)
    case 4: scenes[index].sizeClass = pick(OpenScene.SizeClass.allCases)
    case 5: scenes.insert(scenes.remove(at: index), at: 0)
    default: scenes.remove(at: index)
    }
    let list = scenes.named().briefJSON
    json.edit(at: [.key("scenes")]) { $0 = list }
  }

  private mutating func below(_ bound: Int) -> Int {
    state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
    return Int(state >> 33) % bound
  }

  private mutating func oneIn(_ count: Int) -> Bool { below(count) == 0 }
  private mutating func pick<Element>(_ elements: [Element]) -> Element {
    elements[below(elements.count)]
  }
}

extension RoutePattern.Capture.Source {
  /// The parts of a ``URLDraft`` in which it has about this value.
  fileprivate func parts(giving value: JSONValue) -> JSONValue {
    switch self {
    case .host, .hostAsWritten: ["host": value]
    case .segment(let index), .integer(let index), .rest(let index):
      ["segments": .array(Array(repeating: .null, count: index) + [value])]
    case .item(let name): ["query": [name: value]]
    case .inside(let whole, _, _, _): whole.parts(giving: value)
    case .fragment(let inner, _):
      [
        URLDraft.fragmentLink.key ?? "": .string(
          URLDraft(nil, parts: inner.parts(giving: value)).fragment)
      ]
    }
  }
}

extension JSONValue {
  /// The key path of everything inside it, each before what it holds.
  var keyPaths: [Variator.Path] {
    let members =
      array?.enumerated().map { (Term.PathStep.index(.constant(.integer($0))), $1) }
      ?? object?.map { (.key($0.key), $0.value) } ?? []
    return members.flatMap { step, value in [[step]] + value.keyPaths.map { [step] + $0 } }
  }

  func removing(_ path: Variator.Path) -> JSONValue {
    var result = self
    result.edit(at: path.dropLast()) { owner in
      if case .key(let key)? = path.last, var members = owner.object {
        members[key] = nil
        owner = .object(members)
      } else if case .index(.constant(.integer(let index)))? = path.last,
        var elements = owner.array,
        index < elements.count
      {
        elements.remove(at: index)
        owner = .array(elements)
      }
    }
    return result
  }

  fileprivate var texts: [JSONValue] {
    if string != nil { return [self] }
    let members = object?.filter { !["kind", "configuration", "state"].contains($0.key) }.map(
      \.value)
    return (array ?? members ?? []).flatMap(\.texts)
  }

  fileprivate func altered(_ way: Int, with literal: JSONValue) -> JSONValue {
    if let number = integer { return .integer(number &+ (way < 2 ? 1 : -1)) }
    if let elements = array {
      return .array(way < 2 ? elements + elements.prefix(1) : elements.reversed())
    }
    guard let text = string, text.utf8.count < 400 else { return bool.map { .bool(!$0) } ?? self }
    let word = literal.string ?? literal.description
    return .string(
      [text.uppercased(), text.lowercased(), text + word, word + text, text + "1"][way])
  }

  /// The text that a situation's event takes its target from.
  fileprivate var target: String? {
    get {
      var copy = self
      var text: String?
      copy.edit(at: targetPath[...]) { text = $0.string }
      return text
    }
    set { edit(at: targetPath[...]) { $0 = JSONValue(newValue) } }
  }

  private var targetPath: Variator.Path {
    let event = self["event"] ?? .null
    let first = Term.PathStep.index(.constant(0))
    let item = event["items"]?.array?.first
    let owner: Variator.Path =
      item == nil ? [.key("event")] : [.key("event"), .key("items"), first]
    if let activity = (item ?? event)["activity"], event["url"] == nil || activity["target"] != nil
    {
      return owner + [.key("activity"), .key(activity["url"] == nil ? "target" : "url")]
    }
    if event["urls"] != nil { return owner + [.key("urls"), first] }
    if item != nil || event["url"] != nil { return owner + [.key("url")] }
    if event["payload"]?["aps"]?["target-content-id"] != nil {
      return owner + [.key("payload"), .key("aps"), .key("target-content-id")]
    }
    return owner + [.key("target")]
  }
}

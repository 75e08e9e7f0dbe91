import SceneCore

/// Events that differ from a given one in a single respect, chosen by the clauses that read it.
///
/// They are JSON, and some are no valid event. This finds most witnesses at a small part of the
/// cost of a proof.
struct EventVariations {
  private static let mostLeaves = 24
  private static let mostMembers = 24

  /// For each clause, the key path that it reads, and values on both sides of what it asks for.
  private let clauses: [(path: [String], values: [JSONValue])]
  /// The texts in the clauses, each with those to put in its place.
  private let rewordings: [(text: String, others: [String])]
  private let fields: [[String]]

  /// - Parameter fields: Those that a decision reads, which may be missing from the event.
  init(_ comparisons: [Comparison], fields: [FieldPath]) {
    self.fields = fields.compactMap { Self.path(of: $0.term) }
    let sides = comparisons.compactMap { clause -> (Term, [JSONValue])? in
      guard let constant = clause.right.constant ?? clause.left.constant else { return nil }
      let members = Array((constant.array ?? [constant]).prefix(Self.mostMembers))
      return (clause.right.constant == nil ? clause.right : clause.left, members)
    }
    clauses = sides.compactMap { term, members in
      Self.path(of: term).map { ($0, members + members.prefix(2).flatMap(Self.values(near:))) }
    }
    rewordings = sides.flatMap { _, members in
      let texts = members.compactMap(\.string).filter { !$0.isEmpty }
      return texts.map { ($0, texts + Self.values(near: .string($0)).compactMap(\.string)) }
    }
  }

  /// An event of this kind with every field that a clause reads set to what the clause names.
  func aimed(at kind: Event.Kind, target: String) -> [JSONValue] {
    Self.recast(["target": .string(target)], as: kind).map { event in
      clauses.reduce(event) { Self.setting($1.path, to: $1.values.first, in: $0) }
    }
  }

  func variations(of event: Event) -> [JSONValue] {
    let json = event.json
    var found = clauses.flatMap { path, values in
      values.map { Self.setting(path, to: $0, in: json) }
    }
    found += fields.map { Self.setting($0, to: "other://other", in: json) }
    var carried = json.object ?? [:]
    carried["target"] = event.target.map(JSONValue.string)
    for kind in Event.KindSet.standard.kinds + [.silent] where kind != event.kind {
      found += Self.recast(carried, as: kind)
    }
    for (path, value) in Self.leaves(of: json).prefix(Self.mostLeaves) where path != ["kind"] {
      var others = Self.values(near: value)
      if let text = value.string {
        for (part, replacements) in rewordings where text != part && text.contains(part) {
          others += replacements.map { .string(text.replacing(part, with: $0)) }
        }
      }
      found += (others + [nil]).map { Self.setting(path, to: $0, in: json) }
    }
    return found
  }

  static func retargeting(_ event: JSONValue, to target: String) -> JSONValue {
    setting(["target"], to: .string(target), in: event)
  }

  /// The key paths that an event might do without, the outermost first.
  static func parts(of event: JSONValue) -> [[String]] {
    let paths = leaves(of: event).prefix(mostLeaves).map(\.path)
    var seen: Set<[String]> = [["kind"]]
    return (1...3).flatMap { depth in paths.map { Array($0.prefix(depth)) } }
      .filter { seen.insert($0).inserted }
  }

  static func removing(_ path: [String], from event: JSONValue) -> JSONValue? {
    guard path.reduce(event as JSONValue?, { $0?[$1] }) != nil else { return nil }
    return setting(path[...], to: nil, under: event)
  }

  /// The same fields as another kind of event: as they are, and with what that kind may need.
  private static func recast(_ fields: JSONObject, as kind: Event.Kind) -> [JSONValue] {
    let keys = Event.keys(for: kind)
    var kept = JSONObject(unique: fields.filter { keys.contains($0.key) })
    kept["kind"] = .string(kind.rawValue)
    if keys.contains("type"), !kept.has("type") { kept["type"] = "other" }
    if kind == .activity, !kept.has("activity") { kept["activity"] = ["type": "other"] }
    if kind == .url, !kept.has("url") {
      kept["url"] = kept["target"]
      kept["target"] = nil
    }
    if !keys.contains("payload"), let payload = fields["payload"] { kept["user_info"] = payload }
    return kind == .drop && !kept.has("items") ? [] : [.object(kept)]
  }

  private static func path(of term: Term) -> [String]? {
    guard term != .subject else { return ["target"] }
    let steps = term.subjectPath ?? []
    let keys = steps.compactMap { step -> String? in
      if case .key(let key) = step { key } else { nil }
    }
    return keys.isEmpty || keys.count < steps.count || keys[0] == "identifier"
      || EventField(rawValue: keys[0]) == nil ? nil : keys
  }

  private static func values(near value: JSONValue) -> [JSONValue] {
    switch value {
    case .string(let text):
      let recased = text == text.uppercased() ? text.lowercased() : text.uppercased()
      return [text + "x", "x" + text, "x" + text + "x", recased, "other"].map(JSONValue.string)
    case .integer(let number): return [.integer(number &+ 1), .integer(number &- 1)]
    case .double(let number): return [.double(number + 1), .double(number - 1)]
    case .bool(let flag): return [.bool(!flag)]
    case .array(let elements): return [.array(elements + ["other"]), .array(["other"] + elements)]
    case .null, .bigInteger, .object: return ["other"]
    }
  }

  private static func leaves(of value: JSONValue) -> [(path: [String], value: JSONValue)] {
    guard let members = value.object else { return [([], value)] }
    return members.flatMap { key, inner in leaves(of: inner).map { ([key] + $0.path, $0.value) } }
  }

  /// The path is as rules read it, which is not always where the JSON keeps it.
  private static func setting(_ path: [String], to value: JSONValue?, in event: JSONValue)
    -> JSONValue
  {
    var path = path
    if path == ["target"] {
      if event["payload"] != nil { path = ["payload", "aps", "target-content-id"] }
      if event["url"] != nil { path = ["url"] }
    } else if path[0] == "payload" || path[0] == "user_info" {
      path[0] = event["payload"] == nil ? "user_info" : "payload"
    }
    return setting(path[...], to: value, under: event)
  }

  private static func setting(
    _ path: ArraySlice<String>, to value: JSONValue?, under owner: JSONValue?
  ) -> JSONValue {
    var members = owner?.object ?? [:]
    if let key = path.first {
      members[key] =
        path.count == 1
        ? (value == .null ? nil : value) : setting(path.dropFirst(), to: value, under: members[key])
    }
    return .object(members)
  }
}

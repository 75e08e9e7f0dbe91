import SceneCore

/// Makes up windows of a configuration: one with its defaults, and others whose `$name`s have values
/// that make their clauses true for a target.
struct WindowSamples {
  /// Each has the empty id, unless a clause asks for a certain one.
  private(set) var windows: [OpenScene] = []
  /// The clauses for which no value was found.
  private(set) var unmet: [Comparison] = []

  private static let mostSplits = 64

  /// - Parameters:
  ///   - versions: One configuration, as each policy declares it.
  ///   - keys: More keys of `user_info` that a `function(scene)` may read.
  init(of versions: [SceneConfiguration], for target: String?, keys: [String] = []) {
    let clauses = versions.flatMap(\.clausesWithVariables)
    var plain = OpenScene(id: "", configuration: versions[0].name)
    for clause in clauses {
      for name in clause.variableNames where name != "id" {
        guard versions.contains(where: { $0.userInfo.present(name) == nil }) else { continue }
        plain.userInfo[name] = clause.takesList(for: name) ? [] : .string(name)
      }
    }
    windows = [plain]
    var together = plain
    for clause in clauses {
      guard let values = target.flatMap({ Self.values(meeting: clause, for: $0) }) else {
        if !unmet.contains(clause) { unmet.append(clause) }
        continue
      }
      together = together.giving(values)
      add(plain.giving(values))
    }
    add(together)
    guard let target, versions.contains(where: \.hasComputedCondition) else { return }
    for key in (versions.flatMap { $0.userInfo.map(\.key) } + keys).withoutRepeats.prefix(4) {
      let last = Identifier(target).segments.last ?? target
      for value in [[.string(target)], .string(target), .string(last), true] as [JSONValue] {
        add(plain.giving([key: value]))
      }
    }
  }

  private mutating func add(_ window: OpenScene) {
    if !windows.contains(window) { windows.append(window) }
  }

  private static func values(meeting clause: Comparison, for target: String) -> JSONObject? {
    var options: [JSONObject] = []
    for side in [clause.right, clause.left] where !side.readsSubject {
      let terms = if case .aggregate(let members) = side { members } else { [side] }
      for term in terms {
        if case .variable(let name) = term, clause.takesList(for: name) {
          options.append([name: [.string(target)]])
        } else if case .arithmetic = term {
          let text = Array(target.unicodeScalars.prefix(2000))
          for start in 0...text.count
          where start == 0 || clause.op != .equal && clause.op != .beginsWith {
            split(text[start...], by: term.children[...], [:], into: &options)
          }
        } else if case .variable(let name) = term {
          options += [[name: .string(target)], [name: .string(target + "x")]]
        }
      }
    }
    return options.first { values in
      let bound = try? Condition(.comparison(clause)).bound(
        to: { values[$0] ?? .string($0) }, owner: "", in: .standard)
      return values["id"] != "" && (try? bound?.evaluate(on: .string(target))) == true
    }
  }

  /// Adds the ways in which the start of `text` is `pieces` joined, an empty piece last.
  private static func split(
    _ text: ArraySlice<Unicode.Scalar>, by pieces: ArraySlice<Term>, _ values: JSONObject,
    into options: inout [JSONObject]
  ) {
    guard options.count < mostSplits else { return }
    guard let piece = pieces.first else { return options.append(values) }
    guard case .variable(let name) = piece else {
      let literal = (piece.constant?.string ?? piece.constant?.description ?? "").unicodeScalars
      let start = String(String.UnicodeScalarView(text.prefix(literal.count)))
      guard start.lowercased() == String(literal).lowercased() else { return }
      return split(text.dropFirst(literal.count), by: pieces.dropFirst(), values, into: &options)
    }
    // With nothing between two names, the second takes the rest.
    let lengths =
      pieces.count == 1
      ? [text.count] : pieces.dropFirst().first?.constant == nil ? [1] : Array(1..<text.count + 1)
    for length in lengths + [0] {
      var more = values
      more[name] = .string(String(String.UnicodeScalarView(text.prefix(length))))
      split(text.dropFirst(length), by: pieces.dropFirst(), more, into: &options)
    }
  }
}

extension Comparison {
  fileprivate func takesList(for name: String) -> Bool {
    op == .in && right == .variable(name)
      || left == .variable(name) && (quantifier != nil || op == .contains)
  }
}

extension OpenScene {
  fileprivate func giving(_ values: JSONObject) -> OpenScene {
    var scene = self
    for (name, value) in values {
      if name == "id" { scene.id = value.string ?? "" } else { scene.userInfo[name] = value }
    }
    return scene
  }

  /// This window as it would be had a decision with `data` filled it. Nil if that changes nothing.
  func filled(with data: JSONValue?) -> OpenScene? {
    var scene = self
    for (key, value) in userInfo { scene.userInfo[key] = data?[key] ?? value }
    return scene == self ? nil : scene
  }

  /// Its JSON, without the keys that have their usual values.
  package var briefJSON: JSONValue {
    var members = json.object ?? [:]
    if state == .background { members["state"] = nil }
    if sizeClass == .regular { members["size_class"] = nil }
    return .object(members)
  }
}

extension [OpenScene] {
  var briefJSON: JSONValue { .array(map(\.briefJSON)) }

  /// These windows, with `ids` and then A, B, C for those that have no id of their own.
  func named(_ ids: [String] = []) -> [OpenScene] {
    var used: Set<String> = []
    var windows = self
    for index in indices where !used.insert(self[index].id).inserted { windows[index].id = "" }
    let letters = (0...count).map { $0 < 26 ? String(Unicode.Scalar(65 + UInt8($0))) : "W\($0)" }
    var spare = (ids + letters).withoutRepeats.filter { !$0.isEmpty && !used.contains($0) }[...]
    for index in indices where windows[index].id.isEmpty {
      windows[index].id = spare.popFirst() ?? ""
    }
    return windows
  }
}

import LuaPolicy
import PolicyProofs
import SceneCore

// A screen is mutated as it is declared, and its rule is then made again. So no mutant has data
// that its screen could not have given.
extension Policy {
  /// What a `screen` declaration says.
  struct ScreenDraft {
    var route: Route?
    var params: [Param]
    var requires: Condition?
    var parent: String?
  }

  var screenMutants: [MutantRecipe] {
    let places = Dictionary(
      rules.indices.compactMap { index in rules[index].screen.map { ($0, index) } }
    ) { first, _ in first }
    return screens.all.indices.flatMap { mutants(ofScreen: $0, rule: places[screens.all[$0].name]) }
  }

  /// Nil if the change would not load.
  func changing(screen index: Int, _ change: (inout ScreenDraft) -> Void) -> Policy? {
    let old = screens.all[index]
    let place = rules.firstIndex { $0.screen == old.name }
    var draft = ScreenDraft(
      route: place.flatMap { rules[$0].route }, params: old.params, requires: old.requires,
      parent: old.parent)
    change(&draft)
    let screen = Screen(
      name: old.name, place: old.place, params: draft.params, requires: draft.requires,
      parent: draft.parent)
    var all = screens.all
    all[index] = screen
    do {
      var policy = self
      policy.screens = try Screens(all)
      if draft.params != old.params { try policy.checkTypes() }
      guard let place else { return policy }
      let rule =
        if let route = draft.route {
          rules[place].with(route: route, body: try screen.body(for: route, limits: limits))
        } else {
          // The rule keeps its name, which a spec may mention.
          rules[place].with(kinds: Event.KindSet([]))
        }
      return try policy.replacingRule(at: place, with: rule)
    } catch {
      return nil
    }
  }

  private func mutants(ofScreen index: Int, rule: Int?) -> [MutantRecipe] {
    let screen = screens.all[index]
    let route = rule.flatMap { rules[$0].route }
    var mutants: [MutantRecipe] = []
    func add(
      _ kind: Mutant.Kind, _ wording: String, targets: [String] = [], isLocal: Bool = false,
      _ change: @escaping (inout ScreenDraft) -> Void
    ) {
      let reach: MutantRecipe.Reach =
        rule.flatMap { isLocal ? .events(reachingRule: $0) : nil } ?? .everything
      let name = "\(wording) of screen `\(screen.name)`"
      mutants.append(
        MutantRecipe(kind, name, at: screen.place, reach: reach, targets: targets) {
          changing(screen: index, change)
        })
    }

    if let route {
      let examples = route.patterns.map { screen.example(of: $0) }
      add(.rule, "drop `route`", targets: examples, isLocal: true) { $0.route = nil }
      for edit in route.edits {
        guard let result = edit.result, let params = screen.params(afterChanging: route, to: result)
        else { continue }
        add(
          .route, "\(edit.wording) `route`", targets: edit.targets, isLocal: params == screen.params
        ) {
          $0.route = result
          $0.params = params
        }
      }
    }
    for (place, param) in screen.params.enumerated() {
      for (wording, changed) in param.edits(under: route) {
        let targets = (route?.patterns ?? []).flatMap { pattern in
          ([nil, "other"] + param.type.samples).map {
            screen.example(of: pattern, with: (param.name, $0))
          }
        }
        add(.param, "\(wording) in `params`", targets: targets) { $0.params[place] = changed }
      }
    }
    if screen.requires != nil {
      add(.screen, "drop `requires`") { $0.requires = nil }
      mutants += self.mutants(at: ConditionSite(key: .requires, index: index))
    }
    // A decision shows nothing of a parent but its `requires`.
    if screens.lineage(of: screen).dropFirst().contains(where: { $0.requires != nil }) {
      add(.screen, "drop `parent`") { $0.parent = nil }
    }
    for number in mutants.indices { mutants[number].rule = rule }
    return mutants
  }
}

extension Screen {
  /// A link of `pattern` with a value for each required param, and with another for one param.
  fileprivate func example(
    of pattern: RoutePattern, with other: (name: String, text: String?)? = nil
  ) -> String {
    func text(_ param: Param) -> String? {
      if let other, other.name == param.name { return other.text }
      return param.isRequired || pattern.captures(param.name) ? param.type.samples.first : nil
    }
    let items = params.filter { !pattern.captures($0.name) }.compactMap { param in
      text(param).map { (param.queryName, $0) }
    }
    return pattern.link(adding: items) { params[$0].flatMap(text) } ?? pattern.example
  }

  /// Its params, had it been declared with the other route. Nil if that would only break it.
  fileprivate func params(afterChanging old: Route, to new: Route) -> [Param]? {
    guard old.patterns.count == new.patterns.count else { return params }
    var changed = params
    for (before, after) in zip(old.patterns, new.patterns) where before !== after {
      for (name, type) in before.captureTypes {
        guard let now = after.captureTypes.first(where: { $0.name == name })?.type else {
          return nil
        }
        guard now.base != type.base, let place = params.firstIndex(where: { $0.name == name })
        else { continue }
        // The pattern gave the param its type, and no other pattern may then give it another.
        guard old.patterns.count(where: { $0.captures(name) }) == 1 else { return nil }
        changed[place] = params[place].asString
      }
    }
    return changed
  }
}

extension Param {
  fileprivate var asString: Param {
    var param = self
    param.type = ValueType(.string, type.count)
    param.fallback = JSONValue(fallback.plainText)
    return param
  }

  /// Its type, its default, its `from` and its choices changed, as far as no pattern settles them.
  fileprivate func edits(under route: Route?) -> [(wording: String, result: Param)] {
    var edits: [(wording: String, result: Param)] = []
    func add(_ wording: String, _ change: (inout Param) -> Void) {
      var param = self
      change(&param)
      edits.append((wording, param))
    }
    let patterns = route?.patterns ?? []
    let captured = patterns.flatMap(\.captureTypes).filter { $0.name == name }.map(\.type)
    let isInQuery = captured.count < patterns.count
    let isOpen = !captured.contains { $0.base != .string }
    if isOpen, type.base != .string { edits.append(("make `\(name)` a string", asString)) }
    for choice in type.choices where isOpen && type.choices.count > 1 && fallback != .string(choice)
    {
      add("remove `\(choice)` from the choices of `\(name)`") {
        $0.type.choices.removeAll { $0 == choice }
      }
    }
    let mayBeAbsent = route == nil || isInQuery || isOpen && type.base != .string
    if type.count == .list {
      add("make `\(name)` a single value") { $0.type.count = .optional }
    } else if !fallback.isNull, mayBeAbsent {
      add("remove the default of `\(name)`") {
        $0.type.count = .optional
        $0.fallback = .null
      }
    } else if mayBeAbsent {
      add("make `\(name)` \(isRequired ? "optional" : "required")") {
        $0.type.count = isRequired ? .optional : .one
      }
    }
    if from != nil, isInQuery { add("remove `from` of `\(name)`") { $0.from = nil } }
    return edits
  }
}

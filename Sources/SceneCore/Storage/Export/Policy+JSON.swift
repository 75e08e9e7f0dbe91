import Foundation

extension Policy {
  /// Loads what `scene-policy export --to json` wrote. It decides as the Lua policy does, with no Lua.
  ///
  /// ```swift
  /// let policy = try Policy(json: Data(contentsOf: exportedPolicyURL))
  /// ```
  public init(json: Data, limits: Limits = Limits()) throws(Diagnostic) {
    do {
      try self.init(exported: Array(json), file: nil, limits: limits)
    } catch  where error.code == .unknownKey && PolicyBundle.describes(Array(json)) {
      throw Diagnostic(
        .unknownKey, "this is a bundle, which needs Lua to run",
        help: "import LuaPolicy, and load it with `Policy(bundle:)`")
    }
  }

  package init(exported utf8: [UInt8], file: String?, limits: Limits) throws(Diagnostic) {
    let what = "an exported policy"
    let reader = ExportReader(file: file, limits: limits)
    let stored = try StoredFormat.reading(
      utf8, file: file, of: what, keys: ["app", "scenes", "screens", "rules"], limits: limits,
      list: "rules",
      take: reader.readRule
    ) { node throws(Diagnostic) in
      let scenes = try node.required("scenes", in: what).elements().map {
        stored throws(Diagnostic) in
        try reader.scene(stored)
      }
      _ = try node.required("rules", in: what).elements()
      if let failure = reader.failure { throw failure }
      let screens = try node["screens"]?.elements().map(reader.screen) ?? []
      return (scenes: scenes, screens: screens, app: try App(node.required("app", in: what)))
    }
    try self.init(
      app: stored.app, configurations: stored.scenes, rules: reader.rules, screens: stored.screens,
      file: file,
      limits: limits)
  }

  /// The form that `init(json:)` reads; nil if the policy has a function.
  package var exported: JSONValue? {
    let scenes = configurations.compactMap(\.exported)
    let rules = self.rules.compactMap(\.exported)
    guard scenes.count == configurations.count, rules.count == self.rules.count else { return nil }
    return .compact([
      "version": .integer(StoredFormat.versions.upperBound), "app": app.json,
      "scenes": .array(scenes),
      "screens": screens.all.isEmpty ? .null : .array(screens.all.map(\.exported)),
      "rules": .array(rules),
    ])
  }
}

/// Reads an export's scenes and rules. Compiled predicates take many times their text, so they are
/// held to the limits of a Lua load.
private final class ExportReader {
  private let file: String?
  private let limits: Limits
  private var footprint = 0
  private var meter: WorkMeter
  private var paths: FieldPathReader
  private(set) var rules: [Rule] = []
  /// The first fault in a rule. One in the file's syntax, version or scenes is reported before it.
  private(set) var failure: Diagnostic?

  init(file: String?, limits: Limits) {
    self.file = file
    self.limits = limits
    paths = FieldPathReader(limits: limits)
    meter = WorkMeter(seconds: limits.time)
  }

  func scene(_ node: JSONNode) throws(Diagnostic) -> SceneConfiguration {
    let scene = try SceneConfiguration(node, limits: limits)
    let conditions = [scene.can.constant, scene.prefers.constant, scene.opensFor]
    try charge(conditions.reduce(0) { $0 + ($1?.footprint ?? 0) })
    return scene
  }

  func screen(_ node: JSONNode) throws(Diagnostic) -> Screen {
    try node.checkKeys(["name", "declared", "params", "requires", "parent"], in: "a screen")
    let requires = try Condition.readingEvent(node["requires"], limits: limits)
    try charge(requires?.footprint ?? 0)
    return Screen(
      name: try node.string("name", in: "a screen"), place: try SourcePlace(declaring: node),
      params: try node["params"].map { params throws(Diagnostic) in
        try Param.list(params, keys: ["default", "from"])
      } ?? [],
      requires: requires, parent: try node["parent"]?.string())
  }

  func readRule(_ node: JSONNode) {
    guard failure == nil else { return }
    do {
      let rule = try Rule(node, paths: &paths)
      try charge((rule.route?.footprint ?? 0) + (rule.when?.footprint ?? 0))
      rules.append(rule)
    } catch {
      failure = error
    }
  }

  private func charge(_ bytes: Int) throws(Diagnostic) {
    footprint += bytes
    guard footprint <= limits.memory else {
      throw limits.exceeded(.memory, at: SourcePlace(file: file))
    }
    guard meter.charge(1000 + bytes) else {
      throw limits.exceeded(.time, at: SourcePlace(file: file))
    }
  }
}

extension SceneConfiguration {
  fileprivate var exported: JSONValue? {
    guard let can = can.constant, let prefers = prefers.constant, let accepts = accepts.constant
    else { return nil }
    return .compact([
      "name": .string(name), "declared": place.exported, "role": .string(role.name),
      "can": can.exported, "prefers": prefers.exported, "opens_for": opensFor?.exported ?? .null,
      "default": isDefault ? true : .null, "limit": JSONValue(limit),
      "accepts": accepts.isEmpty ? .null : JSONValue(accepts),
      "user_info": userInfo.isEmpty ? .null : .object(userInfo),
      "plist_name": JSONValue(plistName),
    ])
  }

  fileprivate init(_ node: JSONNode, limits: Limits) throws(Diagnostic) {
    try node.checkKeys(
      [
        "name", "declared", "role", "can", "prefers", "opens_for", "default", "limit", "accepts",
        "user_info", "plist_name",
      ],
      in: "a scene")
    func condition(_ key: String) throws(Diagnostic) -> Computed<Condition> {
      let stored = try node.required(key, in: "a scene")
      let condition = try Condition.stored(in: stored, limits: limits)
      try stored.placing(condition.checkUsableOnDevice)
      return .constant(condition)
    }
    self.init(
      name: try node.required("name", in: "a scene").string(),
      place: try SourcePlace(declaring: node))
    role = try SceneRole(node.required("role", in: "a scene"))
    can = try condition("can")
    prefers = try condition("prefers")
    opensFor = try Condition.readingEvent(node["opens_for"], limits: limits)
    plistName = try node["plist_name"]?.string()
    isDefault = try node["default"]?.flag() ?? false
    limit = try node["limit"].map(Self.limit)
    accepts = .constant(try node["accepts"]?.strings() ?? [])
    userInfo = try node["user_info"]?.object() ?? [:]
  }
}

extension Screen {
  fileprivate var exported: JSONValue {
    .compact([
      "name": .string(name), "declared": place.exported,
      "params": params.isEmpty ? .null : params.json,
      "requires": requires?.exported ?? .null, "parent": JSONValue(parent),
    ])
  }
}

extension Rule {
  fileprivate var exported: JSONValue? {
    guard let directives else { return nil }
    var members: JSONObject = [
      "name": .string(name), "declared": place.exported, "screen": JSONValue(screen),
    ]
    for key in Key.allCases {
      members[key.rawValue] =
        switch key {
        // The usual nine would be a quarter of the file, and of an app's time to load it.
        case .on: kinds == .standard ? nil : JSONValue(kinds.kinds.map(\.rawValue))
        case .route: route?.json
        case .when: when?.exported
        case .decide: .array(directives.map(\.exported))
        }
    }
    return .compact(members)
  }

  private static let storedKeys = ["name", "declared", "screen"] + Key.names

  fileprivate convenience init(_ node: JSONNode, paths: inout FieldPathReader) throws(Diagnostic) {
    try node.checkKeys(Self.storedKeys, in: "a rule")
    let name = try node.string("name", in: "a rule")
    let place = try SourcePlace(declaring: node)
    var kinds = Event.KindSet.standard
    var route = Route?.none
    var when = Condition?.none
    var directives = [Directive]()
    for key in Key.allCases {
      switch key {
      case .on: if let stored = node["on"] { kinds = try Event.KindSet(stored) }
      case .route: if let stored = node["route"] { route = try Route(stored) }
      case .when:
        guard let stored = node["when"] else { break }
        when = try Condition.readingEvent(stored, in: .rule(route), limits: paths.limits)
      case .decide:
        let decide = try node.required("decide", in: "a rule")
        try decide.forEachElement { stored throws(Diagnostic) in
          directives.append(try Directive(stored, paths: &paths))
        }
        guard !directives.isEmpty else {
          throw decide.diagnostic(.invalidValue, "`decide` holds no decision")
        }
      }
    }
    self.init(
      name: name, place: place, kinds: kinds, route: route, when: when, body: .constant(directives),
      screen: try node["screen"]?.string())
  }
}

extension Condition {
  /// The author's own text if there is one: printing adds brackets, which count towards the depth limit.
  fileprivate var exported: JSONValue {
    if case .constant(let value) = node { .bool(value) } else { .string(text) }
  }

  fileprivate static func stored(in node: JSONNode, limits: Limits) throws(Diagnostic) -> Condition
  {
    if let value = node.value.bool { return value ? .always : .never }
    return try node.placing { () throws(Diagnostic) in try Condition(node.string(), limits: limits)
    }
  }

  fileprivate static func readingEvent(
    _ node: JSONNode?, in scope: KeyPathScope = .event, limits: Limits
  ) throws(Diagnostic) -> Condition? {
    guard let node else { return nil }
    let condition = try stored(in: node, limits: limits)
    try node.placing { () throws(Diagnostic) in try condition.checkReadsEvent(in: scope) }
    return condition
  }
}

// An error in an app then points at the Lua that its author can change.
extension SourcePlace {
  /// The file's name alone, so that an export is the same on every machine.
  fileprivate var exported: JSONValue {
    .compact([
      "file": JSONValue(file?.fileName), "line": JSONValue(line),
    ])
  }

  fileprivate init(declaring node: JSONNode) throws(Diagnostic) {
    guard let declared = node["declared"] else {
      self.init()
      return
    }
    try declared.checkKeys(["file", "line"], in: "`declared`")
    if let file = declared.value["file"]?.string, let line = declared.value["line"]?.integer {
      self.init(file: file, line: line)
    } else {
      self.init(file: try declared["file"]?.string(), line: try declared["line"]?.integer())
    }
  }
}

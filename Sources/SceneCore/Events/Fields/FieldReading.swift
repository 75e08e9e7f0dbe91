/// What a key path can start with, besides an ``EventField``. None is stored with an event.
package enum RuleField: String, Sendable, CaseIterable {
  /// The captures of the rule's `route`.
  case params
  /// The event that carried the link: the first one after a redirect, or a push that a route took.
  case origin
  /// The system stage's choice.
  case system

  private static let names = allCases.map(\.rawValue)

  package init?(rawValue: String) {
    guard let index = Self.names.firstIndex(withBytesOf: rawValue) else { return nil }
    self = Self.allCases[index]
  }
}

/// What the start of a key path reads, worked out once: `identifier.host` need not build the whole
/// identifier.
enum FieldReading: Sendable {
  case field(EventField)
  /// A part of the target that is one string.
  case part(Identifier.Part)
  case segmentCount
  case identifier(Identifier.Field)
  case activity(String)
  case activityIdentifier(Identifier.Field)
  case param(String)
  case params
  case system(String?)
  indirect case origin(FieldReading?)

  /// Whether it reads what a sender wrote, in which a string may hold JSON.
  var isSendersData: Bool {
    switch self {
    case .field(let field): field == .payload || field == .userInfo
    case .activity(let name): name == EventField.userInfo.rawValue
    case .origin(let inner): inner?.isSendersData == true
    default: false
    }
  }

  /// Nil unless one reading stands for all of `steps`.
  init?(whole steps: [Term.PathStep]) {
    guard let (reading, used) = Self.start(of: steps[...]), used == steps.count else { return nil }
    if case .field(.target) = reading { self = .part(.text) } else { self = reading }
  }

  /// The reading, and how many of `steps` it stands for.
  static func start(of steps: ArraySlice<Term.PathStep>) -> (FieldReading, used: Int)? {
    guard let name = steps.first?.key else { return nil }
    let rest = steps.dropFirst()
    let next = rest.first?.key
    if let field = EventField(rawValue: name) {
      if field == .identifier, let part = next.flatMap(Identifier.Field.init) {
        return start(ofIdentifier: part, then: rest.dropFirst().first)
      }
      guard field == .activity, let next else { return (.field(field), 1) }
      guard next == "identifier",
        let part = rest.dropFirst().first?.key.flatMap(Identifier.Field.init)
      else { return (.activity(next), 2) }
      return (.activityIdentifier(part), 3)
    }
    switch RuleField(rawValue: name) {
    case .params: return next.map { (.param($0), 2) } ?? (.params, 1)
    case .system: return (.system(next), next == nil ? 1 : 2)
    case .origin: return start(of: rest).map { (.origin($0), $1 + 1) } ?? (.origin(nil), 1)
    case nil: return nil
    }
  }

  private static func start(ofIdentifier field: Identifier.Field, then step: Term.PathStep?)
    -> (FieldReading, used: Int)
  {
    switch (field, step) {
    case (.text, _): (.part(.text), 2)
    case (.scheme, _): (.part(.scheme), 2)
    case (.host, _): (.part(.host), 2)
    case (.path, _): (.part(.path), 2)
    case (.segments, .first?): (.part(.segment(0)), 3)
    case (.segments, .index(.constant(.integer(let index)))?): (.part(.segment(index)), 3)
    case (.segments, .size?), (.segments, .collection(.count)?): (.segmentCount, 3)
    default: (.identifier(field), 2)
    }
  }
}

extension Term.PathStep {
  package var key: String? {
    if case .key(let name) = self { name } else { nil }
  }
}

extension Term {
  /// What this key path starts with, if that is no field of a stored event.
  package var ruleField: RuleField? { subjectPath?.first?.key.flatMap(RuleField.init) }
}

extension Evaluation {
  /// Nil when there is no event to read.
  mutating func read(_ reading: FieldReading) -> JSONValue? {
    guard let event else { return nil }
    switch reading {
    case .param(let name): return param(name)
    case .part(.text): return JSONValue(event.target)
    case .part(let part):
      takeTargetApart()
      return JSONValue(chargeForDecoding() ? identifier?.string(part) : nil)
    case .segmentCount:
      takeTargetApart()
      return JSONValue(identifier?.segmentCount)
    case .field(let field): return chargeForBuilding(from: event) ? event[field] : .null
    case .identifier(let field):
      takeTargetApart()
      return chargeForBuilding(from: event) ? identifier?[field] ?? .null : .null
    case .params:
      guard chargeForBuilding(from: event), let identifier, let captures else { return [:] }
      return .object(captures.values(in: identifier))
    case .activity(let name):
      return chargeForBuilding(from: event) ? event.activity?[name] ?? .null : .null
    case .activityIdentifier(let field):
      guard let text = event.activity?.effectiveTarget, meter.charge(text.utf8.count * 20)
      else { return .null }
      return environment.identifier(text)[field]
    case .system(let key): return readSystem(key)
    case .origin(let inner):
      return event.origin(underRoute: captures != nil).map { read(inner, of: $0) } ?? .null
    }
  }

  /// One capture of the current rule's route.
  @_optimize(speed) @inline(never) mutating func param(_ name: String) -> JSONValue {
    guard chargeForDecoding(), let captures else { return .null }
    for index in captures.indices where captures[index].name.hasSameBytes(as: name) {
      // The usual capture needs no copy of the identifier.
      if case .segment(let place) = captures[index].source {
        return JSONValue(identifier?.segment(place))
      }
      return value(of: captures[index])
    }
    return .null
  }

  @inline(never) private func value(of capture: RoutePattern.Capture) -> JSONValue {
    identifier.map { capture.source.value(in: $0, decodesRest: isForScreen) } ?? .null
  }

  private mutating func chargeForDecoding() -> Bool {
    meter.charge(20 + (identifier?.text.utf8.count ?? 0) * 4)
  }

  /// Says whether there is time to make a value from the event.
  private mutating func chargeForBuilding(from event: Event) -> Bool {
    let lists = event.items.count * 100 + event.urls.count * 5
    return meter.charge(50 + ((event.target?.utf8.count ?? 0) + lists) * 4)
  }

  private mutating func read(_ reading: FieldReading?, of origin: Event) -> JSONValue {
    var inner = Evaluation(of: origin, in: environment, meter: meter)
    defer { meter = inner.meter }
    if let reading { return inner.read(reading) ?? .null }
    let fields = EventField.allCases.filter { $0 != .identifier }
    return .compact(
      JSONObject(unique: fields.map { ($0.rawValue, inner.read(.field($0)) ?? .null) }))
  }

  /// As a function sees it: `scene` and `candidates` are scenes, not their ids.
  private mutating func readSystem(_ key: String?) -> JSONValue {
    guard let choice = system, meter.charge(200 + choice.candidates.count * 200) else {
      return .null
    }
    func value(for key: String) -> JSONValue {
      switch Choice.Key(rawValue: key) {
      case .action: .string(choice.action.rawValue)
      case .scene: choice.rank.map { choice.scenes[$0].fields } ?? .null
      case .configuration: JSONValue(choice.configuration)
      case .reason: .string(choice.reason.rawValue)
      case .tie: .bool(choice.isTie)
      case .candidates: .array(choice.candidateRanks.map { choice.scenes[$0].fields })
      case nil: .null
      }
    }
    return key.map(value) ?? .object(JSONObject(unique: Choice.keys.map { ($0, value(for: $0)) }))
  }
}

extension Event {
  /// What rules see as `origin`. A route can take a push's own target with no redirect, and a guard
  /// against links from pushes must hold there too.
  package func origin(underRoute hasRoute: Bool) -> Event? {
    origin ?? (hasRoute && kind.isPush ? self : nil)
  }
}

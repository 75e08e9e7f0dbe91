import Foundation

extension Event {
  /// Reads one event: a push's payload, or an object that names its `kind`.
  public init(json: Data, limits: Limits = Limits()) throws(Diagnostic) {
    guard json.count <= limits.eventSize else { throw limits.exceeded(.eventSize) }
    self = try JSONNode.reading(Array(json), limits: limits) { node, _ throws(Diagnostic) in
      try Event(node)
    }
  }

  /// - Parameter payload: Stands for the object's `payload`, or for the object if it names no kind.
  package init(_ node: JSONNode, payload: JSONNode? = nil) throws(Diagnostic) {
    guard case .object(let members) = node.value else {
      throw node.diagnostic(.wrongType, "an event must be an object, not \(node.value.typeName)")
    }
    if members.has("aps") || payload != nil && node["kind"] == nil {
      try self.init(payload: payload ?? node)
    } else {
      try self.init(kind: node.required("kind", in: "an event with no `aps`").choice(of: Kind.self))
      try read(labelled: node, payload: payload ?? node["payload"])
    }
  }

  /// The keys that an event of `kind` may have.
  package static func keys(for kind: Kind) -> [String] { keysByKind[Int(kind.id.rawValue)] }

  private static let keysByKind = Kind.allCases.map { kind in
    ["kind"] + kind.storedFields.map(\.rawValue) + (kind.takesDeliveredTo ? ["delivered_to"] : [])
      + (kind.canBeOpenedFor ? ["opened"] : [])
  }

  private mutating func read(labelled node: JSONNode, payload: JSONNode?) throws(Diagnostic) {
    let given = try node.object()
    let kind = kind
    try node.checkKeys(Self.keys(for: kind), in: kind.phrase)
    if let payload {
      try Self.refuse("user_info", beside: "payload", in: node)
      self = try Event(payload: payload)
      if !kind.canShowWindow { self.kind = kind }
    } else if given.has("user_info") {
      userInfo = try node["user_info"]?.object() ?? [:]
    }
    for field in kind.storedFields where given.has(field.rawValue) || field.mayBeRequired {
      try read(field, from: node)
    }
    if given.has("delivered_to") || given.has("opened") {
      deliveredTo = try node["delivered_to"]?.string()
      if deliveredTo != nil { try Self.refuse("opened", beside: "delivered_to", in: node) }
      opened = try node["opened"].map(OpenedScene.init)
    }
    if isForeground == false, actionID == nil, let stray = node["foreground"] {
      throw stray.diagnostic(
        .invalidValue, "a plain tap always brings the app forward", atKey: true,
        help: "give the event an `action_id`, or leave out `foreground`")
    }
    if kind == .url, let given = givenActivity, given.type != SceneActivity.browsingWebType,
      let stray = node["activity"]
    {
      throw stray.diagnostic(
        .invalidValue,
        "the activity of a `url` event has the type `\(SceneActivity.browsingWebType)`",
        help: "for any other, write `\"kind\": \"activity\"`")
    }
    finishReading()
  }

  private mutating func read(_ field: EventField, from node: JSONNode) throws(Diagnostic) {
    let owner = kind.phrase
    let member = node[field.rawValue]
    switch field {
    case .kind, .identifier, .payload, .userInfo: break
    case .target:
      let given = try member?.string()
      target = target ?? given
    case .type: type = try node.required(field.rawValue, in: owner).string()
    case .url:
      guard node["urls"] == nil, member != nil || kind == .url else { return }
      urls = [try node.required(field.rawValue, in: owner).string()]
    case .urls:
      guard member != nil else { return }
      try Self.refuse("url", beside: field.rawValue, in: node)
      urls = try Self.nonEmpty(field.rawValue, in: node, owner).map { url throws(Diagnostic) in
        try url.string()
      }
    case .activity:
      guard member != nil || kind == .activity else { return }
      activity = try SceneActivity(node.required(field.rawValue, in: owner))
    case .handoff: isHandoff = try member?.flag() ?? false
    case .items: items = try Self.nonEmpty(field.rawValue, in: node, owner).map(DropItem.init)
    case .onto: onto = try member?.string()
    case .restricted: isRestricted = try member?.flag() ?? false
    case .byRole: isByRole = try member?.flag() ?? false
    case .category: category = try member?.string() ?? category
    case .threadID: threadID = try member?.string() ?? threadID
    case .actionID: tap(action: try member?.string())
    case .foreground: isForeground = try member?.flag()
    case .sourceApplication: sourceApplication = try member?.string()
    case .context: context = try member?.object() ?? [:]
    }
  }

  private static func nonEmpty(_ key: String, in node: JSONNode, _ owner: String)
    throws(Diagnostic) -> [JSONNode]
  {
    let list = try node.required(key, in: owner)
    let elements = try list.elements()
    guard !elements.isEmpty else { throw list.diagnostic(.invalidValue, "`\(key)` is empty") }
    return elements
  }

  private static func refuse(_ key: String, beside other: String, in node: JSONNode)
    throws(Diagnostic)
  {
    guard let extra = node[key] else { return }
    throw extra.diagnostic(
      .invalidValue, "an event cannot have both `\(key)` and `\(other)`", atKey: true,
      help: "keep one of them")
  }

  /// A form that `init(_:)` reads back to the same event.
  package var json: JSONValue {
    var members = JSONObject(
      members: EventField.allCases.map { .init(key: $0.rawValue, value: stored($0)) })
    members["delivered_to"] = JSONValue(deliveredTo)
    members["opened"] = opened?.json
    return .compact(members)
  }

  /// Null for a field that is empty, or that reading works out from the others.
  private func stored(_ field: EventField) -> JSONValue {
    func unlessEmpty(_ members: JSONObject) -> JSONValue {
      members.isEmpty ? .null : .object(members)
    }
    let isPayload = kind.isPush && userInfo["aps"] != nil
    return switch field {
    case .kind, .type, .items, .onto, .category, .threadID, .actionID, .sourceApplication:
      self[field]
    case .target: JSONValue(targetOrigin == .given || targetOrigin == .option ? target : nil)
    case .identifier: .null
    case .url: JSONValue(urls.count == 1 && kind != .drop ? urls[0] : nil)
    case .urls: urls.count > 1 ? JSONValue(urls) : .null
    case .activity: kind == .drop ? .null : givenActivity?.json ?? .null
    case .foreground: isForeground.map(JSONValue.bool) ?? .null
    case .handoff, .restricted, .byRole: self[field] == true ? true : .null
    case .payload: isPayload ? unlessEmpty(userInfo) : .null
    case .userInfo: isPayload ? .null : unlessEmpty(userInfo)
    case .context: unlessEmpty(context)
    }
  }
}

extension EventField {
  /// Whether leaving it out can be an error.
  fileprivate var mayBeRequired: Bool {
    self == .type || self == .url || self == .activity || self == .items
  }
}

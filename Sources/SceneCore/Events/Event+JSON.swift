import Foundation

extension Event {
  /// Reads one event as the command line does: a push payload, or an object that names its `kind`.
  public init(json: Data, limits: Limits = Limits()) throws(Diagnostic) {
    guard json.count <= limits.eventSize else { throw limits.exceeded(.eventSize) }
    self = try JSONNode.reading(Array(json), limits: limits) { node, reader throws(Diagnostic) in
      var event = try Event(node)
      event.noteOrigin(in: reader)
      return event
    }
  }

  /// Reads the event in `text`; nil if it holds only space and comments.
  package init?(_ text: JSONText, limits: Limits) throws(Diagnostic) {
    var reader = JSONReader(text, limits: limits)
    guard try !reader.isAtEnd() else { return nil }
    let value = try reader.read()
    try self.init(JSONNode(value, in: text))
    noteOrigin(in: reader)
  }

  /// Takes its place, and what was odd in its text.
  @inline(never)
  private mutating func noteOrigin(in reader: JSONReader) {
    place = SourcePlace(file: reader.text.origin.file, line: reader.text.origin.line)
    if !reader.warnings.isEmpty { warnings += reader.warnings }
    guard kind.isPush else { return }
    for (leniency, offset) in reader.leniencies {
      warnings.append(
        reader.text.diagnostic(
          .jsonNotStrict, "\(leniency.rawValue) is not JSON, so APNs would refuse this text",
          severity: .warning, at: offset, help: "remove it before sending the payload"))
    }
  }

  package init(_ node: JSONNode) throws(Diagnostic) {
    guard let members = node.value.object else {
      throw node.diagnostic(.wrongType, "an event must be an object, not \(node.value.typeName)")
    }
    if members.has("aps") {
      try self.init(payload: node)
    } else if let kind = node["kind"] {
      try self.init(kind.choice(of: Kind.self), from: node)
    } else {
      try self.init(unlabelled: node)
    }
  }

  /// The keys that an event of `kind` may have.
  package static func keys(for kind: Kind) -> [String] {
    let own: [String] =
      switch kind {
      case .notification, .silent: ["payload", "category", "thread_id", "action_id"]
      case .shortcut, .intent: ["type"]
      case .activity: ["activity", "handoff"]
      case .request: ["activity"]
      case .url: ["url", "urls"]
      case .cloudKitShare: ["url"]
      case .drop: ["items", "onto", "restricted"]
      default: []
      }
    return ["kind"] + own + [
      "target", "user_info", "source_application", "context", "delivered_to",
    ]
  }

  private init(_ kind: Kind, from node: JSONNode) throws(Diagnostic) {
    let owner = "\(kind == .activity || kind == .intent ? "an" : "a") `\(kind)` event"
    try node.checkKeys(Self.keys(for: kind), in: owner)
    if let payload = node["payload"] {
      try Self.refuse("user_info", beside: "payload", in: node)
      try self.init(payload: payload)
      if kind == .silent {
        (self.kind, warnings) = (kind, warnings.filter { $0.code != .nothingToTap })
      }
    } else {
      self.init(kind: kind)
      userInfo = try node["user_info"]?.object() ?? [:]
    }

    let given = try node["target"]?.string()
    target = target ?? given
    category = try node["category"]?.string() ?? category
    threadID = try node["thread_id"]?.string() ?? threadID
    tap(action: try node["action_id"]?.string())
    sourceApplication = try node["source_application"]?.string()
    context = try node["context"]?.object() ?? [:]
    deliveredTo = try node["delivered_to"]?.string()
    activity = try node["activity"].map(Activity.init)
    isHandoff = try node["handoff"]?.flag() ?? false

    switch kind {
    case .shortcut, .intent: type = try node.required("type", in: owner).string()
    case .activity: _ = try node.required("activity", in: owner)
    case .url where node["urls"] != nil:
      try Self.refuse("url", beside: "urls", in: node)
      urls = try Self.nonEmpty("urls", in: node, owner).map { url throws(Diagnostic) in
        try url.string()
      }
    case .url: urls = [try node.required("url", in: owner).string()]
    case .cloudKitShare:
      urls = try node["url"].map { url throws(Diagnostic) in [try url.string()] } ?? []
    case .drop:
      items = try Self.nonEmpty("items", in: node, owner).map(DropItem.init)
      onto = try node["onto"]?.string()
      isRestricted = try node["restricted"]?.flag() ?? false
    default: break
    }
    deriveTarget()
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
    func unlessEmpty(_ members: JSONObject) -> JSONValue {
      members.isEmpty ? .null : .object(members)
    }
    let isPayload = kind.isPush && userInfo["aps"] != nil
    let isDrop = kind == .drop
    return .compact([
      "kind": .string(kind.rawValue),
      "target": JSONValue(targetOrigin == .given || targetOrigin == .option ? target : nil),
      "type": JSONValue(type),
      "url": JSONValue(urls.count == 1 && !isDrop ? urls[0] : nil),
      "urls": urls.count > 1 ? JSONValue(urls) : .null,
      "activity": isDrop ? .null : activity?.json ?? .null,
      "handoff": isHandoff ? true : .null,
      "items": isDrop ? .array(items.map(\.json)) : .null,
      "onto": JSONValue(onto),
      "restricted": isRestricted ? true : .null,
      isPayload ? "payload" : "user_info": unlessEmpty(userInfo),
      "category": JSONValue(category),
      "thread_id": JSONValue(threadID),
      "action_id": JSONValue(actionID),
      "source_application": JSONValue(sourceApplication),
      "context": unlessEmpty(context),
      "delivered_to": JSONValue(deliveredTo),
    ])
  }
}

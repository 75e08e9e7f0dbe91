import SceneCore

extension Diagnostic.Code {
  package static let nothingToTap = Self("nothing-to-tap")
  package static let unknownEventShape = Self("unknown-event-shape")
  package static let misplacedTarget = Self("misplaced-target")
  package static let misspeltTarget = Self("misspelt-target")
  package static let eventKeyInPayload = Self("event-key-in-payload")
  package static let liveActivity = Self("live-activity")
  package static let alsoSilent = Self("also-silent")
  package static let nestedPayload = Self("nested-payload")
}

// An event as people write one. It may be a request to a push service, and may hold mistakes that a
// device would pass over in silence.
extension Event {
  /// Reads the event in `text`; nil if it holds only space and comments.
  package init?(_ text: JSONText, limits: Limits) throws(Diagnostic) {
    var reader = JSONReader(text, limits: limits)
    guard try !reader.isAtEnd() else { return nil }
    try self.init(written: JSONNode(reader.read(), in: text))
    place = SourcePlace(file: text.origin.file, line: text.origin.line)
    warnings = warnings.map { [place] in $0.placed(at: place) } + reader.warnings
    for (leniency, offset) in reader.leniencies where kind.isPush {
      warnings.append(
        text.diagnostic(
          .jsonNotStrict, "\(leniency.rawValue) is not JSON, so APNs would refuse this text",
          severity: .warning, at: offset, help: "remove it before sending the payload"))
    }
  }

  package init(written node: JSONNode) throws(Diagnostic) {
    guard let members = node.value.object else {
      try self.init(node)
      return
    }
    let isLabelled = !members.has("aps") && members.present("kind") != nil
    guard let given = isLabelled ? node["payload"] : node else {
      try self.init(node)
      return
    }
    let envelope = try PushEnvelope(given)
    guard isLabelled || envelope != nil || members.has("aps") else { throw Self.unknownShape(node) }
    try self.init(node, payload: envelope?.payload ?? given)
    if let envelope {
      let note = given.diagnostic(
        .unwrappedEnvelope, "unwrapped \(envelope.name) to the payload that a device would receive",
        severity: .note)
      warnings += [note] + envelope.warnings
    }
    check(payload: envelope?.payload ?? given)
    guard !isLabelled, node.text != nil else { return }
    warnOfEventKeys(in: node)
    if envelope == nil { warnOfNestedPayload(in: node) }
  }

  private mutating func check(payload: JSONNode) {
    guard let members = userInfo["aps"]?.object else { return }
    // Only a warning needs a node, and a replay reads millions of pushes that get none.
    var aps: JSONNode { payload.child(.object(members), at: .key("aps")) }
    for key in ["category", "thread-id"]
    where members.present(key).map({ $0.string == nil }) == true {
      if let node = aps[key] { warnings.append(node.wrongType("a string", severity: .warning)) }
    }
    if targetOrigin != .push { warnOfStrayTarget(in: payload, aps: members) }
    guard kind == .notification else { return }
    if members.present("alert") == nil {
      warnings.append(
        aps.diagnostic(
          .nothingToTap, "`aps` has no `alert`, so a device would show nothing to tap",
          severity: .warning, atKey: true,
          help: "add an `alert`, or `\"content-available\": 1` for a silent push"))
    } else if Self.isForLiveActivity(members) {
      tapLiveActivity(at: aps)
    } else if payload.text != nil, members["content-available"]?.isSetFlag == true {
      warnings.append(
        aps.diagnostic(
          .alsoSilent,
          "this is the tap; with `content-available` the app gets a `silent` event too",
          severity: .note, atKey: true,
          help: "to try that one, write `{\"kind\": \"silent\", \"payload\": {…}}`"))
    }
  }

  /// ActivityKit takes a Live Activity's push itself, so a tap on its alert gives the app no payload.
  private mutating func tapLiveActivity(at aps: JSONNode) {
    var tap = Event.activity(SceneActivity(type: SceneActivity.liveActivityType))
    tap.context = context
    tap.deliveredTo = deliveredTo
    tap.opened = opened
    tap.warnings =
      warnings + [
        aps.diagnostic(
          .liveActivity,
          "a tap on a Live Activity gives the app `\(SceneActivity.liveActivityType)`, not this payload",
          severity: .note, atKey: true,
          help: "if its view has a `widgetURL` or a `Link`, try a `url` event instead")
      ]
    self = tap
  }

  private static func unknownShape(_ node: JSONNode) -> Diagnostic {
    let shapes = "known shapes: \(PushEnvelope.knownShapes)"
    let near = node.firstMember { $0.isRespelling(of: "aps") }
    guard let near = near ?? node.firstMember(depth: 1, where: { $0.isRespelling(of: "kind") })
    else {
      return node.diagnostic(
        .unknownEventShape,
        "this object is not an event: it has neither `aps` nor `kind`, and is no known push request",
        help: shapes)
    }
    let cause =
      near.path.count == 1
      ? "the key \(near.pathText.quoted) must be spelt in plain lower case"
      : "`aps` is not at the top but at \(near.pathText.quoted), in a wrapper of no known shape"
    return near.diagnostic(
      .unknownEventShape, "this object is not an event: \(cause)", atKey: true, help: shapes)
  }

  /// Looks where a target is most often put by mistake. It allocates only when it finds one.
  private mutating func warnOfStrayTarget(in payload: JSONNode, aps: JSONObject) {
    func find(in members: JSONObject?, at path: @autoclosure () -> [JSONNode.PathComponent])
      -> JSONNode?
    {
      guard let (key, value) = members?.first(where: { $0.key.meansTarget && !$0.value.isNull })
      else { return nil }
      return JSONNode(value, in: payload.text, path: payload.path + path() + [.key(key)])
    }
    if let misspelt = find(in: aps, at: [.key("aps")]) {
      warnings.append(
        misspelt.diagnostic(
          .misspeltTarget, "iPadOS ignores \(misspelt.pathText.quoted), so it picks no scene",
          severity: .warning, atKey: true, help: "spell it `target-content-id`"))
    } else if let stray = find(in: userInfo, at: [])
      ?? find(in: aps["alert"]?.object, at: [.key("aps"), .key("alert")])
    {
      warnings.append(Self.misplacedTarget(at: stray))
    }
  }

  package static func misplacedTarget(at stray: JSONNode) -> Diagnostic {
    // In an unwrapped request the path is the payload's, which the file may not have.
    var name = stray.pathText
    if case .key(let key)? = stray.path.last { name = key }
    return stray.diagnostic(
      .misplacedTarget, "\(name.quoted) is not directly inside `aps`, so it picks no scene",
      severity: .warning, atKey: true,
      help: "iPadOS reads only `aps.target-content-id`; move it there")
  }

  /// node-apn's notification object looks like a payload, but is not what it sends.
  private mutating func warnOfNestedPayload(in node: JSONNode) {
    guard let nested = node["payload"], nested.value.object?.isEmpty == false else { return }
    warnings.append(
      nested.diagnostic(
        .nestedPayload,
        "if this is node-apn's notification, it sends the keys of `payload` at the top",
        severity: .warning, atKey: true,
        help: "move them beside `aps`; if a device gets them nested, write "
          + "`{\"kind\": \"notification\", \"payload\": {…}}` around the whole"))
  }

  private mutating func warnOfEventKeys(in payload: JSONNode) {
    guard let key = payload["delivered_to"] else { return }
    warnings.append(
      key.diagnostic(
        .eventKeyInPayload, "here `delivered_to` is only part of the push, and names no scene",
        severity: .warning, atKey: true,
        help: "write `{\"kind\": \"notification\", \"payload\": {…}, \"delivered_to\": …}`"))
  }
}

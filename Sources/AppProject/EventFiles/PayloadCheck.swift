import SceneCore

extension Diagnostic.Code {
  package static let payloadTooLarge = Self("payload-too-large")
  package static let unknownAPSKey = Self("unknown-aps-key")
  package static let misplacedAPSKey = Self("misplaced-aps-key")
  package static let stringifiedObject = Self("stringified-object")
}

/// Checks a push payload against what Apple documents.
struct PayloadCheck {
  private static let apsKeys = [
    "alert", "badge", "sound", "thread-id", "category", "target-content-id", "filter-criteria",
    "content-available", "mutable-content", "interruption-level", "relevance-score", "stale-date",
    "timestamp", "dismissal-date", "event", "attributes-type", "content-state", "attributes",
    "url-args", "input-push-token", "input-push-channel", "content-changed",
  ]
  private static let alertKeys = [
    "title", "subtitle", "body", "launch-image", "title-loc-key", "title-loc-args",
    "subtitle-loc-key", "subtitle-loc-args", "loc-key", "loc-args", "action-loc-key", "action",
    "summary-arg", "summary-arg-count",
  ]
  /// Beside `aps` these are surely slips, while `category` or `event` may be the app's own.
  private static let telltaleKeys = [
    "alert", "badge", "sound", "content-available", "mutable-content", "interruption-level",
    "relevance-score",
  ]
  private static let interruptionLevels = ["passive", "active", "time-sensitive", "critical"]
  /// What JavaScript, Dart and .NET print for an object in place of its contents.
  private static let objectNames = ["[object Object]", "Instance of '", "System.Collections."]

  private let payload: JSONNode
  private let aps: JSONNode
  private var findings = Findings()

  /// The findings in one event of any kind; nil if `text` holds only space and comments.
  static func findings(in text: JSONText, limits: Limits) throws(Diagnostic) -> [Diagnostic]? {
    var reader = JSONReader(text, limits: limits)
    guard try !reader.isAtEnd() else { return nil }
    let root = JSONNode(try reader.read(), in: text)
    if DecisionRecord.describes(root) {
      return try DecisionRecord(text, limits: limits)?.event.warnings
    }
    var event: Event?
    var found: [Diagnostic]
    do {
      event = try Event(text, limits: limits)
      found = event?.warnings ?? []
    } catch {
      found = [error]
    }

    let given = root["aps"] == nil && root["kind"] != nil ? root["payload"] ?? root : root
    let envelope = try? PushEnvelope(given)
    let payload = envelope?.payload ?? given
    guard let aps = payload["aps"], aps.value.object != nil else { return found }
    var check = PayloadCheck(payload: payload, aps: aps)
    let isVoIP =
      payload.pathText.contains("VOIP")
      || given.firstMember { $0 == "apns-push-type" || $0 == "apns_push_type_override" }?.value
        == "voip"
    let isBroadcast =
      given["headers"]?.firstMember { $0.asciiLowercased == "apns-channel-id" } != nil
    // A service writes the payload out again, in its own way.
    let isSentAsWritten = reader.leniencies.isEmpty && envelope == nil
    check.checkSize(
      limit: isVoIP || isBroadcast ? 5120 : 4096,
      escapes: isSentAsWritten ? sizeWithoutSpaces(text) - root.value.description.utf8.count : 0)
    check.checkStrings(in: payload)
    check.checkKeys()
    check.checkValues()
    if !found.contains(where: { $0.code == .misplacedTarget || $0.code == .misspeltTarget }) {
      check.checkStrayTarget()
    }
    if let event { check.checkTappable(event) }
    return found + check.findings.all
  }

  private static func sizeWithoutSpaces(_ text: JSONText) -> Int {
    var isInString = false
    var isEscaped = false
    return text.bytes.count { byte in
      if byte == UInt8(ascii: "\""), !isEscaped { isInString.toggle() }
      isEscaped = !isEscaped && byte == UInt8(ascii: "\\")
      return isInString || !byte.isJSONSpace
    }
  }

  /// Servers send no spaces between tokens, and the Simulator's key is not sent at all.
  ///
  /// - Parameter escapes: The bytes that needless escapes, such as `\u00e9`, add to the text.
  private mutating func checkSize(limit: Int, escapes: Int) {
    var sent = payload.value.object ?? [:]
    sent["Simulator Target Bundle"] = nil
    let size = JSONValue.object(sent).description.utf8.count
    if size > limit {
      findings.add(
        .payloadTooLarge,
        "the payload is \(size) bytes without spaces, over APNs's limit of \(limit)",
        severity: .error, at: payload, help: "send an id, and let the app fetch the rest")
    } else if size + escapes > limit {
      findings.add(
        .payloadTooLarge,
        "the payload is \(size + escapes) bytes as it is written, over APNs's limit of \(limit)",
        at: payload, help: "send it as UTF-8 with no `\\u` escapes, which makes it \(size) bytes")
    }
  }

  private mutating func checkStrings(in node: JSONNode) {
    if let text = node.value.string {
      let isLost =
        Self.objectNames.contains(where: text.hasPrefix)
        || text.utf8.contains(UInt8(ascii: "]")) && text.contains(Self.objectNames[0])
      guard isLost else { return }
      let name = name(of: node)
      return findings.add(
        .stringifiedObject,
        "\(name) is \(text.quoted): the sender made a string of an object, and lost "
          + "its contents", at: node, help: "encode the object as JSON, as `JSON.stringify` does")
    }
    for (_, member) in Self.members(of: node) { checkStrings(in: member) }
    for (index, element) in (node.value.array ?? []).enumerated() {
      checkStrings(in: node.child(element, at: .index(index)))
    }
  }

  private mutating func checkKeys() {
    let hasTarget = aps["target-content-id"] != nil
    for (key, node) in Self.members(of: aps) where !Self.apsKeys.contains(key) {
      // Reading the event has reported that one.
      guard hasTarget || !key.meansTarget else { continue }
      if Self.alertKeys.contains(key) {
        misplaced(node, help: "move it into `aps.alert`")
      } else {
        unknown(key, node, among: Self.apsKeys)
      }
    }
    for (key, node) in Self.members(of: aps["alert"]) where !Self.alertKeys.contains(key) {
      guard hasTarget || !key.meansTarget else { continue }
      // ActivityKit keeps the sound inside the alert.
      if key == "sound", Event.isForLiveActivity(aps.value.object ?? [:]) { continue }
      if Self.apsKeys.contains(key) {
        misplaced(node, help: "move it up into `aps`")
      } else {
        unknown(key, node, among: Self.alertKeys)
      }
    }
    for (key, node) in Self.members(of: payload) {
      // `thread_id` is also what apps call a conversation of their own.
      let meant = key == "thread-id" ? key : Self.telltaleKeys.first { key.isRespelling(of: $0) }
      guard let meant, aps[meant] == nil else { continue }
      misplaced(node, help: "if it is meant for iPadOS, move it into `aps` as `\(meant)`")
    }
  }

  private mutating func checkValues() {
    for (key, node) in Self.members(of: aps) {
      let value = node.value
      let isNumber = value.typeName == "a number"
      let expected: String? =
        switch key {
        case "alert", "sound":
          value.string == nil && value.object == nil ? "a string or an object" : nil
        case "badge", "relevance-score", "stale-date", "timestamp", "dismissal-date":
          isNumber ? nil : "a number"
        case "content-available", "mutable-content": (try? node.flag()) == nil ? "1 or 0" : nil
        case "content-state", "attributes": value.object == nil ? "an object" : nil
        case "filter-criteria", "event", "attributes-type", "interruption-level":
          value.string == nil ? "a string" : nil
        default: nil
        }
      if let expected { findings.addWrongType(node, expected: expected, severity: .warning) }
    }
    if let node = aps["interruption-level"], let level = node.value.string,
      !Self.interruptionLevels.contains(level)
    {
      findings.add(
        .invalidValue, "\(level.quoted) is not an interruption level", at: node,
        help: Suggestion.help(for: level, among: Self.interruptionLevels) ?? "remove it")
    }
  }

  /// A run looks only beside `aps` and in the alert; this looks in the app's own objects too.
  private mutating func checkStrayTarget() {
    guard aps["target-content-id"] == nil, let stray = payload.firstMember(where: \.meansTarget),
      !stray.value.isNull
    else { return }
    findings.add(.misplacedTarget) { Event.misplacedTarget(at: stray) }
  }

  private mutating func checkTappable(_ event: Event) {
    if let alert = aps["alert"], alert.value == "" || alert.value == [:], payload.isRoot {
      findings.add(
        .nothingToTap, "`aps.alert` is empty, so a device would show nothing to tap", at: alert,
        help: "give it a `title` or a `body`; for a silent push, leave it out")
    } else if event.kind == .silent, let target = aps["target-content-id"] {
      findings.add(
        .nothingToTap, "this push has no `alert` to tap, so its target picks no scene", at: target,
        atKey: true, help: "add an `alert`, or remove `target-content-id`")
    }
  }

  private mutating func misplaced(_ node: JSONNode, help: String) {
    let name = name(of: node)
    findings.add(
      .misplacedAPSKey, "iPadOS does not read \(name) in this place", at: node,
      atKey: true, help: help)
  }

  private mutating func unknown(_ key: String, _ node: JSONNode, among known: [String]) {
    findings.add(.unknownAPSKey) { [name = name(of: node)] in
      let guess = Suggestion.closest(to: key, among: known).map { "did you mean `\($0)`?" }
      return node.diagnostic(
        .unknownAPSKey, "\(name) is not a key that Apple documents, so iPadOS ignores it",
        severity: .warning, atKey: true, help: guess ?? "put the app's own keys beside `aps`")
    }
  }

  /// The key path from the top of the payload, whatever wraps it.
  private func name(of node: JSONNode) -> String {
    JSONNode(.null, path: Array(node.path.dropFirst(payload.path.count))).pathText.quoted
  }

  private static func members(of node: JSONNode?) -> [(key: String, node: JSONNode)] {
    (node?.allMembers ?? []).filter { !$0.node.value.isNull }
  }
}

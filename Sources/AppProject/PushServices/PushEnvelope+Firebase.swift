import SceneCore

extension PushEnvelope {
  private static let legacyKeys = ["content_available", "mutable_content"]

  static func firebase(_ node: JSONNode) throws(Diagnostic) -> PushEnvelope? {
    func hasContent(_ node: JSONNode) -> Bool {
      ["notification", "data", "apns", "android", "webpush"].contains {
        node[$0]?.value.object != nil
      }
    }
    func has(_ keys: [String]) -> Bool { keys.contains { node[$0] != nil } }
    if let message = node["message"], hasContent(message) { return try version1(message) }
    // Other services also say `to` and `data`, but keep the text at the top.
    guard !has(["title", "body", "alert"]) else { return nil }
    if has(["to", "registration_ids"]) {
      return hasContent(node) || has(legacyKeys) ? try legacy(node) : nil
    }
    guard hasContent(node) else { return nil }
    // Firebase's own SDKs take a message without its `message` wrapper.
    if node["apns"]?["payload"] != nil || has(["token", "tokens", "fid", "fids", "topic"]) {
      return try version1(node, isForSDK: true)
    }
    return has(["condition"]) ? try legacy(node) : nil
  }

  /// `aps` as Firebase's Admin SDK sends it, with keys such as `threadId` renamed to `thread-id`.
  private static func renamedAsBySDK(_ given: JSONObject) -> JSONObject {
    func rename(_ members: inout JSONObject, _ names: [String]) {
      for name in names {
        let words = name.split(separator: "-")
        let own =
          words[0] + words.dropFirst().map { $0.prefix(1).uppercased() + $0.dropFirst() }.joined()
        guard let value = members[String(own)] else { continue }
        members[String(own)] = nil
        members[name] = value
      }
    }
    var aps = given
    let flags = ["content-available", "mutable-content"]
    rename(&aps, flags + ["thread-id"])
    for name in flags {
      if let flag = aps[name]?.bool { aps[name] = flag ? .integer(1) : .none }
    }
    if var alert = aps["alert"]?.object {
      rename(
        &alert,
        [
          "loc-key", "loc-args", "title-loc-key", "title-loc-args", "subtitle-loc-key",
          "subtitle-loc-args", "action-loc-key", "launch-image",
        ])
      aps["alert"] = .object(alert)
    }
    return aps
  }

  /// FCM v1 refuses a message whose `data` has anything but strings, or one of its own keys.
  private static func faults(inData data: JSONNode?) -> [Diagnostic] {
    var findings = Findings()
    for (key, member) in data?.allMembers ?? [] {
      if key == "from" || key == "message_type"
        || ["google.", "gcm.notification."].contains(where: key.hasPrefix)
      {
        findings.add(
          .invalidValue, "FCM reserves the key \(key.quoted) in `data`", at: member, atKey: true,
          help: "rename it")
      } else if member.value.string == nil {
        findings.add(
          .wrongType,
          "\(member.pathText.quoted) is \(member.value.typeName), but FCM takes only strings in `data`",
          at: member, help: "send it as a string, and compare it with one in rules")
      }
    }
    return findings.all
  }

  private static func version1(_ message: JSONNode, isForSDK: Bool = false) throws(Diagnostic)
    -> PushEnvelope
  {
    let apns = message["apns"]
    _ = try apns?.object()
    let given = apns?["payload"]
    let own = try given?.object() ?? [:]
    var aps = try given?["aps"]?.object() ?? [:]
    if isForSDK { aps = renamedAsBySDK(aps) }
    let notification = message["notification"]
    _ = try notification?.object()
    let alert = renaming(notification, ["title": "title", "body": "body"])
    if !alert.isEmpty, let ownAlert = (aps.present("alert") ?? [:]).object {
      aps["alert"] = .object(ownAlert.overlaying(alert))
    }
    var warnings = misspellings(in: message, of: ["apns", "notification", "data"], service: "FCM")
    warnings += faults(inData: message["data"])
    if aps["target-content-id"] == nil {
      warnings += strayTargets(
        in: [message, notification, apns, apns?["headers"]],
        help: "set `target-content-id` in `apns.payload.aps`")
    }
    for holder in [message, apns] {
      guard let stray = holder?["aps"] else { continue }
      warnings.append(
        stray.diagnostic(
          .ignoredEnvelopeKey, "FCM does not read \(stray.pathText.quoted)", severity: .warning,
          atKey: true, help: "move it to `apns.payload.aps`"))
    }
    let custom = own.overlaying(try message["data"]?.object() ?? [:])
    return PushEnvelope(
      "an FCM v1 request", aps: aps, custom: custom, at: given ?? message, warnings: warnings)
  }

  private static func legacy(_ node: JSONNode) throws(Diagnostic) -> PushEnvelope {
    let notification = node["notification"]
    _ = try notification?.object()
    let alert = renaming(
      notification,
      [
        "title": "title", "subtitle": "subtitle", "body": "body", "body_loc_key": "loc-key",
        "body_loc_args": "loc-args", "title_loc_key": "title-loc-key",
        "title_loc_args": "title-loc-args",
      ])
    var aps: JSONObject = alert.isEmpty ? [:] : ["alert": .object(alert)]
    aps = renaming(notification, ["sound": "sound", "click_action": "category"]).overlaying(aps)
    // The legacy protocol gives the badge as a string.
    if let badge = notification?["badge"]?.value {
      aps["badge"] = badge.string.flatMap { Int($0) }.map(JSONValue.integer) ?? badge
    }
    if isSet(["content_available"], in: node) { aps["content-available"] = 1 }
    if isSet(["mutable_content"], in: node) { aps["mutable-content"] = 1 }

    var warnings = misspellings(in: node, of: legacyKeys, service: "FCM")
    warnings += misspellings(in: notification, of: ["click_action"], service: "FCM")
    warnings += strayTargets(
      in: [node, notification],
      help: "the legacy protocol has no key for it; use FCM v1's `apns.payload.aps`")
    if let stray = node["apns"] {
      warnings.append(
        stray.diagnostic(
          .ignoredEnvelopeKey, "`apns` belongs to FCM v1, so it has no effect in a legacy request",
          severity: .warning, atKey: true, help: "send `{\"message\": {\"token\": …, \"apns\": …}}`"
        ))
    }
    return PushEnvelope(
      "a legacy FCM request", aps: aps, custom: try node["data"]?.object() ?? [:], at: node,
      warnings: warnings)
  }

  /// What Amazon SNS passes on to FCM, which has no recipient of its own.
  static func firebase(relayed node: JSONNode) throws(Diagnostic) -> PushEnvelope {
    if let message = node["fcmV1Message"]?["message"] { return try version1(message) }
    return try legacy(node)
  }
}

import SceneCore

extension PushEnvelope {
  /// A request to Airship's push API, whose `notification.ios` overrides the common keys.
  static func airship(_ node: JSONNode) throws(Diagnostic) -> PushEnvelope? {
    guard let notification = node["notification"], notification.value.object != nil,
      notification["ios"] != nil || node["audience"] != nil && node["device_types"] != nil
    else { return nil }
    let ios = notification["ios"]
    _ = try ios?.object()
    var aps = renaming(
      ios,
      [
        "target_content_id": "target-content-id", "thread_id": "thread-id", "category": "category",
        "sound": "sound", "badge": "badge", "interruption_level": "interruption-level",
        "relevance_score": "relevance-score",
      ])
    // Airship works out `auto` and `+1` from its own count, which the request does not hold.
    if let badge = aps["badge"]?.string { aps["badge"] = .integer(max(Int(badge) ?? 1, 0)) }
    let alert = ios?["alert"]?.value ?? notification["alert"]?.value
    let headings = renaming(ios, ["title": "title", "subtitle": "subtitle"])
    aps["alert"] =
      headings.isEmpty
      ? alert : .object((alert?.object ?? alert.map { ["body": $0] } ?? [:]).overlaying(headings))
    if isSet(["content_available", "content-available"], in: ios) { aps["content-available"] = 1 }
    if isSet(["mutable_content", "mutable-content"], in: ios) { aps["mutable-content"] = 1 }

    var custom = (try ios?["extra"]?.object() ?? [:])
      .overlaying(try keys(forActions: ios?["actions"] ?? notification["actions"]))
    if let interactive = ios?["interactive"] ?? notification["interactive"] {
      aps["category"] = aps["category"] ?? interactive["type"]?.value
      let buttons = try (interactive["button_actions"]?.members() ?? []).map {
        id, actions throws(Diagnostic) in (id, JSONValue.object(try keys(forActions: actions)))
      }
      if !buttons.isEmpty {
        custom["com.urbanairship.interactive_actions"] = .object(JSONObject(merging: buttons))
      }
    }
    var warnings = misspellings(in: ios, of: ["thread_id"], service: "Airship")
    if aps["target-content-id"] == nil {
      warnings += strayTargets(
        in: [node, notification, ios, ios?["extra"]],
        help: "Airship's key is `notification.ios.target_content_id`")
    }
    return PushEnvelope(
      "an Airship request", aps: aps, custom: custom, at: ios ?? notification, warnings: warnings)
  }

  /// Airship's SDK runs each action whose name is a key of the payload.
  private static func keys(forActions actions: JSONNode?) throws(Diagnostic) -> JSONObject {
    var keys = try actions?["app_defined"]?.object() ?? [:]
    if let open = actions?["open"],
      let key = ["deep_link": "^d", "url": "^u"][open["type"]?.value.string ?? ""]
    {
      keys[key] = open["content"]?.value
    }
    return keys
  }
}

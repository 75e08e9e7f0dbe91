import SceneCore

extension PushEnvelope {
  static func oneSignal(_ node: JSONNode) throws(Diagnostic) -> PushEnvelope? {
    let marks = [
      "contents", "headings", "template_id", "content_available", "target_content_identifier",
      "included_segments", "include_player_ids", "include_subscription_ids", "include_aliases",
    ].count { node[$0] != nil }
    // A file kept in a repository often leaves the id out.
    guard node["app_id"] != nil ? marks > 0 : marks > 1 && node["contents"] != nil else {
      return nil
    }

    var alert = try node["apns_alert"]?.object() ?? [:]
    for (key, name) in [("headings", "title"), ("subtitle", "subtitle"), ("contents", "body")] {
      // English is OneSignal's fallback language.
      guard let texts = try node[key]?.object() else { continue }
      alert[name] = texts.present("en") ?? texts.sortedByKey.first?.value
    }
    let isBackground = isSet(["content_available"], in: node)
    // A template's text is kept at OneSignal.
    let hasAlert = !alert.isEmpty || node["template_id"] != nil && !isBackground
    var aps = renaming(
      node,
      [
        "target_content_identifier": "target-content-id", "thread_id": "thread-id",
        "ios_category": "category", "ios_sound": "sound", "ios_badgeCount": "badge",
        "ios_interruption_level": "interruption-level", "ios_relevance_score": "relevance-score",
      ]
    ).overlaying(hasAlert ? ["alert": .object(alert)] : [:])
    if aps["interruption-level"] == "time_sensitive" {
      aps["interruption-level"] = "time-sensitive"
    }
    if isBackground { aps["content-available"] = 1 }
    if isSet(["mutable_content"], in: node) { aps["mutable-content"] = 1 }

    var warnings = misspellings(
      in: node, of: ["thread_id", "ios_category", "content_available"], service: "OneSignal")
    if aps["target-content-id"] == nil {
      warnings += strayTargets(
        in: [node, node["data"]], help: "OneSignal's key is `target_content_identifier`, at the top"
      )
    }
    let custom = renaming(node, ["data": "a", "url": "u", "app_url": "u"])
    return PushEnvelope(
      "a OneSignal request", aps: aps, custom: ["custom": .object(custom)], at: node,
      warnings: warnings)
  }
}

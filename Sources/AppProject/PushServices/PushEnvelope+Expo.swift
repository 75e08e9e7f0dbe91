import SceneCore

extension PushEnvelope {
  private static let expoKeys = [
    "targetContentId", "threadId", "categoryId", "interruptionLevel", "relevanceScore",
    "filterCriteria", "mutableContent", "contentAvailable", "_contentAvailable",
  ]

  /// A message for Expo's push service. Legacy FCM says `to` too, but keeps its text further down.
  static func expo(_ node: JSONNode) throws(Diagnostic) -> PushEnvelope? {
    guard let recipients = node["to"]?.value else { return nil }
    let hasToken = (recipients.array?.first ?? recipients).string?.hasPrefix("Expo") == true
    let hasOwnKeys =
      node["title"] != nil && node["body"] != nil || expoKeys.contains { node[$0] != nil }
    guard hasToken || hasOwnKeys && node["notification"] == nil else { return nil }

    let alert = renaming(node, ["title": "title", "subtitle": "subtitle", "body": "body"])
    var aps = renaming(
      node,
      [
        "targetContentId": "target-content-id", "threadId": "thread-id", "categoryId": "category",
        "sound": "sound", "badge": "badge", "interruptionLevel": "interruption-level",
        "relevanceScore": "relevance-score", "filterCriteria": "filter-criteria",
      ]
    ).overlaying(alert.isEmpty ? [:] : ["alert": .object(alert)])
    if isSet(["contentAvailable", "_contentAvailable"], in: node) { aps["content-available"] = 1 }
    if isSet(["mutableContent"], in: node) { aps["mutable-content"] = 1 }

    var warnings = misspellings(in: node, of: ["threadId", "categoryId"], service: "Expo")
    if aps["target-content-id"] == nil {
      warnings += strayTargets(
        in: [node, node["data"]], help: "Expo's key is `targetContentId`, at the top")
    }
    return PushEnvelope(
      "an Expo request", aps: aps, custom: renaming(node, ["data": "body"]), at: node,
      warnings: warnings)
  }
}

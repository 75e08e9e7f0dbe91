import SceneCore

extension Diagnostic.Code {
  package static let unwrappedEnvelope = Self("unwrapped-envelope")
  package static let ignoredEnvelopeKey = Self("ignored-envelope-key")
  package static let noApplePayload = Self("no-apple-payload")
}

/// A request to a push service, and the payload that a device would receive for it.
///
/// Ids that the service adds while sending, such as `gcm.message_id`, are not made up.
struct PushEnvelope {
  /// "an FCM v1 request".
  let name: String
  /// What APNs would deliver. It keeps its path in the envelope, so that errors point there.
  let payload: JSONNode
  let warnings: [Diagnostic]

  static let knownShapes =
    "a push payload with `aps`; an FCM v1 (`message`) or legacy (`to`, `notification`), "
    + "Amazon SNS (`APNS`), OneSignal (`app_id`, `contents`), Expo (`to`, `title`, `body`), "
    + "Airship (`notification.ios`) or Pusher Beams (`interests`, `apns`) request; "
    + "an APNs request (`headers`, `payload`); an event with a `kind`"

  init(_ name: String, payload: JSONObject, at node: JSONNode, warnings: [Diagnostic] = []) {
    self.name = name
    self.payload = JSONNode(.object(payload), in: node.text, path: node.path)
    self.warnings = warnings
  }

  /// The payload has `aps` first, and then the app's own keys.
  init(
    _ name: String, aps: JSONObject, custom: JSONObject, at node: JSONNode, warnings: [Diagnostic]
  ) {
    let members = [("aps", .object(aps))] + custom.filter { $0.key != "aps" }
    self.init(name, payload: JSONObject(unique: members), at: node, warnings: warnings)
  }

  /// Nil for an object with `aps`, and for one of no known shape.
  init?(_ node: JSONNode) throws(Diagnostic) {
    guard let members = node.value.object, !members.has("aps") else { return nil }
    var found = try Self.sns(node)
    if found == nil { found = try Self.oneSignal(node) }
    if found == nil { found = try Self.expo(node) }
    if found == nil { found = try Self.airship(node) }
    if found == nil { found = try Self.pusherBeams(node) }
    if found == nil { found = try Self.firebase(node) }
    guard let envelope = found ?? Self.apnsRequest(node) else { return nil }
    self = envelope
  }

  /// A server's record of what it sends: the HTTP headers beside the payload.
  private static func apnsRequest(_ node: JSONNode) -> PushEnvelope? {
    guard node["headers"]?.value.object != nil, let payload = node["payload"],
      let members = payload.value.object, members["aps"] != nil
    else { return nil }
    return PushEnvelope("an APNs request", payload: members, at: payload)
  }

  /// Pusher Beams passes its `apns` object on as the payload.
  private static func pusherBeams(_ node: JSONNode) throws(Diagnostic) -> PushEnvelope? {
    guard node["interests"] != nil || node["users"] != nil, let apns = node["apns"],
      apns["aps"] != nil
    else { return nil }
    return PushEnvelope("a Pusher Beams request", payload: try apns.object(), at: apns)
  }

  /// Whether `node` sets a flag under any of `keys`.
  static func isSet(_ keys: [String], in node: JSONNode?) -> Bool {
    keys.contains { node?[$0]?.value.isSetFlag == true }
  }

  /// The members of `source` that `names` lists, under their new names.
  static func renaming(_ source: JSONNode?, _ names: KeyValuePairs<String, String>) -> JSONObject {
    JSONObject(merging: names.compactMap { old, new in source?[old].map { (new, $0.value) } })
  }

  /// Warnings for keys that are one of `known` but for their case or separators.
  static func misspellings(in node: JSONNode?, of known: [String], service: String) -> [Diagnostic]
  {
    guard let node, let members = node.value.object else { return [] }
    return known.compactMap { name in
      guard members[name] == nil,
        let (key, value) = members.first(where: { $0.key.isRespelling(of: name) })
      else { return nil }
      return node.child(value, at: .key(key)).diagnostic(
        .ignoredEnvelopeKey, "\(service) has no key \(key.quoted), so it has no effect",
        severity: .warning, atKey: true, help: "did you mean \(name.quoted)?")
    }
  }

  /// A warning for each of `nodes` that holds a target which the service would not pass on.
  static func strayTargets(in nodes: [JSONNode?], help: String) -> [Diagnostic] {
    nodes.compactMap { node in
      guard let stray = node?.firstMember(depth: 1, where: \.meansTarget) else { return nil }
      return stray.diagnostic(
        .misplacedTarget, "\(stray.pathText.quoted) does not reach `aps`, so it picks no scene",
        severity: .warning, atKey: true, help: help)
    }
  }
}

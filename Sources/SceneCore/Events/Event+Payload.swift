extension Event {
  /// Reads a push's payload as a device receives it. With no `aps` it is a local notification's.
  package init(payload: JSONNode, actionID: String? = nil) throws(Diagnostic) {
    self.init(kind: .notification)
    tap(action: actionID)
    userInfo = try payload.object()
    guard let value = userInfo["aps"] else { return }
    let node = payload.child(value, at: .key("aps"))
    let aps = try node.object()
    category = aps["category"]?.string
    threadID = aps["thread-id"]?.string
    if let given = try node["target-content-id"]?.string() {
      target = given
      targetOrigin = .push
    }
    guard aps.present("alert") == nil else { return }
    let worksUnseen =
      ["badge", "sound", "content-state"].contains { aps.present($0) != nil }
      || ["content-available", "content-changed"].contains { aps[$0]?.isSetFlag == true }
    if worksUnseen || Self.isForLiveActivity(aps) { kind = .silent }
  }

  /// Whether `aps` starts, updates or ends a Live Activity.
  package static func isForLiveActivity(_ aps: JSONObject) -> Bool {
    guard let event = aps["event"]?.string else { return false }
    return ["start", "update", "end"].contains(event)
      && (aps.has("timestamp") || aps.has("content-state") || !aps.has("alert"))
  }

  /// False for a silent push that the system handles alone: a badge, a sound, a widget's update.
  package var wakesApp: Bool {
    guard kind == .silent, let aps = userInfo["aps"]?.object, !aps.isEmpty else { return true }
    return aps["content-available"]?.isSetFlag == true
  }
}

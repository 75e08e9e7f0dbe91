extension Diagnostic.Code {
  package static let nothingToTap = Self("nothing-to-tap")
  package static let unknownEventShape = Self("unknown-event-shape")
}

extension Event {
  /// Reads a payload as a device would receive it. One without `aps` is a local notification's.
  package init(payload: JSONNode, actionID: String? = nil) throws(Diagnostic) {
    self.init(kind: .notification)
    self.actionID = actionID
    userInfo = try payload.object()
    guard let value = userInfo["aps"] else { return }
    // Nodes carry their paths, which costs; an ordinary payload is read without them.
    var aps: JSONNode { payload.child(value, at: .key("aps")) }
    guard let members = value.object else { throw aps.wrongType("an object") }

    var (hasAlert, worksUnseen) = (false, false)
    for (key, value) in members where !value.isNull {
      func text() -> String? {
        if let text = value.string { return text }
        warnings.append(aps.child(value, at: .key(key)).wrongType("a string", severity: .warning))
        return nil
      }
      switch key {
      case "alert": hasAlert = true
      case "badge", "sound", "content-state": worksUnseen = true
      case "category": category = text()
      case "thread-id": threadID = text()
      case "content-available": worksUnseen = worksUnseen || value.isSetFlag
      case "target-content-id":
        guard let text = value.string else {
          throw aps.child(value, at: .key(key)).wrongType("a string")
        }
        target = text
        targetOrigin = .push
      default: break
      }
    }
    guard !hasAlert else { return }
    if worksUnseen {
      kind = .silent
    } else {
      warnings.append(
        aps.diagnostic(
          .nothingToTap, "`aps` has no `alert`, so a device would show nothing to tap",
          severity: .warning, atKey: true,
          help: "add an `alert`, or `\"content-available\": 1` for a silent push"))
    }
  }

  /// Reads an object that names no kind and has no `aps`.
  init(unlabelled node: JSONNode) throws(Diagnostic) {
    throw node.diagnostic(
      .unknownEventShape, "this object is not an event: it has neither `aps` nor `kind`",
      help: "a push payload has `aps`; other events look like `{\"kind\": \"url\", \"url\": …}`")
  }
}

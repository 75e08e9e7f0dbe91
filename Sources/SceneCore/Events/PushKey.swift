/// The keys of `aps` that make an event. A replay meets them millions of times, so they are known by
/// their bytes, with no string made or compared.
enum PushKey: String {
  case alert, badge, sound, category, event
  case threadID = "thread-id"
  case contentState = "content-state"
  case contentChanged = "content-changed"
  case contentAvailable = "content-available"
  case target = "target-content-id"

  @inline(__always)
  init?(_ key: Bytes) {
    @inline(__always)
    func isSpelt(_ word: StaticString) -> Bool {
      key.hasPrefix(Bytes(start: word.utf8Start, count: word.utf8CodeUnitCount))
    }
    switch key.count {
    case 5 where isSpelt("alert"): self = .alert
    case 5 where isSpelt("sound"): self = .sound
    case 5 where isSpelt("badge"): self = .badge
    case 5 where isSpelt("event"): self = .event
    case 8 where isSpelt("category"): self = .category
    case 9 where isSpelt("thread-id"): self = .threadID
    case 13 where isSpelt("content-state"): self = .contentState
    case 15 where isSpelt("content-changed"): self = .contentChanged
    case 17 where isSpelt("target-content-id"): self = .target
    case 17 where isSpelt("content-available"): self = .contentAvailable
    default: return nil
    }
  }

  init?(_ key: String) {
    var key = key
    guard let known = key.withUTF8({ PushKey($0) }) else { return nil }
    self = known
  }
}

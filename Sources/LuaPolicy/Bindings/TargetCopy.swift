import SceneCore

/// The target of the event that a decision began with, taken apart once for all its functions.
///
/// `event.identifier` reads this, and so needs no Lua string. A short `String` has no fixed address.
final class TargetCopy {
  @exclusivity(unchecked) private var storage = UnsafeMutableBufferPointer<UInt8>.allocate(
    capacity: greatestSize)
  @exclusivity(unchecked) private var count: Int?
  @exclusivity(unchecked) private(set) var layout = IdentifierLayout()

  /// A longer identifier is read through a `String`, which charges for each step.
  static var greatestSize: Int { 256 }

  deinit { storage.deallocate() }

  var bytes: Bytes { Bytes(start: storage.baseAddress, count: count ?? 0) }

  /// Says whether it now holds `target`, which is the same until ``clear()``.
  func hold(_ target: String) -> Bool {
    guard count == nil else { return true }
    return target.withBytes { text in
      guard text.count <= Self.greatestSize else { return false }
      (count, layout) = (storage.initialize(fromContentsOf: text), IdentifierLayout(text))
      return true
    }
  }

  func clear() { count = nil }
}

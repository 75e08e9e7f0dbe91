import Synchronization

/// An object that any thread may make at its first use. If two do at once, one result is kept.
///
/// `AtomicLazyReference` looks its type up on each load, which takes longer than most predicates do.
struct LazyReference<Value: AnyObject & Sendable>: ~Copyable, Sendable {
  private let address = Atomic<UInt>(0)

  deinit { Self.object(at: address.load(ordering: .acquiring))?.release() }

  @inline(__always)
  var value: Value? { Self.object(at: address.load(ordering: .acquiring))?.takeUnretainedValue() }

  /// Returns the object that is kept.
  @discardableResult
  func storeIfNil(_ value: Value) -> Value {
    let retained = Unmanaged.passRetained(value)
    let (isStored, other) = address.compareExchange(
      expected: 0, desired: UInt(bitPattern: retained.toOpaque()), ordering: .acquiringAndReleasing)
    guard !isStored, let kept = Self.object(at: other) else { return value }
    retained.release()
    return kept.takeUnretainedValue()
  }

  @inline(__always)
  private static func object(at address: UInt) -> Unmanaged<Value>? {
    UnsafeRawPointer(bitPattern: address).map(Unmanaged.fromOpaque)
  }
}

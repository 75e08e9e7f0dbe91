/// Maps byte strings to integers. Unlike a `Dictionary`, it tells a composed `é` from a decomposed
/// one, and is searched without making a `String`.
package struct ByteTable: Sendable {
  private struct Slot {
    /// A short key itself, or a longer one's hash.
    var digest: UInt64 = 0
    var scope: UInt32 = 0
    /// Where a long key lies in `longKeys`.
    var start: UInt32 = 0
    var count: UInt32 = 0
    /// Negative for a free slot.
    var value: Int32 = -1
  }

  /// How many bytes fit in a digest.
  private static var shortCount: Int { 8 }
  private static var noBytes: Bytes { Bytes(start: nil, count: 0) }

  /// Empty until the first key, so that an unused table allocates nothing.
  private var slots: [Slot] = []
  private var longKeys: [UInt8] = []
  package private(set) var count = 0

  package init() {}

  init(capacity: Int) {
    guard capacity > 0 else { return }
    slots = Array(repeating: Slot(), count: 2 << (Int.bitWidth - capacity.leadingZeroBitCount))
  }

  @_optimize(speed) @inline(never) package func value(for key: String) -> Int? {
    key.withBytes { value(for: $0) }
  }

  /// One table can serve as many: a key is found only in the `scope` that it was inserted in.
  @inline(__always) package func value(for key: Bytes, in scope: UInt32 = 0) -> Int? {
    value(for: key, digest: Self.digest(of: key), in: scope)
  }

  /// Zero is the same key as the empty text, so numbers need a scope apart from that of texts.
  @inline(__always) package func value(for number: Int, in scope: UInt32) -> Int? {
    value(for: Self.noBytes, digest: UInt64(truncatingIfNeeded: number), in: scope)
  }

  /// Stores `value` unless the key is there already, in which case its value is returned.
  @discardableResult
  package mutating func insert(_ key: String, value: Int) -> Int? {
    key.withBytes { insert($0, in: 0, value: value) }
  }

  package mutating func insert(_ number: Int, in scope: UInt32, value: Int) -> Int? {
    insert(Self.noBytes, digest: UInt64(truncatingIfNeeded: number), in: scope, value: value)
  }

  package mutating func insert(_ key: Bytes, in scope: UInt32, value: Int) -> Int? {
    insert(key, digest: Self.digest(of: key), in: scope, value: value)
  }

  @inline(__always)
  private func value(for key: Bytes, digest: UInt64, in scope: UInt32) -> Int? {
    guard !slots.isEmpty else { return nil }
    let value = slots[position(of: key, digest: digest, in: scope)].value
    return value < 0 ? nil : Int(value)
  }

  private mutating func insert(_ key: Bytes, digest: UInt64, in scope: UInt32, value: Int) -> Int? {
    if count * 2 >= slots.count { grow() }
    let position = position(of: key, digest: digest, in: scope)
    guard slots[position].value < 0 else { return Int(slots[position].value) }
    slots[position] = Slot(
      digest: digest, scope: scope, start: UInt32(longKeys.count), count: UInt32(key.count),
      value: Int32(value))
    if key.count > Self.shortCount { longKeys += key }
    count += 1
    return nil
  }

  /// The slot that holds `key`, or the free one where it belongs.
  @inline(__always)
  private func position(of key: Bytes, digest: UInt64, in scope: UInt32) -> Int {
    var position = firstPosition(for: digest, in: scope)
    while case let slot = slots[position], slot.value >= 0 {
      if slot.digest == digest, slot.scope == scope, slot.count == key.count,
        key.count <= Self.shortCount || hasLongKey(key, at: Int(slot.start))
      {
        break
      }
      position = (position + 1) & (slots.count - 1)
    }
    return position
  }

  @inline(never) private func hasLongKey(_ key: Bytes, at start: Int) -> Bool {
    longKeys.withUnsafeBufferPointer { $0.part(start..<$0.count).hasPrefix(key) }
  }

  private func firstPosition(for digest: UInt64, in scope: UInt32) -> Int {
    Int(truncatingIfNeeded: (UInt64(scope) &* .spread).mixed(with: digest)) & (slots.count - 1)
  }

  private mutating func grow() {
    let old = slots
    slots = Array(repeating: Slot(), count: max(8, old.count * 2))
    for slot in old where slot.value >= 0 {
      var position = firstPosition(for: slot.digest, in: slot.scope)
      while slots[position].value >= 0 { position = (position + 1) & (slots.count - 1) }
      slots[position] = slot
    }
  }

  @inline(__always) private static func digest(of key: Bytes) -> UInt64 {
    guard key.count <= shortCount else { return key.stableHash(seed: 0) }
    // The pieces overlap, which loses nothing since a slot has the count too.
    guard key.count >= 4 else {
      guard let last = key.last else { return 0 }
      return UInt64(key[0]) << 16 | UInt64(key[key.count >> 1]) << 8 | UInt64(last)
    }
    let bytes = UnsafeRawBufferPointer(key)
    return UInt64(bytes.loadUnaligned(as: UInt32.self)) << 32
      | UInt64(bytes.loadUnaligned(fromByteOffset: key.count - 4, as: UInt32.self))
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// A quick hash that, unlike `Hasher`, is the same in every process.
  @_optimize(speed) @inline(never) package func stableHash(seed: UInt64) -> UInt64 {
    var state = seed &* .spread &+ UInt64(count)
    var index = 0
    repeat {
      state = state.mixed(with: part(index..<Swift.min(index + 8, count)).word)
      index += 8
    } while index < count
    return state
  }

  /// At most eight bytes, as one number.
  @inline(__always) fileprivate var word: UInt64 {
    if count == 8 { return UnsafeRawBufferPointer(self).loadUnaligned(as: UInt64.self).bigEndian }
    var word: UInt64 = 0
    for byte in self { word = word &<< 8 | UInt64(byte) }
    return word
  }
}

extension UInt64 {
  fileprivate static var spread: UInt64 { 0x2D35_8DCC_AA6C_78A5 }

  fileprivate func mixed(with word: UInt64) -> UInt64 {
    let product = (self ^ word).multipliedFullWidth(by: 0x9E37_79B9_7F4A_7C15)
    return product.high ^ product.low
  }
}

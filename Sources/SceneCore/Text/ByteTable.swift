/// Maps byte strings to integers, and is searched without making a `String`.
package struct ByteTable: Sendable {
  private struct Slot {
    var hash: UInt32 = 0
    var start: UInt32 = 0
    var length: UInt32 = 0
    var value: Int32 = -1
  }

  private var slots = [Slot](repeating: Slot(), count: 8)
  private var keys: [UInt8] = []
  package private(set) var count = 0

  package init() {}

  package func value(for key: String) -> Int? { key.withBytes(value(for:)) }

  package func value(for key: Bytes) -> Int? {
    let value = slots[position(of: key, hash: Self.hash(key))].value
    return value < 0 ? nil : Int(value)
  }

  /// Stores `value` unless the key is there already, in which case its value is returned.
  @discardableResult
  package mutating func insert(_ key: String, value: Int) -> Int? {
    if count * 3 >= slots.count { grow() }
    return key.withBytes { key in
      let hash = Self.hash(key)
      let position = position(of: key, hash: hash)
      guard slots[position].value < 0 else { return Int(slots[position].value) }
      slots[position] = Slot(
        hash: hash, start: UInt32(keys.count), length: UInt32(key.count), value: Int32(value))
      keys.append(contentsOf: key)
      count += 1
      return nil
    }
  }

  /// The slot that holds `key`, or the free one where it belongs.
  @inline(__always)
  private func position(of key: Bytes, hash: UInt32) -> Int {
    let mask = slots.count &- 1
    var position = Int(hash) & mask
    while true {
      let slot = slots[position]
      if slot.value < 0 { return position }
      if slot.hash == hash, slot.length == key.count,
        keys.withUnsafeBufferPointer({ Bytes(rebasing: $0[Int(slot.start)...]).hasPrefix(key) })
      {
        return position
      }
      position = (position &+ 1) & mask
    }
  }

  private mutating func grow() {
    let old = slots
    slots = Array(repeating: Slot(), count: old.count * 2)
    let mask = slots.count - 1
    for slot in old where slot.value >= 0 {
      var position = Int(slot.hash) & mask
      while slots[position].value >= 0 { position = (position + 1) & mask }
      slots[position] = slot
    }
  }

  @inline(__always)
  private static func hash(_ key: Bytes) -> UInt32 {
    UInt32(truncatingIfNeeded: ByteHash.mix(key, into: 0))
  }
}

/// A quick hash that is the same on every run, eight bytes at a time.
package enum ByteHash {
  @inlinable @inline(__always)
  package static func mix(_ word: UInt64, into state: UInt64) -> UInt64 {
    let product = (state ^ word ^ 0x2D35_8DCC_AA6C_78A5).multipliedFullWidth(
      by: 0x9E37_79B9_7F4A_7C15)
    return product.high ^ product.low
  }

  @inlinable @inline(__always)
  package static func mix(_ bytes: Bytes, into state: UInt64) -> UInt64 {
    var state = state &+ UInt64(truncatingIfNeeded: bytes.count)
    guard bytes.count >= 8, let base = UnsafeRawPointer(bytes.baseAddress) else {
      var word: UInt64 = 0
      for byte in bytes { word = word << 8 | UInt64(byte) }
      return mix(word << 8, into: state)
    }
    var offset = 0
    while offset &+ 8 < bytes.count {
      state = mix(base.loadUnaligned(fromByteOffset: offset, as: UInt64.self), into: state)
      offset &+= 8
    }
    return mix(base.loadUnaligned(fromByteOffset: bytes.count &- 8, as: UInt64.self), into: state)
  }
}

/// Maps byte strings to integers, and is searched without making a `String`.
package struct ByteTable: Sendable {
  /// Small, so that thousands of keys stay in the processor's cache.
  private struct Slot {
    var hash: UInt32 = 0
    /// Where its entry starts; zero for a free slot.
    var entry: UInt32 = 0
  }

  /// Empty until the first key, so that an unused table allocates nothing.
  private var slots: [Slot] = []
  /// Each entry is a word of value and length, then the key's words. The first word is unused.
  private var entries: [UInt64] = []
  package private(set) var count = 0

  package init() {}

  package func value(for key: String) -> Int? { key.withBytes(value(for:)) }

  /// One table can serve as many: a key is found only in the `scope` that it was inserted in.
  @inline(__always)
  package func value(for key: Bytes, in scope: UInt32) -> Int? {
    guard !slots.isEmpty else { return nil }
    guard key.count <= 8 else { return value(forLong: key, in: scope) }
    let word = key.onlyWord
    let hash = Self.scoped(ByteHash.mix(word, into: ByteHash.start(key.count)), in: scope)
    return find(hash, count: key.count) { $0[0] == word }.value
  }

  @inline(never)
  private func value(forLong key: Bytes, in scope: UInt32) -> Int? {
    find(key, hash: Self.hash(key, in: scope)).value
  }

  package func value(for key: Bytes) -> Int? { value(for: key, in: 0) }

  /// A number stands for its bytes, so numbers need a scope apart from that of texts.
  @inline(__always)
  package func value(for number: Int, in scope: UInt32) -> Int? {
    number.withBytes { value(for: $0, in: scope) }
  }

  package mutating func insert(_ number: Int, in scope: UInt32, value: Int) -> Int? {
    number.withBytes { insert($0, in: scope, value: value) }
  }

  /// Stores `value` unless the key is there already, in which case its value is returned.
  @discardableResult
  package mutating func insert(_ key: String, value: Int) -> Int? {
    key.withBytes { insert($0, in: 0, value: value) }
  }

  package mutating func insert(_ key: Bytes, in scope: UInt32, value: Int) -> Int? {
    if count * 2 >= slots.count { grow() }
    let hash = Self.hash(key, in: scope)
    let (position, known) = find(key, hash: hash)
    if let known { return known }
    slots[position] = Slot(hash: hash, entry: UInt32(entries.count))
    entries.append(UInt64(value) << 32 | UInt64(key.count))
    key.forEachWord { entries.append($0) }
    count += 1
    return nil
  }

  /// The slot that holds `key`, with its value, or the free one where it belongs.
  @inline(__always)
  private func find(_ key: Bytes, hash: UInt32) -> (position: Int, value: Int?) {
    find(hash, count: key.count) { words in
      var (next, difference) = (words, UInt64(0))
      key.forEachWord {
        difference |= next.pointee ^ $0
        next += 1
      }
      return difference == 0
    }
  }

  @inline(__always)
  private func find(_ hash: UInt32, count: Int, isKey: (UnsafePointer<UInt64>) -> Bool)
    -> (position: Int, value: Int?)
  {
    slots.withUnsafeBufferPointer { slots in
      entries.withUnsafeBufferPointer { entries in
        let mask = slots.count &- 1
        var position = Int(hash) & mask
        while slots[position].entry != 0 {
          let entry = entries.baseAddress.unsafelyUnwrapped + Int(slots[position].entry)
          if slots[position].hash == hash, entry[0] & 0xFFFF_FFFF == count, isKey(entry + 1) {
            return (position, Int(truncatingIfNeeded: entry[0] >> 32))
          }
          position = (position &+ 1) & mask
        }
        return (position, nil)
      }
    }
  }

  private mutating func grow() {
    let old = slots
    slots = Array(repeating: Slot(), count: max(8, old.count * 2))
    entries.reserveCapacity(slots.count)
    if entries.isEmpty { entries.append(0) }
    let mask = slots.count - 1
    for slot in old where slot.entry != 0 {
      var position = Int(slot.hash) & mask
      while slots[position].entry != 0 { position = (position + 1) & mask }
      slots[position] = slot
    }
  }

  @inline(__always)
  private static func hash(_ key: Bytes, in scope: UInt32) -> UInt32 {
    scoped(ByteHash.mix(key, into: 0), in: scope)
  }

  /// The factor is odd, so one key never has the same hash in two scopes.
  @inline(__always)
  private static func scoped(_ hash: UInt64, in scope: UInt32) -> UInt32 {
    UInt32(truncatingIfNeeded: hash) &+ scope &* 0x9E37_79B1
  }
}

/// A quick hash that is the same on every run.
package enum ByteHash {
  @inline(__always)
  package static func mix(_ bytes: Bytes, into state: UInt64) -> UInt64 {
    var state = state ^ start(bytes.count)
    bytes.forEachWord { state = mix($0, into: state) }
    return state
  }

  @inline(__always)
  fileprivate static func start(_ count: Int) -> UInt64 {
    UInt64(truncatingIfNeeded: count) &* 0x2D35_8DCC_AA6C_78A5
  }

  @inline(__always)
  fileprivate static func mix(_ word: UInt64, into state: UInt64) -> UInt64 {
    let product = (state ^ word).multipliedFullWidth(by: 0x9E37_79B9_7F4A_7C15)
    return product.high ^ product.low
  }
}

extension Int {
  @inline(__always)
  func withBytes<Result>(_ body: (Bytes) -> Result) -> Result {
    withUnsafeBytes(of: self) { $0.withMemoryRebound(to: UInt8.self, body) }
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// For eight bytes or fewer, a word that holds them all.
  @inline(__always)
  fileprivate var onlyWord: UInt64 {
    guard count >= 4 else {
      return count == 0
        ? 0 : UInt64(self[0]) | UInt64(self[count &>> 1]) << 8 | UInt64(self[count &- 1]) << 16
    }
    return halfWord(at: 0) | halfWord(at: count &- 4) << 32
  }

  /// Words that together hold every byte. The last may overlap the one before.
  @inline(__always)
  fileprivate func forEachWord(_ body: (UInt64) -> Void) {
    guard count > 8 else { return body(onlyWord) }
    var offset = 8
    while offset < count {
      body(word(at: offset &- 8))
      offset &+= 8
    }
    body(word(at: count &- 8))
  }
}

import Foundation

/// Borrowed UTF-8. It must not outlive the call that lent it.
@usableFromInline package typealias Bytes = UnsafeBufferPointer<UInt8>

// `String` equates composed and decomposed letters and compares graphemes. Identifiers compare by
// their bytes, which is also several times faster.
extension String {
  @inlinable
  package func withBytes<Result>(_ body: (Bytes) -> Result) -> Result {
    utf8.withContiguousStorageIfAvailable(body) ?? withCopiedBytes(body)
  }

  /// For a string that is bridged from Objective-C, and is not UTF-8 already.
  @usableFromInline @inline(never) @_semantics("optimize.sil.specialize.generic.never")
  func withCopiedBytes<Result>(_ body: (Bytes) -> Result) -> Result {
    Array(utf8).withUnsafeBufferPointer(body)
  }

  package func hasSameBytes(as other: String) -> Bool {
    _isIdentical(to: other) || utf8.count == other.utf8.count && startsWithBytes(of: other)
  }

  // Apart, so that texts of different lengths are told apart with no call.
  @_optimize(speed) @inline(never) private func startsWithBytes(of other: String) -> Bool {
    withBytes { mine in other.withBytes { mine.hasPrefix($0) } }
  }

  package func precedesByBytes(_ other: String) -> Bool {
    withBytes { mine in other.withBytes { mine.lexicographicallyPrecedes($0) } }
  }

  /// What lies between each `sign` and the next, empty pieces included. A combining mark after the
  /// sign does not hide it, as it would from `split`.
  package func pieces(between sign: Unicode.Scalar) -> [String] {
    withBytes { bytes in
      bytes.split(separator: UInt8(ascii: sign), omittingEmptySubsequences: false)
        .map { bytes.text($0.range) }
    }
  }

  /// What comes before the first `sign`, and what follows it if there is one.
  package func cut(at sign: Unicode.Scalar) -> (head: String, tail: String?) {
    withBytes { bytes in
      guard let index = bytes.index(of: UInt8(ascii: sign), from: 0) else { return (self, nil) }
      return (bytes.text(0..<index), bytes.text(index + 1..<bytes.count))
    }
  }

  /// Nil unless this is decimal digits alone, and fits `Int`.
  package var decimalValue: Int? { withBytes(\.decimalValue) }

  /// Lower case for ASCII letters alone, as URL schemes and type identifiers need.
  package var asciiLowercased: String {
    withBytes { bytes in
      guard bytes.contains(where: \.isASCIIUppercase) else { return self }
      return String(unsafeUninitializedCapacity: bytes.count) { changed in
        for index in bytes.indices { changed[index] = bytes[index].asciiLowercased }
        return bytes.count
      }
    }
  }
}

extension [String] {
  package func firstIndex(withBytesOf text: String) -> Int? {
    text.withBytes { firstIndex(withBytes: $0) }
  }

  @_optimize(speed) @inline(never) package func firstIndex(withBytes bytes: Bytes) -> Int? {
    for index in indices where bytes.equals(self[index]) { return index }
    return nil
  }
}

extension String? {
  @inlinable
  package func withBytes<Result>(_ body: (Bytes?) throws(Diagnostic) -> Result) throws(Diagnostic)
    -> Result
  {
    guard let self else { return try body(nil) }
    return try self.withBytes { bytes in Swift.Result { () throws(Diagnostic) in try body(bytes) } }
      .get()
  }
}

extension UnsafeBufferPointer<UInt8> {
  @inlinable package func part(_ range: Range<Int>) -> Bytes { Bytes(rebasing: self[range]) }

  package func text(_ range: Range<Int>) -> String { String(decoding: part(range), as: UTF8.self) }

  /// Nil unless these are decimal digits alone, and fit `Int`.
  package var decimalValue: Int? {
    var value = 0
    for byte in self {
      let digit = Int(byte &- UInt8(ascii: "0"))
      guard byte.isASCIIDigit, value <= (Int.max - digit) / 10 else { return nil }
      value = value * 10 + digit
    }
    return isEmpty ? nil : value
  }

  @inlinable
  package func hasPrefix(_ other: Bytes) -> Bool {
    guard other.count <= count else { return false }
    guard let mine = baseAddress, let theirs = other.baseAddress else { return true }
    return memcmp(mine, theirs, other.count) == 0
  }

  package var isASCII: Bool { allSatisfy { $0 < 0x80 } }

  /// Nil unless these are valid UTF-8.
  package var validText: String? {
    let text = String(decoding: self, as: UTF8.self)
    // Decoding changes the bytes only where it repairs them.
    return text.withBytes { $0.count == count && $0.hasPrefix(self) } ? text : nil
  }

  @inline(__always) func equals(_ text: String) -> Bool {
    count == text.utf8.count && text.withBytes { hasPrefix($0) }
  }

  func isAmong(_ texts: [String]) -> Bool { texts.firstIndex(withBytes: self) != nil }

  package func hasSuffix(_ other: Bytes) -> Bool {
    other.count <= count && Bytes(rebasing: self[(count - other.count)...]).hasPrefix(other)
  }

  /// The next index of `byte` at or after `start`.
  package func index(of byte: UInt8, from start: Int) -> Int? {
    guard start < count, let base = baseAddress,
      let found = memchr(base + start, Int32(byte), count - start)
    else { return nil }
    return UnsafeRawPointer(found) - UnsafeRawPointer(base)
  }
}

extension Slice<Bytes> {
  /// The same as `indices`, which for a slice takes a look-up of types at run time.
  var range: Range<Int> { startIndex..<endIndex }
}

extension UInt8 {
  @inlinable package var isASCIIDigit: Bool { self &- 0x30 < 10 }
  @inlinable package var isASCIIUppercase: Bool { self &- 0x41 < 26 }
  @inlinable package var isASCIILowercase: Bool { self &- 0x61 < 26 }
  @inlinable package var isASCIILetter: Bool { (self | 0x20) &- 0x61 < 26 }
  @inlinable package var asciiLowercased: UInt8 { isASCIIUppercase ? self | 0x20 : self }
  @inlinable package var isUTF8Continuation: Bool { self & 0xC0 == 0x80 }
  @inlinable package var isJSONSpace: Bool {
    self == 0x20 || self == 0x0A || self == 0x0D || self == 0x09
  }

  package var hexValue: UInt8? {
    if isASCIIDigit { return self - 0x30 }
    return (self | 0x20) &- 0x61 < 6 ? (self | 0x20) - 0x57 : nil
  }
}

import TestSupport
import Testing

@testable import SceneCore

/// What reads a word at a time must agree with reading a byte at a time, at every length.
struct BytesTests {
  private static let samples: [[UInt8]] = {
    var random = SeededGenerator(seed: 1)
    let odd: [UInt8] = [
      0, 1, 0x1F, 0x20, 0x21, 0x22, 0x23, 0x5C, 0x60, 0x7B, 0x7F, 0x80, 0xA2, 0xDC, 0xFF,
    ]
    return (0..<3000).map { index in
      (0..<index % 27).map { _ in
        random.oneIn(9) ? random.pick(odd) : random.pick([0x61, 0x62, 0x7A])
      }
    }
  }()

  @Test func runsEndWhereALoopEnds() {
    func isPlain(_ byte: UInt8) -> Bool {
      (0x20..<0x80).contains(byte) && byte != 0x22 && byte != 0x5C
    }
    for sample in Self.samples {
      sample.withUnsafeBufferPointer { bytes in
        for start in 0...bytes.count {
          let rest = bytes[start...]
          #expect(bytes.plainRun(from: start) == rest.prefix(while: isPlain).endIndex)
          #expect(
            bytes.endOfRun(from: start) { $0.outside(.lowercase) }
              == rest.prefix { (0x61...0x7A).contains($0) }.endIndex)
        }
        #expect(bytes.isASCII == bytes.allSatisfy { $0 < 0x80 })
        #expect(bytes.needsNoEscape == bytes.allSatisfy { isPlain($0) && $0 != 0x7F })
      }
    }
  }

  @Test func stringsAreThoseOfTheStandardLibrary() {
    let texts = Self.samples.map { $0.withUnsafeBufferPointer(String.init(utf8:)) }
    for (text, sample) in zip(texts, Self.samples) {
      let expected = String(decoding: sample, as: UTF8.self)
      #expect(text == expected && text.hashValue == expected.hashValue)
      #expect(Array(text.utf8) == Array(expected.utf8) && text + "!" == expected + "!")
      // The same bytes, held in allocated memory.
      var allocated = expected
      allocated.reserveCapacity(64)
      #expect(text.hasSameBytes(as: expected) && text.hasSameBytes(as: allocated))
    }
    let short = texts.filter { $0.utf8.count < 12 }.prefix(120)
    for one in short {
      let same = short.filter { one.hasSameBytes(as: $0) }
      #expect(same == short.filter { $0.utf8.elementsEqual(one.utf8) })
      let later = short.filter { one.precedesByBytes($0) }
      #expect(later == short.filter { one.utf8.lexicographicallyPrecedes($0.utf8) })
    }
  }

  @Test func aTableKeepsScopesAndLengthsApart() {
    var (table, expected) = (ByteTable(), [[UInt8]: Int]())
    #expect(table.value(for: "") == nil)
    for (index, sample) in Self.samples.enumerated() {
      let known = sample.withUnsafeBufferPointer { table.insert($0, in: 7, value: index) }
      #expect(known == expected[sample])
      expected[sample] = known ?? index
    }
    for sample in Self.samples {
      sample.withUnsafeBufferPointer {
        #expect(
          table.value(for: $0, in: 7) == expected[sample] && table.value(for: $0, in: 8) == nil)
      }
    }
  }
}

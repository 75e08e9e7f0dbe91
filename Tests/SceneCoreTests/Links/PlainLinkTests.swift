import TestSupport
import Testing

@testable import SceneCore

struct PlainLinkTests {
  /// A user in the authority is never plain, and changes none of the other parts.
  @Test func aPlainLinkHasThePartsOfItsNormalForm() {
    var random = SeededGenerator(seed: 1)
    let pieces = [
      "a", "b7", "long-enough", "/", "/", "/", "//", ".", "..", "-", "--", "%41", "?", "#", "Z",
      "é",
      " ", ":", "+", "$", "\u{0}", "xn--caf-dma",
    ]
    var plainCount = 0
    for _ in 0..<20_000 {
      let scheme = random.pick(["a", "app", "com.my-app+2", "App"])
      let host = random.pick(["", "h", "example.com", "a-b", "a.", "A", "xn--caf-dma", "a..b"])
      let rest = (0..<random.below(9)).map { _ in random.pick(pieces) }.joined()
      let identifier = Identifier("\(scheme)://\(host)\(rest)")
      guard identifier.plain.partCount > 0 else { continue }
      plainCount += 1
      let other = Identifier("\(scheme)://user@\(host)\(rest)")
      #expect(other.plain.partCount == 0)
      for field in Identifier.Field.allCases where ![.text, .user, .wrapped].contains(field) {
        #expect(identifier[field] == other[field], "\(field) of \(identifier.text)")
      }
      #expect(identifier.hasUnsafePart == other.hasUnsafePart, "\(identifier.text)")
      #expect(identifier.hostAsWritten == other.hostAsWritten, "\(identifier.text)")
    }
    #expect(plainCount > 2000)
  }
}

import TestSupport
import Testing

@testable import SceneCore

struct IdentifierTests {
  /// Few short segments are kept in another form than many or long ones.
  @Test func segmentsAreTheSameHoweverManyAndLong() {
    var random = SeededGenerator(seed: 1)
    for _ in 0..<500 {
      let segments = (0..<random.below(12)).map { _ in
        String(repeating: random.pick(["a", "B", "7"]), count: random.pick([1, 2, 30, 120, 245]))
      }
      let identifier = Identifier(
        "a://h/" + segments.joined(separator: random.pick(["/", "//"])) + "?q=/1")
      #expect(identifier.segments == segments && identifier.segment(segments.count) == nil)
      #expect(identifier.host == "h" && identifier.queryItem("q") == "/1")
    }
  }
}

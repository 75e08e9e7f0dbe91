import TestSupport
import Testing

@testable import SceneCore

/// Data is measured while its fields are filled in, and must come to what the result measures.
struct DataLimitTests {
  private static let values: [JSONValue] = [.null, 1, "text", [], ["a", .null], ["k": ["l": "m"]]]

  private func template(depth: Int, _ random: inout SeededGenerator) throws -> Template {
    let field = try FieldPath("context.v\(random.below(Self.values.count))", limits: Limits())
    switch random.below(depth == 0 ? 4 : 6) {
    case 0: return .value(random.pick(Self.values))
    case 1: return .field(field)
    case 2: return .firstOf([field], default: "fallback")
    case 3: return .text([.value("a/"), .field(field)])
    case 4:
      return .array(try (0...random.below(3)).map { _ in try template(depth: depth - 1, &random) })
    default:
      return .object(
        try (0...random.below(3)).map {
          .init(key: "key\($0)", value: try template(depth: depth - 1, &random))
        })
    }
  }

  private func data(of template: Template, size: Int, depth: Int) throws -> JSONValue? {
    var limits = Limits()
    limits.dataSize = size
    limits.depth = depth
    let rule = Rule(name: "r", body: .constant([Directive(.background, data: template)]))
    let policy = try Policy(
      app: App(), configurations: [SceneConfiguration(name: "Main")], rules: [rule], limits: limits)
    var event = Event.launch
    event.context = JSONObject(unique: Self.values.enumerated().map { ("v\($0)", $1) })
    return try policy.decide(event).data
  }

  @Test(arguments: 0..<4) func eachLimitIsExact(seed: UInt64) throws {
    var random = SeededGenerator(seed: seed)
    for _ in 0..<100 {
      let template = try template(depth: 3, &random)
      guard let whole = try data(of: template, size: 10_000, depth: 100) else { continue }
      let (size, depth) = whole.extent
      #expect(try data(of: template, size: size, depth: depth) == whole, "\(template)")
      #expect(throws: Diagnostic.self) { try data(of: template, size: size - 1, depth: depth) }
      guard depth > 0 else { continue }
      #expect(throws: Diagnostic.self) { try data(of: template, size: size, depth: depth - 1) }
    }
  }
}

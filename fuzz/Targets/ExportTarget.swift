import Foundation
import PolicyHost

/// An exported policy or cases file is written again as a file that reads back the same.
enum ExportTarget {
  private static let events: [Event] = [
    .launch, .notification(target: "a://b/1", userInfo: ["link": "a://c", "list": [1, .null]]),
    .drop([DropItem(url: "https://a.test/b")]),
  ]

  static func check(_ input: [UInt8]) {
    _ = unlessRefused { try checkPolicy(Data(input)) }
    _ = unlessRefused { try checkCases(Data(input)) }
  }

  private static func checkPolicy(_ json: Data) throws {
    var limits = Limits()
    limits.time = 0.1
    let policy = try Policy(json: json, limits: limits)
    guard let written = policy.exported else { fail("a policy that was read cannot be written") }
    let again = succeeding("cannot read \(written)") {
      try Policy(json: Data(written.description.utf8), limits: limits)
    }
    expect(again.exported == written, "\(written) reads back differently")

    let scenes = policy.configurations.prefix(1).map { OpenScene(id: "A", configuration: $0.name) }
    for event in events {
      guard let first = unlessRefused({ try policy.decide(event, scenes: scenes) }) else {
        continue
      }
      let second = try again.decide(event, scenes: scenes)
      expect(first.json(source: nil) == second.json(source: nil), "\(first), then \(second)")
    }
  }

  private static func checkCases(_ json: Data) throws {
    let written = RecordedCase.exported(try RecordedCase.list(json: json))
    let again = succeeding("cannot read \(written)") {
      try RecordedCase.list(json: Data(written.description.utf8))
    }
    expect(RecordedCase.exported(again) == written, "\(written) reads back differently")
  }
}

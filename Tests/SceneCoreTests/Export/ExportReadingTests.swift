import Foundation
import SceneCore
import TestSupport
import Testing

/// An export's rules are read as they come, before the rest of the file is known.
struct ExportReadingTests {
  private static let scenes =
    #"'scenes': [{'name': 'Main', 'role': 'application', 'can': true, 'prefers': false}]"#

  private static func rule(_ decision: String) -> String {
    "'rules': [{'name': 'r', 'on': ['url'], 'decide': [\(decision)]}]"
  }

  private func policy(_ members: String) throws(Diagnostic) -> Policy {
    try Policy(json: Data("{\(members)}".replacing("'", with: "\"").utf8))
  }

  @Test(arguments: [
    ("'version': 1, 'app': {}, \(scenes)", "`rules[0].decide[0].action` cannot be `jump`"),
    ("'version': 9, 'app': {}, \(scenes)", "not 9"),
    ("'version': 1, 'app': {}, 'scenes': [{}]", "a scene needs the key"),
    ("'version': 1, 'app': {}, \(scenes), 'rules': []", "appears twice"),
    ("'version': 1, 'app': {}, \(scenes) 1", "comma"),
  ])
  func aFaultInARuleIsReportedLast(rest: String, message: String) {
    expectDiagnostic(mentioning: message) {
      try policy("\(Self.rule("{'action': 'jump'}")), \(rest)")
    }
  }

  @Test func rulesMustBeAList() {
    expectDiagnostic(mentioning: "`rules` must be an array") {
      try policy("'version': 1, 'app': {}, \(Self.scenes), 'rules': {}")
    }
  }

  private func data(withFieldsAt places: [String]) throws -> JSONValue? {
    let fields = places.map { "{'at': \($0), 'path': 'target'}" }.joined(separator: ", ")
    let decision =
      "{'action': 'background', 'data': {'0': null, 'a': [1, null, {'b': null}]}, 'fields': [\(fields)]}"
    var event = Event(kind: .url)
    event.target = "t"
    return try policy("\(Self.rule(decision)), 'version': 1, 'app': {}, \(Self.scenes)").decide(
      event
    ).data
  }

  @Test func fieldsFindTheirPlacesInAnyOrder() throws {
    let found = try data(withFieldsAt: [
      "['data', 'a', 2, 'b']", "['data', '0']", "['data', 'a', 1.0]",
    ])
    #expect(found == ["0": "t", "a": [1, "t", ["b": "t"]]])
  }

  @Test(arguments: [
    ["['data', 0]"], ["['data', 'a', '1']"], ["['data', 'a', 0]"], ["['data', 'a']"], ["[]"],
    ["['data', '0', 'x']"], ["['data', true]"], ["['data', '0']", "['data', '0']"],
  ])
  func aFieldNeedsANullOfItsOwn(places: [String]) {
    expectDiagnostic(mentioning: "a null of its own") { try data(withFieldsAt: places) ?? .null }
  }
}

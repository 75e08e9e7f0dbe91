import Foundation
import SceneCore
import TestSupport
import Testing

struct JSONTests {
  @Test(arguments: [
    (#"{"a":[1,-2,1.5,true,null,"x"],"b":{}}"#, #"{"a":[1,-2,1.5,true,null,"x"],"b":{}}"#),
    (
      "[9007199254740993,-9223372036854775808,18446744073709551615]",
      "[9007199254740993,-9223372036854775808,18446744073709551615]"
    ),
    (#""\u00e9\ud83d\ude00\/\b""#, #""é😀/\u0008""#),
    ("\"\u{7F}\u{9B}\u{202E}\"", #""\u007f\u009b\u202e""#),
    ("\u{FEFF}{ // c\r\n \"a\": [1,], /* d */ }", #"{"a":[1]}"#),
    (#"["a\\","\\\"\\\\","é\n"]"#, #"["a\\","\\\"\\\\","é\n"]"#),
    (#"{"a":1,"b":2,"a":3}"#, #"{"a":3,"b":2}"#),
    ("{\"é\":1,\"e\u{301}\":2}", "{\"é\":1,\"e\u{301}\":2}"),
  ])
  func readsAndWrites(text: String, written: String) throws {
    #expect(Array(try JSONValue(parsing: text).description.utf8) == Array(written.utf8))
  }

  @Test(arguments: [
    ("{\n  \"a\": 1\n  \"b\": 2\n}", "2:9", "a comma is missing"),
    ("{“a”: 1}", "1:2", "curly quote"),
    ("{\"a\": \"hi”,\n\"b\": 1}", "1:10", "curly quote"),
    ("{\"a\": \"hi”, \"b\": 1}", "1:10", "curly quote"),
    ("{'a': 1}", "1:2", "double quotes"),
    ("{\"é\": True}", "1:7", "`true`"),
    ("[1,\r\n2,\r,3]", "3:1", "expected a value"),
    ("{\"a\": [1", "1:9", "the text ends"),
    ("[007]", "1:2", "cannot start with `0`"),
    ("[1e999]", "1:2", "too large"),
    (#"["\ud83d"]"#, "1:3", "surrogate"),
    ("[\"a\tb\"]", "1:4", "control character"),
    ("[1,\u{A0}2]", "1:4", "invisible character"),
    ("{} {}", "1:4", "the end of the text"),
    ("[/* open", "1:2", "never closed"),
  ])
  func errorsNameCauseAndPlace(text: String, place: String, cause: String) {
    expectDiagnostic(mentioning: "f:\(place):", cause) {
      try JSONNode.reading(Array(text.utf8), file: "f", limits: Limits()) { node, _ in node.value }
    }
  }

  @Test func invalidUTF8IsRefused() {
    expectDiagnostic(mentioning: "0xE9", "UTF-8") {
      try JSONValue(parsing: Data([0x22, 0xE9, 0x22]))
    }
  }

  @Test func nestingStopsAtTheLimit() throws {
    func nested(_ depth: Int) -> String {
      String(repeating: "[", count: depth) + String(repeating: "]", count: depth)
    }
    #expect(try JSONValue(parsing: nested(128)).extent.depth == 128)
    expectDiagnostic(mentioning: "depth limit of 128") { try JSONValue(parsing: nested(129)) }
  }

  @Test func largeObjectsFindRepeatedKeys() throws {
    let text = "{" + (0..<100).map { "\"k\($0 % 60)\":\($0)" }.joined(separator: ",") + "}"
    let members = try #require(JSONValue(parsing: text).object)
    #expect(members.count == 60)
    #expect(members["k30"] == 90)
  }

  @Test func userInfoKeepsItsTypes() throws {
    let userInfo: [AnyHashable: Any] = [
      "flag": true, "one": 1, "boxed": NSNumber(value: 1), "yes": NSNumber(value: true),
      "half": 0.5,
      "big": UInt64.max, "list": ["a", NSNull()] as [Any], "inner": ["url": URL(filePath: "/a")],
    ]
    let expected = try JSONValue.relaxed(
      """
      {'flag': true, 'one': 1, 'boxed': 1, 'yes': true, 'half': 0.5, 'big': 18446744073709551615,
       'list': ['a', null], 'inner': {'url': 'file:///a'}}
      """)
    #expect(try JSONValue.object(JSONObject(userInfo: userInfo)) == expected)
    expectDiagnostic(mentioning: "`a.b[0]`") { try JSONObject(userInfo: ["a": ["b": [1...2]]]) }
  }
}

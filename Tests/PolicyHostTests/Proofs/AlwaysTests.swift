import PolicyHost
import Testing

@Suite struct AlwaysTests {
  private static let policy = """
    scene "Main" {}
    scene "Editor" { can = false, prefers = "SELF BEGINSWITH $folder" }
    rule "read" { when = "action_id == 'READ'", decide = background { a = 1 } }
    rule "link" { when = "payload.link != nil", decide = resolve(field "payload.link") }
    rule "script" { on = "intent", decide = function() end }
    """

  private static let prelude = """
    local p = policy "a.lua"
    local scenes = {
      { id = "A", configuration = "Main" },
      { id = "B", configuration = "Editor", user_info = { folder = "doc/" } },
      { id = "C", configuration = "Editor", user_info = { folder = "doc/1" } },
    }
    local docs = { kind = "url", when = "SELF BEGINSWITH 'doc/'" }

    """

  /// The arguments after the scenes, and a part of the failure; nil if it is proved.
  static let rows: [(String, String?)] = [
    ("docs, { configuration = 'Editor', rule = false }", nil),
    ("docs, { scene = 'B' }, { allow_tie = true }", nil),
    ("docs, { scene = 'B' }", "if the tie goes to `C`"),
    ("{ when = [[action_id == 'READ']] }, { action = 'background', data = { a = 1 } }", nil),
    (
      "{ kind = { 'url', 'shortcut' }, when = predicate('SELF == %@', 'x') }, { reason = 'can' }",
      nil
    ),
    (
      "{ kind = 'notification', when = docs.when }, { configuration = 'Editor' }",
      #"{"kind":"notification","target":"doc/""#
    ),
    (
      "{ when = [[action_id == nil AND payload.link == 'doc/1']] }, { scene = 'B' }",
      "may go to `C`"
    ),
    ("{ kind = 'intent' }, { action = 'activate' }", "decides with a Lua function"),
    ("{ when = [[SELF == 'a' AND SELF == 'b']] }, { scene = 'B' }", "would prove nothing"),
    ("docs, {}", "is empty"),
    ("docs, { sceen = 'B' }", "did you mean `scene`"),
    ("docs, { configuration = 'Editer' }", "did you mean `Editor`"),
    ("{ kinds = 'url' }, { scene = 'B' }", "did you mean `kind`"),
    ("{ when = 'acton_id == 1' }, { scene = 'B' }", "did you mean `action_id`"),
    ("docs", "the expected decision fourth"),
  ]

  @Test(arguments: rows) func proves(arguments: String, failure: String?) throws {
    let folder = try TemporaryFolder([
      "a.lua": Self.policy,
      "a_spec.lua": Self.prelude
        + "it('holds', function() assert.always(p, scenes, \(arguments)) end)",
    ])
    let result = try folder.run("test", "a_spec.lua")
    let text = result.output + result.error
    #expect(
      result.status == (failure == nil ? 0 : 1) && failure.map(text.contains) != false, "\(text)")
  }
}

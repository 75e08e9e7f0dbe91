-- The policy that this example ships in its bundle.

app { url_schemes = { "notes" }, activity_types = { "notes.open" } }

scene "Main" {}

scene "Editor" { can = false, prefers = "SELF IN $tabs", user_info = { tabs = {} } }

rule "nothing opens while signed out" {
  when = "context.signed_in == NO",
  decide = reuse("Main", { screen = "sign-in" }),
}

rule "notes open in an editor" {
  when = "identifier.host == 'doc'",
  ---@param event Event
  ---@param scenes SceneList
  decide = function(event, scenes)
    local editor = scenes:preferring(event.target)[1]
    return editor and activate(editor, { select = event.target }) or open("Editor", { tabs = { event.target } })
  end,
}

-- After a change, from this folder:
--   scene-policy test policy_spec.lua
--   scene-policy export policy.lua --to swift -o Sources/Notes/Routing.swift
app {
  plist = "Info.plist",
  notification_actions = { READ = "background" },
  context = { signed_in = "bool" },
}

scene "Library" { default = true, can = "NOT SELF BEGINSWITH 'notes://doc/'" }
scene "Editor" {
  can = false,
  prefers = "SELF == 'notes://doc/' + $doc OR SELF BEGINSWITH 'notes://doc/' + $doc + '?'",
  opens_for = "SELF BEGINSWITH 'notes://doc/'",
  user_info = { doc = "" },
}

rule "mark as read" { on = "notification", when = "action_id == 'READ'", decide = background { work = "read" } }
rule "a push carries a link" { on = "notification", decide = redirect(field "payload.link") }
rule "help is on the site" { route = "https://example.com/help", decide = external() }

-- A note has the gate of its parent, so whatever leads to either waits for the login.
screen "library" { route = "notes://library", requires = "context.signed_in == TRUE" }
screen "note" { route = "notes://doc/:doc", parent = "library" }

rule "a new document" {
  on = { "shortcut", "command" },
  when = "type == 'new'",
  decide = function(_, scenes)
    return open("Editor", { screen = "note", doc = ("untitled-%d"):format(#scenes:of "Editor" + 1) })
  end,
}

rule "sync" { on = "silent", decide = background { work = "sync" } }

-- A note sends a notification, and the user moves its tab to another window before tapping it.
-- The tap must find the tab where it is now.

local notes = policy "../../policies/notes.lua"
local pad = ipad { policy = notes, model = "11-inch", orientation = "landscape" }
local seven, eight, nine = "notes://doc/7", "notes://doc/8", "notes://doc/9"
local tap = events.notification { target = seven }

pad:deliver(events.launch {})
local first = pad:open("Editor", { tabs = { seven, eight } })

-- The notification arrives. Tapped now, it would go to the first editor.
assert.activates(notes:decide(tap, pad.scenes), first.id)

local second = pad:open("Editor", { tabs = { nine } })
pad:split(second, first, "2/3")

pad:caption "The user drags the tab of note 7 across."
pad:update(first, { tabs = { eight } })
pad:update(second, { tabs = { nine, seven } })
pad:home()

pad:caption "The tap finds note 7 in the window that has it now."
assert.activates(pad:deliver(tap), second.id)

pad:caption "It does so too when the app has to start first."
pad:terminate()
assert.activates(pad:deliver(tap), second.id)

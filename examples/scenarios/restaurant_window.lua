-- A restaurant is dragged out into a window of its own, which is restored after a relaunch.

local pad = ipad { policy = policy "../../policies/restaurants.lua", model = "11-inch" }
local row = { type = "dine.restaurant", target = "dine://place/42", title = "Chez Pomme" }

pad:deliver(events.launch {})
local list = pad.scenes[1]

pad:caption "A row is dragged from the list to the screen's edge."
assert.opens(pad:deliver(events.drop { items = { { activity = row } } }, { from = list }), "Detail")
local detail = pad.scenes[1]
assert.equal("active", list.state)
assert.equal("compact", detail.size_class)

pad:resize(detail, "2/3")
assert.equal("regular", detail.size_class)

pad:caption "Overnight, the system ends the app."
pad:terminate()
assert.equal("not_running", pad.app_state)

pad:caption "Both windows come back, and neither is configured again."
pad:deliver(events.launch {})
assert.same({
  "scene(_:willConnectTo:options:)",
  "scene(_:restoreInteractionStateWith:)",
  "sceneWillEnterForeground(_:)",
  "sceneDidBecomeActive(_:)",
}, pad:callbacks(detail))
assert.equal("Chez Pomme", detail.activity.title)

assert.activates(pad:deliver(events.url "dine://place/42/menu"), detail.id)

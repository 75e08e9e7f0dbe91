-- A display is connected during a talk. Its scene follows the app, and the system routes no event to it.

local pad = ipad { policy = policy "policies/slides.lua", model = "13-inch" }

pad:deliver(events.launch {})
local deck = pad.scenes[1]

local audience = pad:connect "external_display"
assert.equal("Audience", audience.configuration)
assert.equal("active", audience.state)

pad:caption "The system gives the link to the deck, and the rule passes the slide on."
local decision = pad:deliver(events.url "slides://deck/1?slide=12")
assert.activates(decision, deck.id)
assert.equal(audience.id, decision.also[1].scene)

pad:caption "The speaker looks something up."
pad:slide_over { app = "Safari" }

pad:home()
assert.equal("background", audience.state)
assert.equal("background", pad.app_state)
pad:activate(deck)

pad:caption "The cable is pulled."
pad:disconnect(audience)
assert.equal("closed", audience.state)
assert.same({}, pad:deliver(events.url "slides://deck/1?slide=13").also)

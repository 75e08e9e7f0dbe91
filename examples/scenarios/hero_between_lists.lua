-- A hero is dragged between two lists that are side by side, and her notifications follow her.

local pad = ipad { policy = policy "policies/heroes.lua", model = "12.9-inch" }
local ada, bo = "heroes://ada", "heroes://bo"

local reserves = pad:open("Team", { name = "Reserves", heroes = { ada, bo } })
local mission = pad:open("Team", { name = "Mission" })

pad:caption "Half of a 12.9-inch iPad is still regular in landscape."
pad:split(reserves, mission, "1/2")
assert.equal("regular", mission.size_class)

pad:caption "The drag holds the hero, her portrait and a PDF. The list takes the first two."
local drop = pad:deliver(events.drop {
  onto = mission.id,
  items = {
    { types = { "com.example.hero" }, activity = { type = "heroes.hero", target = ada } },
    { types = { "public.png" } },
    { url = "file:///dossier.pdf" },
  },
}, { from = reserves })
assert.activates(drop, mission.id)
assert.same({ 1, 2 }, drop.accepted)
assert.same({ 3 }, drop.refused)

pad:caption "The app moves her, and both windows' conditions follow."
pad:update(mission, { heroes = { drop.data.add } })
pad:update(reserves, { heroes = { bo } })

assert.activates(pad:deliver(events.notification { target = ada }), mission.id)
assert.activates(pad:deliver(events.notification { target = bo }), reserves.id)

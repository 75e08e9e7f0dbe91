local guide = policy "restaurants.lua"
local scenes = fixture "../examples/restaurants/scenes.json"

describe("a link", function()
  for _, case in ipairs {
    { url = "dine://place/12", scene = "noodles", data = { place = "12" } },
    { url = "dine://place/12/menu", scene = "noodles", data = { place = "12", page = "menu" } },
    { url = "dine://place/120", scene = "list", data = { place = "120" } },
    { url = "dine://search", scene = "list" },
  } do
    it(("to %s goes to %s"):format(case.url, case.scene), function()
      local decision = guide:decide(events.url(case.url), scenes)
      assert.activates(decision, case.scene)
      assert.same(case.data, decision.data)
    end)
  end

  it("opens the list when no window is open", function()
    assert.opens(guide:decide(events.url "dine://search"), "List")
  end)
end)

describe("a drop #drop", function()
  it("of a row at the edge opens a window for its restaurant", function()
    local decision = guide:decide(fixture "../examples/restaurants/drag-row.json", scenes)
    assert.opens(decision, "Detail")
    assert.same({ place = "31" }, decision.data)
  end)

  it("of a photo is taken by a restaurant's window", function()
    local decision = guide:decide(events.drop { items = { { types = { "public.jpeg" } } }, onto = "noodles" }, scenes)
    assert.activates(decision, "noodles")
    assert.decided_by(decision, nil)
  end)

  it("of a photo is refused by the list", function()
    assert.ignores(guide:decide(events.drop { items = { { types = { "public.jpeg" } } }, onto = "list" }, scenes))
  end)
end)

describe("a booking's notification", function()
  local function booking(action_id)
    return events.notification { target = "dine://place/12", user_info = { booking = 88 }, action_id = action_id }
  end

  it("shows the restaurant when it is tapped", function()
    assert.activates(guide:decide(booking(), scenes), "noodles")
  end)

  it("is confirmed without a window", function()
    local decision = guide:decide(booking "CONFIRM", scenes)
    assert.backgrounds(decision)
    assert.same({ booking = 88 }, decision.data)
  end)
end)

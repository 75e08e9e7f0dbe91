local guide = policy "restaurants.lua"
local scenes = fixture "../examples/restaurants/scenes.json"

describe("a link", function()
  for _, case in ipairs {
    { url = "dine://place/12", scene = "noodles", data = { place = "12" } },
    { url = "dine://place/12/menu", scene = "noodles", data = { place = "12", page = "menu" } },
    { url = "dine://place/120", scene = "list", data = { place = "120" } },
    { url = "dine://place/120/menu/7", scene = "list" },
    { url = "dine://chain/120", scene = "list" },
    { url = "dine://chain/120/menu", scene = "list" },
    { url = "dine://search", scene = "list" },
    { url = "dine://search?near=dine://place/12/", scene = "list" },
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

describe("an activity", function()
  local place = { type = "dine.restaurant", target = "dine://place/12/menu" }

  it("that is continued shows its page", function()
    assert.same({ place = "12", page = "menu" }, guide:decide(events.activity(place), scenes).data)
  end)

  it("that asks for a window names its restaurant", function()
    local decision = guide:decide(events.request(place), scenes)
    assert.opens(decision, "Detail")
    assert.same({ place = "12" }, decision.data)
  end)

  it("of another type asks for a plain list", function()
    local decision = guide:decide(events.request { type = "dine.search", target = "dine://place/12" }, scenes)
    assert.opens(decision, "List")
    assert.is_nil(decision.data)
  end)
end)

describe("a drop #drop", function()
  it("of a link, or of a row, is taken by the list", function()
    local row = { types = { "public.url" }, activity = { type = "dine.restaurant", target = "dine://place/31" } }
    local decision = guide:decide(events.drop { items = { row }, onto = "list" }, scenes)
    assert.activates(decision, "list")
    assert.is_nil(decision.data)
  end)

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
    local decision = guide:decide(booking(), scenes)
    assert.activates(decision, "noodles")
    assert.same({ place = "12" }, decision.data)
  end)

  it("is confirmed without a window", function()
    local decision = guide:decide(booking "CONFIRM", scenes)
    assert.backgrounds(decision)
    assert.same({ booking = 88 }, decision.data)
  end)
end)

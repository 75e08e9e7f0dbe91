-- A presentation app. With a display connected, the audience sees the slide there.

app { url_schemes = { "slides" } }

scene "Deck" {
  prefers = "SELF BEGINSWITH 'slides://deck/'",
}

-- The system makes this scene when a display is connected. No event is routed to it.
scene "Audience" {
  role = "external_display",
}

rule "the audience follows the deck" {
  on = "url",
  when = "identifier.host == 'deck'",
  ---@param event Event
  ---@param scenes SceneList
  decide = function(event, scenes)
    local data = { slide = event.identifier.query.slide }
    local audience = scenes:of("Audience")[1]
    if audience then
      return keep(data), activate(audience, data)
    end
    return keep(data)
  end,
}

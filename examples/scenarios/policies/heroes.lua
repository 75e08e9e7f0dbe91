-- Each window lists one team of heroes. A hero can be dragged from one list into another.

app { activity_types = { "heroes.hero" } }

scene "Team" {
  prefers = "SELF IN $heroes",
  accepts = { "com.example.hero", "public.image" },
  user_info = { heroes = {} },
}

rule "a dropped hero joins the list" {
  on = "drop",
  when = "onto != nil",
  decide = keep { add = field "target" },
}

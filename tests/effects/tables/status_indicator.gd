extends "../guards.gd"
## The status indicator, and the colour that only statuses have.

const STATUSES := ["unnoticed", "trespassing", "suspicious", "compromised", "hunted"]


func is_live() -> bool:
	return true


func list_rows() -> Array:
	var changes := {
		target = _other_player, palette = _darken, show_disguise = false, font_size = 40
	}
	for status in STATUSES:
		changes[status + "_text"] = "Something else"
	return [
		row("WaryStatusIndicator", _every_status, changes),
		row("WaryPalette", _palette, {trespassing = Color.BLACK}),
	]


func _darken() -> WaryPalette:
	var palette := WaryPalette.new()
	palette.calm = Color.BLACK
	return palette


func _other_player() -> Node:
	return stage.get_node("Other")


func _every_status() -> Node:
	sighting(BEHIND, 2.4)
	still()
	agent.profile.chart = WaryStateChart.from_ron("(stock_transitions: false)")
	agent.profile.detection_time = 0.1
	target.disguise = &"cook"
	stage.player(Vector2(-25, 0)).name = "Other"
	var zone := stage.put(stage.make("WaryZone"), Vector2.ZERO)
	zone.allowed_disguises = ["cook"]
	after(0.2, zone.set_allowed_disguises.bind([]))
	after(0.4, zone.set_allowed_disguises.bind(["cook"]))
	after(0.4, player.set_position.bind(stage.at(Vector2(3, 0))))
	after(0.4, target.set_suspicion.bind(0.5))
	after(1.2, Wary.report_crime.bind(player, &"assault"))
	after(1.9, agent.set_state.bind(Wary.STATE_SEARCHING))
	var indicator := attach(WaryStatusIndicator.new(), stage)
	for getter in ["get_status_text", "get_disguise_text", "get_color"]:
		witness.watch(getter, Callable(indicator, getter))
	witness.watch("its height", func(): return indicator.size.y)
	return indicator


func _palette() -> WaryPalette:
	var indicator := _every_status()
	duration = 0.5
	indicator.palette = WaryPalette.new()
	return indicator.palette

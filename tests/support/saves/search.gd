extends "res://support/saves/level.gd"
## Two squads of five in the middle of a search: one on the stock tree, and one on its own.

const CENTRES := {"Stock": Vector2.ZERO, "Own": Vector2(200, 0)}
const DURATION := 12.0


func _ready():
	var own := tree("Sequence(children: [SearchArea(duration: %s, radius: 16)])" % DURATION)
	var pillars := [Vector2i(1, 1), Vector2i(3, 1), Vector2i(4, 3), Vector2i(2, 4)]
	for squad in CENTRES:
		room(squad, CENTRES[squad], pillars)
		for index in 5:
			var title: String = squad + str(index)
			var point: Vector2 = CENTRES[squad] + Vector2(-6 + index % 2 * 2, index * 1.5 - 3)
			var parts := [blackboard({squad = squad})]
			if squad == "Stock":
				var settings := {search_duration = DURATION, search_radius = 12.0}
				stock_guard(title, point, index % 3, settings, parts)
			else:
				guard(title, point, index % 3, {searching_tree = own}, parts)


func arrange():
	for centre in CENTRES.values():
		var method := "report_noise_2d" if is_flat else "report_noise_3d"
		Wary.call(method, null, at(centre + Vector2(1, 0)), &"gunshot")
	await ticks(240)


func facts():
	var found := {}
	for title in agents:
		var seen := observe(title)
		found[title + " has a role"] = seen.search_role != Wary.ROLE_NONE
		found[title + " has a map, partly cleared"] = (
			seen.search_chance > 0.01 and seen.search_chance < 0.99
		)
	return found

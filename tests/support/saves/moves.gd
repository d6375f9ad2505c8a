extends "res://support/saves/level.gd"
## Guards on links, under orders, on patrol and pressed together.

const BEACON := Vector2(10, 106)
const WAIT := 8.0
## Where each is sent. The first three have a link each, over a gap from 12 to 16.
const GOALS := {
	"Crosser": Vector2(22, -8),
	"GlidingCrosser": Vector2(22, 0),
	"Held": Vector2(22, 8),
	"Walker": Vector2(10, 94),
	"Follower": BEACON,
	"Pressed0": Vector2(6, 306),
	"Pressed1": Vector2(-6, 306),
	"Pressed2": Vector2(6, 294),
	"Pressed3": Vector2(-6, 294),
}


func _ready():
	room("West", Vector2.ZERO)
	room("East", Vector2(28, 0))
	var kinds := {"Crosser": Body.PHYSICS, "GlidingCrosser": Body.GLIDER, "Held": Body.ENEMY}
	for title in kinds:
		var y: float = GOALS[title].y
		var ends := {start_position = at(Vector2(11, y)), end_position = at(Vector2(17, y))}
		put(make("NavigationLink", ends), title + "Link", Vector2.ZERO)
		guard(title, Vector2(8, y), kinds[title])

	room("Orders", Vector2(0, 100), [Vector2i(3, 1), Vector2i(3, 4)])
	guard("Walker", Vector2(-10, 94), Body.PHYSICS)
	guard("Follower", Vector2(-10, 106), Body.GLIDER)
	put(make("Marker"), "Beacon", BEACON)

	room("Patrols", Vector2(0, 200))
	guard("MidLeg", Vector2(-10, 192), Body.PHYSICS, {patrol_tree = tree("Patrol()")})
	guard("MidWait", Vector2(-10, 204), Body.GLIDER, {patrol_tree = tree("Patrol()")})
	route("LegRoute", [Vector2(-10, 192), Vector2(0, 192), Vector2(0, 197)], 0.2)
	route("WaitRoute", [Vector2(-10, 204), Vector2(-6, 204), Vector2(-6, 209)], WAIT)

	room("Crowd", Vector2(0, 300))
	for index in 4:
		guard("Pressed%d" % index, Vector2(index * 3 - 5, 308), index % 3)


func arrange():
	# The level gives no routes, so they must come from the save.
	agents.MidLeg.patrol_path = $LegRoute
	agents.MidWait.patrol_path = $WaitRoute
	agents.Held.link_reached.connect(func(..._all): agents.Held.hold_at_link())
	for title in ["Crosser", "GlidingCrosser", "Held", "Walker"]:
		agents[title].move_to(at(GOALS[title]))
	agents.Follower.move_toward_node($Beacon)
	await ticks(170)
	# Each one's way lies through the others.
	for index in 4:
		var title := "Pressed%d" % index
		var inward: Vector2 = (Vector2(0, 300) - GOALS[title]).sign()
		get_node(title).position = at(Vector2(0, 300) + inward * 0.35)
		agents[title].move_to(at(GOALS[title]))
	await ticks(4)


func facts():
	var found := {
		"Held is held": absf(where("Held").x - 11) < 0.5,
		"MidLeg is between stops": absf(where("MidLeg").x + 5) < 3,
		"MidWait waits": emitted("MidWait", "patrol_stop_reached") == [0],
		"MidWait is at its stop": where("MidWait").distance_to(Vector2(-10, 204)) < 0.5,
	}
	for title in ["Crosser", "GlidingCrosser"]:
		found[title + " is over the gap"] = absf(where(title).x - 14) < 1
	for title in GOALS:
		found[title + " has an order"] = emitted(title, "move_finished").is_empty()
	for index in 4:
		var gap := where("Pressed%d" % index).distance_to(where("Pressed%d" % (index ^ 1)))
		found["Pressed%d touches another" % index] = gap < 0.85
	return found

extends RefCounted
## One of the 200, and what the game means it to be.

var body: Node
var agent: Node
var arena: RefCounted
var stage: Node
## Only victims are given odd calls. The rest show whether that harms bystanders.
var is_victim := false
var profile: WaryProfile
var movement := Wary.MOVEMENT_NAVMESH
## A route of its own, or the name of one of the arena's.
var route = null
## Whether it has an order that has not ended.
var is_ordered := false
## Whether a warning has said that it cannot walk its route.
var is_cut_off := false
## What the watch remembers.
var still_at = null
var still_looks := 0


func exists() -> bool:
	return is_instance_valid(body)


func is_present() -> bool:
	return exists() and is_instance_valid(agent) and body.is_inside_tree()


func health() -> WaryHealth:
	for child in body.get_children(true):
		if child is WaryHealth:
			return child
	return null


## Takes back what odd calls, loads and freed fixtures have left it with.
func mend():
	var wishes := {
		active = true,
		profile = profile,
		movement = movement,
		patrol_path = arena.fixture(route) if route is String else route,
		waypoint_graph = arena.fixture("Graph"),
	}
	for property in wishes:
		if agent.get(property) != wishes[property]:
			agent.set(property, wishes[property])
	if is_victim and agent.get_state() == Wary.STATE_DISABLED:
		agent.possess(body)
		if is_instance_valid(agent):
			agent.return_to_patrol()

@tool
extends RefCounted
## A sketch of each guard, route, graph, volume, passage, blast, smart object and zone in the scene.

const Guard := preload("guard.gd")
const Sketch := preload("sketch.gd")
const SensesSketch := preload("senses_sketch.gd")
const RouteSketch := preload("route_sketch.gd")
const GraphSketch := preload("graph_sketch.gd")
const VolumeSketch := preload("volume_sketch.gd")
const DoorSketch := preload("door_sketch.gd")
const LadderSketch := preload("ladder_sketch.gd")
const LiftSketch := preload("lift_sketch.gd")
const BlastSketch := preload("blast_sketch.gd")
const ObjectSketch := preload("object_sketch.gd")
const AlarmSketch := preload("alarm_sketch.gd")
const RoutineSketch := preload("routine_sketch.gd")
const ZoneSketch := preload("zone_sketch.gd")
const LeaderSketch := preload("leader_sketch.gd")
const Sightlines := preload("sightlines.gd")
const Space := preload("space.gd")

## The layer of each class that is drawn, without its dimension.
const LAYERS: Dictionary[String, String] = {
	"WaryAgent": "Cones",
	"WaryEnemy": "Cones",
	"WaryPerception": "Cones",
	"WaryPatrolPath": "Routes",
	"WaryWaypointGraph": "Waypoints",
	"WaryVolume": "Volumes",
	"WaryDoor": "Doors",
	"WaryLadder": "Ladders",
	"WaryLift": "Lifts",
	"WaryProjectile": "Blasts",
	"WarySmartObject": "Objects",
	"WaryHidingPlace": "Objects",
	"WaryAlarm": "Alarms",
	"WaryZone": "Zones",
}

## The layers that are drawn only for what is selected.
var hidden := PackedStringArray()
var subjects: Array[Node] = []
var guards: Dictionary[Node, Guard] = {}
var sketches: Dictionary[Node, Sketch] = {}

var _selection: Array[Node] = []
var _poses: Dictionary[Node, Array] = {}


static func layer_of(node: Node) -> String:
	return LAYERS.get(node.get_class().left(-2), "")


func survey(nodes: Array[Node]) -> void:
	subjects = nodes.filter(func(node: Node) -> bool: return layer_of(node) != "")
	if subjects:
		var is_flat := Space.is_flat(subjects[0])
		subjects = subjects.filter(func(node: Node) -> bool: return Space.is_flat(node) == is_flat)
	_selection = EditorInterface.get_selection().get_selected_nodes()
	guards.clear()
	sketches.clear()
	_poses.clear()
	follow()


## Sketches again what has moved, since a drag reaches the undo history only when it ends. Returns
## whether anything had.
func follow() -> bool:
	var has_moved := false
	var lines := Sightlines.new()
	for node: Variant in subjects:
		if not is_instance_valid(node) or not node.is_inside_tree():
			continue
		if _poses.get(node) != _pose_of(node):
			_sketch(node, lines)
			_poses[node] = _pose_of(node)
			has_moved = true
	return has_moved


## Whether a guard is selected, by its body or by any node of Wary's on it.
func is_selected(guard: Guard) -> bool:
	for node: Variant in _selection:
		if not is_instance_valid(node):
			continue
		if (
			node == guard.body
			or node.get_class().begins_with("Wary") and guard.body.is_ancestor_of(node)
		):
			return true
	return false


func _pose_of(node: Node) -> Array:
	var pose := [node.global_transform, node.is_visible_in_tree()]
	if layer_of(node) == "Routes" and node.curve:
		pose.append(node.curve.get(&"_data"))
	elif layer_of(node) == "Waypoints":
		for other: Variant in _selection:
			pose.append(other.get(&"transform") if is_instance_valid(other) else null)
	for other: Variant in sketches[node].anchors if node in sketches else []:
		var is_there: bool = is_instance_valid(other) and other.is_inside_tree()
		pose.append(other.global_transform if is_there else null)
	return pose


# Whether a slot of an object is selected, or its prop. A level's root is no prop.
func _is_part_selected(object: Node) -> bool:
	var prop := object.get_parent()
	if prop in _selection and prop != EditorInterface.get_edited_scene_root():
		return true
	return object.get_children().any(func(child: Node) -> bool: return child in _selection)


# Whether a selected guard has this route, as its own or in its routine.
func _is_walked(path: Node) -> bool:
	for node: Variant in _selection:
		for part: Node in [node] + node.get_children() if is_instance_valid(node) else []:
			if layer_of(part) != "Cones":
				continue
			if part.get(&"patrol_path") == path or path in RoutineSketch.list_routes(part):
				return true
	return false


func _sketch(node: Node, lines: Sightlines) -> void:
	var layer := layer_of(node)
	var is_chosen := node in _selection
	sketches.erase(node)
	guards.erase(node)
	if layer == "Cones":
		var guard: Guard = Guard.of(node)
		if not guard:
			return
		guards[node] = guard
		is_chosen = is_selected(guard)
	elif layer == "Waypoints":
		is_chosen = is_chosen or _selection.any(node.is_ancestor_of)
	elif layer in ["Doors", "Lifts"]:
		is_chosen = is_chosen or node.get_parent() in _selection
	elif layer in ["Objects", "Alarms"]:
		is_chosen = is_chosen or _is_part_selected(node)
	elif layer == "Zones":
		is_chosen = ZoneSketch.is_chosen(node, _selection)
	if not node.is_visible_in_tree() or layer in hidden and not is_chosen:
		return
	match layer:
		"Cones":
			sketches[node] = SensesSketch.new(guards[node], is_chosen, lines)
			sketches[node].include(LeaderSketch.new(guards[node], is_chosen))
			if is_chosen:
				sketches[node].include(RoutineSketch.new(guards[node]))
		"Routes":
			sketches[node] = RouteSketch.new(node, is_chosen, is_chosen or _is_walked(node))
		"Waypoints":
			sketches[node] = GraphSketch.new(node, _selection)
		"Volumes":
			sketches[node] = VolumeSketch.new(node, is_chosen)
		"Doors":
			sketches[node] = DoorSketch.new(node, is_chosen)
		"Ladders":
			sketches[node] = LadderSketch.new(node, is_chosen)
		"Lifts":
			sketches[node] = LiftSketch.new(node, is_chosen)
		"Blasts":
			sketches[node] = BlastSketch.new(node, is_chosen)
		"Objects":
			sketches[node] = ObjectSketch.new(node, is_chosen)
		"Alarms":
			sketches[node] = AlarmSketch.new(node, is_chosen)
		"Zones":
			sketches[node] = ZoneSketch.new(node, is_chosen)

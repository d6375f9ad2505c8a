extends Node
## The base of every table. It lists rows, and an instance plays one run of one row's situation.

const Row := preload("row.gd")
const Stage := preload("res://support/stage.gd")
const Witness := preload("witness.gd")

## The `_key` of one of these holds a place, and not a value for the property itself.
const CONTEXTS := ["context", "toward"]
## By this time Wary has taken up the level, and nothing has happened in it yet.
const LATE := 0.04

var is_flat: bool
var stage: Stage
var witness := Witness.new()
## How long the situation lasts, in seconds.
var duration := 1.0
## The first guard's agent, and the player's body.
var agent: Node
var player: Node

var _cues := {}


func _init(dimension: String) -> void:
	is_flat = dimension == "2D"
	stage = Stage.new(is_flat)
	add_child(stage)


func list_rows() -> Array:
	return []


## Those in which a row is played, unless it says otherwise.
func list_dimensions() -> Array:
	return ["3D", "2D"]


## Whether its rows' changes are also made in a running game, unless a row says otherwise.
func is_live() -> bool:
	return false


func row(type: String, situation: Callable, changes: Dictionary, base := {}) -> Row:
	var made := Row.new()
	made.type = type
	made.situation = situation
	made.changes = changes
	made.base = base
	made.dimensions = list_dimensions()
	made.is_live = is_live()
	return made


## Adds the `_key` twins of a row's changes. `give` puts a value in a key, and returns that key.
func with_keys(made: Row, give: Callable) -> Row:
	for property in made.changes.keys():
		var key: String = property + "_key"
		if key not in made.changes and made.has_property(key) and property not in CONTEXTS:
			made.changes[key] = give.bind(made.changes[property])
			made.stand_ins[key] = property
	return made


## Builds a row's situation outside the tree, as a scene is loaded. One property may be changed,
## then or once the game is running.
func prepare(index: int, property: String, is_late: bool) -> void:
	var played: Row = list_rows()[index]
	var subject = played.situation.call()
	if played.type == "ProjectSettings":
		return
	var type := played.get_class_in("2D" if is_flat else "3D")
	if subject == null:
		subject = agent.profile if type == "WaryProfile" else part(type)
	assert(subject.is_class(type) or subject.get_script().get_global_name() == type)
	for key in played.base:
		_assign(subject, key, played.base[key])
	if property and is_late:
		after(LATE, _assign.bind(subject, property, played.changes[property]))
	elif property:
		_assign(subject, property, played.changes[property])


## Does what is due at a tick.
func advance(tick: int) -> void:
	for action in _cues.get(tick, []):
		action.call()


func after(seconds: float, action: Callable) -> void:
	_cues.get_or_add(roundi(seconds * 60), []).append(action)


## Calls `action` with the time in each tick. Set `duration` first.
func throughout(action: Callable) -> void:
	for tick in roundi(duration * 60):
		after(tick / 60.0, action.bind(tick / 60.0))


## The first node of a class. If there is none, the guard gets one.
func part(type: String) -> Node:
	var found: Node = stage.find_children("*", type, true, false).pop_front()
	return found if found else attach(ClassDB.instantiate(type))


func attach(node: Node, body: Node = agent.get_parent()) -> Node:
	body.add_child(node, true)
	return node


func restage(other: Stage) -> void:
	stage.free()
	stage = other
	add_child(stage)


## Level ground, walkable over these areas. It costs far less than a bake.
func field(areas := [Rect2(-30, -30, 60, 60)], layers := 1) -> void:
	var region := stage.make("NavigationRegion")
	var mesh = NavigationPolygon.new() if is_flat else NavigationMesh.new()
	var corners := []
	for area in areas:
		mesh.add_polygon(range(corners.size(), corners.size() + 4))
		for corner in stage.outline(area):
			corners.append(stage.at(corner / Stage.SCALE))
	mesh.vertices = corners
	region.set("navigation_polygon" if is_flat else "navigation_mesh", mesh)
	region.navigation_layers = layers
	stage.add_child(region)
	if not is_flat and not stage.has_node("Ground"):
		slab(Vector3(0, -0.5, 0), Vector3(80, 1, 80)).name = "Ground"


## A box, in 3D.
func slab(centre: Vector3, size: Vector3) -> StaticBody3D:
	var body := StaticBody3D.new()
	var collider := attach(CollisionShape3D.new(), body)
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.position = centre
	return attach(body, stage)


func tree(root: String) -> WaryTree:
	return WaryTree.from_ron("(root: %s)" % root)


## A value that is a resource, from its fields in RON.
func ron(type, fields: String) -> Callable:
	return func(): return type.from_ron("(%s)" % fields)


func _assign(subject: Object, property: String, value) -> void:
	assert(property in subject, "%s has no %s" % [subject, property])
	subject.set(property, value.call() if value is Callable else value)

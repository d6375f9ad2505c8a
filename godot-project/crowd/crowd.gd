extends Node3D
## Keeps as many guards in the level as the slider asks for, each on a route of its own.

const GUARD := preload("res://crowd/guard.tscn")
const STOPS := 4
## How far a guard's stops lie from the middle of its route.
const ROUTE_RADIUS := 9.0
## Spreads a jump of the slider over several ticks.
const CHANGES_PER_TICK := 50

@onready var _guards: Node3D = $Guards
@onready var _figures: CrowdFigures = $Figures
@onready var _count: Range = $Hud.get_node("%Count")
@onready var _map := get_world_3d().navigation_map


func _ready() -> void:
	_figures.multimesh.instance_count = int(_count.max_value)


func _physics_process(_delta: float) -> void:
	var missing := int(_count.value) - _guards.get_child_count()
	if missing > 0 and _is_map_ready():
		for i in mini(missing, CHANGES_PER_TICK):
			_add_guard()
	for i in mini(-missing, CHANGES_PER_TICK):
		_figures.remove_last()
		_guards.get_child(-1).free()


func _is_map_ready() -> bool:
	return (
		NavigationServer3D.map_get_iteration_id(_map) > 0
		and NavigationServer3D.map_get_closest_point_owner(_map, Vector3.ZERO).is_valid()
	)


func _add_guard() -> void:
	var guard: Node3D = GUARD.instantiate()
	var route: WaryPatrolPath3D = guard.get_node("Route")
	route.curve = _random_loop()
	route.wait_time = randf_range(0.5, 3.0)
	guard.position = route.curve.get_point_position(0)
	_guards.add_child(guard)
	_figures.add(guard.get_node("Agent"))


func _random_loop() -> Curve3D:
	var middle := NavigationServer3D.map_get_random_point(_map, 1, true)
	var spoke := Vector3.FORWARD.rotated(Vector3.UP, randf() * TAU) * ROUTE_RADIUS
	var curve := Curve3D.new()
	for i in STOPS:
		var wanted := middle + spoke.rotated(Vector3.UP, TAU * i / STOPS) * randf_range(0.4, 1.0)
		var stop := NavigationServer3D.map_get_closest_point(_map, wanted)
		curve.add_point(Vector3(stop.x, 0.0, stop.z))
	return curve

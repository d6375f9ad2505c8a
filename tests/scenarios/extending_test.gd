extends "res://support/set.gd"
## Every node works under a script that defines its own callbacks, and never calls `super`.

const Stage := preload("res://support/stage.gd")
const SOURCE := """extends %s
var calls := 0
func _ready(): calls += 1
func _enter_tree(): pass
func _exit_tree(): pass
func _notification(_what): pass
func _process(_delta): pass
func _physics_process(_delta): calls += 1
"""
const INTERNAL := ["WaryHub", "WaryEditorPlugin", "WaryLampWatcher2D", "WaryLampWatcher3D"]
const MARK := '(root: SetKey(key: "marked", value: true))'

var _stage: Stage
var _made := {}


## Adds a node of a class such as "Agent", in the stage's dimension if it has one.
func extended(kind: String, parent: Node, settings := {}) -> Node:
	var type := "Wary" + kind
	if not ClassDB.class_exists(type):
		type += "2D" if _stage.is_flat else "3D"
	var script := GDScript.new()
	script.source_code = SOURCE % type
	script.reload()
	var node: Node = script.new()
	for key in settings:
		node.set(key, settings[key])
	parent.add_child(node)
	_made[type] = node
	return node


func test_scripts_that_define_ready_and_physics_process_stop_nothing():
	for is_flat in [false, true]:
		_stage = Stage.new(is_flat)
		add_child(_stage)
		await _play()
		check(_made.values().all(func(node): return not is_instance_valid(node) or node.calls > 60))
		_stage.free()
		await ticks(5)
	for type in ClassDB.get_inheriters_from_class("Node"):
		if type.begins_with("Wary") and type not in INTERNAL:
			check(type in _made, type + " was not tried")


func _far_grid() -> AStarGrid2D:
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(100, 100, 4, 4)
	grid.cell_size = Vector2(32, 32)
	grid.update()
	return grid


func _play() -> void:
	var at := _stage.at
	_stage.bake()
	var graph := extended("WaypointGraph", _stage)
	for x in [0, 6]:
		extended("Waypoint", graph, {position = at.call(Vector2(x, 0))})
	var curve: Resource = _stage.route([Vector2.ZERO, Vector2(6, 0)]).curve
	var path := extended("PatrolPath", _stage, {curve = curve, wait_time = 0.0})
	var gate := extended("Evidence", _stage, {kind = Wary.EVIDENCE_DOOR, active = false})
	gate.position = at.call(Vector2(12, 2))
	extended("Volume", _stage, {position = at.call(Vector2(15, 0)), opacity = 0.05})

	var moved := {}
	for kind in ["Door", "Lift"]:
		var body := _stage.crate(Rect2(-8, moved.size() * 4, 1, 0.2), "AnimatableBody")
		body.get_child(0).position += at.call(Vector2(0.5, 0))
		moved[kind] = extended(kind, body)
	moved.Lift.travel = at.call(Vector2(-2, 0))
	extended("Ladder", _stage, {position = at.call(Vector2(-8, -8)), top = at.call(Vector2(1, 0))})
	if _stage.is_flat:
		extended("GridRegion", _stage, {grid = _far_grid()})

	var shelf := Node.new()
	var enemy := extended("Enemy", shelf, {patrol_path = path, waypoint_graph = graph})
	if _stage.is_flat:
		enemy.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	var bullet := extended("Projectile", _stage)
	enemy.projectile = PackedScene.new()
	enemy.projectile.pack(bullet)
	var parts := {}
	for kind in ["Agent", "Perception", "Alert", "Memory", "StateMachine", "Blackboard", "Health"]:
		parts[kind] = extended(kind, enemy)
	extended("Replicator", enemy)
	var cone := extended("VisionCone", enemy)
	var selector := extended("VariantSelector", enemy, {variants = [WaryVariant.new()]})
	extended("TreeRunner", enemy, {tree = WaryTree.from_ron(MARK)})
	enemy.reparent(_stage, false)
	shelf.free()
	var stops := record(parts.Agent.patrol_stop_reached)
	await until(func(): return stops.size() == 2, 8)
	check(graph.is_baked() and graph.get_links() and selector.get_variant())
	check(parts.Blackboard.get_value(&"marked"))
	check(cone.get_reaches())
	moved.Door.should_be_closed = false
	moved.Door.open()
	moved.Lift.call_to(1)
	await until(func(): return moved.Door.get_open_ratio() == 1 and moved.Lift.get_stop() == 1, 3)
	moved.Door.close()

	var noticed := record(gate.noticed)
	gate.active = true
	await until(func(): return noticed, 12)
	var thief := _stage.put(_stage.character(), Vector2(20, 0))
	extended("Target", thief)
	var health := extended("Health", thief)
	parts.Agent.set_focal_point(thief.position)
	await until(func(): return parts.Perception.can_see(thief), 3)
	check(parts.Perception.explain(thief).clarity < 1, "the smoke thins sight")
	await until(func(): return health.health < 100, 12)
	check_state(parts.StateMachine, Wary.STATE_COMBAT)
	check_eq([parts.Memory.get_known_targets(), parts.Alert.get_level()], [[thief], 1.0])
	enemy.apply_damage(999, thief)
	await until_state(parts.Agent, Wary.STATE_DISABLED, 0.1)
	await _play_with_objects(thief)


func _play_with_objects(thief: Node) -> void:
	var clock := extended("Clock", _stage, {day_length = 24.0})
	var bench := extended("SmartObject", _stage, {tags = ["seat"]})
	bench.position = _stage.at(Vector2(0, -20))
	var alarm := extended("Alarm", _stage, {alert_time = 1.0, radius = 0.0})
	var bush := extended("HidingPlace", _stage)
	var agent := _stage.guard(Vector2(-2, -20), {activities = ["seat"]})
	bush.enter(thief)
	alarm.raise(thief.position)
	await until(func(): return bench.get_users() and alarm.get_phase() == Wary.ALARM_EVASION, 5)
	check_eq(agent.get_perception().explain(thief).reason, "hidden")
	check(clock.time > 1)
	var zone := extended("Zone", _stage, {position = thief.position})
	await seconds(1.1)
	check_eq(thief.get_child(1).get_zone(), zone)

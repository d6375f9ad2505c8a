extends RefCounted
## Keeps 200 guards of every make in the arenas, and replaces those that are lost.

const Guard := preload("guard.gd")

var guards := []

var _game: Node
var _routes := {}


func _init(game: Node):
	_game = game


func fill():
	if guards.is_empty():
		for arena in _game.arenas:
			for index in arena.plan.guards:
				guards.append(_spawn(arena, guards.size()))
	for slot in guards.size():
		if not is_instance_valid(guards[slot].body):
			guards[slot] = _spawn(guards[slot].arena, slot)


## Each guard is due once a second.
func due() -> Array:
	return range(_game.tick % 60, guards.size(), 60).map(func(slot): return guards[slot])


## Does what a game does for its guards: clears the dead and the fallen away.
func tend(guard: Guard):
	if not guard.exists() or not guard.body.is_inside_tree():
		return
	var is_dead := guard.health() and guard.health().is_dead()
	if not guard.is_present() or not guard.arena.holds(guard.body.global_position):
		guard.body.queue_free()
	elif is_dead and randi() % 10 == 0:
		guard.body.queue_free()
	elif randi() % 3 == 0:
		guard.mend()


func pick() -> Guard:
	var guard: Guard = guards.pick_random()
	return guard if guard.is_present() else null


## The guard whose body or part this is, or null.
func find(node: Node) -> Guard:
	for guard in guards:
		if guard.exists() and (guard.body == node or guard.body == node.get_parent()):
			return guard
	return null


func _spawn(arena: RefCounted, slot: int) -> Guard:
	var guard := Guard.new()
	guard.arena = arena
	guard.stage = arena.stage
	guard.is_victim = slot % 3 == 0
	guard.profile = _game.documents.profile(guard.is_victim, not arena.plan.size)
	guard.movement = Wary.MOVEMENT_PHYSICS if randi() % 3 == 0 else Wary.MOVEMENT_NAVMESH
	if randi() % 8:
		guard.route = "Route%d" % (randi() % 4) if guard.is_victim else _route(arena, slot)
	_build(guard)
	guard.body.name = "Guard%dx" % slot
	guard.agent.physics_range = [0.0, 15.0, 15.0].pick_random()
	guard.mend()
	var folder: Node = arena.folders.pick_random()
	guard.body.position = folder.to_local(arena.stage.at(arena.spot()))
	folder.add_child(guard.body, true)
	_game.watch.follow(guard)
	if guard.is_victim:
		_game.subjects.enrol_all(guard.body)
	return guard


func _route(arena: RefCounted, slot: int) -> Node:
	if slot in _routes:
		_routes[slot].queue_free()
	_routes[slot] = arena.new_route()
	return _routes[slot]


func _build(guard: Guard):
	var stage: Node = guard.stage
	guard.body = stage.character("WaryEnemy" if randi() % 3 == 0 else "CharacterBody")
	if guard.body.has_method("get_agent"):
		guard.body.corpse_time = 5
		guard.agent = guard.body.get_agent()
	else:
		guard.agent = stage.make("WaryAgent")
		guard.body.add_child(guard.agent, true)
		guard.body.add_child(WaryHealth.new(), true)
	if randi() % 10 == 0:
		guard.body.collision_mask |= stage.CHARACTERS
	if guard.is_victim:
		_equip(guard.body, stage)


func _equip(body: Node, stage: Node):
	var documents: RefCounted = _game.documents
	var target: Node = stage.make("WaryTarget")
	target.faction = &"guards"
	var parts := [target, stage.make("WaryPerception"), WaryAlert.new(), WaryMemory.new()]
	parts += [WaryStateMachine.new(), WaryReplicator.new()]
	parts += [documents.blackboard(), documents.runner(), documents.selector()]
	for part in parts:
		if randi() % 3 == 0:
			body.add_child(part, true)
		else:
			part.free()

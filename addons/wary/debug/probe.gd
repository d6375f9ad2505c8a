extends RefCounted
## The extension's `WaryProbe`, which scripts cannot name because it is internal.

const PROBE := &"WaryProbe"


## Starts or ends one watcher's interest. Nothing is recorded while there is no watcher.
static func watch(is_watching: bool) -> void:
	ClassDB.class_call_static(PROBE, &"watch", is_watching)


static func is_recording() -> bool:
	return ClassDB.class_call_static(PROBE, &"is_recording")


static func list_agents() -> Array[Node]:
	return ClassDB.class_call_static(PROBE, &"list_agents")


## The changes of state, noises and breakpoint hits whose `number` is above this.
static func read_log(after: int) -> Array[Dictionary]:
	return ClassDB.class_call_static(PROBE, &"read_log", after)


## Where a new watcher starts reading, since another may have filled the log.
static func find_end_of_log() -> int:
	var entries := read_log(0)
	return entries[-1].number if entries else 0


## Whether a logged change is new to a reader that last saw the agent in this state.
static func is_news(change: Dictionary, state: String) -> bool:
	return change.to != state or change.from == state


static func inspect(agent: Node) -> Dictionary:
	return ClassDB.class_call_static(PROBE, &"inspect", agent)


## The ends of each door, ladder and lift, by instance id. `world` is an instance id too.
static func list_passages(world: int) -> Dictionary:
	return ClassDB.class_call_static(PROBE, &"list_passages", world)


static func inspect_passage(world: int, passage: int) -> Dictionary:
	return ClassDB.class_call_static(PROBE, &"inspect_passage", world, passage)


## The objects nearest to a point, and every alarm that is on.
static func list_smart_objects(world: int, point: Variant, limit: int) -> Array[Dictionary]:
	return ClassDB.class_call_static(PROBE, &"list_smart_objects", world, point, INF, limit)


## The instance ids of the zones that are enabled.
static func list_zones(world: int) -> PackedInt64Array:
	return ClassDB.class_call_static(PROBE, &"list_zones", world)


static func list_obstacles(world: int) -> Array[Dictionary]:
	return ClassDB.class_call_static(PROBE, &"list_obstacles", world)


## The tree runners that belong to no agent.
static func list_runners() -> Array[Node]:
	return ClassDB.class_call_static(PROBE, &"list_runners")


## Each is a tree's id and a node's path. Entering such a node is logged.
static func set_breakpoints(breakpoints: Array) -> void:
	ClassDB.class_call_static(PROBE, &"set_breakpoints", breakpoints)


## Returns why the value was refused, or nothing.
static func set_key(agent: Node, key: String, value: Variant) -> String:
	return ClassDB.class_call_static(PROBE, &"set_key", agent, key, value)


## The node with an instance id, if it is still in the scene tree.
static func find_node(id: int) -> Node:
	var node := instance_from_id(id) as Node
	return node if node and node.is_inside_tree() else null

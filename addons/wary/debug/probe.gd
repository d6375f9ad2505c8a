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


## The changes of state and the noises whose `number` is above this.
static func read_log(after: int) -> Array[Dictionary]:
	return ClassDB.class_call_static(PROBE, &"read_log", after)


## Where a new watcher starts reading, since another may have filled the log.
static func find_end_of_log() -> int:
	var entries := read_log(0)
	return entries[-1].number if entries else 0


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

extends Node
## What a WaryReplicator sends of a guard, but for its events, sent by a MultiplayerSynchronizer.
## Values are rounded as Wary rounds them, and are small integers where they can be, which the
## engine packs into two or three bytes.

const ALWAYS := SceneReplicationConfig.REPLICATION_MODE_ALWAYS
const ON_CHANGE := SceneReplicationConfig.REPLICATION_MODE_ON_CHANGE
const STEPS_PER_METRE := 64.0
const REST := ["level", "awareness", "last_known", "state", "stage", "target", "health"]

var place: Vector3
## The same as `place`, in steps.
var x: int
var y: int
var z: int
var heading: int
var level: int
var awareness: int
var last_known
var state: int
var stage: int
var target: int
var health: float


func _init(pose_mode: int, rest_mode: int, splits_place: bool):
	var pose := ["x", "y", "z", "heading"] if splits_place else ["place", "heading"]
	var config := SceneReplicationConfig.new()
	for property in pose + REST:
		var path := NodePath(".:" + property)
		config.add_property(path)
		# Height seldom changes.
		var is_lively: bool = property in pose and property != "y"
		config.property_set_replication_mode(path, pose_mode if is_lively else rest_mode)
	var synchronizer := MultiplayerSynchronizer.new()
	synchronizer.replication_config = config
	add_child(synchronizer, true)


func copy(agent: WaryAgent3D, player: Node):
	var body: Node3D = agent.get_parent()
	place = body.position.snappedf(1 / STEPS_PER_METRE)
	x = roundi(place.x * STEPS_PER_METRE)
	y = roundi(place.y * STEPS_PER_METRE)
	z = roundi(place.z * STEPS_PER_METRE)
	heading = wrapi(roundi(body.rotation.y / TAU * 256), -128, 128)
	level = ceili(agent.get_alert().get_level() * 255) - 128
	awareness = ceili(agent.get_alert().get_awareness_of(player) * 255) - 128
	var known = agent.get_last_known_location()
	last_known = known.snappedf(1 / STEPS_PER_METRE) if known is Vector3 else null
	state = agent.get_state()
	stage = agent.get_alert().get_stage()
	target = agent.get_target().get_index() if agent.get_target() else -1
	health = agent.health_ratio

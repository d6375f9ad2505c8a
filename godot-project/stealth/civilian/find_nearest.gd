extends WaryTask
## Puts the nearest node of a group in a key. It fails if the group is empty.

## The group of [Node3D]s to choose from.
@export var group: StringName
## The key to write.
@export var key: StringName


func _tick(context: WaryContext, _delta: float) -> int:
	var body: Node3D = context.body
	var nearest: Node3D = null
	var least: float = INF
	for node: Node3D in body.get_tree().get_nodes_in_group(group):
		var distance: float = body.global_position.distance_to(node.global_position)
		if distance < least:
			nearest = node
			least = distance
	context.blackboard.set_value(key, nearest)
	return Wary.FAILURE if nearest == null else Wary.SUCCESS

@tool
extends "sketch.gd"
## An arrow from a follower to its leader.

const Guard := preload("guard.gd")
const Space := preload("space.gd")

const LEADER := Color(0.55, 0.95, 1.0)


func _init(guard: Guard, is_selected: bool) -> void:
	for holder: Node in guard.holders():
		var leader := holder.get(&"leader") as Node
		if leader and leader.is_inside_tree():
			var ends: PackedVector3Array = [Space.frame_of(guard.body).origin, anchor(leader)]
			line(ends, LEADER, 1.5, true)
			arrow_along(ends, LEADER)
			if is_selected:
				caption(ends[1], LEADER, "Leader")
			return

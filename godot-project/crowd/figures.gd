class_name CrowdFigures
extends MultiMeshInstance3D
## Draws every guard in one call, tinted by its state.

var _agents: Array[WaryAgent3D] = []


func _physics_process(_delta: float) -> void:
	var instances := multimesh
	for i in _agents.size():
		instances.set_instance_transform(i, _agents[i].global_transform)


## Starts to draw an agent that is in the tree.
func add(agent: WaryAgent3D) -> void:
	var index := _agents.size()
	_agents.append(agent)
	multimesh.visible_instance_count = _agents.size()
	multimesh.set_instance_transform(index, agent.global_transform)
	multimesh.set_instance_color(index, _tint(agent.get_state()))
	multimesh.reset_instance_physics_interpolation(index)
	agent.state_changed.connect(_on_state_changed.bind(index))


## Stops drawing the agent that was added last.
func remove_last() -> void:
	_agents.pop_back()
	multimesh.visible_instance_count = _agents.size()


func _on_state_changed(_old_state: int, new_state: int, index: int) -> void:
	multimesh.set_instance_color(index, _tint(new_state))


## Calm guards are dimmed, so that trouble stands out among thousands.
func _tint(state: int) -> Color:
	var color := StateStyle.color_of(state)
	return color.darkened(0.3) if color == StateStyle.color_of(Wary.STATE_IDLE) else color

# meta-name: Task
# meta-description: Does something for one tick or for many
# meta-default: true
extends _BASE_


# The task starts. Each agent has its own copy of this script's variables.
func _enter(_context: WaryContext) -> void:
	pass


# Return Wary.RUNNING to be called again, or Wary.SUCCESS or Wary.FAILURE to end. Do not await.
func _tick(_context: WaryContext, _delta: float) -> int:
	return Wary.SUCCESS


# Called once for each _enter(), with Wary.SUCCESS, Wary.FAILURE or Wary.ABORTED.
func _exit(_context: WaryContext, _status: int) -> void:
	pass

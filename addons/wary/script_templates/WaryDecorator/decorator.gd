# meta-name: Decorator
# meta-description: Decides whether its child runs, and what its result is
# meta-default: true
extends _BASE_


# Return Wary.RUNNING to let the child start, or Wary.SUCCESS or Wary.FAILURE to end now.
func _before_child(_context: WaryContext) -> int:
	return Wary.RUNNING


# Return this node's own result, or Wary.RUNNING to run the child again.
func _after_child(_context: WaryContext, status: int) -> int:
	return status

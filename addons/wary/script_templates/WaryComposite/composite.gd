# meta-name: Composite
# meta-description: Chooses which of its children runs next
# meta-default: true
extends _BASE_


# Return an index in `children`, or -1 to end. In the first call, `last_child` is -1.
func _next_child(_context: WaryContext, last_child: int, status: int) -> int:
	var is_over := status == Wary.FAILURE or last_child + 1 == children.size()
	return -1 if is_over else last_child + 1

# meta-name: Service
# meta-description: Runs at an interval while its node does
# meta-default: true
extends _BASE_


# Called when the service's node starts, and then at each interval.
func _tick(_context: WaryContext, _delta: float) -> void:
	pass

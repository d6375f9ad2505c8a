# meta-name: Query test
# meta-description: Gives a place a value
# meta-default: true
extends _BASE_


# Return a number from minimum to maximum, or NAN to rule the place out.
func _test(context: WaryContext, location: Variant) -> float:
	var body: Node3D = context.body
	var place: Vector3 = location
	return 1.0 if place.y > body.global_position.y + 0.5 else 0.0

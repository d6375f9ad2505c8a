extends WaryQueryTest
## Prefers the place in the key `spot`. No place scores 1, so every one must be tested.


func _test(context: WaryContext, location: Variant) -> float:
	context.body.set_meta(&"tested", context.body.get_meta(&"tested", 0) + 1)
	return 1.0 / (2.0 + location.distance_to(context.blackboard.get_value(&"spot")))

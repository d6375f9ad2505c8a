extends RandomNumberGenerator
## Random choices that depend only on the given keys, so that one errand can be made again alone.
## Without `self`, the calls here would go to the global generator.


func _init(...keys) -> void:
	seed = hash(str(keys))


func chance(share: float) -> bool:
	return self.randf() < share


func pick(choices: Array):
	return choices[self.randi() % choices.size()]


## To the millimetre, so that what a report prints is what was built.
func between(low: float, high: float) -> float:
	return snappedf(self.randf_range(low, high), 0.001)


## Often square to the axes, as the bake's cells are, but more often not.
func angle() -> float:
	return self.randi_range(0, 3) * PI / 2 if chance(0.3) else self.randf() * TAU


func point_in(area: Rect2) -> Vector2:
	return area.position + area.size * Vector2(self.randf(), self.randf())

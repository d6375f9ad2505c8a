extends "../guards.gd"
## Navigation from a tile map's collision.

const Grounds := preload("res://support/grounds.gd")


func is_live() -> bool:
	return true


func list_dimensions() -> Array:
	return ["2D"]


func list_rows() -> Array:
	var changes := {area = Rect2(0, 0, 64, 32), collision_mask = 2, navigation_layers = 2}
	return [row("WaryGridRegion", _errand_round_a_tile, changes)]


func _errand_round_a_tile() -> void:
	var grounds := Grounds.new("tile_collision")
	restage(grounds)
	grounds.cell = 1.0
	grounds.build(["....", ".#..", "...."])
	agent = stage.guard(Vector2(0.5, 1.5))
	send(Vector2(3.5, 1.5))

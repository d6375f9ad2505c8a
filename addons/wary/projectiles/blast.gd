extends Node
## Shows a grenade's blast, and outlives the grenade to do so. It deals no damage.
##
## It goes on one-shot particles, 2D or 3D, that are drawn for a blast of [constant DRAWN_RADIUS]
## and are a child of the projectile. Their own children play with them.

## In metres in 3D, and in pixels in 2D.
const DRAWN_RADIUS: Dictionary[String, float] = {"3D": 1.0, "2D": 100.0}


func _on_hit(_collider: Node, place: Variant) -> void:
	var projectile: Node = get_parent()
	var size: float = projectile.blast_radius / DRAWN_RADIUS[get_class().right(2)]
	if place is Vector2:
		size *= ProjectSettings.get_setting("wary/2d/pixels_per_meter")
	if size <= 0.0 or not projectile.is_inside_tree():
		return
	projectile.remove_child(self)
	set(&"top_level", true)
	set(&"position", place)
	set(&"scale", get(&"scale") * size)
	# Internal, as the projectile is, so that a game does not find it among its enemies.
	projectile.get_parent().add_child(self, false, INTERNAL_MODE_BACK)
	propagate_call(&"restart")
	# Particles that are hidden never finish, so their signal would not do.
	create_tween().tween_callback(queue_free).set_delay(get(&"lifetime"))

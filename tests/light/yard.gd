extends Node3D
## A yard at night: walls, roofs of several kinds, the moon, and coloured omni and spot lights.

const SOLIDS := [
	AABB(Vector3(-14, -1, -14), Vector3(28, 1, 28)),
	AABB(Vector3(-3.2, 0, -10), Vector3(0.4, 4, 9)),
	AABB(Vector3(0, 0, 1.8), Vector3(8, 4, 0.4)),
	AABB(Vector3(-9, 0, 3), Vector3(2, 3, 2)),
	AABB(Vector3(2, 4, 2), Vector3(9, 0.3, 8)),
]


func _init():
	for solid in SOLIDS:
		_add_solid(solid)
	_add_roofs()
	var sky := WorldEnvironment.new()
	sky.environment = Environment.new()
	sky.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	sky.environment.ambient_light_color = Color(0.1, 0.1, 0.15)
	add_child(sky)
	var moon := _add_lamp(DirectionalLight3D.new(), Vector3.ZERO, Color(0.7, 0.8, 1), 0.15)
	moon.rotation_degrees = Vector3(-45, 60, 0)
	moon.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	for row in [
		[Vector3(-5, 2.5, -5), Color(1, 0.8, 0.5), 2.0, 10.0, 1.0],
		[Vector3(5, 3, 4), Color.WHITE, 3.0, 9.0, 2.0],
		[Vector3(-5, 2, 6), Color(0.4, 0.6, 1), 1.0, 8.0, 0.5],
	]:
		var omni := _add_lamp(OmniLight3D.new(), row[0], row[1], row[2])
		omni.omni_range = row[3]
		omni.omni_attenuation = row[4]
	for row in [
		[Vector3(5, 6, -5), Vector3(-90, 0, 0), 40.0, 1.0],
		[Vector3(0, 3, -9), Vector3(-15, 180, 0), 30.0, 0.5],
	]:
		var spot := _add_lamp(SpotLight3D.new(), row[0], Color(1, 1, 0.9), 3.0)
		spot.rotation_degrees = row[1]
		spot.spot_range = 18.0
		spot.spot_angle = row[2]
		spot.spot_angle_attenuation = row[3]
		spot.shadow_caster_mask = 1
	_add_lamp(OmniLight3D.new(), Vector3(7, 2, 8), Color.WHITE, 4.0).light_cull_mask = 2


## Seeded places at the heights of a body, none of them in a wall.
func points() -> Array:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var found := []
	while found.size() < 100:
		var point := Vector3(
			random.randf_range(-10, 10), random.randf_range(0.4, 1.7), random.randf_range(-10, 10)
		)
		if not SOLIDS.any(func(solid): return solid.grow(0.25).has_point(point)):
			found.append(point)
	return found


## Under the first spot: glass, a roof that it ignores, and two that face down, of which one casts.
func _add_roofs() -> void:
	var glass := StandardMaterial3D.new()
	glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_add_solid(AABB(Vector3(2, 4, -8), Vector3(3, 0.1, 3))).material_override = glass
	_add_solid(AABB(Vector3(5, 4, -8), Vector3(3, 0.1, 3))).layers = 2
	for x in [3.5, 6.5]:
		var roof := MeshInstance3D.new()
		roof.mesh = PlaneMesh.new()
		roof.mesh.size = Vector2(3, 3)
		roof.mesh.flip_faces = true
		roof.position = Vector3(x, 4, -3.5)
		if x < 5:
			roof.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED
		roof.create_trimesh_collision()
		add_child(roof)


func _add_solid(solid: AABB) -> MeshInstance3D:
	var body := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	var look := MeshInstance3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = solid.size
	look.mesh = BoxMesh.new()
	look.mesh.size = solid.size
	body.position = solid.get_center()
	body.add_child(collider)
	body.add_child(look)
	add_child(body)
	return look


func _add_lamp(lamp: Light3D, at: Vector3, color: Color, energy: float) -> Light3D:
	lamp.position = at
	lamp.light_color = color
	lamp.light_energy = energy
	lamp.shadow_enabled = true
	add_child(lamp)
	return lamp

extends Node3D
## A light meter: a matte white ball, photographed from six sides.

const RADIUS := 0.1
const PIXELS := 16
const SIDES := [
	Vector3.UP, Vector3.DOWN, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK
]

var _view := SubViewport.new()
var _camera := Camera3D.new()


func _init():
	var ball := MeshInstance3D.new()
	ball.mesh = SphereMesh.new()
	ball.mesh.radius = RADIUS
	ball.mesh.height = 2 * RADIUS
	ball.material_override = StandardMaterial3D.new()
	ball.material_override.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
	ball.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(ball)
	# The ball fills the whole picture.
	_camera.set_orthogonal(1.35 * RADIUS, 0.05, 1.0)
	_view.size = Vector2i.ONE * PIXELS
	_view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_view.add_child(_camera)
	add_child(_view)
	# The default size takes a software renderer minutes.
	RenderingServer.directional_shadow_atlas_set_size(512, true)


## The mean linear luminance of the ball.
func measure() -> float:
	var total := 0.0
	for side in SIDES:
		var up := Vector3.RIGHT if side.y else Vector3.UP
		_camera.look_at_from_position(position + side * 2 * RADIUS, position, up)
		await get_tree().process_frame
		await RenderingServer.frame_post_draw
		var image := _view.get_texture().get_image()
		for x in PIXELS:
			for y in PIXELS:
				total += image.get_pixel(x, y).srgb_to_linear().get_luminance()
	return total / (SIDES.size() * PIXELS * PIXELS)

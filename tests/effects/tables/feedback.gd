extends "../guards.gd"
## What is drawn: cones, the meter, palettes and the overlay.

const COLORS := ["calm", "suspicious", "alerted", "combat", "searching", "fleeing"]


# An engine with no window keeps no colour that was drawn, so this tells when one is asked for.
class TellingPalette:
	extends WaryPalette

	signal asked(state: int)

	func get_color(state: int) -> Color:
		asked.emit(state)
		return super(state)


func is_live() -> bool:
	return true


func list_rows() -> Array:
	var colors := {}
	for state in COLORS:
		colors[state] = Color.BLACK
	var meter := {player = null, palette = _tell, radius = 30.0, height = 1.0, edge_margin = 250.0}
	var overlay := {
		active = false,
		shown = WaryDebugOverlay.SHOW_LABELS,
		focus = func(): return agent,
		palette = _darken,
		toggle_key = KEY_F7,
	}
	return [
		row("WaryVisionCone", _cone, {palette = _darken, opacity = 0.2}),
		row("WaryVisionCone", _cone_over_a_crate, {cover_height = 1.5}).only("3D"),
		row("WaryPalette", _every_state, colors),
		row("WaryDetectionMeter", _meter, meter),
		row("WaryDebugOverlay", _overlay, overlay, {active = true}),
	]


func _darken() -> WaryPalette:
	var palette := WaryPalette.new()
	palette.calm = Color.BLACK
	return palette


func _tell() -> WaryPalette:
	var palette := TellingPalette.new()
	palette.asked.connect(func(state): witness.note("the colour drawn", state))
	return palette


func _cone() -> Node:
	post(0.2)
	var cone := attach(WaryVisionCone2D.new() if is_flat else WaryVisionCone3D.new())
	if is_flat:
		witness.watch(
			"the triangles", func(): return [cone._colors.duplicate(), cone.get_reaches()]
		)
	else:
		var paint: Callable = cone.get_child(0, true).material_override.get_shader_parameter
		witness.watch("the paint", func(): return var_to_str(["tint", "reaches"].map(paint)))
	return cone


func _cone_over_a_crate() -> Node:
	slab(Vector3(4, 0.5, 0), Vector3.ONE)
	return _cone()


func _every_state() -> WaryPalette:
	var cone := _cone()
	duration = 0.6
	still()
	cone.palette = WaryPalette.new()
	agent.profile.chart = WaryStateChart.from_ron("(stock_transitions: false)")
	for state in range(Wary.STATE_SUSPICIOUS, Wary.STATE_DISABLED):
		after(state * 0.08, agent.set_state.bind(state))
	return cone.palette


func _film() -> void:
	var camera := attach(stage.make("Camera"), stage)
	if not is_flat:
		camera.position = Vector3(0, 2, 10)


func _meter() -> Node:
	sighting(AHEAD, 0.3)
	_film()
	var meter := attach(WaryDetectionMeter.new(), attach(CanvasLayer.new(), stage))
	meter.player = player
	witness.watch("the area drawn", _measure.bind(meter.get_canvas_item()))
	return meter


func _measure(item: RID) -> Rect2:
	# A Control gives its own rectangle in place of that round what it draws.
	RenderingServer.canvas_item_set_custom_rect(item, false)
	return RenderingServer.debug_canvas_item_get_rect(item)


func _overlay() -> Node:
	post(0.2)
	ally(Vector2(3, 0))
	_film()
	var overlay := attach(WaryDebugOverlay.new(), stage)
	var key := InputEventKey.new()
	key.keycode = KEY_F6
	key.pressed = true
	after(0.1, func(): get_viewport().push_input(key))
	witness.watch("the sketch", _read_sketch.bind(overlay))
	return overlay


func _read_sketch(overlay: Node) -> Array:
	var canvases := overlay.get_children(true).filter(func(canvas): return canvas.visible)
	return canvases.map(func(canvas): return [canvas.sketch.shapes, canvas.labels])

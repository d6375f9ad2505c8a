@tool
extends "../tool.gd"
## Draws gizmos, the coverage map and a query's places over the 3D and 2D viewports. Everything is
## sketched in the level's space and projected, so one set of code serves both.

const Coverage := preload("coverage.gd")
const Dragger := preload("dragger.gd")
const Gizmos := preload("gizmos.gd")
const Lens := preload("lens.gd")
const Pen := preload("pen.gd")
const QueryBar := preload("query_bar.gd")
const QuerySketch := preload("query_sketch.gd")
const Sketch := preload("sketch.gd")
const Space := preload("space.gd")
const Toolbar := preload("toolbar.gd")
const Watch := preload("watch.gd")

const VIEWPORTS_3D := 4
## Where the toolbar and the query bar go, by whether the level is 2D.
const CONTAINERS: Dictionary[bool, Array] = {
	false:
	[EditorPlugin.CONTAINER_SPATIAL_EDITOR_MENU, EditorPlugin.CONTAINER_SPATIAL_EDITOR_BOTTOM],
	true: [EditorPlugin.CONTAINER_CANVAS_EDITOR_MENU, EditorPlugin.CONTAINER_CANVAS_EDITOR_BOTTOM],
}

var gizmos := Gizmos.new()
var toolbar := Toolbar.new()
var query_bar := QueryBar.new()
var coverage: Coverage
var preview: QuerySketch

var _watch := Watch.new()
var _dragger := Dragger.new()
var _is_flat := false
var _views := []


func _enter_tree() -> void:
	toolbar.hide()
	query_bar.hide()
	_place_bars(plugin.add_control_to_container)


func _ready() -> void:
	add_child(_watch)
	_watch.changed.connect(_refresh)
	for source: Signal in [
		_dragger.moved,
		toolbar.layers_changed,
		query_bar.changed,
		EditorInterface.get_selection().selection_changed,
	]:
		source.connect(_watch.note)
	_dragger.hovered.connect(plugin.update_overlays)
	toolbar.coverage.toggled.connect(_on_coverage_toggled)
	toolbar.light.toggled.connect(_on_light_toggled.unbind(1))
	toolbar.query.toggled.connect(_on_query_toggled)
	plugin.scene_changed.connect(_on_scene_changed)
	var history := EditorInterface.get_editor_undo_redo()
	history.history_changed.connect(_on_edited)
	history.version_changed.connect(_on_edited)


func _exit_tree() -> void:
	coverage = null
	_place_bars(plugin.remove_control_from_container)
	toolbar.free()
	query_bar.free()


func _process(_delta: float) -> void:
	if gizmos.subjects.is_empty():
		return
	# The editor redraws no overlay when its 3D camera moves.
	var views := _cameras().map(_view_of)
	if gizmos.follow() or views != _views:
		_views = views
		plugin.update_overlays()


# The 2D viewport gives its input only to plugins that handle the selection.
func handles(object: Object) -> bool:
	return object is Node or object.is_class("MultiNodeEdit")


func draw_over(overlay: Control, is_flat: bool) -> void:
	if gizmos.subjects.is_empty() or is_flat != _is_flat:
		return
	var lens := Lens.new(null if is_flat else _camera_under(overlay))
	var pen := Pen.new(overlay)
	if coverage:
		coverage.draw(overlay)
	var links: Dictionary[String, Color] = {}
	for sketch: Sketch in list_sketches():
		sketch.draw_shapes(pen, lens)
	for sketch: Sketch in list_sketches():
		sketch.draw_marks(pen, lens)
		if sketch != preview:
			links.merge(sketch.legend)
	if links:
		pen.legend("Links", links)
	if preview and preview.legend:
		pen.legend("Places", preview.legend)
	if coverage:
		coverage.draw_legend(pen)
	if _dragger.caption and _dragger.camera == lens.camera:
		pen.label(_dragger.mouse + Vector2(0, -16), Color.WHITE, _dragger.caption)


func take_input(event: InputEvent, camera: Camera3D) -> bool:
	return (camera == null) == _is_flat and _dragger.take(event, Lens.new(camera), list_sketches())


func list_sketches() -> Array:
	return [preview] if preview else gizmos.sketches.values()


func _refresh() -> void:
	gizmos.hidden = toolbar.hidden_layers()
	# Cones would tint the map.
	if coverage:
		gizmos.hidden.append("Cones")
	gizmos.survey(_watch.nodes)
	toolbar.visible = not gizmos.subjects.is_empty()
	if toolbar.visible and Space.is_flat(gizmos.subjects[0]) != _is_flat:
		_place_bars(plugin.remove_control_from_container)
		_is_flat = not _is_flat
		_place_bars(plugin.add_control_to_container)
	query_bar.offer(gizmos.guards, _watch.nodes)
	preview = query_bar.preview(toolbar.light.button_pressed) if query_bar.visible else null
	plugin.update_overlays()


func _place_bars(place: Callable) -> void:
	place.call(CONTAINERS[_is_flat][0], toolbar)
	place.call(CONTAINERS[_is_flat][1], query_bar)


func _on_coverage_toggled(is_on: bool) -> void:
	coverage = null
	_watch.note()
	if not is_on:
		return
	var problem := "The scene has no visible guard. Add a WaryAgent or a WaryEnemy."
	var guards := gizmos.guards.keys().filter(
		func(lead: Node) -> bool: return lead.is_visible_in_tree()
	)
	if guards:
		coverage = Coverage.new(guards, _watch.nodes, toolbar.light.button_pressed)
		problem = "No guard is active."
		if coverage.ground.points.is_empty():
			problem = "The scene has no floor to paint. Bake a navigation mesh or a waypoint graph."
	if not coverage or coverage.shares.is_empty():
		toolbar.coverage.button_pressed = false
		EditorInterface.get_editor_toaster().push_toast(problem, EditorToaster.SEVERITY_WARNING)


func _on_light_toggled() -> void:
	_on_coverage_toggled(toolbar.coverage.button_pressed)


func _on_query_toggled(is_on: bool) -> void:
	query_bar.visible = is_on
	_watch.note()
	for lead: Node in gizmos.guards:
		if gizmos.is_selected(gizmos.guards[lead]):
			query_bar.choose(lead)
	# The stand-in can be dragged in 2D only while something is selected.
	var selection := EditorInterface.get_selection()
	if is_on and _is_flat and selection.get_selected_nodes().is_empty():
		selection.add_node(EditorInterface.get_edited_scene_root())


func _on_scene_changed(_root: Node) -> void:
	_dragger.cancel()
	gizmos.survey([])
	toolbar.coverage.button_pressed = false
	toolbar.query.button_pressed = false
	_watch.note()


func _on_edited() -> void:
	if coverage:
		coverage.is_stale = true


func _cameras() -> Array:
	var viewports := range(VIEWPORTS_3D).map(EditorInterface.get_editor_viewport_3d)
	return viewports.map(func(viewport: SubViewport) -> Camera3D: return viewport.get_camera_3d())


func _view_of(camera: Camera3D) -> Array:
	return [camera.global_transform, camera.get_camera_projection()] if camera else []


func _camera_under(overlay: Control) -> Camera3D:
	for index: int in VIEWPORTS_3D:
		var viewport := EditorInterface.get_editor_viewport_3d(index)
		if overlay.get_parent().is_ancestor_of(viewport):
			return viewport.get_camera_3d()
	return null

@tool
extends Node
## Says when anything may have changed in the edited scene or in what it uses.

## Comes once for a burst of changes, `delay` seconds after the first.
signal changed

var delay := 0.0
## The edited scene's nodes as of the last `changed`, with those inside instances.
var nodes: Array[Node] = []

var _wait := INF
var _regions: Array[Node] = []
var _polygons := 0


func _ready() -> void:
	var history := EditorInterface.get_editor_undo_redo()
	var sources: Array[Signal] = [
		history.history_changed,
		history.version_changed,
		EditorInterface.get_inspector().property_edited,
		EditorInterface.get_resource_filesystem().resources_reload,
		ProjectSettings.settings_changed,
	]
	for source: Signal in sources:
		source.connect(note)
	get_tree().node_added.connect(_on_node_moved)
	get_tree().node_removed.connect(_on_node_moved)


func _process(delta: float) -> void:
	# Clearing a navigation mesh sends no signal.
	if _polygons != _count_polygons():
		note()
	_wait -= delta
	if _wait <= 0.0:
		_wait = INF
		_survey()
		changed.emit()


func note(..._details: Array) -> void:
	_wait = minf(_wait, delay)


func _on_node_moved(node: Node) -> void:
	if node.get_viewport() == EditorInterface.get_editor_viewport_2d():
		note()


func _survey() -> void:
	var root := EditorInterface.get_edited_scene_root()
	nodes.clear()
	if root and root.is_inside_tree():
		nodes.append(root)
		nodes.append_array(root.find_children("*", "", true, false))
	_regions = nodes.filter(func(node: Node) -> bool: return node.has_signal(&"bake_finished"))
	for region: Node in _regions:
		if not region.is_connected(&"bake_finished", note):
			region.connect(&"bake_finished", note)
	_polygons = _count_polygons()


func _count_polygons() -> int:
	var count := 0
	for region: Variant in _regions:
		if is_instance_valid(region):
			var mesh: Resource = region.get(
				&"navigation_polygon" if region is Node2D else &"navigation_mesh"
			)
			count += mesh.call(&"get_polygon_count") if mesh else 0
	return count

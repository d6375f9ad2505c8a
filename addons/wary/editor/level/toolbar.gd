@tool
extends HBoxContainer
## Wary's buttons above a viewport.

signal layers_changed

const LAYERS: PackedStringArray = [
	"Cones",
	"Routes",
	"Waypoints",
	"Volumes",
	"Doors",
	"Ladders",
	"Lifts",
	"Blasts",
	"Objects",
	"Alarms",
	"Zones",
]

var menu := MenuButton.new()
var coverage := Button.new()
var light := Button.new()
var query := Button.new()


func _init() -> void:
	menu.text = "Wary"
	menu.tooltip_text = "What to draw even while it is not selected."
	var popup := menu.get_popup()
	popup.hide_on_checkable_item_selection = false
	var unchecked: PackedStringArray = _settings().get_project_metadata("wary", "hidden_layers", [])
	for layer: String in LAYERS:
		popup.add_check_item(layer)
		popup.set_item_checked(-1, layer not in unchecked)
	popup.index_pressed.connect(_on_layer_pressed)
	add_child(menu)
	coverage.text = "Coverage"
	coverage.tooltip_text = "Paint the floor by how much of a patrol cycle each spot is seen."
	light.text = "Light"
	light.tooltip_text = (
		"Let darkness hide spots in the coverage map, and give a query the scene's light.\n"
		+ "In the game, darkness hides a target whose light_mode is Scene."
	)
	query.text = "Query"
	query.tooltip_text = "Preview the places that a query finds for a guard."
	var icons := EditorInterface.get_editor_theme()
	coverage.icon = icons.get_icon(&"GuiVisibilityVisible", &"EditorIcons")
	light.icon = icons.get_icon(&"PreviewSun", &"EditorIcons")
	query.icon = icons.get_icon(&"Search", &"EditorIcons")
	for button: Button in [coverage, query, light]:
		button.toggle_mode = true
		button.theme_type_variation = &"FlatButton"
		add_child(button)
	light.button_pressed = _settings().get_project_metadata("wary", "uses_light", false)
	light.toggled.connect(_on_light_toggled)


func hidden_layers() -> PackedStringArray:
	var layers := PackedStringArray()
	for index: int in LAYERS.size():
		if not menu.get_popup().is_item_checked(index):
			layers.append(LAYERS[index])
	return layers


func _on_layer_pressed(index: int) -> void:
	menu.get_popup().toggle_item_checked(index)
	_settings().set_project_metadata("wary", "hidden_layers", hidden_layers())
	layers_changed.emit()


func _on_light_toggled(is_on: bool) -> void:
	_settings().set_project_metadata("wary", "uses_light", is_on)


func _settings() -> EditorSettings:
	return EditorInterface.get_editor_settings()

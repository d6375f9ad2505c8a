@tool
extends EditorProperty
## Gives a node a copy of one of the ready profiles.

const Classes := preload("../common/classes.gd")
const Parts := preload("../common/parts.gd")

## Each file in `profiles/`, with its character.
const PROFILES: Dictionary[String, String] = {
	"guard": "Patrols, checks what it notices, searches with friends, and shoots.",
	"sentry": "Holds its post, sees far down a narrow cone, and takes slow, true shots.",
	"camera": "Sweeps, never moves or attacks, and calls guards from afar.",
	"hound": "Sees little, hears everything, runs fast, and bites.",
	"minion": "Hunts the player from the start, fires wild bursts, and never flees.",
	"civilian": "Never fights, but stares, flees from violence, and runs to tell a guard.",
	"companion": "Follows its leader, and holds its fire until the leader is found out.",
}

var button := MenuButton.new()


func _init() -> void:
	button.text = "Choose"
	button.flat = false
	button.icon = EditorInterface.get_editor_theme().get_icon(&"GuiOptionArrow", &"EditorIcons")
	button.icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	var menu := button.get_popup()
	for file: String in PROFILES:
		menu.add_item(file.capitalize())
		menu.set_item_tooltip(-1, PROFILES[file])
	menu.index_pressed.connect(_on_chosen)
	add_child(button)


func _set_read_only(is_locked: bool) -> void:
	button.disabled = is_locked


func _on_chosen(index: int) -> void:
	var file: String = PROFILES.keys()[index]
	var profile := Parts.copy(load(Classes.in_addon("profiles/%s.ron" % file)))
	profile.resource_name = file.capitalize()
	emit_changed(get_edited_property(), profile)

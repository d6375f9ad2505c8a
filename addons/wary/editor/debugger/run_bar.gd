@tool
extends HBoxContainer
## The buttons that pause the game, step it and let it go on.

signal message_made(message: String, data: Array)

var continue_button := Button.new()
var pause_button := Button.new()
var step_button := Button.new()


func _init() -> void:
	continue_button.tooltip_text = "Continue"
	continue_button.pressed.connect(_resume.bind(false))
	pause_button.tooltip_text = "Pause at the end of this physics tick"
	pause_button.pressed.connect(func() -> void: message_made.emit("pause", []))
	step_button.tooltip_text = "Step one physics tick"
	step_button.pressed.connect(_resume.bind(true))
	for button: Button in [continue_button, pause_button, step_button]:
		button.theme_type_variation = &"FlatButton"
		add_child(button)
	show_state(false, false)


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		continue_button.icon = get_theme_icon(&"DebugContinue", &"EditorIcons")
		pause_button.icon = get_theme_icon(&"Pause", &"EditorIcons")
		step_button.icon = get_theme_icon(&"NextFrame", &"EditorIcons")


func show_state(is_recording: bool, is_paused: bool) -> void:
	continue_button.disabled = not is_paused
	pause_button.disabled = is_paused or not is_recording
	step_button.disabled = not (is_paused and is_recording)


func _resume(is_step: bool) -> void:
	# A second press would run past the next stop.
	show_state(false, false)
	message_made.emit("resume", [is_step])

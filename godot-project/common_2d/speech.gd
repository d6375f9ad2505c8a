extends Label
## Shows the barks of the agent beside it. Wary picks who speaks and when; the words are the game's.

## The words for each bark. One that is missing goes unsaid.
@export var lines: Dictionary[StringName, String] = {
	&"heard_something": "What was that?",
	&"saw_something": "Who's there?",
	&"not_fooled": "Not again.",
	&"false_alarm": "Only a cat.",
	&"spotted_target": "Stop, thief!",
	&"lost_target": "Where did he go?",
	&"all_clear": "All clear.",
}

@onready var _timer: Timer = $Timer


func _on_barked(bark: StringName) -> void:
	if lines.has(bark):
		text = lines[bark]
		show()
		_timer.start()

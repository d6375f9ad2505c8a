extends Usable
## Something to steal. Wary works out who sees the theft, and what they do about it.

signal taken

## What the prompt calls it.
@export var title: String = ""


func get_prompt(_user: Node3D) -> String:
	return "Steal " + title if visible else ""


func use(user: Node3D) -> void:
	hide()
	Wary.report_crime(user, &"theft")
	taken.emit()

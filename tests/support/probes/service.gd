extends WaryService

const Diary := preload("diary.gd")

@export var label := ""


func _tick(context, _delta):
	Diary.note(label, "tick", context)

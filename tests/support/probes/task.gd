extends WaryTask

const Diary := preload("diary.gd")

@export var label := ""


func _enter(context):
	Diary.note(label, "enter", context)


func _exit(context, status):
	Diary.note(label, Diary.ENDINGS[status], context)


func _tick(context, _delta):
	return Diary.note(label, "tick", context, Wary.RUNNING)

extends WaryDecorator

const Diary := preload("diary.gd")

@export var label := ""


func _enter(context):
	Diary.note(label, "enter", context)


func _exit(context, status):
	Diary.note(label, Diary.ENDINGS[status], context)


func _before_child(context):
	return Diary.note(label, "before", context, Wary.RUNNING)


func _after_child(context, status):
	return Diary.note(label, "after", context, status)

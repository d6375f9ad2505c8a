extends WaryCondition

const Diary := preload("diary.gd")

@export var label := ""


func _check(context):
	return Diary.note(label, "check", context, context.blackboard.get_value(label) == true)

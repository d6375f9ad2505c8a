extends WaryQueryTest

const Diary := preload("diary.gd")

@export var label := ""


func _test(context, location):
	Diary.lines.append(label + " test")
	return Diary.cues[label + " test"].call(context, location)

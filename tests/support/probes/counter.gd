extends WaryTask
## Counts its ticks, and notes its calls on its body.

var ticks := 0
var friend: Node
var places: Array[Vector3] = []


func _enter(context):
	context.body.get_meta("calls").append("enter")
	friend = context.body.get_parent()
	places.append(Vector3.ONE)


func _resume(context):
	context.body.get_meta("calls").append(["resume", ticks, friend, places.duplicate()])


func _tick(_context, _delta):
	ticks += 1
	return Wary.SUCCESS if ticks % 60 == 0 else Wary.RUNNING


func _exit(context, status):
	context.body.get_meta("calls").append(["exit", status, ticks])

extends WaryTask
## Takes 120 ticks. No getter gives a task's variables, so it shows them in its body's metadata.

@export var effort := 1.0

var count := 0
var tool := ""
var friend: Node
var places: Array[Vector3] = []
var notes := {}


func _enter(context):
	context.body.set_meta(&"entered", true)
	count = 0
	effort = 2.5
	tool = "broom"
	friend = context.body.get_node("../Blue")
	places = [Vector3.ONE, Vector3.UP]
	notes = {owner = context.body, done = [1, 2]}


func _resume(context):
	context.body.set_meta(&"resumed", _variables())


func _tick(context, _delta):
	count += 1
	context.body.set_meta(&"variables", _variables())
	return Wary.SUCCESS if count == 120 else Wary.RUNNING


func _exit(context, status):
	if context.body:
		context.body.set_meta(&"exit", [status, count])


func _variables() -> Dictionary:
	return {
		effort = effort, count = count, tool = tool, friend = friend, places = places, notes = notes
	}

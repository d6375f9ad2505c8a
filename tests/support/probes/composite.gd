extends WaryComposite
## Runs its children from the last to the first, until one fails. The key `skip` aborts one.

const Diary := preload("diary.gd")

@export var label := ""


func _enter(_context):
	Diary.lines.append(label + " enter")


func _next_child(context, last_child, status):
	if context.blackboard.has_value(&"answer"):
		return context.blackboard.get_value(&"answer")
	if status == Wary.FAILURE:
		return -1
	return children.size() - 1 if last_child < 0 else last_child - 1


func _should_abort_child(context, child):
	return context.blackboard.get_value(&"skip") == child


func _finish(context, status):
	return Wary.SUCCESS if context.blackboard.get_value(&"forgives") else status


func _exit(_context, status):
	Diary.lines.append("%s exit %d" % [label, status])

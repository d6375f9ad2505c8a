extends WaryTask
## Counts its ticks in every kind of member, and shows the counts in keys.

@export var step := 1
@export var exported_list: Array[int] = []

var count := 0
var elapsed := 0.0
var list := []
var table := {}
var object := RandomNumberGenerator.new()


func _init():
	object.seed = 0


func _tick(context, delta):
	count += step
	elapsed += delta
	exported_list.append(count)
	list.append(count)
	table[count] = true
	object.seed += 1
	var counts := [count, exported_list.size(), list.size(), table.size(), object.seed]
	context.blackboard.set_value(&"counts", counts)
	context.blackboard.set_value(&"elapsed", elapsed)
	return Wary.RUNNING

extends WaryTask
## Counts the ticks of all its instances in this process.

static var ticks := 0


func _tick(_context, _delta):
	ticks += 1
	return Wary.RUNNING

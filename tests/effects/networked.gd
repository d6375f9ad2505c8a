extends "guards.gd"
## A table whose situations may have a server and a client.

const Outpost := preload("res://support/outpost.gd")


class PipedLan:
	extends "res://support/lan.gd"

	const Pipe := preload("pipe.gd")

	var levels: Array

	func _ready():
		var ends := Pipe.lay()
		for index in 2:
			_add_side(levels[index], ends[index])


## Makes `stage` the server's level, with a guard on both sides. Returns the client's agent.
func serve() -> Node:
	stage.free()
	var lan := PipedLan.new()
	lan.levels = [Outpost.new(is_flat), Outpost.new(is_flat)]
	add_child(lan)
	stage = lan.levels[0]
	agent = stage.post(Vector2.ZERO)
	return lan.levels[1].post(Vector2.ZERO)

extends RefCounted
## Plays situations. Each run has a new world under the same path, from which guards are seeded.


## A table's rows, to read but not to play.
static func list_rows(table: GDScript) -> Array:
	var sample: Node = table.new("3D")
	var rows: Array = sample.list_rows()
	sample.free()
	return rows


## Returns a frame for each tick. With `other`, it stops when that ends or the two part.
static func play(
	host: Node,
	table: GDScript,
	dimension: String,
	index: int,
	property := "",
	other := [],
	is_late := false
) -> Array:
	var world := SubViewport.new()
	world.name = "World"
	world.own_world_3d = true
	var level: Node = table.new(dimension)
	level.prepare(index, property, is_late)
	world.add_child(level)
	# The engine's own names count every node that it has ever named.
	for branch in [world, level.stage]:
		for node in branch.find_children("@*", "", true, false):
			node.name = node.get_class()
	host.add_child(world)
	level.witness.attend(level.stage)
	var trace := []
	for tick in other.size() if other else roundi(level.duration * 60):
		level.advance(tick)
		await host.get_tree().physics_frame
		trace.append(level.witness.take_frame())
		if other and trace[tick] != other[tick]:
			break
	world.free()
	return trace


## Says where two traces first part, or gives an empty string.
static func find_difference(trace: Array, other: Array) -> String:
	for tick in mini(trace.size(), other.size()):
		for title in trace[tick].merged(other[tick]):
			var both := [trace[tick].get(title), other[tick].get(title)]
			if both.slice(0, 1) != both.slice(1):
				var texts := both.map(func(it): return str(it).left(70))
				return "tick %d, %s: %s / %s" % ([tick, title] + texts)
	return ""

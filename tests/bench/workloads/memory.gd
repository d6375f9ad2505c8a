extends "res://bench/workload.gd"
## Godot's counters miss what Rust allocates, so this reads the process's resident size. Bodies and
## route nodes are there beforehand; the agent's node, state, path and copy of its route all count.

const STATUS := "/proc/self/status"
## These go uncounted: they use up memory that was freed but is still resident.
const FIRST_AGENTS := 4000
const COUNTED_AGENTS := 8000
const PATROL_TICKS := 300


func _init():
	description = "memory per patrolling agent beyond its body, over %d" % COUNTED_AGENTS


func run():
	if not FileAccess.file_exists(STATUS):
		print("  skipped: it needs Linux's " + STATUS)
		return
	var squad := Squad.new(Level.new(), FIRST_AGENTS + COUNTED_AGENTS)
	await enter(squad.level)
	var holder := add_holder()
	var routes := range(squad.count).map(func(i): return squad.add_route(holder, i))
	var tally := Tally.new()
	for i in squad.count:
		tally.bodies.append(squad.new_body(i))
		holder.add_child(tally.bodies[i])
	tally.start()
	var sizes := []
	for batch in [range(FIRST_AGENTS), range(FIRST_AGENTS, squad.count)]:
		for i in batch:
			tally.bodies[i].add_child(squad.new_agent(routes[i]))
		await ticks(PATROL_TICKS)
		sizes.append(_resident_kibibytes())
	tally.poll()
	var metres: float = tally.work()["metres walked"] / squad.count
	print("  resident KiB: %d before, %d after; each agent went %.1f m" % (sizes + [metres]))
	if require(metres > 1.0, "the guards did not patrol"):
		report_at_most("per agent", (sizes[1] - sizes[0]) / COUNTED_AGENTS, 6, " KiB")


func _resident_kibibytes() -> float:
	var status := FileAccess.open(STATUS, FileAccess.READ)
	while not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmRSS:"):
			return line.to_int()
	return NAN

extends "res://bench/race.gd"
## Guards on patrol, against as many people at a party: civilians who go from one smart object to
## the next, a few guards, and zones. Then blasts all over the level put the whole party to flight.

const CIVILIANS := 1000
const PARTY_GUARDS := 50
const ZONES := 100
const OBJECTS := 2000
const TAGS := ["seat", "bar", "window"]
const TARGET := 1.3
const PANIC_TARGET := 4.0
const SETTLING_TICKS := 600
## Along each side of the level. They all go off in one tick, and everybody hears one.
const BLASTS := 7
const PANIC_ROUNDS := 5
const CALM_TICKS := 300
const PANIC_TICKS := 360

var _squad: Squad
var _places := []
var _civilians: Array[WaryAgent3D] = []


func _init():
	description = "%d civilians, %d guards and %d zones" % [CIVILIANS, PARTY_GUARDS, ZONES]
	rounds = 3


func run():
	_squad = Squad.new(Level.new(), CIVILIANS + PARTY_GUARDS)
	for index in OBJECTS:
		_places.append(_squad.level.random_place())
	await enter(_squad.level)
	Wary.set_noise_kind(&"blast", level.size / BLASTS, 1.0, 10, true)
	for has_bodies in [true, false]:
		print("  With CharacterBody3Ds:" if has_bodies else "  With no bodies:")
		_squad.has_bodies = has_bodies
		var sides := {patrol = _build_patrol, mingling = _build.bind(true)}
		sides.strolling = _build.bind(false)
		var means := await race(sides)
		for side in ["mingling", "strolling"]:
			report_at_most("%s against patrol" % side, means[side] / means.patrol, TARGET, "x")
		await _panic()


## It has no intruders, since a chase would cost these guards more than a party has to match.
func _build_patrol(holder: Node3D) -> Tally:
	var tally := Tally.new()
	tally.bodies.assign(_squad.add_agents(holder).map(func(agent): return agent.get_parent()))
	return tally


## With no objects, the civilians walk the routes that the guards of the other side do.
func _build(holder: Node3D, has_objects: bool) -> Tally:
	var guest: WaryProfile = load("res://addons/wary/profiles/civilian.ron").duplicate()
	guest.activities = TAGS if has_objects else []
	guest.patrol_speed = _squad.profile.patrol_speed
	for index in OBJECTS if has_objects else 0:
		var object := WarySmartObject3D.new()
		object.tags = [TAGS[index % TAGS.size()]]
		object.position = _places[index]
		holder.add_child(object)
	_add_zones(holder)
	var tally := _squad.build_wary(holder)
	for target in holder.find_children("*", "WaryTarget3D", true, false):
		target.disguise = &"waiter"
	_civilians.assign(tally.bodies.slice(PARTY_GUARDS).map(func(body): return body.get_child(-1)))
	for agent in _civilians:
		agent.profile = guest
	await ticks(SETTLING_TICKS if has_objects else 0)
	return tally


## They tile the level. Waiters are welcome in two of every three.
func _add_zones(holder: Node3D):
	var across := roundi(sqrt(ZONES))
	for index in ZONES:
		var zone := WaryZone3D.new()
		zone.size = Vector3(level.size / across, 4, level.size / across)
		zone.position = _tile(index, across)
		zone.kind = [Wary.ZONE_PUBLIC, Wary.ZONE_TRESPASSING][index % 2]
		zone.allowed_disguises = ["waiter"] if index % 3 else ["chef"]
		holder.add_child(zone)


## The middle of one of the squares that the level divides into.
func _tile(index: int, across: int) -> Vector3:
	var square := Vector3(index % across, 0, floori(index / float(across)))
	return ((square + Vector3(0.5, 0, 0.5)) / across - Vector3(0.5, 0, 0.5)) * level.size


func _panic():
	var calm := []
	var worst := []
	var during := []
	for turn in PANIC_ROUNDS:
		var holder := add_holder()
		await _build(holder, true)
		calm.append_array(await time_ticks(CALM_TICKS))
		var starts := _civilians.map(func(agent): return agent.global_position)
		for index in BLASTS * BLASTS:
			Wary.report_noise_3d(null, _tile(index, BLASTS), &"blast")
		var times := await time_ticks(PANIC_TICKS)
		worst.append(times.max())
		during.append_array(times)
		var panicking := _civilians.filter(func(agent): return agent.is_panicking()).size()
		var moved := range(CIVILIANS).filter(
			func(i): return _civilians[i].global_position.distance_to(starts[i]) > 3
		)
		require(panicking >= 0.95 * CIVILIANS, "only %d panicked" % panicking)
		require(moved.size() >= 0.6 * CIVILIANS, "only %d ran" % moved.size())
		print("  %d panicked, and %d ran" % [panicking, moved.size()])
		holder.free()
	print(
		(
			"  calm mean %.3f ms, panic mean %.3f ms; worst ticks %s"
			% [mean(calm), mean(during), worst]
		)
	)
	# The median, because any one round's worst tick may be the operating system's doing.
	var ratio := percentile(worst, 50) / mean(calm)
	report_at_most("worst tick of a panic against the calm mean", ratio, PANIC_TARGET, "x")

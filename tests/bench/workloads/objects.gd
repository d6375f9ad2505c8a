extends "res://bench/race.gd"
## The same guards on patrol, on patrol among objects that they ignore, and going from one object
## to the next.

const OBJECTS := 2000
const TAGS := ["seat", "stove", "window"]
const TARGET := 1.3
## By then the guards, who all began together, are at every stage of a use.
const SETTLING_TICKS := 900

var _squad: Squad
var _places := []
var _uses := 0


func _init():
	description = "%d default guards among %d smart objects" % [GUARDS, OBJECTS]
	rounds = 3


func run():
	_squad = Squad.new(Level.new(), GUARDS)
	# An intruder would draw guards off both their routes and their objects.
	_squad.intruder_count = 0
	for index in OBJECTS:
		_places.append(_squad.level.random_place())
	await enter(_squad.level)
	for has_bodies in [true, false]:
		print("  With CharacterBody3Ds:" if has_bodies else "  With no bodies:")
		_squad.has_bodies = has_bodies
		await _compare()


func _compare():
	_uses = 0
	var sides := {patrol = _build.bind(0, [])}
	sides.ignored = _build.bind(OBJECTS, [])
	sides.using = _build.bind(OBJECTS, TAGS)
	var means := await race(sides)
	var uses := float(_uses) / (rounds + 1)
	print("  %d uses completed in a round" % uses)
	if require(uses >= GUARDS / 2.0, "the guards hardly used the objects"):
		report_at_most("using against patrol", means.using / means.patrol, TARGET, "x")
		print("  ignored against patrol: %.2fx" % (means.ignored / means.patrol))


func _build(holder: Node3D, count: int, activities: Array) -> Tally:
	var objects := []
	for index in count:
		objects.append(WarySmartObject3D.new())
		objects[-1].tags = [TAGS[index % TAGS.size()]]
		objects[-1].position = _places[index]
		holder.add_child(objects[-1])
	_squad.profile = WaryProfile.new()
	_squad.profile.activities = activities
	_squad.profile.activity_interval = 0
	var tally := _squad.build_wary(holder)
	await ticks(SETTLING_TICKS)
	for object in objects:
		object.use_finished.connect(func(_user, is_completed): _uses += int(is_completed))
	return tally

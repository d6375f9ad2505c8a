extends RefCounted
## Chooses the errands that lead through a mesh level's props, and those of its crowd.

const Dice := preload("dice.gd")
const Errand := preload("errand.gd")
const Obstacle := preload("obstacle.gd")
const Prop := preload("prop.gd")
const Site := preload("site.gd")

const PAST_OBSTACLES := 3
const TRIES := 60
## The least gap between two places where the crowd's guards start.
const ELBOW_ROOM := 1.3

var _site: Site
var _dice: Dice


func _init(site: Site) -> void:
	_site = site
	_dice = Dice.new(site.level_seed, "missions")


## An errand for each venue, another with no key if it has a lock, and some past obstacles.
func lone() -> Array:
	var made := []
	for venue in _site.venues:
		var keys: Array = (
			venue.doors.map(func(door): return door.key).filter(func(it): return it != "")
		)
		made.append(_first(_visit.bind(venue), venue.group, keys.slice(0, 1)))
		if keys:
			made.append(_first(_visit.bind(venue), venue.group, []))
	var obstacles := _site.props.filter(func(prop): return prop is Obstacle)
	for i in PAST_OBSTACLES if obstacles else 0:
		made.append(_first(_pass.bind(obstacles), "past obstacles", []))
	return made.filter(func(errand): return errand != null)


## Each two swap places, so that every venue's ways are used in both directions at once.
func crowd() -> Array:
	var party := []
	for attempt in TRIES * Site.CROWD if _site.venues else 0:
		var ends := _visit(_site.venues[attempt % _site.venues.size()])
		var figure := _site.figure(null)
		var there := _site.errand_between(ends[0], ends[1], figure, [])
		var back := _site.errand_between(ends[1], ends[0], figure, []) if there else null
		if back and not there.is_locked_out and not party.any(_jostles.bind(there)):
			party.append_array([there, back])
		if party.size() == Site.CROWD:
			break
	return party


func _first(choose_ends: Callable, group: String, keys: Array) -> Errand:
	for attempt in TRIES:
		var ends: Array = choose_ends.call()
		if _dice.chance(0.5):
			ends.reverse()
		var errand := _site.errand_between(ends[0], ends[1], _site.figure(_dice), keys)
		if errand:
			errand.group = group
			return errand
	return null


## A place in the venue, and one outside it.
func _visit(venue) -> Array:
	var away := Vector3.RIGHT.rotated(Vector3.UP, _dice.randf() * TAU) * _dice.between(6, 11)
	return [venue.any_point(_dice), (venue.place.origin + away) * Vector3(1, 0, 1)]


## Places on either side of an obstacle.
func _pass(obstacles: Array) -> Array:
	var obstacle: Obstacle = _dice.pick(obstacles)
	var offset := Vector3(_dice.between(-1, 1), 0, obstacle.clearance.end.y + _dice.between(2, 4))
	return [obstacle.place * offset, obstacle.place * -offset]


func _jostles(one: Errand, other: Errand) -> bool:
	var gap := func(place): return Prop.in_metres(one.start - place).length()
	return minf(gap.call(other.start), gap.call(other.finish)) < ELBOW_ROOM

extends "res://support/trees.gd"
## The squad's search against guards who pick random points. Each round is played by each side, in
## its own copy of the level, and many are played at once.

const Hideouts := preload("res://support/hideouts.gd")

const LAYOUTS := ["rooms", "cover", "maze"]
const ROUNDS := 30
const RADIUS := 20.0
## The default `search_duration` with the run to where the hider was last seen, and a long search.
const TIME_LIMITS := [12.0, 20.0]
const TARGET := 2.0
const HIDER_SPEED := 5.0
const SEEN_TICKS := 30
const SPACING := 100.0
const EYE := Vector3.UP * 1.2
const OPEN := 'Sequence(children: [FindObject(tags: ["hiding_place"], distance: %d), UseObject()])'
## What each random side does at a point, besides opening a locker that is within 4 m.
const PAUSES := {hasty = "ForceResult()", glancing = "LookAround(duration: 0.6)"}
const RANDOM_POINT := """(
	generator: RandomGenerator(context: SearchCenter, radius_key: "profile/search_radius", count: 1),
	claim_radius: 0.0,
)"""
## The stock tree of Searching, with random points in place of SearchArea.
const RANDOM_SEARCH := """RestartOnChange(key: "stimulus_location", child: Sequence(children: [
	ForceResult(child: MoveTo(key: "stimulus_location", distance: 1.0)),
	Repeat(child: ForceResult(child: Sequence(children: [
		RunQuery(query: "%s"), MoveTo(key: "destination", distance: 0.6), %s, %s,
	]))),
]))"""

var _random := RandomNumberGenerator.new()
var _plan: Hideouts


func test_a_squad_finds_a_hider_twice_as_often_as_random_guards():
	var game_seed := (
		int(OS.get_environment("WARY_SEED")) if OS.has_environment("WARY_SEED") else 101
	)
	_random.seed = game_seed
	var settings := {search_radius = RADIUS, search_duration = 60.0, touch_enabled = false}
	var sides := {squad = profile(settings)}
	for side in PAUSES:
		sides[side] = profile(settings)
		var parts := [write("point.ron", RANDOM_POINT), PAUSES[side], OPEN % 4]
		sides[side].searching_tree = tree(RANDOM_SEARCH % parts)
	var times := {}
	for layout in LAYOUTS:
		_plan = Hideouts.new(layout, game_seed)
		var level := _build()
		await ticks(3)
		var rounds := range(ROUNDS).map(func(index): return _plan_round(index % 2 == 1))
		var levels := [level]
		for index in range(1, ROUNDS * sides.size()):
			levels.append(level.duplicate(0))
			levels[-1].position = _origin(index)
			add_child(levels[-1])
		await ticks(3)
		var own := await _play(rounds, sides, levels)
		for limit in TIME_LIMITS:
			print("%s at %d s: of %d, %s" % [layout, limit, ROUNDS, _count_wins(own, limit)])
		for side in own:
			times.get_or_add(side, []).append_array(own[side])
		get_children().map(func(child): child.free())
	for limit in TIME_LIMITS:
		var wins := _count_wins(times, limit)
		var rival: int = PAUSES.keys().map(func(side): return wins[side]).max()
		print("all at %d s: %s, or %.2f times as often" % [limit, wins, float(wins.squad) / rival])
		check(rival > 10, "the random guards hardly search")
		check(wins.squad >= TARGET * rival, str(wins))


func _count_wins(times: Dictionary, limit: float) -> Dictionary:
	var wins := {}
	for side in times:
		wins[side] = times[side].filter(func(time): return time <= limit).size()
	return wins


## One body for the floor, the walls and the lockers, and then the baked region and the doors.
func _build() -> Node3D:
	var level := ground(Hideouts.SIZE)
	level.get_child(0).position = level.position
	level.position = Vector3.ZERO
	for footprint in _plan.walls + _plan.lockers:
		var centre := footprint.get_center()
		var part := wall(centre.x, centre.y, footprint.size.x, footprint.size.y)
		part.get_child(0).reparent(level)
		part.free()
	var baked := bake()
	baked.use_edge_connections = false
	baked.reparent(level)
	for footprint in _plan.doors:
		var size := Vector3(footprint.size.x, 3, footprint.size.y)
		var leaf := box(_on_floor(footprint.get_center()) + Vector3.LEFT * size.x / 2, size, level)
		leaf.get_child(0).position = Vector3(size.x / 2, 1.5, 0)
		leaf.add_child(WaryDoor3D.new())
	for index in _plan.lockers.size():
		var locker := WaryHidingPlace3D.new()
		locker.name = "Locker%d" % index
		locker.position = _on_floor(_plan.lockers[index].get_center())
		level.add_child(locker)
	return level


func _on_floor(point: Vector2) -> Vector3:
	return Vector3(point.x, 0, point.y)


func _origin(index: int) -> Vector3:
	return Vector3(index % 10, 0, index / 10) * SPACING


## Guards have the hider in view from 6 to 10 m. It runs to the most enclosed of eight places that
## are from 10 to 18 m away, at most 30 m on foot, and hidden from them and from its first steps.
## Or it gets into any locker that is such a place.
func _plan_round(is_in_locker: bool) -> Dictionary:
	var start := _place_near(Vector3.ZERO, 0, 12)
	var posts := []
	var ways := []
	for attempt in 300:
		if posts.size() < 3:
			var post := _place_near(start, 6, 10)
			if _reach(start, post) == INF and _way(start, post):
				posts.append(post)
		elif ways.size() < 8:
			var place := _place_near(start, 10, 18)
			var way := _way(start, place)
			if way and _is_hidden(place, _viewpoints(start, posts, way)):
				ways.append(way)
	if ways.size() < 8:
		return _plan_round(is_in_locker)
	if is_in_locker:
		return _plan_locker(start, posts)
	var openness := ways.map(
		func(way): return _openness(way.get_point_position(way.point_count - 1))
	)
	return {start = start, posts = posts, way = ways[openness.find(openness.min())]}


func _plan_locker(start: Vector3, posts: Array) -> Dictionary:
	var plans := []
	for index in _plan.lockers.size():
		var centre := _on_floor(_plan.lockers[index].get_center())
		var map := get_world_3d().navigation_map
		var place := NavigationServer3D.map_get_closest_point(map, centre).slide(Vector3.UP)
		var way := _way(start, place)
		var is_in_range := centre.distance_to(start) >= 10 and centre.distance_to(start) <= 18
		if is_in_range and way and _is_hidden(place, _viewpoints(start, posts, way)):
			plans.append({start = start, posts = posts, way = way, locker = "Locker%d" % index})
	return plans[_random.randi() % plans.size()] if plans else _plan_round(true)


func _viewpoints(start: Vector3, posts: Array, way: Curve3D) -> Array:
	return posts + [start, way.sample_baked(2.5), way.sample_baked(5.0)]


func _place_near(centre: Vector3, least: float, most: float) -> Vector3:
	while true:
		var at := centre + Vector3(_random.randf_range(-1, 1), 0, _random.randf_range(-1, 1)) * most
		var nearest := NavigationServer3D.map_get_closest_point(get_world_3d().navigation_map, at)
		var distance := at.distance_to(centre)
		if (
			distance >= least
			and distance <= most
			and (nearest - at).slide(Vector3.UP).length() < 0.01
		):
			return at
	return centre


## The path between two places, or null if there is none of 30 m or less.
func _way(from: Vector3, to: Vector3) -> Curve3D:
	var way := Curve3D.new()
	var end := Vector3.INF
	for corner in NavigationServer3D.map_get_path(get_world_3d().navigation_map, from, to, true):
		end = corner.slide(Vector3.UP)
		way.add_point(end)
	return way if end.distance_to(to) < 0.1 and way.get_baked_length() <= 30 else null


## How far a ray goes before it meets a wall, or INF.
func _reach(from: Vector3, to: Vector3) -> float:
	var ray := PhysicsRayQueryParameters3D.create(from + EYE, to + EYE, WORLD)
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	return hit.position.distance_to(from + EYE) if hit else INF


## Whether all of a body's width is out of sight.
func _is_hidden(place: Vector3, viewpoints: Array) -> bool:
	for from: Vector3 in viewpoints:
		var aside := from.direction_to(place).cross(Vector3.UP) * 0.4
		if [-aside, Vector3.ZERO, aside].any(func(it): return _reach(from, place + it) == INF):
			return false
	return true


func _openness(place: Vector3) -> float:
	var total := 0.0
	for turn in 16:
		total += minf(
			20, _reach(place, place + Vector3(20, 0, 0).rotated(Vector3.UP, turn * TAU / 16))
		)
	return total


## Returns, for each side, how long it took to win each round, or INF.
func _play(rounds: Array, sides: Dictionary, levels: Array) -> Dictionary:
	var holder := Node3D.new()
	holder.name = "Rounds"
	add_child(holder)
	var games := []
	for side in sides:
		for plan in rounds:
			games.append(_set_up(plan, sides[side], levels[games.size()], holder))
			games[-1].side = side
	await ticks(3)
	var times := {}
	for tick in roundi(TIME_LIMITS[-1] * 60) + SEEN_TICKS:
		for game in games:
			_direct(game, tick)
		await ticks(1)
	for game in games:
		times.get_or_add(game.side, []).append(game.found_at)
	return times


func _set_up(plan: Dictionary, settings: WaryProfile, level: Node3D, holder: Node) -> Dictionary:
	var origin := level.position
	var game := {way = plan.way, origin = origin, guards = [], is_still = false, is_found = false}
	game.found_at = INF
	game.locker = level.get_node(plan.locker) if "locker" in plan else null
	game.hider = player(origin + plan.start, holder)
	for post in plan.posts:
		var body := Node3D.new()
		body.transform = Transform3D(Basis.looking_at(plan.start - post), origin + post)
		var agent := possess(body, {}, holder)
		agent.profile = settings
		agent.movement = Wary.MOVEMENT_NAVMESH
		agent.target_acquired.connect(func(_target): game.is_found = game.is_still)
		game.guards.append(agent)
	return game


## The hider is seen to run off, and cannot be seen again until it has stopped.
func _direct(game: Dictionary, tick: int) -> void:
	if game.is_found:
		game.found_at = minf(game.found_at, (tick - SEEN_TICKS) / 60.0)
	if game.is_still:
		return
	var run_so_far := HIDER_SPEED * tick / 60
	game.hider.position = game.origin + game.way.sample_baked(run_so_far)
	game.is_still = run_so_far >= game.way.get_baked_length()
	if game.is_still and game.locker:
		game.hider.position = game.locker.global_position
		game.locker.enter(game.hider)
	game.hider.get_node("Target").visibility = float(game.is_still or tick < SEEN_TICKS)
	for agent in game.guards:
		if tick == 0:
			agent.set_target(game.hider)
		elif tick == SEEN_TICKS + 12:
			agent.set_state(Wary.STATE_SEARCHING)

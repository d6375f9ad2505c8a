extends "res://support/duels.gd"
## What stops a shot, what a guard does about it, and how far a blow reaches.

const STYLES := [Wary.ATTACK_RANGED, Wary.ATTACK_BURST, Wary.ATTACK_COVER, Wary.ATTACK_MELEE]
const MELEE := {attack_style = Wary.ATTACK_MELEE}


func behind_glass(style: int, width: float) -> Array:
	pane(Rect2(5, -width / 2, 0.1, width))
	stage.bake()
	var guard := enemy(Vector2.ZERO, {attack_style = style})
	guard.collision_mask = 1 | GLASS
	return [guard, hero(Vector2(5.7, 0))]


## Two floors with 8 m of nothing between them.
func lay_islands() -> void:
	var region := stage.make("NavigationRegion")
	var mesh = NavigationPolygon.new() if stage.is_flat else NavigationMesh.new()
	var corners := []
	for area in [Rect2(-12, -10, 14, 20), Rect2(10, -10, 10, 20)]:
		mesh.add_polygon(range(corners.size(), corners.size() + 4))
		for corner in stage.outline(area):
			corners.append(stage.at(corner / Stage.SCALE))
		if not stage.is_flat:
			block(area.grow(0.4), 1, -1)
	mesh.vertices = corners
	region.set("navigation_polygon" if stage.is_flat else "navigation_mesh", mesh)
	stage.add_child(region)


func test_a_guard_goes_round_a_pane():
	for style in STYLES:
		var play := func():
			var cast := behind_glass(style, 3)
			var shots := record(cast[0].attack_requested)
			await seconds(12)
			check(damage_to(cast[1]) >= 30, "style %d" % style)
			check(damage_to(cast[1]) >= 8 * shots.size(), "style %d hits the pane" % style)
		await in_both(play)


func test_a_guard_holds_its_fire_at_a_pane_with_no_way_round():
	for style in STYLES:
		var play := func():
			var cast := behind_glass(style, 100)
			var attacks := record(cast[0].get_agent().attack_started)
			await seconds(10)
			check_eq([state_of(cast[0]), attacks.size()], ["combat", 0], "style %d" % style)
		await in_both(play)


func test_shot_mask_says_what_stops_a_shot():
	# The guard's collision_mask, its shot_mask, and whether it hurts the player.
	for row in [[1, 0xffffffff, true], [5, 1, true], [1, 5, false]]:
		var play := func():
			stage.bake()
			pane(Rect2(3, -50, 0.1, 100))
			var guard := enemy(Vector2.ZERO, {shot_mask = row[1]})
			guard.collision_mask = row[0]
			guard.get_agent().movement = Wary.MOVEMENT_NONE
			var player := hero(Vector2(6, 0))
			await seconds(4)
			check_eq(damage_to(player) > 0, row[2], str(row))
		await in_both(play)


func test_an_empty_shot_mask_is_reported_once_and_the_guard_fights_on():
	expect_message(["WaryProfile", "shot_mask is empty", "revert it"])
	var play := func():
		stage.bake()
		enemy(Vector2.ZERO, {shot_mask = 0})
		var player := hero(Vector2(6, 0))
		await until(func(): return damage_to(player) > 0, 4)
	await in_one(false, play)


func test_a_hurtbox_is_hit_and_a_wide_trigger_is_not():
	for row in [[1.0, true], [6.0, false]]:
		var play := func():
			stage.bake()
			var guard := enemy(Vector2.ZERO)
			var player := hero(Vector2(6, 0))
			var area := stage.make("Area")
			area.add_child(player.get_child(0).duplicate())
			area.scale *= row[0]
			player.add_child(area)
			player.collision_layer = 0
			var shots := record(guard.attack_requested)
			await seconds(4)
			check_eq([shots.size() > 0, damage_to(player) > 0], [true, row[1]], str(row))
		await in_both(play)


func test_a_gunman_fires_across_a_gap_from_as_near_as_it_can_get():
	for style in STYLES.slice(0, 3):
		var play := func():
			lay_islands()
			var guard := enemy(Vector2(-5, 0), {attack_style = style})
			var player := hero(Vector2(13, 0))
			await until(func(): return damage_to(player) > 0, 9)
			await seconds(12)
			check(place_of(guard).x > 0, "style %d is at %s" % [style, place_of(guard)])
		await in_both(play)


func test_a_melee_guard_that_is_shot_across_a_gap_hides():
	var play := func():
		stage.wall(Rect2(-3, 3, 0.5, 3))
		lay_islands()
		var guard := enemy(Vector2.ZERO, MELEE)
		var player := hero(Vector2(13, 0))
		await seconds(0.3)
		for shot in 8:
			if is_exposed(guard, player):
				guard.apply_damage(1, player)
			await seconds(1)
		check(not is_exposed(guard, player))
		check(guard.get_health().health >= 96)
	await in_both(play)


func test_a_gunman_that_is_too_wide_for_its_path_fires_from_where_it_is_stuck():
	var play := func():
		for y in [-30.0, 0.9]:
			stage.wall(Rect2(2, y, 1, 29.1))
		stage.bake(50)
		var guard := stage.guard(Vector2.ZERO)
		var body := guard.get_parent()
		var collider := body.get_child(0)
		collider.shape = stage.make("RectangleShape" if stage.is_flat else "BoxShape")
		collider.shape.size = Vector2(64, 64) if stage.is_flat else Vector3(2, 1.8, 2)
		guard.reparent(stage)
		guard.reparent(body)
		var shots := record(guard.attack_requested)
		hero(Vector2(13, 0))
		await until(func(): return shots, 5)
	await in_both(play)


func test_a_guard_under_a_high_roof_backs_off_to_fire():
	var play := func():
		block(Rect2(4, -5, 6, 10), 8)
		stage.bake()
		var guard := enemy(Vector2(3, 0))
		var player := hero(Vector2(5.5, 0))
		player.position.y = 8
		await seconds(0.3)
		guard.apply_damage(1, player)
		await until(func(): return damage_to(player) > 0, 6)
	await in_one(false, play)


## Whether a guard that cannot step in lands a blow across a gap.
func is_struck(radii: Array, gap: float, reach: float) -> bool:
	var bodies := [stage.guard(Vector2.ZERO, MELEE.merged({melee_range = reach})).get_parent()]
	bodies.append(stage.player(Vector2(radii[0] + radii[1] + gap, 0)))
	for index in 2:
		var collider: Node = bodies[index].get_child(0)
		collider.shape.radius = radii[index] * (Stage.SCALE if stage.is_flat else 1.0)
		if not stage.is_flat:
			collider.shape.height = maxf(1.8, 3 * radii[index])
			collider.position.y = 0 if index == 1 else collider.shape.height / 2
			bodies[index].position.y = collider.shape.height / 2 if index == 1 else 0
	var agent: Node = bodies[0].get_node("Agent")
	agent.movement = Wary.MOVEMENT_NONE
	agent.profile.combat_tree = WaryTree.from_ron(
		'(root: Retry(child: MeleeAttack(reach_key: "profile/melee_range")))'
	)
	var blows := record(agent.attack_requested)
	await seconds(0.3)
	agent.report_damage(1, bodies[1])
	await seconds(1.5)
	for body in bodies:
		body.free()
	return not blows.is_empty()


func test_melee_reach_is_between_surfaces():
	var play := func():
		for radii in [[0.4, 0.4], [0.4, 3.0], [1.0, 0.4]]:
			check(await is_struck(radii, 1.8, 1.5), str(radii))
			check(not await is_struck(radii, 2.0, 1.5), str(radii))
		check(await is_struck([0.19, 0.19], 0.24, 0.2), "small")
		check(not await is_struck([0.19, 0.19], 0.3, 0.2), "small")
		# It has always reached 1.25 × 4.2 m from its centre.
		check(await is_struck([2.0, 0.4], 2.8, 1.5), "large")
	await in_both(play)


func test_a_melee_guard_fights_a_giant():
	var play := func():
		stage.bake()
		var guard := enemy(Vector2.ZERO, MELEE)
		guard.collision_mask = 1 | Stage.CHARACTERS
		var player := hero(Vector2(10, 0))
		player.scale *= 7
		if not stage.is_flat:
			player.get_child(0).position.y = 0
			player.position.y = 6.3
		await ticks(3)
		guard.apply_damage(1, player)
		await until(func(): return damage_to(player) >= 20, 6)
	await in_both(play)

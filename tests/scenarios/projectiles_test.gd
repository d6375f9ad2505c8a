extends "res://support/duels.gd"
## A ready enemy's projectile.

const EXACT := {aim_deviation = 0.0, combat_range = 20.0, attack_interval = 2.0}


func pack(root: Node, settings := {}) -> PackedScene:
	for key in settings:
		root.set(key, settings[key])
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


func gunner(settings := {}, tuning := {}) -> Node:
	var made := enemy(Vector2.ZERO, tuning.merged(EXACT))
	made.projectile = pack(stage.make("WaryProjectile"), settings)
	return made


func test_it_flies_at_its_speed_and_hurts_on_arrival():
	var play := func():
		stage.bake()
		var guard := gunner({speed = 10.0})
		var player := hero(Vector2(10.4, 0))
		var blows := record(player.get_node("Health").damaged)
		var bullet: Node = await guard.projectile_fired
		var hits := record(bullet.hit)
		check_eq(bullet.get_shooter(), guard)
		check_near(stage.plan(bullet.get_velocity()).length(), 10.0, 0.05)
		check_near(await until(func(): return damage_to(player) > 0, 2), 1.0, 0.05)
		await ticks(2)
		check_eq([blows, hits.size(), hits[0][0]], [[[10.0, guard]], 1, player])
		check(not is_instance_valid(bullet))
	await in_both(play)


func test_it_can_be_dodged_and_stops_at_a_wall():
	var play := func():
		stage.wall(Rect2(12, -5, 0.1, 10))
		stage.bake()
		var guard := gunner({speed = 10.0})
		var player := hero(Vector2(10, 0))
		var hits := record((await guard.projectile_fired).hit)
		player.position = stage.at(Vector2(10, 2))
		await seconds(1.5)
		check_near(stage.plan(hits[0][1]), Vector2(12, 0), 0.05)
		check_eq(damage_to(player), 0.0)
	await in_both(play)


func test_it_passes_friends_and_hurts_any_enemy_in_its_way():
	var play := func():
		stage.bake()
		var guard := gunner({speed = 10.0})
		var player := hero(Vector2(10, 0))
		await guard.projectile_fired
		var friend := enemy(Vector2(3, 0), {sight_enabled = false})
		friend.get_agent().movement = Wary.MOVEMENT_NONE
		var other := hero(Vector2(7, 0))
		await seconds(1.2)
		check_eq(
			[friend.get_health().health, damage_to(other), damage_to(player)], [100.0, 10.0, 0.0]
		)
	await in_both(play)


func test_it_leads_a_moving_target():
	for lead in [1.0, 0.0]:
		var play := func():
			stage.bake()
			var guard := gunner({speed = 15.0}, {aim_lead = lead, attack_interval = 1.0})
			var player := hero(Vector2(8, -9))
			await ticks(3)
			guard.apply_damage(1, player)
			for tick in 360:
				player.position += stage.at(Vector2(0, 3.0 / 60))
				await ticks(1)
			check(
				damage_to(player) >= 40 if lead else damage_to(player) == 0, str(damage_to(player))
			)
		await in_both(play)


func test_a_thrown_one_is_lobbed_over_a_pane():
	var play := func():
		block(Rect2(5, -50, 0.1, 100), 3).collision_layer = GLASS
		stage.bake()
		var guard := gunner({speed = 12.0, gravity = 9.8}, {shot_mask = 5})
		var player := hero(Vector2(10, 0))
		var grenade: Node = await guard.projectile_fired
		await seconds(1)
		check(grenade.global_position.y > 4)
		await until(func(): return damage_to(player) > 0, 2)
		check(place_of(guard).x < 0.1)
	await in_one(false, play)


func test_a_thrower_goes_into_range():
	var play := func():
		stage.bake()
		gunner({speed = 8.0, gravity = 9.8})
		var player := hero(Vector2(13, 0))
		await until(func(): return damage_to(player) > 0, 8)
	await in_one(false, play)


func test_a_blast_hurts_those_in_its_radius_and_in_the_open():
	var play := func():
		stage.wall(Rect2(9, 1, 3, 0.1))
		stage.bake()
		var guard := gunner({blast_radius = 3.0})
		var players := [hero(Vector2(10, 0))]
		await guard.projectile_fired
		for y in [-2, -4, 2]:
			players.append(hero(Vector2(10, y)))
		await seconds(1)
		check_eq(players.map(damage_to), [10.0, 10.0, 0.0, 0.0])
	await in_both(play)


func test_it_outlives_its_shooter_and_minds_deals_damage():
	for deals_damage in [true, false]:
		var play := func():
			stage.bake()
			var guard := gunner()
			guard.deals_damage = deals_damage
			var player := hero(Vector2(10, 0))
			var hits := record((await guard.projectile_fired).hit)
			guard.queue_free()
			await seconds(1)
			check_eq([hits.size(), damage_to(player)], [1, 10.0 if deals_damage else 0.0])
		await in_both(play)


func test_a_handler_of_hit_may_free_anything():
	var play := func():
		stage.bake()
		var guard := gunner()
		var player := hero(Vector2(6, 0))
		var bullet: Node = await guard.projectile_fired
		var free_all := func(_collider, _position):
			bullet.get_parent().remove_child(bullet)
			guard.free()
			player.free()
		bullet.hit.connect(free_all)
		await seconds(1)
		check(not is_instance_valid(bullet) and not is_instance_valid(player))
	await in_both(play)


func test_a_load_puts_back_those_of_the_save_and_no_others():
	var play := func():
		stage.bake()
		var guard := gunner({speed = 5.0}, {attack_interval = 60.0})
		var player := hero(Vector2(10.4, 0))
		await ticks(3)
		var before := Wary.save_state(stage)
		await guard.projectile_fired
		await seconds(1)
		var in_flight := Wary.save_state(stage)
		Wary.load_state(stage, before)
		await seconds(1.2)
		check_eq(damage_to(player), 0.0)
		Wary.load_state(stage, in_flight)
		check_near(await until(func(): return damage_to(player) > 0, 2), 1.0, 0.06)
		await seconds(3)
		check_eq(damage_to(player), 10.0)
	await in_both(play)


func test_a_scene_of_the_wrong_kind_is_reported_once_and_rays_are_shot():
	var play := func():
		var suffix := "2D" if stage.is_flat else "3D"
		expect_message(
			["WaryEnemy" + suffix, "projectile has a Control", "WaryProjectile" + suffix]
		)
		stage.bake()
		enemy(Vector2.ZERO).projectile = pack(Control.new())
		var player := hero(Vector2(6, 0))
		await until(func(): return damage_to(player) >= 20, 5)
	await in_both(play)


func test_the_addon_s_projectiles_need_no_script():
	for title in ["bullet", "grenade"]:
		var play := func():
			stage.bake()
			var path := "res://addons/wary/projectiles/%s_%s.tscn"
			var guard := enemy(Vector2.ZERO)
			guard.projectile = load(path % [title, "2d" if stage.is_flat else "3d"])
			var player := hero(Vector2(7, 0))
			check_eq((await guard.projectile_fired).get_script(), null)
			await until(func(): return damage_to(player) > 0, 3)
		await in_both(play)

extends "res://support/save_stages.gd"
## Spawned enemies load into their own nodes, or the load is refused.

const ROW := [Vector2(0, 0), Vector2(10, 0), Vector2(20, 0), Vector2(30, 0)]
const GATE := [Vector2(5, 5), Vector2(5, 5), Vector2(5, 5), Vector2(5, 5)]


func spawn_all(scenes: Array, points: Array) -> Array:
	return range(scenes.size()).map(func(i): return spawn(scenes[i].instantiate(), points[i]))


## Leaves each with a health of its own, from 10 up, and saves.
func wound_and_save(enemies: Array) -> PackedByteArray:
	await ticks(5)
	for index in enemies.size():
		enemies[index].get_health().health = 10 + index
	return Wary.save_state(stage)


func reload() -> void:
	await restart()
	stage.bake()


func test_enemies_are_found_whatever_their_names_and_order():
	var story := func():
		for has_files in [false, true]:
			var grunt := pack(enemy(50), "grunt" if has_files else "")
			var boss := pack(enemy(900), "boss" if has_files else "")
			await reload()
			var saved := spawn_all([grunt, grunt, grunt, boss], ROW)
			saved[2].get_health().health = 0
			var bytes := await wound_and_save([saved[0], saved[1], saved[3]])

			await reload()
			var same := spawn_all([grunt, grunt, grunt, boss], ROW)
			check_eq(Wary.load_state(stage, bytes), OK)
			check_eq(healths(same), [10.0, 11.0, 0.0, 12.0])

			await reload()
			var gathered := spawn_all([boss, grunt, grunt, grunt], GATE)
			check_eq(Wary.load_state(stage, bytes), OK)
			check_eq(healths(gathered), [12.0, 10.0, 11.0, 0.0])
			check_near(where(gathered[0]), ROW[3], 0.5)
			check_near(stage.plan(gathered[0].get_agent().home_location), ROW[3], 0.01)

			await reload()
			var shuffled := spawn_all([grunt, grunt, boss, grunt], [ROW[2], ROW[0], ROW[3], ROW[1]])
			check_eq(Wary.load_state(stage, bytes), OK)
			check_eq(healths(shuffled), [0.0, 10.0, 12.0, 11.0])
	await both(story)


func test_one_that_was_freed_is_known_by_its_spawn_point_or_the_load_is_refused():
	var story := func():
		var grunt := pack(enemy(), "grunt")
		for points in [ROW, GATE]:
			await reload()
			var saved := spawn_all([grunt, grunt, grunt], points)
			saved.pop_front().queue_free()
			var bytes := await wound_and_save(saved)
			await reload()
			var again := spawn_all([grunt, grunt, grunt], points)
			await seconds(1)
			if points == ROW:
				check_eq(Wary.load_state(stage, bytes), OK)
				check_eq(healths(again), [100.0, 10.0, 11.0])
			else:
				expect_message(["cannot be told", '"Enemy", "%s"' % again[1].name, "names of your"])
				check_eq(Wary.load_state(stage, bytes), ERR_CANT_RESOLVE)
				check_eq(healths(again), [100.0, 100.0, 100.0])
	await both(story)


func test_a_boss_is_never_loaded_into_a_grunt():
	var story := func():
		allow_messages("no such node")
		allow_messages("cannot be told")
		for has_files in [false, true]:
			var grunt := pack(enemy(50), "grunt" if has_files else "")
			var boss := pack(enemy(900), "boss" if has_files else "")
			await reload()
			var bytes := await wound_and_save(spawn_all([boss, grunt], ROW))
			await reload()
			var grunts := spawn_all([grunt, grunt], ROW)
			check_eq(Wary.load_state(stage, bytes), OK if has_files else ERR_CANT_RESOLVE)
			check_eq(healths(grunts), [50.0, 11.0 if has_files else 50.0])
	await both(story)


func test_a_quick_load_finds_the_survivors_and_leaves_newcomers_alone():
	var story := func():
		stage.bake()
		var grunt := pack(enemy(), "grunt")
		var all := spawn_all([grunt, grunt, grunt], GATE)
		var bytes := await wound_and_save(all)
		all.pop_front().free()
		all[0].get_health().health = 1
		all.append_array(spawn_all([grunt], ROW))
		check_eq(all[2].name, &"Enemy", "the newcomer has the name of the one that was freed")
		allow_messages('Level": the save has "Enemy/Agent", with no such node')
		check_eq(Wary.load_state(stage, bytes), OK)
		check_eq(healths(all), [11.0, 12.0, 100.0])
	await both(story)


func test_names_of_the_games_own_come_before_places_and_order():
	var story := func():
		var grunt := pack(enemy(), "grunt")
		var cast := func(titles: Array):
			var all := spawn_all([grunt, grunt, grunt, grunt], ROW)
			for index in titles.size():
				all[index + 2].name = titles[index]
			return all
		stage.bake()
		var bytes := await wound_and_save(cast.call(["Ann", "Bob"]))
		await reload()
		var again: Array = cast.call(["Bob", "Ann"])
		check_eq(Wary.load_state(stage, bytes), OK)
		check_eq(healths(again), [10.0, 11.0, 13.0, 12.0])
		await reload()
		again = cast.call(["Ann", "Cal"])
		allow_messages('the save has "Bob/Agent", with no such node')
		check_eq(Wary.load_state(stage, bytes), OK)
		check_eq(healths(again), [10.0, 11.0, 12.0, 100.0], "Cal stands where Bob did")
	await both(story)


func test_unnamed_parents_routes_and_nodes_in_keys_are_found():
	var story := func():
		var build := func():
			var wave := spawn(stage.make("Node"), Vector2.ZERO)
			var marks := ROW.map(func(point): return spawn(stage.make("Marker"), point))
			var body := stage.character()
			var agent := stage.make("WaryAgent")
			body.add_child(agent)
			spawn(body, Vector2(3, 3), wave)
			var path := stage.route([Vector2(3, 3), Vector2(9, 3)])
			stage.remove_child(path)
			path.name = "Guard"
			wave.add_child(path)
			stage.bake()
			return [agent, marks, path]
		var old: Array = build.call()
		await ticks(5)
		old[0].get_blackboard().set_value(&"mark", old[1][2])
		old[0].patrol_path = old[2]
		await ticks(5)
		var bytes := Wary.save_state(stage)
		await restart()
		var new: Array = build.call()
		check_eq(Wary.load_state(stage, bytes), OK)
		check_eq(new[0].get_blackboard().get_value(&"mark"), new[1][2])
		check_eq(new[0].patrol_path, new[2])
	await both(story)


func test_what_a_spawner_set_comes_back_unless_it_sets_it_again():
	var story := func():
		var grunt := pack(enemy(), "grunt")
		var build := func(max_health: float):
			stage.bake()
			var path := stage.route([Vector2(0, 0), Vector2(9, 0)])
			var body := spawn(grunt.instantiate(), Vector2.ZERO)
			if max_health:
				body.patrol_path = path
				body.get_health().max_health = max_health
			return [body, path]
		build.call(400.0)
		await seconds(1)
		var bytes := Wary.save_state(stage)
		for row in [[0.0, 400.0], [600.0, 600.0]]:
			await restart()
			var made: Array = build.call(row[0])
			check_eq(Wary.load_state(stage, bytes), OK)
			check_eq(made[0].get_health().max_health, row[1])
			check_eq([made[0].patrol_path, made[0].get_agent().patrol_path], [made[1], made[1]])
	await both(story)


func test_a_load_that_restores_no_agent_is_an_error_and_changes_nothing():
	var story := func():
		stage.bake()
		var body := place(enemy(), Vector2.ZERO)
		var health := WaryHealth.new()
		stage.player(Vector2(-30, 0)).add_child(health)
		await ticks(5)
		var bytes := Wary.save_state(stage)
		body.name = "Other"
		health.health = 5
		allow_messages('changes nothing, because the save has "Enemy/Agent", with no such node')
		check_eq(Wary.load_state(stage, bytes), ERR_DOES_NOT_EXIST)
		check_eq(health.health, 5.0)
	await both(story)


func test_a_version_1_save_of_spawned_enemies_finds_them():
	var story := func():
		stage.bake()
		var grunt := pack(enemy(50))
		var all := spawn_all([pack(enemy(900)), grunt, grunt, grunt], GATE)
		allow_messages("has changed since the save")
		var path := "res://fixtures/spawned_v1_%s.bin" % label.to_lower()
		check_eq(Wary.load_from_file(stage, path), OK)
		check_eq(healths(all), [13.0, 10.0, 11.0, 12.0])
		check_near(where(all[0]), ROW[3], 0.01)
	await both(story)


## Frees every enemy, and spawns each again at the origin under the name that it had.
func respawn(enemies: Array, scene: PackedScene) -> Array:
	var titles := enemies.map(func(node): return node.name)
	for node in enemies:
		node.free()
	var again := titles.map(func(_title): return scene.instantiate())
	for index in again.size():
		again[index].name = titles[index]
		stage.add_child(again[index])
	return again


func test_placed_and_spawned_enemies_may_all_be_spawned_again_under_their_saved_names():
	var story := func():
		stage.bake()
		var grunt := pack(enemy(), "grunt")
		var sentry := place(grunt.instantiate(), ROW[3])
		sentry.name = "Sentry"
		var all := [sentry] + spawn_all([grunt, grunt], ROW.slice(1))
		var bytes := await wound_and_save(all)
		for scene in [grunt, pack(enemy(), "moved")]:
			all = respawn(all, scene)
			if scene != grunt:
				# With no UID, only a name of the game's own says that it is the same scene.
				allow_messages('the save has "Enemy/Agent", with no such node')
			check_eq(Wary.load_state(stage, bytes), OK)
			check_eq(healths(all), [10.0, 11.0 if scene == grunt else 100.0, 12.0])
			check_near(stage.plan(all[0].get_agent().home_location), ROW[3], 0.01)
	await both(story)


func test_an_enemy_inside_a_scene_of_its_own_keeps_its_post_through_many_loads():
	var story := func():
		stage.bake()
		var wrapper := stage.make("Node")
		wrapper.name = "Wrapper"
		spawn(enemy(), Vector2(1, 0), wrapper)
		var scene := pack(wrapper, "wrapper")
		var all := spawn_all([scene], [ROW[2]])
		for turn in 3:
			await ticks(5)
			var bytes := Wary.save_state(stage)
			all = respawn(all, scene)
			check_eq(Wary.load_state(stage, bytes), OK)
			var body: Node = all[0].get_node("Enemy")
			check_near(where(body), Vector2(21, 0), 0.01)
			check_near(stage.plan(body.get_agent().home_location), Vector2(21, 0), 0.01)
	await both(story)

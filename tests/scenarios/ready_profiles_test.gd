extends "res://support/set.gd"
## Each ready profile shows its character, in both dimensions.

const Stage := preload("res://support/stage.gd")

var stage: Stage


func play(profile: String, story: Callable) -> void:
	for is_flat in [false, true]:
		stage = Stage.new(is_flat)
		add_child(stage)
		stage.wall(Rect2(-8, -4, 1, 8))
		stage.bake(100.0)
		var agent := cast(profile, Vector2.ZERO)
		await ticks(12)
		await story.call(agent)
		stage.free()
		await ticks(10)


func cast(profile: String, at: Vector2) -> Node:
	var agent := stage.guard(at)
	agent.profile = load("res://addons/wary/profiles/%s.ron" % profile)
	return agent


func test_a_guard_checks_a_noise_and_shoots_only_what_is_near():
	await play(
		"guard",
		func(guard):
			var player := stage.player(Vector2(17, 0))
			await seconds(4.0)
			check_eq(guard.get_state(), Wary.STATE_IDLE, "the player is out of range")
			var attacks := record(guard.attack_requested)
			stage.noise(Vector2(6, 0), &"run")
			await until(func(): return stage.where(guard).x > 4.0, 6.0)
			await until(func(): return attacks.size() > 0, 10.0)
			check_near(stage.where(guard).distance_to(stage.plan(player.position)), 7.0, 1.5)
	)


func test_a_sentry_stays_put_and_shoots_from_afar():
	await play(
		"sentry",
		func(sentry):
			var attacks := record(sentry.attack_requested)
			stage.noise(Vector2(12, 0), &"gunshot")
			await seconds(2.0)
			check_eq(sentry.get_state(), Wary.STATE_SEARCHING)
			await until(func(): return sentry.get_state() == Wary.STATE_IDLE, 15.0)
			var player := stage.player(Vector2(30, 0))
			await until(func(): return attacks.size() == 1, 8.0)
			check_near(await until(func(): return attacks.size() == 2, 4.0), 2.5, 0.3)
			check_eq(attacks[0][1].damage, 35.0)
			player.position = stage.at(Vector2(-12, 0))
			await seconds(8.0)
			check_near(stage.where(sentry), Vector2.ZERO, 0.05)
	)


func test_a_camera_sweeps_and_calls_a_guard():
	await play(
		"camera",
		func(camera):
			var attacks := record(camera.attack_requested)
			stage.noise(Vector2(2, 0), &"gunshot")
			await seconds(0.5)
			check_eq(camera.get_state(), Wary.STATE_IDLE, "it is deaf")
			var guard := cast("guard", Vector2(30, 0))
			stage.player(Vector2(3, 7))
			await until(func(): return camera.get_state() == Wary.STATE_COMBAT, 14.0)
			await until(func(): return stage.where(guard).x < 20.0, 6.0)
			check_eq(attacks, [])
			check_near(stage.where(camera), Vector2.ZERO, 0.05)
	)


func test_a_hound_hears_what_a_guard_misses_and_bites():
	await play(
		"hound",
		func(hound):
			var guard := cast("guard", Vector2(0, 2))
			await ticks(12)
			var radius: float = ProjectSettings.get_setting("wary/noise/kinds").run.radius
			var place := Vector2(radius * 1.5, 0)
			var attacks := record(hound.attack_requested)
			stage.player(place + Vector2(1, 0))
			stage.noise(place, &"run")
			await seconds(0.4)
			check_eq(
				[hound.get_state(), guard.get_state()], [Wary.STATE_SUSPICIOUS, Wary.STATE_IDLE]
			)
			await until(func(): return attacks.size() > 0, place.x / 5.0 + 2.0)
			check(stage.where(hound).distance_to(place) < 2.5, "it bites from close by")
	)


func test_a_minion_hunts_unprovoked_and_never_flees():
	await play(
		"minion",
		func(minion):
			var attacks := record(minion.attack_requested)
			minion.health_ratio = 0.05
			stage.player(Vector2(-20, 0))
			await until(func(): return attacks.size() > 0, 10.0)
			await seconds(1.5)
			check_eq(attacks.size(), 4, "one burst")
			check_eq(minion.get_state(), Wary.STATE_COMBAT)
	)

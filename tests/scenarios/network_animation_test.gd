extends "res://support/peers.gd"
## A client's copy of a ready enemy plays what the server's does.


func _model() -> AnimationPlayer:
	var library := AnimationLibrary.new()
	for title in [&"Idle", &"Walk", &"Run", &"Shoot", &"Hit", &"Die"]:
		library.add_animation(title, Animation.new())
		library.get_animation(title).length = 0.5
	var made := AnimationPlayer.new()
	made.name = "Model"
	made.add_animation_library(&"", library)
	return made


func test_a_proxy_is_animated_and_mirrored():
	await play(_story)


func _story():
	var bodies := []
	for side in sides:
		var body := enlist(side)
		body.add_child(_model())
		body.flip_node = side.put(side.make("Marker"), Vector2(1, 0), body)
		bodies.append(side.put(body, Vector2.ZERO))
	var players := admit(client)
	var model: AnimationPlayer = bodies[1].get_node("Model")
	var plays := func(title): return func(): return model.assigned_animation == title
	await ticks(SETTLE)
	check_eq(model.current_animation, &"Idle")
	var started := record(model.animation_started)
	bodies[0].get_agent().move_to(server.at(Vector2(-4, 0)))
	await until(plays.call(&"Walk"), 2)
	await until(plays.call(&"Idle"), 4)
	check_eq(started.filter(func(it): return it[0] != &"Walk").size(), 1, "its gait flickers")
	check_near(client.plan(bodies[1].flip_node.position), Vector2(-1, 0), 0.001)
	bodies[0].apply_damage(1, null)
	await until(plays.call(&"Hit"), 1)
	move(players, Vector2(10, 0))
	bodies[0].get_agent().set_target(players[0])
	await until(plays.call(&"Run"), 3)
	await until(plays.call(&"Shoot"), 6)
	check_near(client.plan(bodies[1].flip_node.position), Vector2(1, 0), 0.001)
	bodies[0].apply_damage(100, null)
	await until(plays.call(&"Die"), 1)
	check(model.is_playing(), "it is seen to fall")
	await seconds(1)
	check_eq([model.assigned_animation, model.is_playing()], [&"Die", false])

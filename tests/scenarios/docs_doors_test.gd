extends "res://support/examples.gd"
## The examples on the page about doors and links.


func test_the_player_works_a_door_or_rattles_it():
	var body := attach("doors.md: func use", AnimatableBody3D.new())
	var collider := part(body, CollisionShape3D.new())
	collider.shape = BoxShape3D.new()
	collider.position.x = 0.5
	var door := part(body, WaryDoor3D.new(), "Door")
	var rattle := part(body, AudioStreamPlayer.new(), "Rattle")
	rattle.stream = AudioStreamGenerator.new()
	add_child(body)
	var player := part(self, Node3D.new())
	var news := [door.opened, door.closed].map(record)
	for is_open in [true, false]:
		body.use(player)
		await seconds(1)
		check_eq([door.get_open_ratio(), rattle.playing], [float(is_open), false])
	door.locked = true
	body.use(player)
	check_eq([door.is_open(), rattle.playing, news], [false, true, [[[player]], [[player]]]])
	rattle.stop()
	await seconds(0.5)


func test_a_burning_link_is_refused():
	box(Vector3(0, -0.5, 0), Vector3(8, 1, 8))
	box(Vector3(10, -0.5, 0), Vector3(8, 1, 8))
	bake()
	var link := part(self, NavigationLink3D.new())
	link.start_position = Vector3(3, 0.5, 0)
	link.end_position = Vector3(7, 0.5, 0)
	link.add_to_group(&"burning")
	var agent := possess(character(Vector3.ZERO, 0.4, true))
	var handler := part(self, attach("doors.md: cancel_link", Node.new(), {agent = agent}))
	agent.link_reached.connect(handler._refuse_if_burning)
	agent.move_to(Vector3(10, 0, 0))
	check_eq(await agent.move_finished, Wary.MOVE_UNREACHABLE)
	check(where(agent).x < 4)

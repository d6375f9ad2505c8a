extends "res://support/examples.gd"
## The examples on the pages about smart objects, routines, hiding places, alarms and utility.


func _object(tag: String, at: Vector3) -> Array:
	var object := part(self, WarySmartObject3D.new(), tag)
	object.tags = [tag]
	object.duration = 0.5
	object.position = at
	return record(object.use_finished)


func test_a_guard_fetches_water():
	field()
	var uses := _object("well", Vector3(3, 0, 0))
	guard(Vector3.ZERO, {idle_tree = load(scratch("fetch_water.ron"))})
	await until(func(): return uses.size(), 5)
	check(uses[0][1])


func test_a_guard_sees_to_its_greatest_need():
	field()
	var uses := [_object("stove", Vector3(3, 0, 0)), _object("bed", Vector3(-3, 0, 0))]
	var keys := guard(Vector3.ZERO, {idle_tree = load(scratch("needs.ron"))}).get_blackboard()
	await seconds(1)
	keys.set_value(&"hunger", 0.7)
	keys.set_value(&"energy", 0.2)
	await until(func(): return uses[1].size(), 5)
	check_eq(uses[0], [])
	await until(func(): return keys.get_value(&"hunger") == 0, 8)


func test_a_games_own_clock_sets_the_time():
	var level := attach("routines.md: _on_minute_passed", Node.new())
	var clock := part(level, WaryClock.new(), "WaryClock")
	add_child(level)
	level._on_minute_passed(6, 30)
	check_eq(clock.time, 6.5)


func test_the_player_gets_into_a_locker_and_out():
	var locker := attach("hiding-places.md: func use", Node3D.new())
	var place := part(locker, WaryHidingPlace3D.new(), "HidingPlace")
	part(locker, Marker3D.new(), "Outside").position = Vector3.RIGHT
	add_child(locker)
	var thief := player(Vector3.BACK)
	locker.use(thief)
	check_eq([place.get_occupants(), thief.position], [[thief], Vector3.ZERO])
	locker.use(thief)
	check_eq([place.get_occupants(), thief.position], [[], Vector3.RIGHT])


func test_an_area_makes_a_bush():
	ground()
	var area := part(self, Area3D.new())
	part(area, CollisionShape3D.new()).shape = BoxShape3D.new()
	area.collision_mask = WORLD | CHARACTERS
	var bush := part(area, WaryHidingPlace3D.new())
	area.body_entered.connect(bush.enter)
	area.body_exited.connect(bush.leave)
	var thief := player(Vector3.ZERO)
	await ticks(5)
	check_eq(bush.get_occupants(), [thief])
	thief.position.x = 5
	await ticks(5)
	check_eq(bush.get_occupants(), [])


func test_a_laser_raises_the_alarm_and_a_hack_ends_it():
	var level := attach("alarms.md: _on_laser_tripped", Node3D.new())
	var alarm := part(level, WaryAlarm3D.new(), "Alarm")
	add_child(level)
	var agent := guard()
	field()
	var thief := player(Vector3(0, 0, 9))
	await ticks(3)
	level._on_laser_tripped(thief)
	await ticks(3)
	check_eq([alarm.get_phase(), agent.get_target()], [Wary.ALARM_ALERT, thief])
	level._on_panel_hacked()
	check_eq([alarm.get_phase(), alarm.enabled], [Wary.ALARM_CALM, false])

extends "res://support/objects.gd"
## Smart objects at which two guards talk.


func test_a_conversation_starts_when_both_have_come_and_plays_its_barks_in_turn():
	await on_each(_converse.bind(true), GROUNDS)
	await on_each(_converse.bind(false), MESHES)


func _converse(has_slots: bool):
	await lay_out()
	var chat := seat(Vector2.ZERO, {duration = 4.0, barks = ["a", "b", "c", "d"]})
	if has_slots:
		marker(Vector2(-0.7, 0), Vector2.RIGHT, chat)
		marker(Vector2(0.7, 0), Vector2.LEFT, chat)
	var agents := [guard(Vector2(-2, 0), SITTER), guard(Vector2(9, 1), SITTER)]
	var said := []
	for index in 2:
		agents[index].barked.connect(func(bark): said.append([index, bark]))
	var finished := record(chat.use_finished)
	await until_used(chat)
	check_eq(chat.get_users().size(), 2)
	for index in 2:
		check_at(agents[index], Vector2.ZERO, 1.3)
		var toward := stage.where(agents[index]).direction_to(stage.where(agents[1 - index]))
		check(heading(agents[index]).dot(toward) > 0.9, ground_name())
	await until(func(): return finished.size() == 2, 4.2)
	check_eq(said, [[0, &"a"], [1, &"b"], [0, &"c"], [1, &"d"]])
	check(finished.all(func(it): return it[1]))


func test_a_guard_alone_starts_no_conversation_and_one_that_is_cut_short_ends_for_both():
	await on_each(_break_conversation, MESHES)


func _break_conversation():
	await lay_out()
	var chat := seat(Vector2.ZERO, {duration = 20.0, barks = ["a", "b"]})
	var first := guard(Vector2(-3, 0), SITTER)
	await seconds(3)
	check_eq(first.get_smart_object(), null)
	guard(Vector2(3, 0), SITTER)
	var finished := record(chat.use_finished)
	await until_used(chat)
	first.active = false
	await ticks(5)
	check_eq(finished.map(func(it): return it[1]), [false, false])


func test_a_guard_whose_partner_does_not_come_goes_to_look():
	await on_each(_miss_partner, MESHES)


func _miss_partner():
	stage.wall(Rect2(4, -3, 0.3, 6))
	await lay_out()
	seat(Vector2.ZERO, {barks = ["a", "b"]})
	var first := guard(Vector2(-1, 0), SITTER.merged({patience = 3.0}))
	var second := guard(Vector2(8, 0), SITTER)
	var barks := record(first.barked)
	await until(func(): return second.get_smart_object(), 3)
	second.get_parent().free()
	await until(func(): return first.get_state() > Wary.STATE_PATROL, 20)
	await until(func(): return stage.where(first).distance_to(Vector2(8, 0)) < 2.5, 20)
	check([&"missing_ally"] in barks, str(barks))


func test_a_partner_who_has_a_long_way_round_is_waited_for():
	await on_each(_wait_for_partner, MESHES)


func _wait_for_partner():
	stage.wall(Rect2(2, -20, 0.3, 40))
	await lay_out()
	var chat := seat(Vector2.ZERO, {barks = ["a", "b"]})
	var first := guard(Vector2(-1, 0), SITTER.merged({patience = 2.0}))
	guard(Vector2(4, 0), SITTER)
	var changes := record(first.state_changed)
	await until_used(chat, 40)
	check_eq(changes, [])


func test_a_partner_who_cannot_come_is_not_missed():
	await on_each(_do_without_partner, MESHES)


func _do_without_partner():
	stage.wall(Rect2(3, -40, 0.3, 80))
	await lay_out()
	seat(Vector2.ZERO, {barks = ["a", "b"]})
	var changes := record(guard(Vector2(-1, 0), SITTER.merged({patience = 2.0})).state_changed)
	await ticks(3)
	guard(Vector2(5, 0), SITTER)
	await seconds(40)
	check_eq(changes, [])

extends "res://support/set.gd"
## A short soak, and proof that its watches see each kind of fault.

const Supervisor := preload("res://soak/supervisor.gd")
const Guard := preload("res://soak/world/guard.gd")
const GuardWatch := preload("res://soak/watch/guards.gd")
const LogWatch := preload("res://soak/watch/log.gd")
const MemoryWatch := preload("res://soak/watch/memory.gd")
const Stage := preload("res://support/stage.gd")


func supervise(supervisor: Supervisor, arguments: Array) -> Array:
	var lines := []
	supervisor.said.connect(func(line): lines.append(line))
	supervisor.run(arguments)
	return lines


func watched(watch: GuardWatch) -> Guard:
	var made := Guard.new()
	made.stage = Stage.new(false)
	add_child(made.stage)
	made.stage.wall(Rect2(4, -15, 1, 30))
	made.stage.bake(30)
	made.agent = made.stage.guard(Vector2.ZERO)
	made.body = made.agent.get_parent()
	watch.follow(made)
	return made


func test_a_short_soak_calls_everything_and_finds_no_fault():
	var supervisor := Supervisor.new()
	supervisor.patience = 45
	print("\n".join(supervise(supervisor, ["1", "0.3"])))
	check_eq(supervisor.faults, [])


func test_a_seed_replays_and_a_soak_too_short_to_call_everything_fails():
	var stories := []
	for attempt in 2:
		var supervisor := Supervisor.new()
		supervise(supervisor, ["2", "0.04"])
		check(supervisor.faults.any(func(fault): return "never called" in fault))
		var lines := Array(FileAccess.get_file_as_string(supervisor.log_file).split("\n"))
		stories.append(lines.filter(func(it): return it.begins_with("@deed") or "Finger" in it))
		DirAccess.remove_absolute(supervisor.log_file)
	check(stories[0].size() > 500 and stories[0] == stories[1], "the same deeds, to the same end")


func test_an_engine_that_dies_or_hangs_is_a_fault():
	for ending in ["crash", "hang"]:
		var supervisor := Supervisor.new()
		supervisor.player = "res://support/quitter.gd"
		if ending == "hang":
			supervisor.patience = 1
		supervise(supervisor, [ending])
		check(supervisor.faults.size() == 1 and supervisor.faults[0].begins_with(ending), ending)
		DirAccess.remove_absolute(supervisor.log_file)


func test_a_guard_that_is_held_with_nothing_reported_is_stuck():
	var watch := GuardWatch.new()
	var held := watched(watch)
	var link := NavigationLink3D.new()
	link.start_position = Vector3(-10, 0, 0)
	link.end_position = Vector3(10, 0, 0)
	link.travel_cost = 0
	add_child(link)
	held.body.position = link.start_position
	held.agent.link_reached.connect(func(..._all): held.agent.hold_at_link())
	var faults := []
	for is_ordered in [false, true]:
		if is_ordered:
			held.agent.move_to(link.end_position)
		for second in GuardWatch.PATIENCE + 5:
			await seconds(1)
			faults += watch.look(held)
		check_eq(faults.map(func(fault): return fault.left(5)), ["stuck"] if is_ordered else [])


func test_nan_in_a_pose_is_a_fault():
	var watch := GuardWatch.new()
	var broken := watched(watch)
	await ticks(2)
	check_eq(watch.look(broken), [])
	broken.body.velocity.x = NAN
	check_eq(watch.look(broken).size(), 1)
	broken.body.free()


func test_spam_panics_and_the_engines_own_errors_are_faults_and_a_refusal_is_not():
	var watch := LogWatch.new()
	var faults := []
	var hear := func(function: String, text: String):
		watch._log_error(function, "file", 1, text, "", false, 0, [])
		faults.append_array(watch.end_tick())
	for tick in 60:
		hear.call("push_error", 'WaryAgent3D "Guard%d": its body is lost' % tick)
	check_eq(faults, [])
	for tick in 60:
		hear.call("push_error", 'WaryAgent3D "Guard": its speed is %d' % tick)
	hear.call("hook", "Gd<T>::bind_mut() failed, already bound")
	hear.call("get_global_transform", 'Condition "!is_inside_tree()" is true.')
	check_eq(
		faults.map(func(it): return it.get_slice(":", 0)), ["spam", "panic", "unclear message"]
	)


func test_a_slow_leak_in_rss_alone_is_a_fault_and_warming_up_is_not():
	for leak in [0.0, 0.02]:
		var watch := MemoryWatch.new()
		for sample in 720:
			var peak := 50 if sample % 30 == 0 else 0
			watch.record([150, mini(sample, 200) + peak + leak * sample, 40, 5000, 10])
		check_eq(watch.leaks().size(), 1 if leak else 0)
	check(MemoryWatch.resident_mib() > 10 or OS.get_name() == "Windows")

extends "../guards.gd"
## Smart objects, routines, hiding places and alarms, and the settings of those who use them.

const NEAR := Vector2(1.5, 0)
const BRIEF := {alert_time = 1.0, evasion_time = 1.0, caution_time = 0.4}
const QUICK := {duration = 0.3}
const HASTY := {reaction_time = 0.0, look_around_time = 0.1, investigate_speed = 6.0}


func is_live() -> bool:
	return true


func list_rows() -> Array:
	return _list_objects() + _list_routines() + _list_alarms()


func _list_objects() -> Array:
	var bench := {
		tags = PackedStringArray(["stove"]),
		duration = 0.6,
		cooldown = 5.0,
		enabled = false,
		animation = &"wave",
		tree = tree.bind("LookAround()"),
		barks = PackedStringArray(["hello"]),
	}
	var sitting := {activities = PackedStringArray(), activity_range = 1.0, activity_interval = 9.0}
	var mending := {restores_evidence = false, restore_limit = 0, restore_memory_time = 0.0}
	var locker := {duration = 0.6, enabled = false, animation = &"wave"}
	return [
		row("WarySmartObject", _bench, bench, QUICK),
		row("WarySmartObject", _bench_for_two, {capacity = 2}),
		row("WaryProfile", _bench, sitting, {activity_interval = 0.0}),
		row("WaryProfile", _lamp, mending, HASTY.merged({restore_limit = 1})),
		row("WaryPatrolStop", _stop, {smart_object = ^"../Bench"}).at_spawn(),
		row("WaryHidingPlace", _locker, locker, QUICK),
		row("WaryProfile", _locker, {opens_hiding_places = false}),
		row("WaryHidingPlace", _locker_for_two, {capacity = 2}),
	]


func _list_routines() -> Array:
	var entry := {
		start_time = 11.95,
		end_time = 11.0,
		route = ^"../../Route",
		post = ^"../../Bench",
		activity = &"seat",
		sleeps = true,
	}
	var other := func(): return [_entry({post = ^"../../Bench"})]
	var routine := func(): return _routine([{post = ^"../../Bench"}])
	var enemys := func(): return _routine([{post = ^"../Bench"}])
	return [
		row("WaryRoutineEntry", _shift, entry),
		row("WaryRoutineEntry", _relief, {waits_for_relief = false}),
		row("WaryRoutine", _day, {entries = other}),
		row("WaryAgent", _own_day, {routine = routine}),
		row("WaryEnemy", _enemys_day, {routine = enemys}),
		row("WaryClock", _clock, {time = 3.0, day_length = 1.0}),
		row("WaryProfile", _vigil, {patience = 0.0}),
		row("WaryProfile", _nap, {sleep_factor = 1.0}),
	]


func _list_alarms() -> Array:
	var panel := {enabled = false, faction = &"cats", duration = 0.6, animation = &"wave"}
	var phases := {radius = 1.0, area = &"yard", doors = [^"../Leaf"]}
	var rows := [
		row("WaryAlarm", _panel, panel, QUICK),
		row("WaryProfile", _panel, {raises_alarms = false, alarm_range = 0.5}),
		row("WaryAlarm", _siren, phases, BRIEF),
	]
	for phase in ["alert", "evasion", "caution"]:
		var changes := {
			phase + "_time": 0.7,
			phase + "_wariness": 4.0,
			phase + "_routes": [^"../Route"],
			phase + "_locks_doors": phase == "caution",
			phase + "_reinforcements": 2,
		}
		rows.append(row("WaryAlarm", _siren, changes, BRIEF.merged({doors = [^"../Leaf"]})))
	return rows


func _place(kind: String, point: Vector2, title: String, parent: Node = stage) -> Node:
	var node := stage.make(kind)
	node.name = title
	return stage.put(node, point, parent)


func _seat() -> Node:
	var bench := _place("WarySmartObject", NEAR, "Bench")
	bench.tags = ["seat"]
	bench.duration = 0.3
	# So that the tag is offered whatever the bench's are.
	var spare := _place("WarySmartObject", Vector2(0, 25), "Spare")
	spare.tags = ["seat"]
	return bench


func _bench() -> void:
	post(3.5)
	agent.profile.activities = ["seat"]
	agent.profile.activity_interval = 0
	animate()
	_seat()


func _bench_for_two() -> void:
	_bench()
	ally(Vector2(0, 2))


func _lamp() -> void:
	post(10)
	var lamp := _place("WaryEvidence", Vector2(4, 0), "Lamp")
	lamp.kind = Wary.EVIDENCE_LIGHT
	_place("WarySmartObject", Vector2.ZERO, "Switch", lamp).duration = 0.1
	after(9.0, lamp.set_active.bind(true))


func _stop() -> Resource:
	patrol(2.5)
	_seat()
	agent.patrol_path.stops = [stage.make("WaryPatrolStop")]
	return agent.patrol_path.stops[0]


func _locker() -> void:
	hearing(&"gunshot", 5, Vector2(1, 0))
	agent.profile.search_radius = 3
	animate()
	_place("WaryHidingPlace", Vector2(2, 0), "Locker")


func _locker_for_two() -> void:
	post(0.3)
	var locker := _place("WaryHidingPlace", NEAR, "Locker")
	for y in 2:
		after(0.1, locker.enter.bind(stage.player(Vector2(-9, y))))


func _entry(settings: Dictionary) -> WaryRoutineEntry:
	var entry := WaryRoutineEntry.new()
	for key in settings:
		entry.set(key, settings[key])
	return entry


func _routine(entries: Array) -> WaryRoutine:
	var routine := WaryRoutine.new()
	routine.entries = entries.map(_entry)
	return routine


## A guard whose post is where it stands, shortly before noon.
func _shift() -> Resource:
	post(2.5)
	_seat()
	_place("Marker", Vector2(0, -1), "Gate")
	stage.route(SQUARE).name = "Route"
	var clock := attach(WaryClock.new(), stage)
	clock.time = 11.9
	agent.routine = _routine([{start_time = 6, end_time = 12, post = ^"../../Gate"}])
	witness.watch("sleep", agent.is_asleep)
	return agent.routine.entries[0]


## Its shift ends, and its relief never comes.
func _relief() -> Resource:
	var entry := _shift()
	var relief := stage.guard(Vector2(0, -1.5))
	relief.routine = _routine([{start_time = 12, end_time = 18, post = ^"../../Gate"}])
	relief.active = false
	after(0.8, part("WaryClock").set_time.bind(12.5))
	duration = 4.0
	return entry


func _vigil() -> void:
	_relief()


func _day() -> Resource:
	_shift()
	return agent.routine


func _own_day() -> void:
	_shift()


func _enemys_day() -> Node:
	_shift()
	var enemy := stage.put(stage.character("WaryEnemy"), Vector2(0, 3))
	witness.watch("the enemy", enemy.get_position)
	return enemy


func _clock() -> void:
	_shift()


func _nap() -> void:
	sighting()
	agent.routine = _routine([{sleeps = true}])


func _panel() -> void:
	fight(Vector2(6, 0), 2.5)
	animate()
	_place("WaryAlarm", -NEAR, "Alarm")


## An alarm is raised beside a guard that patrols, and soon gives up any search.
func _siren() -> void:
	patrol(3.2)
	agent.profile.searching_tree = tree("Wait(duration: 0.1)")
	admit(Vector2(-28, 0))
	var alarm := _place("WaryAlarm", Vector2(0, -4), "Alarm")
	_place("WaryAlarm", Vector2(0, -6), "Other").area = &"yard"
	stage.route([Vector2(-2, 0), Vector2(-2, -2)]).name = "Route"
	var leaf := stage.crate(Rect2(10, 10, 2, 0.1), "AnimatableBody")
	leaf.name = "Leaf"
	leaf.get_child(0).position += stage.at(Vector2(1, 0))
	witness.watch("the lock", attach(stage.make("WaryDoor"), leaf).get_locked)
	witness.watch("wariness", func(): return agent.get_perception().explain(player).wariness)
	after(0.2, alarm.raise.bind(stage.at(Vector2(1, 0))))

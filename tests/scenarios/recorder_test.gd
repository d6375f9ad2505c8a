extends "res://support/set.gd"
## The debugger's reports, and the recording that the editor makes of them.

const Probe := preload("res://addons/wary/debug/probe.gd")
const Recorder := preload("res://addons/wary/debug/recorder.gd")
const Recording := preload("res://addons/wary/editor/debugger/recording.gd")

var recorder := Recorder.new()
var recording := Recording.new()
var picked := 0
var largest := 0


func _enter_tree():
	Probe.watch(true)


func _exit_tree():
	Probe.watch(false)


func _physics_process(delta):
	var report := recorder.tick(delta, picked)
	if report:
		largest = maxi(largest, var_to_bytes(report).size())
		recording.add_report(bytes_to_var(var_to_bytes(report)))


func test_a_thousand_agents_fit_in_small_reports():
	var agents := range(1000).map(func(i): return fixed_guard(Vector3(i % 32, 0, i / 32.0)))
	picked = agents[500].get_instance_id()
	await seconds(1)
	for agent in agents:
		agent.set_state(Wary.STATE_SEARCHING)
	await seconds(1)
	var told := recording.tracks.values().filter(
		func(it): return it.changes[-1].name == "Searching"
	)
	check_eq(told.size(), 1000)
	check(recording.tracks[picked].snapshots.size() >= 15)
	check(largest < 200000, "%d bytes" % largest)


func test_it_keeps_a_minute_and_follows_agents_that_stop_or_go():
	var agents := [fixed_guard(), fixed_guard(Vector3(5, 0, 0))]
	var ids := agents.map(func(agent): return agent.get_instance_id())
	picked = ids[1]
	await seconds(1)
	agents[0].active = false
	agents[1].get_parent().free()
	await seconds(1)
	var states := ids.map(func(id): return recording.tracks[id].change_at(2).name)
	check_eq(states, ["Disabled", "Gone"])
	check_eq(recording.tracks[ids[1]].change_at(0.9).name, "Idle")
	await seconds(63)
	check_eq(recording.tracks.keys(), [ids[0]])
	check_near(recording.tracks[ids[0]].snapshots[0].time, recording.end - 60, 1.2)
	check_eq(recording.tracks[ids[0]].change_at(recording.start).name, "Disabled")

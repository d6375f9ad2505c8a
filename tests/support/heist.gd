extends "res://support/stage.gd"
## Five gliding guards and a thief who moves by the tick alone, so that a game can be played twice.

var agents := []
var thief: Node
var tick := 0
## What has happened: events as text, and in `places` where everyone was after each tick.
var events := []
var places := []


func _ready():
	name = "Heist"
	for area in [Rect2(6, -8, 1, 11), Rect2(-9, 5, 12, 1), Rect2(-4, -9, 1, 6), Rect2(12, 6, 6, 1)]:
		wall(area)
	bake(60)
	for index in 5:
		var start := Vector2(-12 + 3 * index, index % 2 * 3)
		var agent = guard(start, {attack_style = index % 3, reinforcement_range = 30.0})
		agent.movement = Wary.MOVEMENT_NAVMESH
		if index:
			agent.patrol_path = route([start, start + Vector2(20, -12), Vector2(0, 12)], 1.0)
		agent.get_parent().add_child(WaryHealth.new(), true)
		for entry in ["state_changed", "barked", "patrol_stop_reached", "attack_finished"]:
			agent.connect(entry, func(...all): events.append(str([tick, index, entry, all])))
		agents.append(agent)
	thief = player(Vector2(0, 200))
	set_physics_process(false)


## Plays up to a tick. It does its part just after Wary's.
func play_to(last: int):
	while tick < last:
		await get_tree().physics_frame
		step()


func step():
	tick += 1
	places.append(agents.map(where))
	place_thief()
	if tick == 500:
		agents[2].get_parent().get_child(-1).apply_damage(80, thief)
	if tick % 900 == 100:
		noise(Vector2(10, -3), &"run")


func place_thief():
	var is_out := tick > 260 and tick < 700
	thief.position = at(Vector2(2 + 3 * sin(tick / 70.0), -2) if is_out else Vector2(0, 200))

extends "res://runner/scenario.gd"
## Witnesses, escorts and companions in a platformer, where nobody can walk round anybody.

const Course := preload("res://support/course.gd")

var _stage: Course
var _player: Node


## A ledge from -20 to 20 that is public, with a player at 0 who is solid to every character.
func _build() -> void:
	_stage = Course.new(true)
	add_child(_stage)
	_stage.block(-20, 20, 0)
	_zone(0, 60, Wary.ZONE_PUBLIC)
	_player = _solid(_stage.player(Vector2.ZERO))
	await ticks(2)


func _zone(middle: float, width: float, kind: int) -> void:
	var zone := _stage.put(WaryZone2D.new(), Vector2(middle, 1))
	zone.size = Vector2(width, 4) * Course.SCALE
	zone.kind = kind


func _solid(body: Node) -> Node:
	body.collision_mask |= Course.CHARACTERS
	return body


func _agent(x: float, settings := {}) -> Node:
	var agent := _stage.guard(Vector2(x, 0), settings)
	_solid(agent.get_parent())
	return agent


## Walks the player as a game does, and returns how far along it is afterwards.
func _walk(speed: float, duration: float) -> float:
	for tick in roundi(duration * 60):
		_player.velocity = Vector2(speed * Course.SCALE, 100)
		_player.move_and_slide()
		await ticks(1)
	return _player.position.x / Course.SCALE


func test_a_witness_gets_past_the_culprit_without_moving_it():
	await _build()
	_agent(-3, {is_civilian = true})
	var agent := _agent(12)
	await ticks(10)
	Wary.report_crime(_player, &"theft")
	check_near(await _walk(0, 4.2), 0, 0.05)
	await until(agent.get_known_crimes, 1)


func test_an_escort_leads_a_trespasser_out_without_pushing_it():
	await _build()
	_zone(-8, 24, Wary.ZONE_TRESPASSING)
	var barks := record(_agent(-5).barked)
	check_near(await _walk(0, 5), 0, 0.05)
	check_near(await _walk(1.3, 4.5), 5.85, 0.1)
	check([&"escorted_out"] in barks, str(barks))


func test_a_companion_lets_its_leader_by_and_keeps_to_the_ledge():
	await _build()
	var agent := _agent(2, {faction = &"player"})
	agent.follow(_player)
	await ticks(10)
	check_near(await _walk(4, 4.75), 19, 0.1)
	check_near(await _walk(-4, 2), 11, 0.1)
	await _walk(0, 2)
	check_near(_stage.where(agent), Vector2(13, 0), 0.7)


func test_a_civilian_runs_along_its_ledge_and_cowers():
	await _build()
	var agent := _agent(-3, {is_civilian = true, flee_distance = 30.0})
	await ticks(10)
	Wary.report_crime(_player, &"weapon")
	await until(agent.is_crouching, 10)
	check_near(_stage.where(agent), Vector2(-17, 0), 2.6)

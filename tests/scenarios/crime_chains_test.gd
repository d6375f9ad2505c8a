extends "res://support/society.gd"
## In random parties, nobody knows of a crime without an unbroken chain of perceiving and telling.
##
## Each crime is of a kind of its own. Every time that an agent learns of one, this checks the link
## against its own record of who knew what, and with its own rays.

const SEEDS := 6
const CRIMES := 8
const SIZE := 24.0
const CALL_RANGE := 9.0
const ALARM_RADIUS := 16.0
## Bodies move between a link and its signal, and are not points.
const SLACK := 0.6

var _dice := RandomNumberGenerator.new()
var _player: Node
var _alarm: Node
var _agents := []
## For each kind of crime, each knower's informant, and the tick in which it was reported.
var _knowers := {}
var _reported_at := {}
## The agents that have been in the alarm's area since it went off. They stay in touch with it.
var _called_out := {}
var _links := {seen = 0, reported = 0, called = 0, alarm = 0, ignorant = 0}


func test_every_link_is_a_sighting_a_meeting_a_call_or_an_alarm():
	for number in SEEDS:
		_dice.seed = number + 1
		await on_each(_party, ["2d" if number % 2 else "3d"])
	check(_links.values().all(func(count): return count >= 5), "too few of a kind: %s" % _links)


func _anywhere() -> Vector2:
	return Vector2(_dice.randf_range(-SIZE, SIZE), _dice.randf_range(-SIZE, SIZE))


func _party():
	for index in 22:
		stage.wall(Rect2(_anywhere(), Vector2(8, 0.3) if index % 2 else Vector2(0.3, 8)))
	await lay_out()
	zone(EVERYWHERE.grow(10), [], Wary.ZONE_PUBLIC)
	_alarm = place("WaryAlarm", _anywhere() / 2, {radius = ALARM_RADIUS, alert_time = 3.0})
	_player = dressed(Vector2.ZERO, &"0")
	_knowers.clear()
	_agents.clear()
	for index in 24:
		_add_agent(index < 9)
	for number in CRIMES:
		await _commit(number)
	for kind in _knowers:
		for agent in _agents:
			check_eq(knows(agent, kind), _leads_to_a_witness(kind, agent.get_parent()), kind)
			_links.ignorant += int(not knows(agent, kind))


func _leads_to_a_witness(kind: String, body: Node) -> bool:
	for link in _agents.size():
		if body not in _knowers[kind]:
			return false
		body = _knowers[kind][body]
		if not body:
			return true
	return false


func _add_agent(is_guard: bool) -> void:
	var start := _anywhere()
	var ranges := {team_range = CALL_RANGE, reinforcement_range = CALL_RANGE, alarm_range = 12.0}
	var agent := guard(start, ranges) if is_guard else civilian(start, {panic_time = 5.0})
	agent.profile.search_duration = 4
	agent.patrol_path = stage.route([start, _anywhere()])
	agent.crime_learned.connect(_check_link.bind(agent))
	_agents.append(agent)


func _commit(number: int) -> void:
	var kind := "crime_%d" % number
	Wary.set_crime_kind(kind, [1.0, 0.5][number % 2], number % 3 == 0, true)
	var host: Node = _agents[_dice.randi() % _agents.size()]
	_player.position = stage.at(stage.where(host) + heading(host) * 3)
	await ticks(3)
	_knowers[kind] = {}
	_reported_at[kind] = Engine.get_physics_frames()
	Wary.report_crime(_player, kind)
	await seconds(_dice.randf_range(0.1, 1.0))
	if _dice.randf() < 0.3:
		host.knock_out(_dice.randf_range(2, 20))
	await seconds(2)
	_player.position = stage.at(Vector2(0, 200))
	target_of(_player).disguise = str(number + 1)
	await seconds(9)


func _check_link(_target: Node, kind: String, informant: Node, agent: Node) -> void:
	if kind not in _knowers:
		return
	var body := agent.get_parent()
	var link := _told_link(kind, informant, agent) if informant else _seen_link(kind, agent)
	var story := [ground_name(), _dice.seed, body.name, kind, informant]
	check(link, "%s, seed %d: %s learned of %s from %s" % story)
	_links[link if link else "ignorant"] += 1
	_knowers[kind][body] = informant


func _seen_link(kind: String, agent: Node) -> String:
	var offset := spot(_player) - stage.where(agent)
	var half_angle := deg_to_rad(agent.profile.field_of_view / 2 + 15)
	var is_near: bool = offset.length() < agent.profile.proximity_range + SLACK
	var is_ahead := absf(heading(agent).angle_to(offset)) < half_angle
	var is_then: bool = Engine.get_physics_frames() - _reported_at[kind] <= 1
	var is_in_range: bool = offset.length() < agent.profile.lose_sight_range + SLACK
	var sees := is_in_range and (is_ahead or is_near) and _is_open(agent.get_parent(), _player)
	return "seen" if is_then and sees and not agent.is_unconscious() else ""


func _told_link(kind: String, informant: Node, agent: Node) -> String:
	var teller := informant.get_node("Agent")
	var distance := gap(agent, informant)
	if not knows(teller, kind) or agent.is_unconscious():
		return ""
	if teller.profile.is_civilian:
		var has_met: bool = distance < 2.6 + SLACK and _is_open(agent.get_parent(), informant)
		return "reported" if has_met and not teller.is_unconscious() else ""
	if distance < CALL_RANGE + SLACK and not teller.is_unconscious():
		return "called"
	var is_on: bool = _alarm.get_phase() != Wary.ALARM_CALM
	return "alarm" if is_on and agent in _called_out else ""


func _physics_process(_delta):
	if not is_instance_valid(_alarm):
		return
	if _alarm.get_phase() == Wary.ALARM_CALM:
		_called_out.clear()
	for agent in _agents.filter(func(it): return gap(it, _alarm) < ALARM_RADIUS + SLACK):
		_called_out[agent] = true


## Whether any line from one body to the width of another meets no wall.
func _is_open(from: Node, to: Node) -> bool:
	var world = from.get_world_2d() if stage.is_flat else from.get_world_3d()
	var lift = Vector2.ZERO if stage.is_flat else Vector3.UP
	var across := (spot(to) - spot(from)).orthogonal().normalized()
	for side in range(-5, 6):
		var ray := stage.make("PhysicsRayQueryParameters")
		ray.collision_mask = 1
		ray.from = from.position + lift
		ray.to = stage.at(spot(to) + across * side / 10.0) + lift
		if world.direct_space_state.intersect_ray(ray).is_empty():
			return true
	return false

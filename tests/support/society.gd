extends "res://support/objects.gd"
## A scenario with builders for zones, disguised players, civilians and companions.

const CIVILIAN := "res://addons/wary/profiles/civilian.ron"
const COMPANION := "res://addons/wary/profiles/companion.ron"
## Out of earshot and of any call.
const DEAF := {team_range = 0.0, reinforcement_range = 0.0, hearing_enabled = false}
const EVERYWHERE := Rect2(-30, -30, 60, 60)
const STATUSES := ["unnoticed", "trespassing", "suspicious", "compromised", "hunted"]


func zone(area: Rect2, allowed := [], kind := Wary.ZONE_HOSTILE) -> Node:
	var size = area.size * Stage.SCALE if stage.is_flat else Vector3(area.size.x, 4, area.size.y)
	var settings := {size = size, allowed_disguises = allowed, kind = kind}
	return place("WaryZone", area.get_center(), settings)


func dressed(point: Vector2, disguise := &"") -> Node:
	var body := stage.player(point)
	target_of(body).disguise = disguise
	return body


func target_of(body: Node) -> Node:
	return body.get_child(1)


func status_of(body: Node) -> String:
	return STATUSES[target_of(body).get_status()]


func until_status(body: Node, status: String, timeout: float) -> float:
	return await until(func(): return status_of(body) == status, timeout)


## Grows by the name of each status that a body gets.
func record_statuses(body: Node) -> Array:
	var names := []
	target_of(body).status_changed.connect(func(_old, status): names.append(STATUSES[status]))
	return names


func record_barks(agent: Node) -> Array:
	var barks := []
	agent.barked.connect(func(bark): barks.append(String(bark)))
	return barks


## An agent with a copy of a ready profile.
func cast(file: String, point: Vector2, settings := {}) -> Node:
	var agent := guard(point)
	agent.profile = load(file).duplicate()
	for key in settings:
		assert(key in agent.profile, "no such setting: " + key)
		agent.profile.set(key, settings[key])
	return agent


func civilian(point: Vector2, settings := {}) -> Node:
	return cast(CIVILIAN, point, settings)


func companion(point: Vector2, settings := {}) -> Node:
	return cast(COMPANION, point, settings)


## Turns an agent that has not had a tick yet to face along a direction of the plan.
func facing(direction: Vector2, agent: Node) -> Node:
	if stage.is_flat:
		agent.get_parent().rotation = direction.angle()
	else:
		agent.get_parent().basis = Basis.looking_at(stage.at(direction))
	return agent


func spot(body: Node) -> Vector2:
	return stage.plan(body.global_position)


func gap(agent: Node, body: Node) -> float:
	return stage.where(agent).distance_to(spot(body))


## Moves a body straight through some points, and calls `each_tick` as it goes.
func stroll(body: Node, points: Array, speed := 1.5, each_tick := func(): pass) -> void:
	for point in points:
		while spot(body).distance_to(point) > 0.001:
			body.position = stage.at(spot(body).move_toward(point, speed / 60))
			await ticks(1)
			each_tick.call()


func explain(agent: Node, body: Node) -> Dictionary:
	return agent.get_perception().explain(body)


func attitude(agent: Node, body: Node) -> String:
	return explain(agent, body).attitude


## Each crime that an agent knows of, as its kind, its disguise and who told of it.
func crimes_of(agent: Node) -> Array:
	var brief := func(it): return [String(it.kind), String(it.disguise), it.informant]
	return agent.get_known_crimes().map(brief)


func knows(agent: Node, kind: String) -> bool:
	return agent.get_known_crimes().any(func(crime): return crime.kind == kind)


func check_calm(agent: Node) -> void:
	var seen := [agent.get_state() <= Wary.STATE_PATROL, agent.get_alert().get_level()]
	check_eq(seen, [true, 0.0], ground_name())

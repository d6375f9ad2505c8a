extends ScriptedPlay
## Plays the side-on level and checks it. If all is well, the party plays itself next.

const NEXT_SCENE: String = "res://party/autoplay/autoplay.tscn"


func _ready() -> void:
	print("The player tries the guards of the side-on level.")
	_start()
	_check_the_bake()
	await _try_the_links_key()
	var guard: WaryAgent2D = _get_agent("LedgeGuard")
	await _expect("the guard jumps", _is_on.bind(guard, Wary.LINK_JUMP))
	await _expect("the guard drops", _is_on.bind(guard, Wary.LINK_DROP))
	await _watch_the_drone()
	await _until_stop(guard, 0)
	await _try_a_chase(guard, _spot("Bait"), _spot("Hideout"))

	print("The player starts again, and waits on the tank.")
	_start()
	_drop_in(_spot("OnTank"))
	await _expect("the drone attacks", _get_agent("Drone").is_attacking)

	print("The player starts again, and goes for the jewel.")
	_start()
	await _until_stop(_get_agent("LedgeGuard"), 2)
	await _follow($ToTheGirders)
	await _until_stop(_get_agent("Drone"), 0)
	await _follow($ToTheExit)
	await _expect("the player gets away", _has_ended.bind(true))
	print("Side-on autoplay passed.")
	get_tree().change_scene_to_file(NEXT_SCENE)


## An unbaked graph bakes itself within a few ticks, so this cannot wait.
func _check_the_bake() -> void:
	if not (_heist.get_node(^"Graph") as WaryWaypointGraph2D).is_baked():
		push_error("The graph's saved bake is out of date. Select the graph and press Bake.")


func _try_the_links_key() -> void:
	var press := InputEventAction.new()
	press.action = &"show_links"
	press.pressed = true
	get_viewport().push_input(press)
	await _expect("a key shows the links", (_heist.get_node(^"LinkView") as Node2D).is_visible)


## The tank stands on the straight line between the drone's two stops.
func _watch_the_drone() -> void:
	var drone: WaryAgent2D = _get_agent("Drone")
	await _until_stop(drone, 0)
	await _expect("the drone flies over the tank", _is_near.bind(drone, _spot("OverTank"), 50.0))
	await _until_stop(drone, 1)


## Runs, and jumps for a goal that is higher or is over a gap.
func _steer_toward(goal: Vector2) -> bool:
	var player: CharacterBody2D = _heist.player
	if _has_ended(true):
		return true
	var offset: Vector2 = goal - player.position
	_push_stick(Vector2(signf(offset.x) if absf(offset.x) > 3.0 else 0.0, 0.0))
	if player.is_on_floor() and offset.length() < 5.0:
		return true
	var ahead: Transform2D = player.transform.translated(Vector2(signf(offset.x) * 16.0, 0.0))
	var is_at_edge: bool = not player.test_move(ahead, Vector2.DOWN * 8.0)
	if player.is_on_floor() and (is_at_edge or offset.y < -8.0):
		Input.action_press(&"jump")
	else:
		Input.action_release(&"jump")
	return false


func _is_on(agent: WaryAgent2D, kind: int) -> bool:
	return agent.get_link_kind() == kind

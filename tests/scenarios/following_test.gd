extends "res://support/courses.gd"
## Followers match their leader's speed, and bodies gain and lose speed as their profile says.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const Stage := preload("res://support/stage.gd")


func in_both_dimensions(story: Callable) -> void:
	for is_flat in [false, true]:
		label = "2D" if is_flat else "3D"
		var stage := Stage.new(is_flat)
		add_child(stage, true)
		stage.bake()
		await story.call(stage)
		stage.free()
		await ticks(5)


## A guard's speed in each tick, while `leader` walks along +X at `pace`.
func speeds(stage: Node, agent: Node, leader: Node, pace: float, duration: float) -> Array:
	var found := []
	for tick in duration * 60:
		var before: Vector2 = stage.where(agent)
		leader.position += stage.at(Vector2(pace / 60, 0))
		await ticks(1)
		found.append(before.distance_to(stage.where(agent)) * 60)
	return found


func stops_and_starts(found: Array) -> int:
	var count := 0
	for i in range(1, found.size()):
		count += int((found[i] > 0.5) != (found[i - 1] > 0.5))
	return count


func test_a_tree_that_repeats_a_move_follows_at_the_leaders_speed():
	var story := func(stage):
		var tree := WaryTree.new()
		tree.root = WaryMoveTo.new()
		tree.root.key = &"leader"
		tree.root.distance = 3.0
		tree.root.speed = 5.0
		var leader: Node = stage.player(Vector2(-25, 0))
		var agent: Node = stage.guard(Vector2(-30, 0), {faction = &"player", idle_tree = tree})
		agent.get_blackboard().set_value(&"leader", leader)
		await seconds(2)
		for pace in [1.5, 3.0]:
			var walking := await speeds(stage, agent, leader, pace, 6)
			check(stops_and_starts(walking) <= 3, str(stops_and_starts(walking)))
			check_near(walking.slice(120).min(), pace, 0.1)
			check_near(walking.slice(120).max(), pace, 0.1)
			var after := await speeds(stage, agent, leader, 0, 1)
			check_near(after.slice(15).max(), 0.0, 0.01, "it stops when the leader does")
	await in_both_dimensions(story)


func test_fighters_keep_up_with_a_target_that_backs_off():
	for style in [Wary.ATTACK_RANGED, Wary.ATTACK_BURST, Wary.ATTACK_MELEE]:
		var story := func(stage):
			var intruder: Node = stage.player(Vector2(-24, 0))
			var agent: Node = stage.guard(Vector2(-30, 0), {attack_style = style})
			await seconds(3)
			var attacks := record(agent.attack_requested)
			var flips := stops_and_starts(await speeds(stage, agent, intruder, 2.5, 12))
			# Between bursts a guard runs to a new place, and stops there to fire.
			var is_burst: bool = style == Wary.ATTACK_BURST
			var most := 8 if is_burst else 3
			var least := 8 if is_burst else 11
			check(flips <= most, "style %d stops and starts %d times" % [style, flips])
			check(attacks.size() >= least, "style %d attacks %d times" % [style, attacks.size()])
		await in_both_dimensions(story)


func test_acceleration_limits_starting_and_stopping():
	var story := func(stage):
		var mark: Node = stage.put(stage.make("Node"), Vector2.ZERO)
		for movement in [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]:
			var agent: Node = stage.guard(Vector2.ZERO, {patrol_speed = 4.0, acceleration = 4.0})
			agent.movement = movement
			await seconds(0.5)
			var results := record(agent.move_finished)
			agent.move_to(stage.at(Vector2(10, 0)))
			var found := await speeds(stage, agent, mark, 0, 4)
			check_near(stage.where(agent).x, 9.7, 0.05, "it does not overshoot")
			agent.move_to(stage.at(Vector2(30, 0)))
			found += await speeds(stage, agent, mark, 0, 2)
			agent.stop()
			found += await speeds(stage, agent, mark, 0, 1.2)
			for i in range(6, found.size()):
				check(absf(found[i] - found[i - 6]) < 0.55, "a jolt in tick %d" % i)
			check_near(found.max(), 4.0, 0.05)
			check_near(found.back(), 0.0, 0.01)
			check_eq(results, [[Wary.MOVE_ARRIVED], [Wary.MOVE_CANCELLED]])
			agent.get_parent().free()
	await in_both_dimensions(story)

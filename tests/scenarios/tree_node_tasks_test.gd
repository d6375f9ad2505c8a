extends "res://support/trees.gd"
## The built-in nodes that work on the engine's objects.

const Puppet := preload("res://support/probes/puppet.gd")


class Listener:
	extends Logger
	var lines := []

	func _log_message(message, _error):
		lines.append(message.strip_edges())


var body := Puppet.new()
var arm := Puppet.new()


func _ready():
	arm.name = "Arm"
	body.add_child(arm)
	add_child(body)


func animator(parent: Node, length: float) -> AnimationPlayer:
	var made := AnimationPlayer.new()
	made.name = "Player"
	made.add_animation_library("", AnimationLibrary.new())
	made.get_animation_library("").add_animation("wave", Animation.new())
	made.get_animation("wave").length = length
	parent.add_child(made)
	return made


func test_call_method_passes_arguments_and_keeps_the_result():
	var call := 'CallMethod(method: "subtract", arguments: [9], argument_keys: ["b"], result_key: "r")'
	var runner := run(call, {b = 2}, body)
	await check_ends(runner, Wary.SUCCESS)
	check_eq(runner.get_blackboard().get_value(&"r"), 7)
	await ending(run('CallMethod(node: "Arm", method: "hide")', {}, body))
	check(body.visible and not arm.visible)
	await ending(run('CallMethod(node_key: "who", method: "show")', {who = arm}))
	check(arm.visible)


func test_set_property_sets_the_whole_or_a_part():
	await ending(run('SetProperty(property: "armed", value: true)', {}, body))
	await ending(run('SetProperty(node: "Arm", property: "position:y", value: 2)', {}, body))
	var keys := {who = body, size = Vector3(2, 2, 2)}
	await ending(run('SetProperty(node_key: "who", property: "scale", value_key: "size")', keys))
	check_eq([body.armed, arm.position, body.scale], [true, Vector3(0, 2, 0), keys.size])


func test_emit_signal_passes_arguments():
	var shouts := record(arm.shouted)
	var emit := 'EmitSignal(%s, signal_name: "shouted", arguments: ["halt"], argument_keys: ["n"])'
	await ending(run(emit % 'node: "Arm"', {n = 2}, body))
	await ending(run(emit % 'node_key: "who"', {n = 3, who = arm}))
	check_eq(shouts, [["halt", 2], ["halt", 3]])


func test_animations_are_played_and_awaited():
	var short := animator(body, 0.5)
	animator(arm, 1.0)
	await check_ends(
		run('PlayAnimation(node: "Player", animation: "wave")', {}, body), Wary.SUCCESS
	)
	check(short.is_playing())
	var wait := 'AwaitAnimation(node: "Player", animation_key: "k")'
	await check_ends(run(wait, {k = "wave"}, body), Wary.SUCCESS, 0.5)
	var play := 'PlayAnimation(animation_key: "k", waits: true)'
	await check_ends(run(play, {k = &"wave"}, arm), Wary.SUCCESS, 1.0, 0.06)
	var back := 'PlayAnimation(animation: "wave", speed: -2, blend: 0.2, waits: true)'
	await check_ends(run(back, {}, arm), Wary.SUCCESS, 0.5, 0.06)


func test_log_prints_keys_by_name():
	var listener := Listener.new()
	OS.add_logger(listener)
	await ending(run('Log(message: "{ammo} left, {no such key}")', {ammo = 3}))
	OS.remove_logger(listener)
	check_eq(listener.lines, ["3 left, {no such key}"])


func test_an_expression_uses_keys_and_the_body_and_can_abort():
	var text := "ammo > 0 and subtract(3, 1) == 2 and not armed and agent == null"
	var root := 'Expression(expression: "%s", keys: ["ammo"], abort: Self, child: <a>)' % text
	var runner := run(root, {ammo = 1}, body)
	await seconds(0.5)
	body.armed = true
	await check_ends(runner, Wary.FAILURE, 0, 0.12)
	check_eq(story(), ["a enter", "a aborted"])


func test_a_mistake_fails_its_node_with_one_message():
	allow_messages("which nothing writes")
	for case in [
		['CallMethod(method: "fly")', "no method `fly`"],
		['CallMethod(method: "subtract")', "does not take these arguments"],
		['CallMethod(node: "Leg", method: "hide")', 'no node "Leg"'],
		['CallMethod(node_key: "nobody", method: "hide")', "`nobody` holds no object"],
		['SetProperty(property: "position:w", value: 1)', "no property `position:w`"],
		['SetProperty(property: "position", value: "far")', "`position` cannot be set to far"],
		['EmitSignal(signal_name: "sang")', "no signal `sang`"],
		['PlayAnimation(animation: "dance")', 'has "dance"'],
		['Expression(expression: "1 +", negate: true)', "`1 +`"],
		['Expression(expression: "ammo > 1")', "`ammo > 1`"],
		['ForEach(array_key: "no", item_key: "i", child: Stay())', "Put an array in it"],
		['Subtree(tree_key: "home_location")', "Put a WaryTree in it"],
	]:
		expect_message(["root:" + case[0].get_slice("(", 0), case[1]])
		var runner := run(case[0], {}, body)
		runner.repeat = true
		await check_ends(runner, Wary.FAILURE)
		await ticks(3)
		runner.free()

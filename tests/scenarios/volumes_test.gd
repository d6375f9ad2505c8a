extends "res://support/night.gd"
## Smoke and foliage.

const MIDDLE := EYE + Vector3(0, 0, -5)

var agent: WaryAgent3D
var thief: Node3D


func _ready():
	agent = fixed_guard(Vector3.ZERO, {detection_time = 100.0})
	var eye := WaryPerception3D.new()
	eye.position = EYE
	agent.get_parent().add_child(eye)
	var target := gem(EYE + Vector3(0, 0, -10))
	target.light_mode = Wary.LIGHT_FULL
	thief = target.get_parent()


func check_clarity(expected: float, message := "") -> void:
	check_near((await explain(agent, thief)).clarity, expected, 0.002, message)


func test_each_metre_of_smoke_takes_its_share_until_nothing_is_seen():
	var clear_rate: float = (await explain(agent, thief)).rate
	var smoke := volume(MIDDLE, {size = Vector3(4, 4, 2)})
	await check_clarity(0.25)
	check_near((await explain(agent, thief)).rate / clear_rate, 0.25, 0.002)
	smoke.size.z = 5
	check_eq((await explain(agent, thief)).reason, "obscured")
	smoke.opacity = 0.1
	await check_clarity(pow(0.9, 5))
	check_eq((await explain(agent, thief)).reason, "visible")
	volume(MIDDLE, {size = Vector3.ONE})
	await check_clarity(pow(0.9, 5) / 2, "two multiply")


func test_only_the_part_between_the_two_counts():
	var bush := volume(thief.position)
	await check_clarity(0.25, "round the target")
	bush.position = EYE
	await check_clarity(0.25, "round the guard")
	bush.opacity = 1.0
	bush.position = thief.position + Vector3(0, 0, -2.1)
	await check_clarity(1.0, "beyond")


func test_a_round_volume_is_thinner_at_its_edge():
	var smoke := volume(MIDDLE + Vector3(1.6, 0, 0))
	await check_clarity(pow(0.5, 4))
	smoke.round = true
	await check_clarity(pow(0.5, 2.4))
	smoke.position.y += 1.6
	await check_clarity(1.0, "past the ball, through the box")


func test_a_volume_moves_turns_and_hides_with_its_parent():
	var grenade := Node3D.new()
	grenade.position = MIDDLE + Vector3(200, 0, 0)
	add_child(grenade)
	volume(Vector3.ZERO, {size = Vector3(3, 3, 1)}, grenade)
	await check_clarity(1.0)
	grenade.position = MIDDLE
	await check_clarity(0.5)
	grenade.rotation.y = PI / 2
	await check_clarity(0.125)
	grenade.hide()
	await check_clarity(1.0)
	grenade.show()
	await check_clarity(0.125)
	grenade.free()
	await check_clarity(1.0)


func test_bad_numbers_are_refused_and_a_flat_volume_does_nothing():
	var smoke := volume(MIDDLE, {size = Vector3.ONE})
	for bad in [
		["size", Vector3(NAN, 1, 1), "size is NaN"],
		["size", Vector3(1, -1, 1), "size is -1"],
		["opacity", NAN, "opacity is NaN"],
		["light_level", NAN, "light_level is NaN"],
	]:
		expect_message([bad[2]])
		smoke.set(bad[0], bad[1])
	await check_clarity(0.5)
	smoke.size.x = 0
	await check_clarity(1.0)
	smoke.size.x = 1
	await check_clarity(0.5)
	smoke.scale = Vector3.ZERO
	await check_clarity(1.0)

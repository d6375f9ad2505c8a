extends "res://support/night.gd"
## The scene's light on a target.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const ABOVE := Vector3(0, 2, 0)
const FAR := Vector3(300, 0, 0)
const DOWN := Vector3(-90, 0, 0)
const RAYS := "wary/rays"


func test_an_omni_light_follows_range_attenuation_and_colour():
	night()
	var target := gem()
	var omni := lamp(OmniLight3D.new(), ABOVE, {omni_range = 4.0})
	var window := pow(1 - pow(0.5, 4), 2)
	await check_light(target, window / 2)
	omni.omni_attenuation = 2.0
	await check_light(target, window / 4)
	omni.light_color = Color.GREEN
	await check_light(target, 0.7152 * window / 4)
	omni.light_energy = 50.0
	await check_light(target, 1.0, "clamped")
	omni.omni_range = 1.9
	await check_light(target, 0.0, "out of range")


func test_a_spot_light_fades_to_the_edge_of_its_cone():
	night()
	var target := gem()
	var settings := {rotation_degrees = DOWN, spot_range = 40.0, spot_attenuation = 0.0}
	var spot := lamp(SpotLight3D.new(), ABOVE, settings)
	await check_light(target, 1.0)
	spot.rotation_degrees.x = -60
	var rim := (1 - cos(PI / 6)) / (1 - cos(PI / 4))
	await check_light(target, 1 - rim)
	spot.spot_angle_attenuation = 0.5
	await check_light(target, 1 - rim * rim)
	spot.spot_angle = 29.0
	await check_light(target, 0.0, "outside")
	spot.rotation_degrees.x = 90
	await check_light(target, 0.0, "behind")


func test_the_sun_reaches_everywhere_but_not_under_a_roof():
	night()
	var target := gem(FAR)
	var settings := {rotation_degrees = DOWN, light_energy = 0.4, shadow_enabled = true}
	var sun := lamp(DirectionalLight3D.new(), Vector3.ZERO, settings)
	await check_light(target, 0.4)
	box(FAR + Vector3.UP * 30, Vector3(4, 1, 4))
	await check_light(target, 0.0)
	sun.rotation_degrees.x = -45
	await check_light(target, 0.4)
	sun.sky_mode = DirectionalLight3D.SKY_MODE_SKY_ONLY
	await check_light(target, 0.0)


func test_only_a_light_with_shadows_is_blocked_and_only_on_the_shadow_mask():
	night()
	var target := gem()
	var light := bulb(ABOVE)
	var board := box(ABOVE / 2, Vector3(1, 0.1, 1))
	await check_light(target, 0.5)
	light.shadow_enabled = true
	await check_light(target, 0.0)
	light.shadow_opacity = 0.6
	await check_light(target, 0.2)
	board.collision_layer = 4
	await check_light(target, 0.5)


func test_the_shadow_mask_is_a_project_setting():
	await ticks(2)
	ProjectSettings.set_setting("wary/light/shadow_mask", 4)
	night()
	var target := gem()
	bulb(ABOVE).shadow_enabled = true
	var board := box(ABOVE / 2, Vector3(1, 0.1, 1))
	await check_light(target, 0.5)
	board.collision_layer = 4
	await check_light(target, 0.0)
	ProjectSettings.set_setting("wary/light/shadow_mask", 1)


func test_a_body_is_lit_in_part_and_is_not_shaded_by_itself_or_a_lantern():
	night()
	var thief := player(Vector3.ZERO)
	thief.collision_layer = WORLD
	var target: WaryTarget3D = thief.get_node("Target")
	target.light_mode = Wary.LIGHT_SCENE
	bulb(Vector3(3, 1.4, 0), 0.6).shadow_enabled = true
	box(Vector3(3, 1.4, 0), Vector3.ONE * 0.3)
	await check_light(target, 0.6)
	box(Vector3(1, 0.65, 0), Vector3(0.2, 1.3, 2))
	await check_light(target, 0.2, "the head alone")


func test_ambient_and_negative_lights_add_up():
	var environment := night(0.2)
	var target := gem()
	await check_light(target, 0.2)
	bulb(ABOVE)
	await check_light(target, 0.7)
	var gloom := bulb(ABOVE, 0.3)
	gloom.light_negative = true
	await check_light(target, 0.4)
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	await check_light(target, 0.2)
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_BG
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = Color(0.5, 0.5, 0.5)
	await check_light(target, 0.414)
	gloom.light_energy = 5.0
	await check_light(target, 0.0)


func test_the_smallest_volume_overrides_the_light():
	night(0.5)
	var target := gem()
	volume(Vector3.ZERO)
	await check_light(target, 0.5, "smoke sets no light")
	var small := volume(Vector3.ZERO, {overrides_light = true, size = Vector3.ONE})
	var large := volume(Vector3.ZERO, {overrides_light = true, light_level = 0.9})
	await check_light(target, 0.0)
	small.position.x = 0.6
	await check_light(target, 0.9)
	large.hide()
	await check_light(target, 0.5)
	small.scale.x = 2
	await check_light(target, 0.0)
	small.free()
	await check_light(target, 0.5)


func test_every_change_to_a_light_counts_at_once_among_many():
	night()
	for index in 200:
		bulb(Vector3(index * 3, 0, 100))
	var target := gem()
	var cart := Node3D.new()
	cart.position = FAR
	add_child(cart)
	var light := bulb(ABOVE, 0.5, cart)
	await check_light(target, 0.0)
	var changes := [
		["its parent comes", 0.5, func(): cart.position = Vector3.ZERO],
		["it goes", 0.0, func(): light.position = FAR],
		["it comes", 0.5, func(): light.position = ABOVE],
		["dimmed", 0.2, func(): light.light_energy = 0.2],
		["out", 0.0, func(): light.light_energy = 0.0],
		["lit", 0.5, func(): light.light_energy = 0.5],
		["hidden", 0.0, light.hide],
		["shown", 0.5, light.show],
		["its parent is hidden", 0.0, cart.hide],
		["re-parented", 0.5, light.reparent.bind(self)],
		["it goes again", 0.0, func(): light.position = FAR],
		["it comes again", 0.5, func(): light.position = ABOVE],
		["removed", 0.0, remove_child.bind(light)],
		["put back", 0.5, add_child.bind(light)],
		["copied", 1.0, func(): add_child(light.duplicate())],
		["freed", 0.5, func(): light.free()],
		["added", 0.7, bulb.bind(ABOVE, 0.2)],
	]
	for change in changes:
		change[2].call()
		await check_light(target, change[1], change[0])


func test_a_watched_light_is_copied_and_saved_with_nothing_extra():
	night()
	var light := bulb(ABOVE)
	await check_light(gem(), 0.5)
	var scene := PackedScene.new()
	scene.pack(light)
	var copy := light.duplicate()
	check_eq([light.get_child_count(), copy.get_child_count(true)], [0, 0])
	check_eq(scene.get_state().get_node_count(), 1)
	copy.free()


func test_a_range_that_grows_from_far_away_counts_soon():
	night()
	var target := gem()
	var light := bulb(Vector3(50, 0, 0))
	await check_light(target, 0.0)
	light.omni_range = 1000.0
	await until(func(): return target.get_light_level() > 0.49, 0.6)


func test_each_world_has_its_own_light():
	night(0.1)
	var view := SubViewport.new()
	view.own_world_3d = true
	add_child(view)
	night(0.2, view)
	var here := gem()
	var there := gem(Vector3.ZERO, view)
	var light := bulb(ABOVE)
	await check_light(here, 0.6)
	await check_light(there, 0.2)
	light.reparent(view)
	await check_light(here, 0.1)
	await check_light(there, 0.7)
	volume(Vector3.ZERO, {overrides_light = true}, view)
	await check_light(here, 0.1)
	await check_light(there, 0.0)


func test_far_lights_cost_no_rays():
	night()
	var target := gem()
	bulb(ABOVE).shadow_enabled = true
	await check_light(target, 0.5)
	await seconds(2.1)
	var rays: float = Performance.get_custom_monitor(RAYS)
	check_near(rays, 1.0, 0.01)
	for index in 200:
		bulb(Vector3(21 + index, 0, 0)).shadow_enabled = true
	await seconds(2.1)
	check_eq(Performance.get_custom_monitor(RAYS), rays)


func test_darkness_slows_detection_and_then_hides():
	var environment := night(0.5)
	var agent := fixed_guard(Vector3.ZERO, {detection_time = 100.0})
	var thief := player(Vector3(0, 0, -8))
	var full_rate: float = (await explain(agent, thief)).rate
	thief.get_node("Target").light_mode = Wary.LIGHT_SCENE
	check_near((await explain(agent, thief)).rate / full_rate, 0.5, 0.01)
	environment.ambient_light_energy = 0.04
	check_eq((await explain(agent, thief)).reason, "too_dark")
	thief.position.z = -1.2
	check_eq((await explain(agent, thief)).light, 0.25, "within reach")
	thief.position.z = -8
	agent.profile.darkness_threshold = 0.03
	check_eq((await explain(agent, thief)).reason, "visible")


func test_a_broken_light_sheds_nothing():
	allow_messages("finite")
	night(0.1)
	var target := gem()
	bulb(ABOVE, NAN)
	bulb(ABOVE).omni_range = 0.0
	bulb(ABOVE).omni_attenuation = NAN
	bulb(Vector3(1e30, 0, 0))
	await check_light(target, 0.1)
	bulb(Vector3.ZERO)
	await check_light(target, 0.6, "at the point itself")

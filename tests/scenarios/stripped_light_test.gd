extends "res://support/night.gd"
## Light on a dedicated server, whose export leaves placeholders for materials and textures.


func test_a_stripped_sky_counts_as_the_ambient_colour_and_says_so():
	var environment := night(0.2)
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = PlaceholderMaterial.new()
	expect_message(["Environment", "stripped its sky's material", "Keep"])
	await check_light(gem(), 0.2)
	await seconds(1.0)


func test_a_stripped_texture_counts_as_a_round_glow_and_says_so():
	var tint := CanvasModulate.new()
	tint.color = Color.BLACK
	var lamp := PointLight2D.new()
	lamp.texture = PlaceholderTexture2D.new()
	lamp.texture.size = Vector2(400, 400)
	lamp.position.x = 100
	var target := WaryTarget2D.new()
	target.light_mode = Wary.LIGHT_SCENE
	var body := Node2D.new()
	body.add_child(target)
	expect_message(["PlaceholderTexture2D", "round glow", "Keep"])
	for node in [tint, lamp, body]:
		add_child(node)
	target.get_light_level()
	await seconds(1.0)
	check_near(target.get_light_level(), 0.5, 0.05)

extends "res://support/models.gd"
## An agent's `flip_node`.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const LEFT := Vector2(-3, 0)
const RIGHT := Vector2(3, 0)


## An upright guard with an icon, and with art that has a sprite and a hit box to its right.
func dressed_guard() -> Node:
	var agent := stage.guard(Vector2.ZERO)
	var body := agent.get_parent()
	if not stage.is_flat:
		body.rotation.y = 0
		agent.rotation.y = -PI / 2
	agent.flip_node = dress(body)
	return agent


func dress(body: Node) -> Node:
	var art := part("Node", "Art", body)
	part("Sprite", "Sprite", art)
	part("Sprite", "Icon", body)
	var box := part("Area", "HitBox", art)
	var collider := part("CollisionShape", "Shape", box)
	collider.position = stage.at(Vector2(1, 0))
	collider.shape = stage.make("CircleShape" if stage.is_flat else "CapsuleShape")
	collider.shape.radius = 0.2 * (Stage.SCALE if stage.is_flat else 1.0)
	return art


func part(kind: String, title: String, parent: Node) -> Node:
	var made := stage.make(kind)
	made.name = title
	return stage.put(made, Vector2.ZERO, parent)


func go(agent: Node, point: Vector2) -> void:
	agent.move_to(stage.at(point))
	await agent.move_finished
	await ticks(1)


## How far to the right of its body the hit box is.
func reach(body: Node) -> float:
	return stage.plan(body.get_node("Art/HitBox/Shape").global_position - body.global_position).x


func test_only_that_node_is_mirrored_and_its_hit_box_works():
	await in_both(
		func():
			var agent := dressed_guard()
			var body := agent.get_parent()
			var upright = body.rotation
			await go(agent, LEFT)
			check_near(reach(body), -1.0, 0.001)
			check_eq([body.rotation, body.get_node("Art").scale.x], [upright, -1.0])
			check(not body.get_node("Icon").flip_h and not body.get_node("Art/Sprite").flip_h)
			var crates := [-1, 1].map(
				func(side):
					var centre := stage.where(agent) + Vector2(side, 0)
					return stage.crate(
						Rect2(centre - Vector2.ONE * 0.1, Vector2.ONE * 0.2), "CharacterBody"
					)
			)
			await ticks(4)
			check_eq(crates.map(body.get_node("Art/HitBox").overlaps_body), [true, false])
			crates.map(func(crate): crate.free())
			await go(agent, Vector2(stage.where(agent).x, 3))
			await go(agent, RIGHT)
			check_near(reach(body), 1.0, 0.001)
	)


func test_the_artists_transform_is_kept_also_in_a_copy():
	await in_both(
		func():
			for width in [2.0, -2.0]:
				var agent := dressed_guard()
				var art: Node = agent.flip_node
				art.scale *= 2
				art.scale.x = width
				art.position = stage.at(Vector2(0.5, 0))
				art.call("rotate" if stage.is_flat else "rotate_z", 0.3)
				var drawn = art.transform
				var ahead := reach(agent.get_parent())
				await go(agent, LEFT)
				check_near(reach(agent.get_parent()), -ahead, 0.001)
				var mirror = Vector2(-1, 1) if stage.is_flat else Vector3(-1, 1, 1)
				check(art.transform.is_equal_approx(drawn.scaled(mirror)))
				var copy := stage.put(agent.get_parent().duplicate(), Vector2(-3, 3))
				await ticks(3)
				check_near(reach(copy), -ahead, 0.001)
				await go(copy.get_node("Agent"), Vector2(0, 3))
				await go(agent, Vector2.ZERO)
				check(art.transform.is_equal_approx(drawn))
				check(copy.get_node("Art").transform.is_equal_approx(drawn))
				copy.free()
				agent.get_parent().free()
	)


func test_an_eye_under_it_changes_sides():
	await in_both(
		func():
			var agent := dressed_guard()
			var eye := stage.make("WaryPerception")
			eye.position = Vector2(10, 0) if stage.is_flat else Vector3(0.3, 1.5, 0)
			agent.flip_node.add_child(eye)
			await go(agent, LEFT)
			check(stage.plan(eye.get_eye_transform().origin).x < stage.where(agent).x - 0.25)
			var behind := stage.player(Vector2(4, 0))
			var ahead := stage.player(Vector2(-9, 0))
			await until(eye.can_see.bind(ahead), 1)
			check(not eye.can_see(behind))
	)


func test_art_that_is_drawn_facing_left():
	stage = Stage.new(true)
	add_child(stage)
	stage.bake()
	var agent := dressed_guard()
	agent.use_model_front = true
	await go(agent, LEFT)
	check_eq(agent.flip_node.scale.x, 1.0)
	await go(agent, RIGHT)
	check_eq(agent.flip_node.scale.x, -1.0)


func test_a_billboard_is_flipped_too():
	stage = Stage.new(false)
	add_child(stage)
	stage.bake()
	var agent := dressed_guard()
	var sprite: Sprite3D = agent.flip_node.get_node("Sprite")
	sprite.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	await go(agent, LEFT)
	check(sprite.flip_h)
	await go(agent, RIGHT)
	check(not sprite.flip_h)


func test_it_starts_and_loads_on_the_right_side():
	await in_both(
		func():
			var agent := dressed_guard()
			agent.call("rotate" if stage.is_flat else "rotate_y", PI)
			await ticks(3)
			check_near(reach(agent.get_parent()), -1.0, 0.001)
			var facing_left := Wary.save_state(stage)
			await go(agent, RIGHT)
			var facing_right := Wary.save_state(stage)
			for row in [[facing_left, -1.0], [facing_right, 1.0]]:
				check_eq(Wary.load_state(stage, row[0]), OK)
				await ticks(2)
				check_near(reach(agent.get_parent()), row[1], 0.001)
	)


func test_sprites_start_on_the_right_side_and_it_may_be_set_cleared_or_freed():
	await in_both(
		func():
			var agent := dressed_guard()
			var body := agent.get_parent()
			var art: Node = agent.flip_node
			var flips := func(): return [body.get_node("Icon").flip_h, art.scale.x]
			agent.flip_node = null
			agent.facing = Wary.FACING_FLIP
			agent.call("rotate" if stage.is_flat else "rotate_y", PI)
			for row in [
				[null, [true, 1.0]], [art, [false, -1.0]], [null, [true, 1.0]], [art, [false, -1.0]]
			]:
				agent.flip_node = row[0]
				await ticks(2)
				check_eq(flips.call(), row[1])
			art.free()
			await go(agent, RIGHT)
			await go(agent, LEFT)
			check(not body.get_node("Icon").flip_h)
	)


func test_a_ready_enemy_hands_it_to_its_agent():
	await in_both(
		func():
			var body := stage.character("WaryEnemy")
			if not stage.is_flat:
				body.rotation.y = 0
			body.flip_node = dress(body)
			stage.put(body, Vector2.ZERO)
			await go(body.get_agent(), LEFT)
			check_near(reach(body), -1.0, 0.001)
	)


func test_a_node_that_cannot_be_mirrored_is_reported():
	await in_both(
		func():
			var kind := "WaryAgent2D" if stage.is_flat else "WaryAgent3D"
			var choices := {
				"the body itself": func(agent): return agent.get_parent(),
				"turns with the agent": func(agent): return agent,
				"not under its body": func(_agent): return part("Node", "Rock", stage),
				"own collision shape": func(agent): return agent.get_parent().get_child(0),
			}
			for words in choices:
				expect_message([kind, "flip_node", words, "Put the art"])
				var agent := dressed_guard()
				agent.flip_node = choices[words].call(agent)
				await go(agent, LEFT)
				check(agent.flip_node.scale.x > 0 and agent.get_node("../Art/Sprite").flip_h)
				agent.get_parent().free()
			expect_message([kind, "facing is Upright", "Set facing to Flip"])
			var upright := dressed_guard()
			upright.facing = Wary.FACING_UPRIGHT
			await go(upright, LEFT)
			check_near(reach(upright.get_parent()), 1.0, 0.001)
	)

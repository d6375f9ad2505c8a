@tool
extends "res://support/levels.gd"
## The gizmos and the warnings of doors, ladders and lifts.


## A node of a kind, on a body whose one shape covers an area of the plan from `low` to `high`.
func embody(kind: String, area: Rect2, low: float, high: float) -> Node:
	var body: Node = stage.put(stage.make("AnimatableBody"), Vector2(1, 0))
	add_box(body, area, low, high)
	return stage.put(stage.make(kind), Vector2.ZERO, body)


func add_box(body: Node, area: Rect2, low: float, high: float) -> void:
	var collider: Node = stage.put(stage.make("CollisionShape"), area.get_center(), body)
	collider.shape = stage.make("RectangleShape" if stage.is_flat else "BoxShape")
	if stage.is_flat:
		collider.shape.size = stage.at(area.size)
	else:
		collider.shape.size = Vector3(area.size.x, high - low, area.size.y)
		collider.position.y = (low + high) / 2


## Its hinge is at (1, 0), and its leaf ends at (3, 0).
func open_door() -> Node:
	embody("WaryDoor", Rect2(0, -0.05, 2, 0.1), 0, 2.2)
	await open()
	return first("WaryDoor")


func add_lift() -> Node:
	return embody("WaryLift", Rect2(-1, -1, 2, 2), -0.2, 0)


func sketch_of(node: Node) -> RefCounted:
	return level.gizmos.sketches[node]


## The area of the plan that an outline covers.
func area_of(points: PackedVector3Array) -> Rect2:
	var area := Rect2(plan(points[0]), Vector2.ZERO)
	for point in points:
		area = area.expand(plan(point))
	return Rect2(area.position.snappedf(0.25), area.size.snappedf(0.25))


func arrow_tips(node: Node) -> Array:
	return sketch_of(node).arrows.map(func(arrow): return plan(arrow[0]).snappedf(0.25))


func test_a_door_shows_its_doorway_hinge_and_swing():
	await in_both(
		func():
			var door := await open_door()
			check_eq(area_of(sketch_of(door).fills[0][0]), Rect2(1, 0, 2, 0))
			check_near(plan(sketch_of(door).dots[0][0]), Vector2(1, 0), 0.01)
			# A positive angle is that of the body's own rotation.
			var tip := Vector2(1, 2 if stage.is_flat else -2)
			check_eq(arrow_tips(door), [tip, tip * Vector2(1, -1)])
			await edit(door, "two_way", false)
			check_eq(arrow_tips(door), [tip])
			await edit(door, "swing_angle", -180.0)
			check_eq(arrow_tips(door), [Vector2(-1, 0)])
			var dashed := func(): return sketch_of(door).lines.filter(func(line): return line[3])
			check_eq(dashed.call(), [])
			await select(door.get_parent())
			check_eq(area_of(dashed.call()[0][0]), Rect2(-1, 0, 2, 0))
	)


func test_a_door_shows_its_slide_and_follows_its_body():
	await in_both(
		func():
			var door := await open_door()
			await edit(door, "motion", Wary.DOOR_SLIDE)
			check_eq([arrow_tips(door), sketch_of(door).dots], [[Vector2.ZERO], []])
			await edit(door, "slide_offset", stage.at(Vector2(3, 0)))
			check_eq(arrow_tips(door), [Vector2(5, 0)])
			door.get_parent().rotation = PI / 2 if stage.is_flat else Vector3(0, -PI / 2, 0)
			await ticks(3)
			check_eq(arrow_tips(door), [Vector2(1, 4)])
			await edit(door, "motion", Wary.DOOR_MANUAL)
			check_eq(arrow_tips(door), [])
			check_eq(area_of(sketch_of(door).fills[0][0]), Rect2(1, 0, 0, 2))
	)


func test_a_locked_door_shows_a_padlock_and_its_key():
	await in_both(
		func():
			var door := await open_door()
			await select(door)
			check_eq([sketch_of(door).padlocks, sketch_of(door).labels], [[], []])
			await edit(door, "locked", true)
			check_near(plan(sketch_of(door).padlocks[0][0]), Vector2(2, 0), 0.01)
			check_eq(sketch_of(door).labels[0][2], "No key")
			await edit(door, "key", "brass")
			check_eq(sketch_of(door).labels[0][2], "Key: brass")
	)


func test_handles_drag_a_ladders_top_and_a_lifts_travel():
	for kind in [["WaryLadder", "top"], ["WaryLift", "travel"]]:
		await in_both(
			func():
				if kind[0] == "WaryLift":
					add_lift()
				else:
					stage.put(stage.make("WaryLadder"), Vector2(1, 0))
				await open()
				var node := first(kind[0])
				var before = node.get(kind[1])
				check_eq(handles(), [], "nothing is selected")
				await select(node)
				check_eq(sketch_of(node).labels[0][2], "2.0 s")
				var way = Vector2(32, -144) if stage.is_flat else Vector3(0, 4.5, 0)
				await drag_to(kind[1].capitalize(), Space.lift(stage.at(Vector2(1, 0)) + way))
				check_near(node.get(kind[1]), way, 0.001)
				check_near(sketch_of(node).dots[1][0], handles()[0].position, 0.001)
				await undo()
				check_eq(node.get(kind[1]), before)
		)


func test_a_lift_shows_the_floor_of_its_cabin_at_both_stops():
	await in_both(
		func():
			var body := add_lift().get_parent()
			add_box(body, Rect2(-1.1, -3.4, 2.2, 2.2), 2.4, 2.5)
			add_box(body, Rect2(1, -1, 0.1, 2), -1, 2.4)
			await open()
			var lift := first("WaryLift")
			var decks: Array = sketch_of(lift).fills.map(func(fill): return fill[0])
			check_eq(area_of(decks[0]), Rect2(0, -1, 2, 2))
			check(stage.is_flat or is_zero_approx(decks[0][0].y), "it is the shape's top")
			check_near(decks[1][0] - decks[0][0], Space.lift(lift.travel), 0.001)
			await edit(lift, "position", stage.at(Vector2(0.5, 0)))
			check_eq(area_of(sketch_of(lift).fills[0][0]), Rect2(0.5, -1, 2, 2))
	)


func test_a_door_or_a_lift_with_no_shape_warns_and_draws_nothing():
	for kind in ["WaryDoor", "WaryLift"]:
		await in_both(
			func():
				embody(kind, Rect2(0, -1, 2, 2), -0.2, 0)
				await open()
				var node := first(kind)
				await clears(node)
				await edit(first("CollisionShape"), "shape", null)
				await appears(node, "not a body with a collision shape")
				check_eq(sketch_of(node).lines, [])
				await undo()
				await clears(node)
		)


func test_a_door_warns_of_a_missing_animation():
	await in_both(
		func():
			var animations := AnimationPlayer.new()
			animations.add_animation_library(&"", AnimationLibrary.new())
			animations.get_animation_library(&"").add_animation(&"open", Animation.new())
			stage.add_child(animations)
			var door := await open_door()
			await edit(door, "motion", Wary.DOOR_ANIMATION)
			await clears(door)
			await comes_and_goes(door, 'has the animation "raise"', door, "animation", &"raise")
	)


func test_a_ladder_or_a_lift_warns_of_an_end_off_the_mesh():
	for kind in [
		["WaryLadder", "top", "Its top is at its foot", "of its top", "of its foot"],
		["WaryLift", "travel", "Its travel is zero", "its second stop", "its first stop"],
	]:
		await in_both(
			func():
				stage.bake(20.0)
				var is_lift: bool = kind[0] == "WaryLift"
				var made: Node = (
					add_lift() if is_lift else stage.put(stage.make(kind[0]), Vector2.ZERO)
				)
				made.set(kind[1], stage.at(Vector2(6, 0)))
				await open()
				await seconds(1.0)
				var node := first(kind[0])
				await clears(node)
				await comes_and_goes(node, kind[2], node, kind[1], stage.at(Vector2.ZERO))
				await comes_and_goes(node, kind[3], node, kind[1], stage.at(Vector2(30, 0)))
				var moved := node.get_parent() if is_lift else node
				await comes_and_goes(node, kind[4], moved, "position", stage.at(Vector2(-15, 0)))
		)

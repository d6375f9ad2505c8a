extends "res://support/courses.gd"
## A scenario about bodies on a side-on course. In 3D they walk a baked mesh, and in 2D go straight.

const Stage := preload("res://support/stage.gd")


## Bakes a 3D course with Godot's defaults. Whatever is built later is not in the mesh.
func finish(course: Node) -> void:
	if not course.is_flat:
		bake().reparent(course)
	await ticks(5)


## Plays a story on open ground that is seen from above, in both dimensions.
func from_above(story: Callable) -> void:
	for is_flat in [false, true]:
		var stage := Stage.new(is_flat)
		label = "2D" if is_flat else "3D"
		add_child(stage)
		await story.call(stage)
		stage.free()
		await ticks(10)


## A deck whose top is at `point`, and that carries what stands on it.
func deck(course: Node, point: Vector2, width := 2.0, kind := "AnimatableBody") -> Node:
	var body: Node = course.make(kind)
	var slab: Node = course.block(0, width, 0, 0.2)
	var collider := slab.get_child(0)
	slab.remove_child(collider)
	slab.free()
	collider.position = course.at(Vector2(0, -0.1))
	body.add_child(collider)
	return course.put(body, point)


## Gives a guard's body one shape, 0.7 m wide and 1.8 m high.
func reshape(course: Node, agent: Node, kind: String) -> void:
	var collider := agent.get_parent().get_child(0)
	if kind == "box":
		collider.shape = course.make("RectangleShape" if course.is_flat else "BoxShape")
		var size := Vector2(0.7, 1.8) * Stage.SCALE
		collider.shape.size = size if course.is_flat else Vector3(0.7, 1.8, 0.7)


## A guard on a body of any class. Only a physics body gets a shape.
func guard_on(course: Node, kind: String, point: Vector2, settings := {}) -> Node:
	var body: Node = course.make(kind)
	if kind != "Node":
		var model: Node = course.character()
		var collider := model.get_child(0)
		model.remove_child(collider)
		model.free()
		body.add_child(collider)
		body.collision_layer = CHARACTERS
	var agent: Node = course.make("WaryAgent")
	agent.name = "Agent"
	agent.profile = profile(settings)
	body.add_child(agent)
	body.name = "Guard"
	course.put(body, point)
	return agent

extends "res://runner/scenario.gd"
## A scenario that saves one level and loads into another, in both dimensions.

const Stage := preload("res://support/stage.gd")

var label := ""
var stage: Stage


func check(condition, message := "") -> void:
	super(condition, "%s: %s" % [label, message])


func both(story: Callable) -> void:
	for is_flat in [false, true]:
		label = "2D" if is_flat else "3D"
		await restart(is_flat)
		await story.call()
	stage.free()


## Replaces the level with an empty one, as a new run of the game would.
func restart(is_flat := stage.is_flat) -> void:
	if stage:
		stage.free()
		await ticks(10)
	stage = Stage.new(is_flat)
	stage.name = "Level"
	add_child(stage)


## A ready enemy that is not in the tree yet.
func enemy(max_health := 100.0, title := "Enemy") -> Node:
	var body := stage.character("WaryEnemy")
	var health := WaryHealth.new()
	body.name = title
	health.name = "Health"
	health.max_health = max_health
	body.add_child(health)
	return body


## Packs a node and all under it. With a title the scene has a file.
func pack(node: Node, title := "") -> PackedScene:
	for part in node.find_children("*", "", true, false):
		part.owner = node
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	if title:
		scene.take_over_path("res://%s_%s.tscn" % [title, label])
	return scene


## Adds a node as games do, which leaves its name to Godot if a sibling has it.
func spawn(node: Node, point: Vector2, parent: Node = stage) -> Node:
	node.position = stage.at(point)
	parent.add_child(node)
	return node


## Adds a node as if it were part of the level's scene.
func place(node: Node, point: Vector2, parent: Node = stage) -> Node:
	spawn(node, point, parent).owner = stage
	return node


func where(body: Node) -> Vector2:
	return stage.plan(body.global_position)


func healths(enemies: Array) -> Array:
	return enemies.map(func(body): return body.get_health().health)


## Gives a body a blackboard whose plan has these keys, in RON.
func give_keys(body: Node, keys: String) -> WaryBlackboard:
	var blackboard := WaryBlackboard.new()
	blackboard.name = "Keys"
	blackboard.plan = WaryBlackboardPlan.from_ron("(keys: [%s])" % keys)
	body.add_child(blackboard)
	return blackboard

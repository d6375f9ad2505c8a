@tool
extends "res://runner/editor_test.gd"
## The base of the tests of the level's tools. Each story is played in 3D and then in 2D.

const Stage := preload("res://support/stage.gd")
const Course := preload("res://support/course.gd")
const Lens := preload("res://addons/wary/editor/level/lens.gd")
const Space := preload("res://addons/wary/editor/level/space.gd")

var stage
var scene: Node
var level:
	get:
		return tool("level")

var _dock: Tree


## `story` builds on `stage`, and then calls `open()`.
func in_both(story: Callable, kind: GDScript = Stage) -> void:
	for is_flat in [false, true]:
		stage = kind.new(is_flat)
		add_child(stage)
		await story.call()
		EditorInterface.close_scene()
		stage.free()
		await ticks(3)


## Saves what is on the stage as a scene, and opens that.
func open() -> void:
	# With no renderer, saving makes no thumbnail.
	allow_messages('"t" is null')
	var root: Node = stage.make("Node")
	root.name = "Level"
	for child in stage.get_children():
		child.reparent(root, false)
	for node in root.find_children("*", "", true, false):
		if node.name.begins_with("@"):
			node.name = node.get_class()
		node.owner = root
	var packed := PackedScene.new()
	packed.pack(root)
	root.free()
	# A path that was used before would bring back that scene's cached resources.
	var path := SCRATCH.path_join("level_%d.tscn" % Engine.get_process_frames())
	ResourceSaver.save(packed, path)
	EditorInterface.open_scene_from_path(path)
	EditorInterface.set_main_screen_editor("2D" if stage.is_flat else "3D")
	await ticks(2)
	EditorInterface.get_selection().clear()
	await ticks(3)
	scene = EditorInterface.get_edited_scene_root()


## The scene's first node of a class, such as "WaryAgent".
func first(kind: String) -> Node:
	return scene.find_children("*", kind + ("2D" if stage.is_flat else "3D"))[0]


func select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	await ticks(3)


## Sets a property as the inspector does.
func edit(object: Object, property: String, value) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Set " + property, UndoRedo.MERGE_DISABLE, object)
	history.add_do_property(object, property, value)
	history.add_undo_property(object, property, object.get(property))
	history.commit_action()
	await ticks(3)


## A point of the tools' space, on the plan.
func plan(point: Vector3) -> Vector2:
	return stage.plan(Space.lower(point, scene))


func handles() -> Array:
	return level.list_sketches().reduce(func(all, sketch): return all + Array(sketch.handles), [])


## Drags a handle with the mouse to a point of the plan, at the handle's own height.
func drag(title: String, to: Vector2, release := MOUSE_BUTTON_LEFT) -> void:
	var end := Space.lift(stage.at(to))
	for handle in [] if stage.is_flat else _handles_named(title).slice(0, 1):
		end.y = handle.position.y
	await drag_to(title, end, release)


## Drags a handle with the mouse to a point of the tools' space.
func drag_to(title: String, end: Vector3, release := MOUSE_BUTTON_LEFT) -> void:
	var found := _handles_named(title)
	check(found, "there is a handle for " + title)
	if not found:
		return
	var camera: Camera3D = null if stage.is_flat else _camera_above()
	var from: Vector3 = found[0].position
	_send(camera, from, MOUSE_BUTTON_LEFT, true)
	for share in [0.5, 1.0]:
		_send(camera, from.lerp(end, share))
		await ticks(2)
		camera = _camera_above() if camera else null
	_send(camera, end, release, release != MOUSE_BUTTON_LEFT)
	await ticks(3)


## The warning beside a node in the scene dock.
func shown(node: Node) -> String:
	var item := _scene_dock().get_root()
	while item and item.get_metadata(0) != node.get_path():
		item = item.get_next_in_tree()
	var words := ""
	for index in item.get_button_count(0) if item else 0:
		words += item.get_button_tooltip_text(0, index)
	return " ".join(words.replace("\n", " ").split(" ", false))


func appears(node: Node, words: String) -> void:
	await until(func(): return words in shown(node), 2.0)
	check(words in shown(node), '"%s" is in "%s"' % [words, shown(node)])


func clears(node: Node) -> void:
	await until(func(): return "warning" not in shown(node), 2.0)
	check("warning" not in shown(node), shown(node))


func comes_and_goes(node: Node, words: String, object: Object, property: String, value) -> void:
	await edit(object, property, value)
	await appears(node, words)
	await undo()
	await clears(node)


# Searching the editor's nodes takes too long to do in every tick.
func _scene_dock() -> Tree:
	if not _dock:
		var dock := get_tree().root.find_children("*", "SceneTreeDock", true, false)[0]
		var editors := dock.find_children("*", "SceneTreeEditor", true, false)
		var editor: Node = editors.filter(func(it): return it.get_window() == get_tree().root)[0]
		_dock = editor.find_children("*", "Tree", true, false)[0]
	return _dock


func _handles_named(title: String) -> Array:
	return handles().filter(func(handle): return handle.title == title)


func _camera_above() -> Camera3D:
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	camera.look_at_from_position(Vector3(0, 14, 5), Vector3.ZERO)
	return camera


func _send(camera: Camera3D, at: Vector3, button := MOUSE_BUTTON_NONE, is_down := false) -> void:
	var event: InputEventMouse = InputEventMouseMotion.new()
	if button:
		event = InputEventMouseButton.new()
		event.button_index = button
		event.pressed = is_down
	event.position = Lens.new(camera).project(at)
	if camera:
		check(plugin()._forward_3d_gui_input(camera, event), "the tool takes the event")
	else:
		check(plugin()._forward_canvas_gui_input(event), "the tool takes the event")

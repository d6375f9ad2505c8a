@tool
extends "res://support/levels.gd"
## A ready enemy's model in the inspector and the scene dock.


func open_enemy() -> Node:
	stage.bake(20.0)
	var body: Node = stage.put(stage.character("WaryEnemy"), Vector2.ZERO)
	var library := AnimationLibrary.new()
	for title in [&"Idle_Loop", &"Armature|Run", &"dance", &"RESET"]:
		library.add_animation(title, Animation.new())
	var model := AnimationPlayer.new()
	model.add_animation_library(&"", library)
	body.add_child(model)
	body.animation_map = WaryAnimationMap.new()
	await open()
	return first("WaryEnemy")


func picker_of(slot: String) -> EditorProperty:
	for row in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		if row.get_script() and row.get_edited_property() == slot:
			return row
	return null


func test_a_slot_offers_the_models_names_and_shows_the_one_that_fits():
	await in_both(
		func():
			var enemy := await open_enemy()
			await select(enemy)
			EditorInterface.inspect_object(enemy.animation_map, "", true)
			await ticks(3)
			check_eq(picker_of("run").text.placeholder_text, "Armature|Run")
			check_eq(picker_of("death").text.placeholder_text, "")
			picker_of("idle").button.about_to_popup.emit()
			var menu: PopupMenu = picker_of("idle").button.get_popup()
			var entries := range(menu.item_count).map(menu.get_item_text)
			check_eq(entries, ["Animations", "Armature|Run", "dance", "Idle_Loop", "Other", "none"])
			menu.index_pressed.emit(entries.find("dance"))
			await ticks(3)
			check_eq(enemy.animation_map.idle, &"dance")
			await undo()
			check_eq(enemy.get_animation_for(&"idle"), &"Idle_Loop")
			check(not enemy.find_children("*", "AnimationPlayer")[0].is_playing())
	)


func test_warnings():
	await in_both(
		func():
			var enemy := await open_enemy()
			await comes_and_goes(enemy, 'run is "Dash"', enemy.animation_map, "run", &"Dash")
			var collider := enemy.get_child(0)
			await comes_and_goes(enemy, "plays no animations", enemy, "animation_node", collider)
			await comes_and_goes(enemy, "flip_node is the body itself", enemy, "flip_node", enemy)
	)

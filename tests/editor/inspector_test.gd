@tool
extends "res://support/levels.gd"

const TREE := """(
	plan: (keys: [(name: "ammo", value_type: Int), (name: "rally", value_type: Position)]),
	root: Sequence(children: [
		MoveTo(), SetKey(key: "ammo", value: 1), Expression(expression: "true"),
		RunQuery(query: (generator: RingGenerator())),
	]),
)"""
const SCRIPT := """extends Node
@export_custom(PROPERTY_HINT_NONE, "wary_key:position") var goal: StringName
@export_custom(PROPERTY_HINT_NONE, "wary_noise") var noise: String
"""


func _exit_tree():
	for document in tool("tree").panel.documents.duplicate():
		tool("tree").panel.close(document)


## The menu of the inspector's picker for a property.
func menu_of(object: Object, property: String) -> PopupMenu:
	EditorInterface.inspect_object(object, "", true)
	await ticks(3)
	for row in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		if row.get_script() and row.get_edited_property() == property:
			row.button.about_to_popup.emit()
			return row.button.get_popup()
	check(false, "%s has a picker for %s" % [object, property])
	return null


func names_in(menu: PopupMenu) -> Array:
	var names := []
	for index in menu.item_count:
		if menu.get_item_submenu_node(index):
			names += names_in(menu.get_item_submenu_node(index))
		elif not menu.is_item_separator(index):
			names.append(menu.get_item_text(index))
	return names


func choose(menu: PopupMenu, text: String) -> void:
	var index := range(menu.item_count).map(menu.get_item_text).find(text)
	check(index >= 0, text + " is offered")
	menu.index_pressed.emit(index)
	await ticks(3)


func test_key_fields_offer_what_fits():
	var tree: WaryTree = load(write("tree.ron", TREE))
	EditorInterface.edit_resource(tree)
	var move: WaryMoveTo = tree.root.children[0]
	var names := names_in(await menu_of(move, "key"))
	for key in ["rally", "destination", "home_location", "target_actor"]:
		check(key in names, key)
	for key in ["ammo", "has_los", "profile/sight_range"]:
		check(key not in names, key)
	names = names_in(await menu_of(move, "speed_key"))
	check("ammo" in names and "profile/combat_speed" in names, str(names))
	check("rally" not in names and "profile/can_fly" not in names)
	names = names_in(await menu_of(tree.root.children[1], "key"))
	check("home_location" in names and "has_los" not in names, "only what can be written")
	await choose(await menu_of(move, "key"), "rally")
	check_eq(move.key, &"rally")
	await undo()
	check_eq(move.key, &"target_location")
	await choose(await menu_of(tree.root.children[2], "keys"), "ammo")
	check_eq(tree.root.children[2].keys, ["ammo"])


func test_every_key_field_has_a_picker():
	for type in ClassDB.get_inheriters_from_class("Resource"):
		for property in ClassDB.class_get_property_list(type, true) if "Wary" in type else []:
			if property.name in ["key", "keys"] or "_key" in property.name:
				# A door's keys are not a blackboard's.
				if type != "WaryBlackboardPlan" and property.name != "door_keys":
					await menu_of(ClassDB.instantiate(type), property.name)
	check(true)


func test_a_scripts_own_variables_get_pickers():
	await in_both(
		func():
			var body: Node = stage.guard(Vector2.ZERO).get_parent()
			var runner := WaryTreeRunner.new()
			runner.tree = load(write("tree%s.ron" % stage.is_flat, TREE))
			body.add_child(runner)
			body.set_script(load(write("own%s.gd" % stage.is_flat, SCRIPT)))
			await open()
			body = first("CharacterBody")
			var menu := await menu_of(body, "goal")
			check("ammo" not in names_in(menu))
			await choose(menu, "rally")
			await choose(await menu_of(body, "noise"), "gunshot")
			check_eq([body.goal, body.noise], [&"rally", "gunshot"])
			await undo()
			check_eq(body.noise, "")
	)


func test_a_ready_profile_is_assigned_as_a_copy():
	await in_both(
		func():
			stage.guard(Vector2.ZERO).profile = null
			await open()
			var agent := first("WaryAgent")
			var names := names_in(await menu_of(agent, "profile"))
			check_eq(
				names, ["Guard", "Sentry", "Camera", "Hound", "Minion", "Civilian", "Companion"]
			)
			for chosen in names:
				await choose(await menu_of(agent, "profile"), chosen)
				var ready := load("res://addons/wary/profiles/%s.ron" % chosen.to_lower())
				check_eq(agent.profile.resource_name, chosen)
				agent.profile.resource_name = ""
				check_eq(agent.profile.to_ron(), ready.to_ron())
				check(agent.profile.resource_path.is_empty())
				check(not ready.combat_tree or agent.profile.combat_tree != ready.combat_tree)
				await undo()
				check_eq(agent.profile, null)
	)


func test_a_home_that_is_not_set_shows_as_a_switch():
	await in_both(
		func():
			stage.guard(Vector2(3, 1))
			await open()
			var agent := first("WaryAgent")
			EditorInterface.inspect_object(agent, "", true)
			await ticks(3)
			var rows := EditorInterface.get_inspector().find_children(
				"*", "EditorProperty", true, false
			)
			rows = rows.filter(func(it): return it.get_edited_property() == &"home_location")
			var row: Node = rows[0]
			check(row.switch.button_pressed and not row.place.visible)
			row.switch.button_pressed = false
			await ticks(3)
			check(row.place.visible)
			check_eq(agent.home_location, stage.at(Vector2(3, 1)))
			await undo()
			check(row.switch.button_pressed and not row.place.visible)
			await redo()
			row.place.find_children("*", "EditorSpinSlider", true, false)[0].value = 7
			await ticks(3)
			check_eq(agent.home_location.x, 7)
			row.switch.button_pressed = true
			await ticks(3)
			check(not agent.home_location.is_finite() and not row.place.visible)
	)


func test_tag_fields_offer_the_scenes_tags():
	await in_both(
		func():
			stage.put(stage.make("WarySmartObject"), Vector2.ZERO).tags = ["seat", "bed", ""]
			stage.put(stage.make("WarySmartObject"), Vector2.ZERO).tags = ["seat"]
			stage.guard(Vector2.ZERO, {activities = ["seat"]})
			await open()
			var entry := WaryRoutineEntry.new()
			check_eq(names_in(await menu_of(entry, "activity")), ["bed", "seat"])
			await choose(await menu_of(entry, "activity"), "bed")
			check_eq(entry.activity, &"bed")
			var profile: WaryProfile = first("WaryAgent").profile
			check_eq(names_in(await menu_of(profile, "activities")), ["bed"])
			await choose(await menu_of(profile, "activities"), "bed")
			check_eq(Array(profile.activities), ["seat", "bed"])
			await undo()
			check_eq(Array(profile.activities), ["seat"])
			var find := WaryFindObject.new()
			await choose(await menu_of(find, "tags"), "hiding_place")
			check_eq(find.tags, ["hiding_place"])
	)

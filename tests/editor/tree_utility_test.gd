@tool
extends "res://support/tree_editing.gd"
## Utility choice and smart objects' tasks in the tree editor.


func test_rows_summarise_scores_and_objects():
	var cases := {
		'Score(key: "alert_level", curve: [[0, 0], [0.6, 0.1], [1, 1]], child: Stay())':
		"alert_level  ·  curve of 3 points",
		'Score(key: "alert_level", minimum: 0.5, maximum: 0, weight: 2, child: Stay())':
		"alert_level  ·  minimum 0.5  ·  maximum 0  ·  weight 2",
		'FindObject(tags: ["stove", "well"], distance: 8)': "[stove, well]  ·  distance 8 m",
		"ClaimObject()": "object",
		"UseObject(speed: 3)": "object  ·  speed 3 m/s",
	}
	await open_root("UtilitySelector(children: [%s])" % ", ".join(cases.keys()))
	check_eq(panel.outline._settings["root"], "hysteresis 0.1")
	for index in cases.size():
		check_eq(panel.outline._settings["root/%d" % index], cases.values()[index])


func test_a_utility_tree_is_built_and_saved():
	var tree := await open_root("Sequence(children: [Stay()])")
	await select("root/0")
	await command(["Replace With", "Task", "Find Object"])
	await edit(inspected(), "tags", ["stove"])
	await add("Claim Object")
	await add("Use Object")
	await select("root")
	await command(["Wrap In", "Decorator", "Score"])
	await edit(inspected(), "key", &"alert_level")
	await select("root")
	await command(["Wrap In", "Composite", "Utility Selector"])
	var tasks := 'FindObject(tags: ["stove"]), ClaimObject(), UseObject()'
	var score := 'Score(key: "alert_level", child: Sequence(children: [%s]))' % tasks
	check_root("UtilitySelector(children: [%s])" % score)
	check_eq(panel.problems, {})
	panel.save()
	check_eq(reread(tree.resource_path).to_ron(), tree.to_ron())


func test_a_scores_curve_is_edited_and_saved():
	var tree := await open_root('UtilitySelector(children: [Score(key: "has_los", child: Stay())])')
	var curve := Curve.new()
	curve.add_point(Vector2.ZERO)
	await edit(tree.root.children[0], "curve", curve)
	check_eq(panel.outline._settings["root/0"], "has_los  ·  curve of 1 point")
	panel.save()
	await ticks(2)
	check(not is_marked())
	# The curve editor calls methods, and sets no property.
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Add Curve Point", UndoRedo.MERGE_DISABLE, curve)
	history.add_do_method(curve, &"add_point", Vector2(1, 0.5), 2.0)
	history.add_undo_method(curve, &"remove_point", 1)
	history.commit_action()
	await ticks(3)
	check(is_marked())
	check_eq(panel.outline._settings["root/0"], "has_los  ·  curve of 2 points")
	panel.save()
	var saved: Curve = reread(tree.resource_path).root.children[0].curve
	check_eq([saved.get_point_position(1), saved.get_point_left_tangent(1)], [Vector2(1, 0.5), 2.0])
	await undo()
	check_eq(curve.point_count, 1)
	check(is_marked())

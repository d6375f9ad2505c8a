@tool
extends "res://support/levels.gd"
## The gizmos and warnings of zones, disguises and followers.

const KnowledgeView := preload("res://addons/wary/editor/debugger/knowledge_view.gd")
const LeaderSketch := preload("res://addons/wary/editor/level/leader_sketch.gd")
const ZoneText := preload("res://addons/wary/debug/zone_text.gd")


func _span(node: Node) -> Rect2:
	var points := []
	for line in level.gizmos.sketches[node].lines:
		points.append_array(Array(line[0]).map(plan))
	return points.reduce(func(box, it): return box.expand(it), Rect2(points[0], Vector2.ZERO))


func _look(zone: Node) -> Array:
	var sketch = level.gizmos.sketches[zone]
	return [Color(sketch.lines[0][1], 1.0), sketch.captions[0][2]]


func test_a_box_has_handles_and_shows_its_rules():
	await in_both(_box)


func _box():
	stage.put(stage.make("WaryZone"), Vector2.ZERO).allowed_disguises = ["cook", "waiter"]
	await open()
	var zone := first("WaryZone")
	var size: Vector2 = stage.plan(zone.size)
	check_eq([_span(zone).size, handles()], [size, []])
	check_eq(_look(zone), [ZoneText.HOSTILE, "Zone: hostile, allows cook, waiter"])
	await select(zone)
	await drag("Size", Vector2(-3, 0))
	check_eq([stage.plan(zone.size).x, _span(zone).size.x], [6.0, 6.0])
	await undo()
	check_eq(stage.plan(zone.size), size)
	await edit(zone, "kind", Wary.ZONE_TRESPASSING)
	check_eq(_look(zone), [ZoneText.TRESPASSING, "Zone: trespassing, allows cook, waiter"])
	await edit(zone, "kind", Wary.ZONE_PUBLIC)
	await edit(zone, "enabled", false)
	check_eq(_look(zone), [ZoneText.PUBLIC, "Zone: public, disabled"])
	check(level.gizmos.sketches[zone].lines[0][1].a < 0.7)


func test_collision_shapes_are_drawn_in_place_of_the_box():
	for holder in ["zone", "child", "parent"]:
		await in_both(_shaped.bind(holder))


func _shaped(holder: String):
	var made: Node = stage.make("WaryZone")
	var area: Node = stage.crate(Rect2(-1, -1, 2, 2), "Area")
	if holder == "parent":
		area.add_child(made)
	else:
		stage.put(made, Vector2.ZERO)
		(area if holder == "child" else area.get_child(0)).reparent(made)
	await open()
	var zone := first("WaryZone")
	await select(zone)
	check_eq([_span(zone), handles()], [Rect2(-1, -1, 2, 2), []], holder)
	first("CollisionShape").position += stage.at(Vector2(3, 0))
	await ticks(3)
	check_eq(_span(zone), Rect2(2, -1, 2, 2), holder)


func test_warnings_follow_edits_of_other_nodes():
	await in_both(_warnings)


func _warnings():
	stage.put(stage.make("WaryZone"), Vector2.ZERO).allowed_disguises = ["cook"]
	stage.player(Vector2.ZERO).get_child(1).disguise = &"cook"
	await open()
	var zone := first("WaryZone")
	var target := first("WaryTarget")
	await clears(target)
	await comes_and_goes(zone, "no size", zone, "size", zone.size * 0)
	var words := "zone or profile names its disguise"
	await comes_and_goes(target, words, target, "disguise", &"cock")
	await comes_and_goes(target, words, zone, "allowed_disguises", PackedStringArray())


func test_the_indicator_has_a_preview_and_warns_of_a_wrong_target():
	await in_both(_indicator)


func _indicator():
	stage.player(Vector2.ZERO).get_child(1).disguise = &"cook"
	stage.put(stage.make("Marker"), Vector2.ZERO)
	stage.add_child(WaryStatusIndicator.new())
	await open()
	var indicator: Control = scene.get_child(-1)
	check(indicator.size.x > 100 and indicator.get_child_count(true) == 0)
	await comes_and_goes(indicator, "has no WaryTarget", indicator, "target", first("Marker"))
	await edit(indicator, "target", first("CharacterBody"))
	check_eq([indicator.get_status_text(), indicator.get_disguise_text()], ["Unnoticed", "cook"])


func test_a_follower_points_to_its_leader():
	for kind in ["WaryAgent", "WaryEnemy"]:
		await in_both(_follower.bind(kind))


func _follower(kind: String):
	var leader: Node = stage.player(Vector2(5, 2))
	if kind == "WaryAgent":
		stage.guard(Vector2.ZERO).leader = leader
	else:
		stage.put(stage.make(kind), Vector2.ZERO).leader = leader
	await open()
	var follower := first(kind)
	var ends := func():
		var lines: Array = level.gizmos.sketches[follower].lines
		lines = lines.filter(func(line): return line[1] == LeaderSketch.LEADER)
		return lines.map(func(line): return plan(line[0][1]))
	check_eq(ends.call(), [Vector2(5, 2)], kind)
	scene.get_node("Player").position = stage.at(Vector2(1, 4))
	await ticks(3)
	check_eq(ends.call(), [Vector2(1, 4)], kind)
	await edit(follower, "leader", null)
	check_eq(ends.call(), [], kind)


func test_the_debugger_has_sections_for_opinions_and_crimes_only_if_there_are_any():
	var view := KnowledgeView.new()
	add_child(view)
	view.show_snapshot({opinions = [["Player", "minds"]], crimes = [["Theft", "saw it"]]})
	var sections := [view.opinions, view.crimes]
	check_eq(sections.map(func(it): return it.get_child(0).get_text(1)), ["minds", "saw it"])
	check(view.opinions.visible and view.crimes.visible)
	view.show_snapshot({})
	check(not view.opinions.visible and not view.crimes.visible)


func test_the_palette_has_the_civilians_nodes_with_icons():
	var kinds: Array = tool("tree").panel.palette.get_kinds()
	for title in ["TellGuard", "Escape", "Cower", "IsPanicking"]:
		var found := kinds.filter(func(kind): return kind.title.replace(" ", "") == title)
		check(
			found and found[0].get_icon().resource_path.ends_with(title.to_snake_case() + ".svg"),
			title
		)

@tool
extends "res://support/editing.gd"

const BREAK := """(
	states: [
		(name: "nap", parent: "idle"), (name: "asleep", parent: "nap"), (name: "combat"),
		(name: "idle_a", parent: "idle"),
	],
	transitions: [
		(from: ["idle", "nap"], to: "asleep", event: "yawn"),
		(from: ["combat", "idle_a"], to: "nap", event: "tea"),
		(from: ["idle"], to: "id", event: "dangling"),
	],
	layout: {"nap": (x: 5, y: 300), "idle_a": (x: 5, y: 600)},
)"""
const USES := """Sequence(services: [LowHealth(key: "ammo")], children: [
	SetKey(key: "ammo", value_key: "ammo"), SetKey(key: "ammo_left", value: "'ammo'"),
	Expression(expression: "ammo > 0 and ammo_left != 'ammo' and agent.ammo", keys: ["ammo"]),
	SendEvent(event: "low", data_key: "ammo"),
	Subtree(tree: (root: Wait(duration_key: "ammo"))),
	Subtree(tree: (root: Wait(duration_key: "n")), bindings: {"n": "ammo"}),
	Subtree(tree: (root: Wait(duration_key: "ammo" )), parameters: {"ammo" : 1}),
])"""


func _ready():
	panel = tool("chart").panel


func test_a_state_renamed_in_the_inspector_is_followed_in_one_step():
	var chart := await open(write("break.ron", BREAK))
	var before: String = chart.to_ron()
	var field := await _start_typing(chart.states[0])
	# On its way the name is empty, one that a transition dangles to, one of the eight and another's.
	await hit(KEY_BACKSPACE)
	check_eq(field.problem.text, "A state needs a name.")
	await type("idle_a")
	check("is taken" in field.problem.text and field.problem.is_visible_in_tree())
	await type("way")
	await hit(KEY_ENTER)
	check_eq(chart.to_ron(), before.replace('"nap"', '"idle_away"'))
	check("idle_away" in panel.graph.nodes)
	await check_history(chart, [before, chart.to_ron()])


func test_a_name_that_will_not_do_changes_nothing():
	var chart := await open(write("break.ron", BREAK))
	var before: String = chart.to_ron()
	for typed in ["asleep", "patrol", "rest", " "]:
		var field := await _start_typing(chart.states[0])
		await type(typed)
		await hit(KEY_ENTER)
		check_eq(field.text.text, "nap")
	var field := await _start_typing(chart.states[0])
	await type("doze")
	await hit(KEY_ESCAPE)
	# As the revert button does.
	field.emit_changed("name", &"")
	check_eq(chart.to_ron(), before)


func test_a_typed_name_is_taken_on_leaving_the_field_or_saving():
	var chart := await open(write("break.ron", BREAK))
	await _start_typing(chart.states[0])
	await type("doze")
	panel.graph.grab_focus()
	check_eq(chart.transitions[1].to, &"doze")
	await _start_typing(chart.states[0])
	await type('[b]"%s')
	await hit(KEY_S, KEY_MASK_CTRL)
	check_eq(reread(chart.resource_path).transitions[1].to, &'[b]"%s')


func test_one_of_the_eight_keeps_its_transitions():
	var chart := await open(write("break.ron", BREAK))
	await _rename(chart.states[2], "searching")
	check_eq([chart.states[2].name, str(chart.transitions[1].from[0])], [&"searching", "combat"])


func test_a_renamed_key_offers_to_update_its_uses():
	var text := '(plan: (keys: [(name: "ammo")]), root: %s)' % USES
	var tree := await open(write("tree.ron", text))
	var texts := [tree.to_ron()]
	await _rename(tree.plan.keys[0], "shots")
	texts.append(tree.to_ron())
	check("8 in res://scratch/tree.ron" in _dialog().dialog_text, _dialog().dialog_text)
	await _confirm()
	for end in ['"ammo")', '"ammo",', '"ammo"]', '"ammo"}', '"ammo >']:
		text = text.replace(end, end.replace("ammo", "shots"))
	check_eq(tree.to_ron(), WaryTree.from_ron(text).to_ron())
	await check_history(tree, texts + [tree.to_ron()])


func test_the_offer_can_be_declined_and_is_not_made_for_an_unused_key():
	var keys := '[(name: "ammo"), (name: "spare")]'
	var tree := await open(write("tree.ron", "(plan: (keys: %s), root: %s)" % [keys, USES]))
	await _rename(tree.plan.keys[1], "ammo")
	await _rename(tree.plan.keys[1], "unused")
	check(not is_instance_valid(tool("inspector").renames.dialog))
	await _rename(tree.plan.keys[0], "shots")
	_dialog().get_cancel_button().pressed.emit()
	await ticks(3)
	check_eq([tree.plan.keys[0].name, tree.root.children[0].key], [&"shots", &"ammo"])


func test_a_plans_file_updates_the_closed_files_that_use_it():
	var plan: Resource = load(write("plan.ron", '(keys: [(name: "ammo")])'))
	var wait := 'Wait(duration_key: "ammo")'
	var shared := write("shared.ron", "(root: %s)" % wait)
	var root := 'Sequence(children: [%s, Subtree(tree: "shared.ron")])' % wait
	var user := write("user.ron", '(plan: "plan.ron", root: %s)' % root)
	var caller := write("caller.ron", '(root: Subtree(tree: "user.ron", parameters: {"ammo": 2}))')
	var transition := '(to: "patrol", event: "found", data_key: "ammo")'
	var states := '[(name: "idle", tree: "user.ron")]'
	var chart := write("chart.ron", "(states: %s, transitions: [%s])" % [states, transition])
	var binary := SCRATCH + "/user.tres"
	ResourceSaver.save(WaryTree.from_ron('(plan: "scratch/plan.ron", root: %s)' % wait), binary)
	await _rename(plan.keys[0], "shots")
	await _confirm()
	await save()
	check_eq(reread(user).root.children[0].duration_key, &"shots")
	check_eq(reread(binary).root.duration_key, &"shots")
	check_eq(reread(user).root.children[1].bindings, {"ammo": "shots"})
	check_eq(reread(shared).root.duration_key, &"ammo")
	check_eq(reread(caller).root.parameters, {"shots": 2})
	check_eq(reread(chart).transitions[0].data_key, &"shots")


func test_a_blackboard_in_the_open_scene_follows_its_plan():
	var plan: Resource = load(write("plan.ron", '(keys: [(name: "ammo")])'))
	var body := Node.new()
	body.name = "Body"
	for part in [WaryBlackboard.new(), WaryTreeRunner.new()]:
		body.add_child(part, true)
		part.owner = body
	body.get_child(0).plan = plan
	body.get_child(0).initial_values = {"ammo": 3}
	body.get_child(1).tree = WaryTree.from_ron('(root: Wait(duration_key: "ammo"))')
	var scene := PackedScene.new()
	scene.pack(body)
	body.free()
	ResourceSaver.save(scene, SCRATCH + "/body.tscn")
	EditorInterface.open_scene_from_path(SCRATCH + "/body.tscn")
	await ticks(5)
	body = EditorInterface.get_edited_scene_root()
	await _rename(plan.keys[0], "shots")
	await _confirm()
	check_eq(body.get_child(0).initial_values, {"shots": 3})
	check_eq(body.get_child(1).tree.root.duration_key, &"shots")
	await undo()
	check_eq(body.get_child(0).initial_values, {"ammo": 3})


func _start_typing(part: Resource) -> EditorProperty:
	var field := await field_of(part, "name")
	field.text.edit()
	field.text.select_all()
	return field


func _rename(part: Resource, to: String):
	await _start_typing(part)
	await type(to)
	await hit(KEY_ENTER)


func _dialog() -> ConfirmationDialog:
	return tool("inspector").renames.dialog


func _confirm():
	_dialog().get_ok_button().pressed.emit()
	await ticks(3)


func test_a_renamed_key_is_updated_in_log_messages():
	var text := '(plan: (keys: [(name: "ammo")]), root: Log(message: "ammo {ammo}"))'
	var tree := await open(write("tree.ron", text))
	await _rename(tree.plan.keys[0], "shots")
	await _confirm()
	check_eq(tree.root.message, "ammo {shots}")

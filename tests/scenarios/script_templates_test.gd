extends "res://support/trees.gd"
## The templates that the editor offers for new scripts.


func from_template(kind: String) -> Resource:
	var path := "res://addons/wary/script_templates/Wary%s/%s.gd" % [kind, kind.to_snake_case()]
	var script := GDScript.new()
	script.source_code = FileAccess.get_file_as_string(path).replace("_BASE_", "Wary" + kind)
	check_eq(script.reload(), OK)
	return script.new()


func test_each_template_runs_as_it_is():
	var made := WaryTree.new()
	made.root = from_template("Condition")
	made.root.services = [from_template("Service")]
	made.root.child = from_template("Decorator")
	made.root.child.child = from_template("Composite")
	made.root.child.child.children = [from_template("Task"), from_template("Task")]
	check_eq(await ending(run(made)), Wary.SUCCESS)


func test_the_query_test_template_prefers_high_ground():
	for height in [0, 2, 0]:
		var marker := Marker3D.new()
		marker.position.y = height
		marker.add_to_group(&"posts")
		add_child(marker)
	var query := WaryQuery.from_ron('(generator: GroupGenerator(group: "posts"))')
	query.tests = [from_template("QueryTest")]
	check_eq(await fixed_guard().run_query(query).finished, [Vector3(0, 2, 0)])

extends "res://support/set.gd"
## The text in which the debugger edits a key.

const KeyText := preload("res://addons/wary/debug/key_text.gd")


func test_plain_values_come_back_from_one_line_unchanged():
	var agent := fixed_guard()
	var keys := agent.get_blackboard()
	var values := [
		true,
		-3,
		0.123456789,
		INF,
		'Object(Node); "#1"\n\t\\n\\',
		Vector3(1.25, 0, -2),
		Color.RED,
		^"../Resource",
		[1, "a\nb", {"k": [null]}],
	]
	for value in values:
		keys.set_value(&"from", value)
		var text: String = KeyText.read(agent, "from").text
		check("\n" not in text, text)
		check_eq(KeyText.write(agent, "to", text), "")
		check_eq(keys.get_value(&"to"), keys.get_value(&"from"))


func test_text_makes_no_object_and_a_mistake_changes_nothing():
	var agent := fixed_guard()
	agent.get_blackboard().set_value(&"mood", 1)
	var texts := [
		"",
		"bored",
		"1 2",
		"1, 2",
		'"open',
		"Vector3(1, 2)",
		"Object(Node,)",
		'{"a\\\\": Object(RefCounted,), "b": 1}',
		'Resource("res://support/set.gd")',
		'Array[Resource("res://support/set.gd")]([])',
		'; "\nObject(Node,) ; "\n',
	]
	for text in texts:
		check(KeyText.write(agent, "mood", text), text)
		check_eq(agent.get_blackboard().get_value(&"mood"), 1)
	check(KeyText.write(null, "mood", "2"))


func test_objects_and_endless_values_give_no_text():
	var agent := fixed_guard()
	var loop := []
	loop.append(loop)
	for value in [self, [{"a": self}], loop, range(10000), "word ".repeat(10000)]:
		agent.get_blackboard().set_value(&"odd", value)
		var answer := KeyText.read(agent, "odd")
		check(answer.text == "" and answer.note and answer.is_writable)
	loop.clear()
	check(not KeyText.read(agent, "missing").is_writable)

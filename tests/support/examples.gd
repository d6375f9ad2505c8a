extends "res://support/fights.gd"
## A scenario that runs the manual's examples, each named by a quote as `Manual.find()` takes it.

const Manual := preload("res://support/manual.gd")
const UNTYPED := "debug/gdscript/warnings/untyped_declaration"

## The lines that have been printed.
var printed := []
var _console := Console.new()
var _compiled := 0


class Console:
	extends Logger
	var lines := []

	func _log_message(message: String, _is_error: bool):
		lines.append(message.strip_edges())


func _enter_tree():
	_console.lines = printed
	OS.add_logger(_console)
	var files := Manual.files()
	for file in files:
		write(file, files[file])


func _exit_tree():
	OS.remove_logger(_console)


## An example as a script. Unless it says what it extends, it gets `base` and the `given` names.
## Bare statements become `run()`, which ends with `last_line`.
func compile(quote: String, base := "Node", given := {}, last_line := "") -> GDScript:
	var code: String = Manual.find(quote).code.replace("user://", scratch(""))
	for file in Manual.files():
		code = code.replace("res://" + file, scratch(file))
	if not Manual.captures("(?m)^(extends) ", code):
		if not Manual.captures("(?m)^(func) ", code):
			var result := "Variant" if last_line else "void"
			code = "func run() -> %s:\n%s" % [result, (code + last_line).indent("\t")]
		code = "extends %s\n%s%s" % [base, "".join(given.keys().map(_declare.bind(given))), code]
	_compiled += 1
	var path := write("%s_%d.gd" % [quote.get_slice(".", 0), _compiled], code)
	var usual = ProjectSettings.get_setting(UNTYPED)
	# A scenario, which contributing.md shows, need not be typed.
	_set_untyped(usual if "res://runner/" in code else 2)
	var script := load(path)
	_set_untyped(usual)
	return script


## Makes an example the script of a node, which should not be in the tree yet.
func attach(quote: String, node: Node, given := {}, last_line := "") -> Node:
	node.set_script(compile(quote, node.get_class(), given, last_line))
	for title in given:
		node.set("_" + title if given[title] is Callable else title, given[title])
	return node


## Runs an example of bare statements on a new node.
func perform(quote: String, given := {}, last_line := "") -> Variant:
	var node := attach(quote, Node.new(), given, last_line)
	add_child(node)
	return await node.run()


## Gives `parent` a child, which is named for its class unless it has a title.
func part(parent: Node, child: Node, title := "") -> Node:
	child.name = title if title else child.get_class()
	parent.add_child(child)
	return child


func _declare(title: String, given: Dictionary) -> String:
	if given[title] is Callable:
		return "var _{0}: Callable\nfunc {0}(it: Variant) -> void: _{0}.call(it)\n".format([title])
	return "var %s: %s\n" % [title, given[title].get_class()]


func _set_untyped(level: int) -> void:
	ProjectSettings.set_setting(UNTYPED, level)
	ProjectSettings.settings_changed.emit()

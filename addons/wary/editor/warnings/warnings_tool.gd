@tool
extends "../tool.gd"
## Keeps the scene dock's warnings current. They depend on other nodes and on resources, and the
## editor asks a node again only when told to.

const Watch := preload("../level/watch.gd")

const DELAY := 0.25

var _watch := Watch.new()


func _ready() -> void:
	_watch.delay = DELAY
	_watch.changed.connect(_refresh)
	add_child(_watch)


func _refresh() -> void:
	for node: Node in _watch.nodes:
		if node.get_class().begins_with("Wary"):
			node.update_configuration_warnings()

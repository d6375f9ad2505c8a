@tool
extends RefCounted
## A dot that is dragged to set a value.

var title: String
var position: Vector3
## The normal of the plane that it moves in.
var normal := Vector3.UP
## If not zero, it moves along this instead.
var axis := Vector3.ZERO
## Takes the point under the mouse and an `edit.gd`, makes the change, and returns text to show.
var drag: Callable


func _init(named: String, at: Vector3, on_drag: Callable) -> void:
	title = named
	position = at
	drag = on_drag

@tool
extends RefCounted
## Turns the mouse in a viewport into drags of handles.

## A drag has changed the level, or has ended.
signal moved
## The mouse has come onto a handle, or left one.
signal hovered

const Edit := preload("edit.gd")
const Handle := preload("handle.gd")
const Lens := preload("lens.gd")

const REACH := 10.0

## What to show by the mouse.
var caption := ""
var mouse: Vector2
## The view that the mouse is in.
var camera: Camera3D

var _held: Handle
var _edit: Edit
## As the drag began. They are redrawn meanwhile, and a handle's callable does not keep its own.
var _sketches := []


## Returns whether the event was for a handle.
func take(event: InputEvent, lens: Lens, sketches: Array) -> bool:
	if event is InputEventMouse:
		mouse = event.position
		camera = lens.camera
	if _held:
		return _take_while_held(event, lens)
	if event is not InputEventMouse:
		return false
	var under := _nearest(lens, sketches)
	var title := under.title if under else ""
	if caption != title:
		caption = title
		hovered.emit()
	if under and _is_button(event, MOUSE_BUTTON_LEFT) and event.is_pressed():
		_held = under
		_sketches = sketches
		_edit = Edit.new()
	return _held != null


## Puts back what a drag that is under way has changed.
func cancel() -> void:
	if _held:
		_edit.cancel()
		_release()


func _take_while_held(event: InputEvent, lens: Lens) -> bool:
	if event is InputEventMouseMotion:
		var normal := lens.facing(_held.axis) if _held.axis else _held.normal
		var point: Variant = lens.pick(mouse, Plane(normal, _held.position))
		if point != null:
			caption = _held.drag.call(point, _edit)
			moved.emit()
	elif _is_button(event, MOUSE_BUTTON_LEFT) and not event.is_pressed():
		_edit.commit("Set " + _held.title)
		_release()
	elif _is_button(event, MOUSE_BUTTON_RIGHT) or event.is_action_pressed(&"ui_cancel"):
		cancel()
	# Undoing or deleting in the middle of a drag would pull its objects away.
	return true


func _release() -> void:
	_held = null
	_edit = null
	_sketches = []
	caption = ""
	moved.emit()


func _nearest(lens: Lens, sketches: Array) -> Handle:
	var handles: Array[Handle] = []
	for sketch: RefCounted in sketches:
		handles.append_array(sketch.handles)
	var nearest: Handle
	var least := REACH * EditorInterface.get_editor_scale()
	for handle: Handle in handles:
		if not lens.is_behind(handle.position):
			var distance := lens.project(handle.position).distance_to(mouse)
			if distance < least:
				nearest = handle
				least = distance
	return nearest


func _is_button(event: InputEvent, button: MouseButton) -> bool:
	return event is InputEventMouseButton and event.button_index == button

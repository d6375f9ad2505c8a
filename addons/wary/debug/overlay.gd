@icon("../icons/debug_overlay.svg")
class_name WaryDebugOverlay
extends CanvasLayer
## Draws what agents see, hear, remember and plan over the running game, in 3D and in 2D.
##
## Add one anywhere, or as an autoload, and press [member toggle_key]. It shows the agents of its
## own viewport's world, also while the game is paused, and in exported games.

## The cone of sight, cut off by walls.
const SHOW_CONES := 1
## The rays of the last look, and what blocked them.
const SHOW_RAYS := 2
## Recent noises, and how far they carry in the open.
const SHOW_NOISES := 4
## The path ahead, the doors, ladders, lifts and obstacles that paths depend on, smart objects,
## zones, and whom each agent follows, escorts or runs to.
const SHOW_PATHS := 8
## The last known locations of targets, and the cover that each agent has taken.
const SHOW_MEMORY := 16
## The places that a recent query scored.
const SHOW_QUERIES := 32
## Where a squad thinks that its target could be.
const SHOW_SEARCH := 64
## Each agent's name, state, meter and task, and each player's status and disguise.
const SHOW_LABELS := 128

const _Canvas := preload("canvas.gd")
const _Probe := preload("probe.gd")

## Whether it is on. While it is off, it only listens for its key and nothing is recorded.
@export var active := false:
	set(value):
		active = value
		_run(active and is_inside_tree())
## Turns it on and off. With Shift, it focuses on the agent nearest the pointer, or ends the focus.
## With [constant KEY_NONE], only scripts control it.
@export var toggle_key := KEY_F6
## What is drawn, as a sum of the [code]SHOW_…[/code] constants.
@export_flags("Cones", "Rays", "Noises", "Paths", "Memory", "Queries", "Search", "Labels")
var shown := 255
## An agent, or its body, to show alone and in more detail. With none, all are shown.
@export var focus: Node
## The colour of each state. With none, the defaults.
@export var palette: WaryPalette

var _canvas: _Canvas


func _init() -> void:
	layer = 100
	process_mode = PROCESS_MODE_ALWAYS


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		_run(active)
	elif what == NOTIFICATION_EXIT_TREE:
		_run(false)


func _input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key or not key.pressed or key.echo or key.keycode != toggle_key or not toggle_key:
		return
	get_viewport().set_input_as_handled()
	if not key.shift_pressed:
		active = not active
	elif active and is_instance_valid(focus):
		focus = null
	else:
		active = true
		focus = _canvas.find_pointed_agent()


func _run(is_on: bool) -> void:
	if is_on == (_canvas != null):
		return
	_Probe.watch(is_on)
	if is_on:
		_canvas = _Canvas.new()
		add_child(_canvas, false, INTERNAL_MODE_BACK)
	else:
		_canvas.hide()
		_canvas.set_physics_process(false)
		_canvas.queue_free()
		_canvas = null

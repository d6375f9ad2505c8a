extends Node
## Ties the soak's parts together. All that they do comes from the global random stream.

signal did(deed: String)
signal faulted(fault: String)

const Arena := preload("world/arena.gd")
const Cast := preload("world/cast.gd")
const Documents := preload("world/documents.gd")
const Events := preload("world/events.gd")
const Caller := preload("calls/caller.gd")
const Handlers := preload("calls/handlers.gd")
const Subjects := preload("calls/subjects.gd")
const Undoing := preload("calls/undoing.gd")
const GuardWatch := preload("watch/guards.gd")

var tick := 0
var messages: Logger
var arenas := []
var documents: Documents
var subjects := Subjects.new(self)
var undoing := Undoing.new(self)
var caller := Caller.new(self)
var handlers := Handlers.new(self)
var events := Events.new(self)
var cast := Cast.new(self)
var watch := GuardWatch.new()


func _ready():
	name = "Soak"
	documents = Documents.new(self)
	for plan in Arena.PLANS:
		arenas.append(Arena.new(self, plan))
	add_child(Camera3D.new())
	cast.fill()
	messages.stop_skipped.connect(watch.excuse.bind(cast.guards))


func step():
	tick += 1
	undoing.step()
	for arena in arenas:
		arena.step()
	cast.fill()
	for guard in cast.due():
		watch.look(guard).map(faulted.emit)
		cast.tend(guard)
	events.step()
	caller.step()


## Games also call from `_process()` and from input.
func step_between_ticks():
	if tick % 2:
		caller.step()


func close():
	handlers.stop()
	undoing.restore_all()
	subjects.free_orphans()
	queue_free()


func summary() -> Array:
	return [watch.summary(), events.summary(), caller.summary(), handlers.summary()]


## What should have happened, and never did.
func omissions() -> Array:
	return caller.omissions() + watch.omissions()

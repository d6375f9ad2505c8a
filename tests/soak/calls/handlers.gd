extends RefCounted
## Makes calls and causes events from inside Wary's signals and script nodes.

const Diary := preload("res://support/probes/diary.gd")

const CUES := ["enter", "tick", "check", "before", "after", "aborted", "test"]
## Each signal of each class rests for this many ticks, so that the rare ones get their share.
const REST := 90
const DEEPEST := 4

var _game: Node
# The instance ids of the objects whose methods and signals are under way.
var _busy := []
var _restraints := 0
var _next_turns := {}
var _deeds := 0
var _is_stopped := false


func _init(game: Node):
	_game = game
	for cue in CUES:
		Diary.cues["soak " + cue] = _on_cue.bind(cue)
	Diary.cues["soak test"] = func(context, _location):
		_on_cue(context, "test")
		return randf()


func stop():
	Diary.cues.clear()
	_is_stopped = true


func listen(object: Object):
	if object.get_class().begins_with("Wary"):
		for listed in ClassDB.class_get_signal_list(object.get_class(), true):
			var source := "%s.%s" % [object.get_class(), listed.name]
			var id := object.get_instance_id()
			object.connect(listed.name, func(...arguments): _react(source, id, arguments))


func enter(object: Object):
	_busy.append(object.get_instance_id())


func leave():
	_busy.pop_back()


func is_idle() -> bool:
	return _busy.is_empty() and _restraints == 0


## Whether the engine may be in a method or a signal of this node's. A ready enemy passes its
## parts' signals on, so from a handler that goes for any node but a plain body.
func is_busy(node: Node) -> bool:
	return not is_idle() and node.get_class().begins_with("Wary")


## Does work during which the engine lets nobody add or remove nodes.
func restrained(work: Callable):
	_restraints += 1
	work.call()
	_restraints -= 1


func summary() -> String:
	return "Deeds in handlers: %d, in %d signals and script methods." % [_deeds, _next_turns.size()]


func _on_cue(context: WaryContext, cue: String):
	Diary.lines.clear()
	_game.subjects.enrol(context)
	# A script is also aborted while its nodes are being freed.
	_restraints += int(cue == "aborted")
	if context.agent:
		_react("script " + cue, context.agent.get_instance_id(), [context])
	_restraints -= int(cue == "aborted")


func _react(source: String, id: int, arguments: Array):
	if _is_stopped or _game.tick < _next_turns.get(source, 1) or _busy.size() >= DEEPEST:
		return
	var emitter := instance_from_id(id)
	if not emitter:
		return
	_next_turns[source] = _game.tick + REST
	_deeds += 1
	_game.did.emit("in %s:" % source)
	arguments.map(_game.subjects.enrol)
	enter(emitter)
	var guard: RefCounted = _game.cast.find(emitter) if emitter is Node else null
	if guard and _restraints == 0 and randi() % 12 == 0:
		_game.events.cause(_game.events.IN_HANDLERS.pick_random(), guard)
	else:
		var near := [emitter, emitter, Wary] + arguments
		if guard and guard.is_victim:
			near += [guard.agent, guard.agent] + guard.body.get_children(true)
		_game.caller.meddle_with(near.filter(func(it): return is_instance_valid(it)).pick_random())
	leave()

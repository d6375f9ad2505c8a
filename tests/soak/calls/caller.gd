extends RefCounted
## Calls every public method and setter in turn, and those of nodes and profiles more often.

const Api := preload("api.gd")
const Arguments := preload("arguments.gd")
const Typed := preload("typed.gd")

## In the first round through them all, so that a short soak completes it. Later ones are slow, so
## that a tree with one odd setting is sound enough to be run.
const OPENING_RATE := 3

var _game: Node
var _arguments: Arguments
var _typed: Typed
var _all: Array
var _frequent: Array
var _round := []
var _rounds := 0
var _calls := 0


func _init(game: Node):
	_game = game
	_arguments = Arguments.new(game)
	_typed = Typed.new(game.subjects.api.entries)
	_all = game.subjects.api.all()
	_frequent = _all.filter(_is_frequent)


func step():
	if _round.is_empty():
		_round = _all.duplicate()
		_round.shuffle()
		_rounds += 1
	var rate := OPENING_RATE if _rounds == 1 else int(randi() % 24 == 0)
	for index in mini(_round.size(), rate):
		var entry: Api.Entry = _round.pop_back()
		if not _call_any(entry):
			_game.undoing.soon(_insist, [entry])
	if randi() % 2:
		_call_any(_frequent.pick_random())


## Calls something of an object's, if it is Wary's.
func meddle_with(object):
	var entries: Array = _game.subjects.api.entries.get(Api.kind_of(object), [])
	if entries:
		_call(entries.pick_random(), object)


func summary() -> String:
	var least: int = _all.map(func(entry): return entry.calls).min()
	var figures := [_calls, _all.size(), _game.subjects.api.entries.size(), least]
	return "Calls: %d, to %d methods and setters of %d classes, each at least %d times." % figures


func omissions() -> Array:
	var missed := _all.filter(func(entry): return entry.calls == 0)
	return ["never called: %s" % [missed]] if missed else []


func _is_frequent(entry: Api.Entry) -> bool:
	return entry.kind in ["WaryProfile", "WaryVariant"] or not _arguments.is_resource(entry.kind)


func _insist(entry: Api.Entry):
	if entry.calls == 0 and not _call_any(entry):
		_game.undoing.soon(_insist, [entry])


func _call_any(entry: Api.Entry) -> bool:
	var subject: Object = _game.subjects.pick(entry.kind)
	return subject and _call(entry, subject)


func _call(entry: Api.Entry, subject) -> bool:
	var count := entry.parameters.size() - randi() % (entry.optional + 1)
	var values := []
	for parameter in entry.parameters.slice(0, count):
		values.append(_arguments.make(parameter, subject))
	var is_typed := randi() % 2 == 0 and Typed.can_pass(values)
	var how := ["typed" if is_typed else "dynamic", entry, _describe(values), _describe(subject)]
	var deed := "%s %s %s on %s" % how
	_game.did.emit(deed)
	entry.calls += 1
	_calls += 1
	_game.undoing.foresee(subject, ("set_" if entry.is_property else "") + entry.title, values)
	_game.messages.begin_call(deed, Typed.may_not_fit(values))
	_game.handlers.enter(subject)
	var result
	if is_typed:
		result = _typed.thunk(entry, count).call(subject, values)
	elif entry.is_property:
		subject.set(entry.title, values[0])
	else:
		result = subject.callv(entry.title, values)
	_game.handlers.leave()
	_game.messages.end_call()
	_game.subjects.enrol(result)
	return true


func _describe(value) -> String:
	if typeof(value) == TYPE_ARRAY:
		return "(%s)" % ", ".join(value.map(_describe))
	# An object's id differs between two runs.
	if typeof(value) == TYPE_DICTIONARY:
		return "{%s: %s}" % [_describe(value.keys()), _describe(value.values())]
	# A save has the time and the process in it, and so differs between two runs.
	if typeof(value) == TYPE_PACKED_BYTE_ARRAY:
		return "some bytes"
	if is_instance_valid(value):
		return str(value.get_path()) if value is Node and value.is_inside_tree() else "an object"
	return str(value).left(60).c_escape()

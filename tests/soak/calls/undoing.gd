extends RefCounted
## Takes odd settings back within three seconds. Guards must then recover.

var _game: Node
# By tick: pairs of a callable and its arguments.
var _due := {}
var _remembered := {}


func _init(game: Node):
	_game = game


## A document that has been left as its own child would never be freed.
func restore_all():
	_remembered.keys().map(_restore)


func step():
	for job in _due.get(_game.tick, []):
		if job[0].is_valid():
			job[0].callv(job[1])
	_due.erase(_game.tick)


func soon(work: Callable, arguments := []):
	_due.get_or_add(_game.tick + randi_range(1, 180), []).append([work, arguments])


func free_soon(node: Node):
	_game.subjects.keep_orphan(node)
	soon(node.queue_free)


## Has a property go back to what it is now.
func remember(object: Object, property: String):
	var key := [object.get_instance_id(), property]
	if key not in _remembered:
		_remembered[key] = [object, property, object.get(property)]
		soon(_restore, [key])


## Has what a method is about to do undone, if that would otherwise last.
func foresee(object: Object, method: String, arguments: Array):
	if method.begins_with("set_") and method.trim_prefix("set_") in object:
		remember(object, method.trim_prefix("set_"))
	elif method == "hold_at_link":
		soon(object.resume_link)
	elif method == "possess":
		soon(_repossess, [_game.cast.find(object)])
	elif method == "set_relation":
		soon(Wary.set_relation, [arguments[0], arguments[1], _usual_relation(arguments)])


func _usual_relation(factions: Array) -> int:
	return Wary.RELATION_FRIENDLY if factions[0] == factions[1] else Wary.RELATION_HOSTILE


func _repossess(guard):
	# It may be in a pool by now.
	if guard and guard.exists() and is_instance_valid(guard.agent):
		guard.agent.possess(guard.body)


func _restore(key: Array):
	var entry: Array = _remembered[key]
	_remembered.erase(key)
	var is_gone := typeof(entry[2]) == TYPE_OBJECT and not is_instance_valid(entry[2])
	if is_instance_valid(entry[0]):
		_game.did.emit("restore " + entry[1])
		_game.handlers.restrained(entry[0].set.bind(entry[1], null if is_gone else entry[2]))

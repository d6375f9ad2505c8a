extends RefCounted
## Words for a door, a ladder or a lift, from the probe's inspection of it.


## A door's or a lift's node is one part of its body, whose name says more.
static func name_of(passage: Dictionary) -> String:
	var node: Node = passage.node
	if not node:
		return passage.kind
	var parent := node.get_parent()
	var is_named := parent and not parent.name.begins_with("@")
	return parent.name if is_named and passage.kind != "ladder" else node.name


static func describe(passage: Dictionary) -> String:
	var words := PackedStringArray()
	if passage.kind != "ladder":
		words.append(_describe_motion(passage))
	if passage.is_held:
		words.append("held up")
	if passage.is_barred and passage.kind == "door":
		words.append('locked, key "%s"' % passage.key if passage.key else "locked, no key")
	elif passage.is_barred:
		words.append("disabled")
	if passage.is_given_up:
		words.append("not answering")
	var riders: Array = passage.riders
	if riders:
		words.append("%s on it" % (riders[0].name if riders.size() == 1 else riders.size()))
	return ", ".join(words) if words else "free"


## What an agent waits for or rides, or nothing. `found` is its inspection.
static func describe_use(found: Dictionary) -> String:
	var passage: Dictionary = found.passage
	if not passage:
		return "waiting for a way on" if found.is_waiting else ""
	var verb := "waiting for" if found.is_waiting else "heading for"
	if found.body in passage.riders:
		verb = "climbing" if passage.kind == "ladder" else "riding"
	return "%s %s" % [verb, name_of(passage)]


static func _describe_motion(passage: Dictionary) -> String:
	var is_there := absf(passage.position - passage.target) < 0.001
	if passage.kind == "lift":
		return ("at stop %d" if is_there else "going to stop %d") % passage.target
	if passage.target == 0.0:
		return "closed" if is_there else "closing"
	return "open" if is_there else "opening"

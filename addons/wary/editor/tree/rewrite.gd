@tool
extends RefCounted
## Collects removals and insertions, and works out the fields that result. Places keep their
## meaning throughout, since nothing moves until the end.

const Place := preload("place.gd")

## For each `[holder, field]`, what stands at each old index and after the last: `[node, weight]`s.
var _slots := {}


## How likely a random composite is to pick the child at a place. It goes where the child does.
static func weight_at(place: Place) -> Variant:
	var weights := _weights_of(place.parent.node, place.field)
	return weights[place.index] if place.index < weights.size() else 1.0


func remove(place: Place) -> void:
	_slots_at(place)[place.index].pop_back()


## Puts a node before whatever is at a place, and after any that were put there earlier.
func insert(place: Place, node: Resource, weight: Variant = 1.0) -> void:
	var slots := _slots_at(place)
	var slot: Array = slots[place.index]
	slot.insert(slot.size() - int(_has_original(slot)), [node, weight])


func replace(place: Place, node: Resource) -> void:
	remove(place)
	insert(place, node, weight_at(place))


## The new value for each `[object, property]`.
func to_values() -> Dictionary:
	var values := {}
	for field: Array in _slots:
		var nodes := []
		var weights := []
		for slot: Array in _slots[field]:
			for entry: Array in slot:
				nodes.append(entry[0])
				weights.append(entry[1])
		values[field] = nodes if field[0].get(field[1]) is Array else nodes.pop_back()
		if _weights_of(field[0], field[1]):
			values[[field[0], &"weights"]] = weights
	return values


static func _weights_of(holder: Resource, field: StringName) -> Array:
	var is_random := holder is WaryRandomSelector or holder is WaryRandomSequence
	return holder.weights if is_random and field == &"children" else []


func _has_original(slot: Array) -> bool:
	return slot and slot.back().size() > 2


func _slots_at(place: Place) -> Array:
	var field := [place.parent.node, place.field]
	if field not in _slots:
		var nodes := Place.read(place.parent.node, place.field)
		_slots[field] = []
		for at: int in nodes.size():
			_slots[field].append(
				[[nodes[at], weight_at(place.parent.below(place.field, at)), true]]
			)
		_slots[field].append([])
	return _slots[field]

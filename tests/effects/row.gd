extends RefCounted
## Some properties of one class, each with a value that should change what happens in a situation.

## The class. For twins, without the `2D` or `3D`.
var type: String
## Builds the level. It returns the object to change, unless that is the first of its class.
var situation: Callable
## By property. A Callable stands for what it returns, so resources are made only when needed.
var changes: Dictionary
## What the object has in every run, beneath any change.
var base: Dictionary
## By `_key` property, the one whose changed value its key holds. The two must have the same effect.
var stand_ins := {}
## `2D`, `3D` or both.
var dimensions: Array
## Whether the changes must also work when they are made in a running game.
var is_live: bool


## Marks properties that count only as a guard spawns.
func at_spawn() -> RefCounted:
	is_live = false
	return self


func only(dimension: String) -> RefCounted:
	dimensions = [dimension]
	return self


func has_property(property: String) -> bool:
	return ClassDB.class_has_method(type, "set_" + property)


func get_class_in(dimension: String) -> String:
	var twin := type + dimension
	var is_twin := func(script): return script["class"] == twin
	var exists := ClassDB.class_exists(twin) or ProjectSettings.get_global_class_list().any(is_twin)
	return twin if exists else type

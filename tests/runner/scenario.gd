@tool
extends Node3D
## The base of every scenario. Each `test_*` method runs on a fresh instance, in the tree.
## A failed check does not stop its test.

var _verdict: RefCounted


## Fails the test unless `condition` is truthy.
func check(condition, message := "") -> void:
	_verdict.assertions += 1
	if not condition:
		_verdict.fail(message if message else "check failed", _verdict.call_site())


## Fails the test unless the values are equal.
func check_eq(actual, expected, message := "") -> void:
	var equal: bool = _kind(actual) == _kind(expected) and actual == expected
	check(equal, _with_message("expected %s, got %s" % [expected, actual], message))


## Fails the test unless two numbers or vectors are within `tolerance`. NaN is near nothing.
func check_near(actual, expected, tolerance, message := "") -> void:
	var offset = actual - expected
	var distance: float = absf(offset) if offset is float or offset is int else offset.length()
	var text := "expected %s ± %s, got %s" % [expected, tolerance, actual]
	check(distance <= tolerance, _with_message(text, message))


## Lets `count` physics ticks run.
func ticks(count: int) -> void:
	for i in count:
		await get_tree().physics_frame


## Lets `duration` seconds' worth of ticks run, whatever the pause and the time scale.
func seconds(duration: float) -> void:
	await ticks(roundi(duration * Engine.physics_ticks_per_second))


## Ticks until `condition` returns true, and returns the seconds that took.
## Fails the test and returns INF if it takes longer than `timeout_seconds`.
func until(condition: Callable, timeout_seconds: float) -> float:
	# The caller is no longer on the stack after an await.
	var where: String = _verdict.call_site()
	var waited := 0.0
	_verdict.assertions += 1
	while not condition.call():
		if waited > timeout_seconds or is_equal_approx(waited, timeout_seconds):
			_verdict.fail("the condition was still false after %s s" % timeout_seconds, where)
			return INF
		waited += 1.0 / Engine.physics_ticks_per_second
		await ticks(1)
	return waited


## From now to the end of the test, exactly one error or warning must contain all of `fragments`.
func expect_message(fragments: Array) -> void:
	_verdict.expect(fragments)


## From now to the end of the test, any errors and warnings that contain `fragment` are accepted.
func allow_messages(fragment: String) -> void:
	_verdict.allow(fragment)


## Returns an array that grows by the argument array of each emission of `source`.
func record(source: Signal) -> Array:
	var emissions := []
	source.connect(func(...arguments): emissions.append(arguments))
	return emissions


# `==` on values of different kinds is a script error, where a failed check says more.
func _kind(value) -> int:
	var alike := {TYPE_INT: TYPE_FLOAT, TYPE_STRING_NAME: TYPE_STRING, TYPE_NIL: TYPE_OBJECT}
	return alike.get(typeof(value), typeof(value))


func _with_message(text: String, message: String) -> String:
	return "%s: %s" % [message, text] if message else text

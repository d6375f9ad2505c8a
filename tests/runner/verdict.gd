extends Logger
## Collects one test's failures, from its assertions and from the engine's log.

const MAX_FAILURES := 20

var assertions := 0
var finished := false
## An unexpected script error may have killed the test's coroutine, so nothing should wait for it.
var script_failed := false

var _path: String
var _failures: Array[String] = []
var _expected: Array[Dictionary] = []
# Jolt says this when a busy machine runs ticks faster than its workers tidy up. It then goes on.
var _allowed: Array[String] = ["Jolt Physics job system exceeded the maximum number of jobs"]
# The engine logs from any thread.
var _mutex := Mutex.new()


func _init(path: String):
	_path = path


## The calling lines outside the runner, innermost first.
func call_site() -> String:
	var lines := []
	for frame in get_stack():
		if not frame.source.begins_with("res://runner/"):
			lines.append("%s:%d" % [frame.source, frame.line])
	return " < ".join(lines) if lines else _path


func fail(message: String, where := _path):
	_mutex.lock()
	if _failures.size() < MAX_FAILURES:
		_failures.append("%s: %s" % [where.replace("res://", "tests/"), message])
	_mutex.unlock()


func expect(fragments: Array):
	assertions += 1
	_mutex.lock()
	_expected.append({fragments = fragments, where = call_site(), count = 0})
	_mutex.unlock()


func allow(fragment: String):
	_mutex.lock()
	_allowed.append(fragment)
	_mutex.unlock()


## Every failure, once the test is over.
func conclude() -> Array[String]:
	for expected in _expected:
		if expected.count != 1:
			var details = [expected.fragments, expected.count]
			fail("expected one message containing %s, got %d" % details, expected.where)
	if assertions == 0 and _failures.is_empty():
		fail("the test asserts nothing")
	return _failures


func _log_error(_function, file, line, code, rationale, _editor_notify, error_type, _backtraces):
	var text: String = ("%s %s" % [code, rationale]).strip_edges()
	var is_in_text := func(fragment): return text.contains(fragment)
	_mutex.lock()
	var foreseen := _allowed.any(is_in_text)
	for expected in _expected:
		if expected.fragments.all(is_in_text):
			expected.count += 1
			foreseen = true
	if not foreseen:
		script_failed = script_failed or error_type == ERROR_TYPE_SCRIPT
		var where := "%s:%d" % [file, line] if file.begins_with("res://") else call_site()
		fail("unexpected message: " + text, where)
	_mutex.unlock()

extends Logger
## Judges the engine's log. Wary's own one-off messages are expected, and nothing else is.

## Wary has said that a guard, which the text names, skips a stop.
signal stop_skipped(text: String)

## A message that comes in this many ticks of one window is spam.
const SPAM := 20
const WINDOW := 300

const HARMLESS := [
	"Jolt Physics job system exceeded the maximum number of jobs",
	# The engine says this when a handler frees the parent of the signal's node.
	"was freed or unreferenced while a signal is being emitted from it",
]
## What the binding and the engine say of an argument that does not fit, once for each call.
const MISFITS := ["Reason: parameter #", "method from 'callv'", "Invalid assignment of property"]
const PANICS := [
	"[panic", "panicked", "already bound", "already borrowed", "already mutably borrowed"
]

static var _numbers := RegEx.create_from_string("-?[\\d.]+")

var _total := 0
var _ticks := 0
var _faults := []
var _in_tick := {}
var _in_window := {}
var _calls := []
# The engine logs from any thread.
var _mutex := Mutex.new()


static func wording(text: String) -> String:
	return _numbers.sub(text, "", true)


## `may_not_fit` if an argument is one that its parameter's type cannot hold.
func begin_call(deed: String, may_not_fit: bool):
	_calls.append({deed = deed, may_not_fit = may_not_fit})


func end_call():
	_calls.pop_back()


## Returns the tick's faults.
func end_tick() -> Array:
	_mutex.lock()
	for key in _in_tick:
		if "so it is skipped" in key:
			stop_skipped.emit(_in_tick[key])
		_in_window[key] = _in_window.get(key, 0) + 1
		if _in_window[key] == SPAM:
			_faults.append("spam: " + _in_tick[key])
	_in_tick.clear()
	_ticks += 1
	if _ticks % WINDOW == 0:
		_in_window.clear()
	var faults := _faults
	_faults = []
	_mutex.unlock()
	return faults


func summary() -> String:
	return "Errors and warnings: %d." % _total


func _log_error(function, file, line, code, rationale, _editor_notify, _error_type, _backtraces):
	var text: String = ("%s %s" % [code, rationale]).strip_edges()
	var is_in_text := func(fragment): return fragment in text
	var call: Dictionary = _calls[-1] if _calls else {deed = "no call", may_not_fit = false}
	var fault := "%s [%s:%d, in %s]" % [text.left(400), file.get_file(), line, call.deed]
	_mutex.lock()
	_total += 1
	if PANICS.any(is_in_text):
		_faults.append("panic: " + fault)
	elif function in ["push_error", "push_warning"]:
		# The subject's name may have digits that matter.
		_in_tick[text.get_slice(": ", 0) + wording(text)] = text
	elif not HARMLESS.any(is_in_text) and not (call.may_not_fit and _is_misfit(text)):
		_faults.append("unclear message: " + fault)
	_mutex.unlock()


func _is_misfit(text: String) -> bool:
	return MISFITS.any(func(fragment): return fragment in text)

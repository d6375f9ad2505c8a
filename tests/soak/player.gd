extends SceneTree
## The main loop of the engine that the supervisor starts. Run it directly to see every deed and
## message, or under a debugger. It takes the seed and the minutes.

const Game := preload("game.gd")
const Supervisor := preload("supervisor.gd")
const Arguments := preload("calls/arguments.gd")
const LogWatch := preload("watch/log.gd")
const MemoryWatch := preload("watch/memory.gd")

const MINUTE := 60 * 60
const MOST_FAULTS := 40

var _game: Game
var _log := LogWatch.new()
var _memory := MemoryWatch.new()
var _faults := {}


func _initialize():
	var words := OS.get_cmdline_user_args()
	var ticks := ceili(words[1].to_float() * MINUTE)
	seed(words[0].to_int())
	OS.add_logger(_log)
	# The engine loads a system font for the first letter that its own lacks, which is no leak.
	ThemeDB.fallback_font.get_string_size("".join(Arguments.ODD_NAMES))
	await process_frame
	_game = Game.new()
	_game.messages = _log
	_game.did.connect(func(deed): print(Supervisor.DEED, _game.tick, " ", deed))
	_game.faulted.connect(_fail)
	root.add_child(_game)
	while _game.tick < ticks and _faults.size() < MOST_FAULTS:
		await physics_frame
		_game.step()
		await process_frame
		_game.step_between_ticks()
		_watch()
	_conclude()
	_game.close()
	await physics_frame
	await process_frame
	_log.end_tick().map(_fail)
	OS.remove_logger(_log)
	print(Supervisor.END)
	quit()


func _watch():
	_log.end_tick().map(_fail)
	if _game.tick % 300 == 0:
		_memory.sample(_game.events.save_size())
	if _game.tick % (10 * MINUTE) == 0:
		_say("%d min: %s" % [_game.tick / MINUTE, _memory.latest()])


func _conclude():
	var took := [float(_game.tick) / MINUTE, Time.get_ticks_msec() / 1000.0]
	_say("Played %.1f simulated minutes in %.0f s." % took)
	(_game.summary() + [_log.summary()] + _memory.summary()).map(_say)
	if _faults.size() < MOST_FAULTS:
		(_game.omissions() + _memory.leaks()).map(_fail)


func _say(line: String):
	print(Supervisor.NEWS, line)


func _fail(fault: String):
	var kind := LogWatch.wording(fault).left(160)
	if kind not in _faults:
		_faults[kind] = true
		var tick := "tick %d: " % _game.tick if is_instance_valid(_game) else ""
		print(Supervisor.FAULT, tick, fault.replace("\n", " "))

extends "res://runner/scenario.gd"
## A server and two clients in processes of their own, in real time, on a bad line.

const PeerProcess := preload("res://support/peer_process.gd")
const Relay := preload("res://support/relay.gd")

const LIMIT_MSEC := 50000

var _polled := []
var _deadline := Time.get_ticks_msec() + LIMIT_MSEC


func _start(arguments := []) -> PeerProcess:
	_polled.append(PeerProcess.new(arguments))
	return _polled[-1]


func _join(server: PeerProcess) -> PeerProcess:
	_polled.append(Relay.new(server.report.port, _polled.size()))
	return _start([str(_polled[-1].get_port())])


func _wait(what: String, condition: Callable) -> bool:
	while not condition.call() and Time.get_ticks_msec() < _deadline:
		OS.delay_msec(4)
		for each in _polled:
			each.poll()
		await ticks(1)
	check(condition.call(), "timed out waiting for " + what)
	return condition.call()


func _agree(told: Dictionary, truth: Dictionary) -> bool:
	var is_near := func(index): return told.places[index].distance_to(truth.places[index]) < 0.012
	return told.get("minds") == truth.minds and range(truth.places.size()).all(is_near)


func test_all_agree_despite_delay_and_loss_and_clients_do_not_think():
	await _play()
	for process in _polled.filter(func(it): return it is PeerProcess):
		check_eq(process.errors, "")
	_polled.clear()


func _play():
	var server := _start()
	if not await _wait("the server", func(): return server.report.has("port")):
		return
	var early := _join(server)
	var fights := func(): return early.report.get("minds", []).any(func(it): return "combat" in it)
	if not await _wait("a fight", fights):
		return
	var late := _join(server)
	var is_settled := func(client): return _agree(client.report, server.report)
	var all_agree := func(): return server.report.is_still and [early, late].all(is_settled)
	if not await _wait("agreement", all_agree):
		print([server, early, late].map(func(it): return it.report))
		return
	print(server.report.minds)
	for work in ["rays", "path_queries", "tree_ticks"]:
		check(server.report[work] > 0, "the server has no " + work)
		check_eq(early.report[work] + late.report[work], 0, work)
	for index in 5:
		var changes := func(process):
			return process.report.states.filter(func(it): return it[0] == index)
		# The first is how it caught up.
		var told: Array = changes.call(early).slice(1)
		var truth: Array = changes.call(server)
		check_eq(told, truth.slice(truth.size() - told.size()))
	check(_polled.any(func(it): return it is Relay and it.lost > 0), "nothing was lost")

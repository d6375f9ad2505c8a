extends "../networked.gd"
## What decides whom a server tells of a guard, and what.


func is_live() -> bool:
	return true


func list_rows() -> Array:
	return [
		row("WaryReplicator", _visit.bind(2), {visibility_range = 5.0}),
		row("WaryReplicator", _rival, {share_targets = true}),
		row("WaryTarget", _visit.bind(1), {peer_id = 2}),
	]


func _visit(authority: int) -> void:
	var shown: WaryReplicator = serve().get_node("../Replicator")
	stage.admit(authority, Vector2(-10, 0))
	part("WaryReplicator").visibility_range = 20
	# Peers are reviewed in turns that began before this run, so only the outcome is compared.
	after(0.9, func(): witness.note("told", shown.is_relevant()))


func _rival() -> void:
	var shown := serve()
	var rival: Node = stage.admit(1, Vector2(5, 0))
	after(0.1, func(): agent.set_target(rival))
	after(0.9, func(): witness.note("told", shown.get_last_known_location().is_finite()))

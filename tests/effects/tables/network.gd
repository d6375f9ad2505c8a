extends "../networked.gd"
## What decides whom a server tells of a guard.


func is_live() -> bool:
	return true


func list_rows() -> Array:
	return [
		row("WaryReplicator", _visit.bind(2), {visibility_range = 5.0}),
		row("WaryTarget", _visit.bind(1), {peer_id = 2}),
	]


func _visit(authority: int) -> void:
	var shown: WaryReplicator = serve().get_node("../Replicator")
	stage.admit(authority, Vector2(-10, 0))
	part("WaryReplicator").visibility_range = 20
	# Peers are reviewed in turns that began before this run, so only the outcome is compared.
	after(0.9, func(): witness.note("told", shown.is_relevant()))

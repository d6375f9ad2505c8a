extends "res://support/set.gd"
## A scenario with builders for rooms, and for listening in them.


## A wall along z = 0, from x = -20 to 20, with a doorway 2 m wide at each of `doorways`, in order.
func partition(doorways: Array, thickness := 0.4) -> void:
	var from := -20.0
	for middle in doorways + [21.0]:
		wall((from + middle - 1) / 2, 0, middle - 1 - from, thickness)
		from = middle + 1


## Shuts a doorway. Call it after baking.
func door(x: float, z := 0.0) -> StaticBody3D:
	return wall(x, z, 2, 0.1)


## What a guard hears of a noise, or null. A `run` carries 12 m.
func listen(agent: WaryAgent3D, at: Vector3, kind := &"run", loudness := 1.0) -> WaryStimulus3D:
	# A dozing guard takes half a second to find that it has been moved.
	await seconds(0.6)
	var heard := record(agent.get_perception().perceived)
	Wary.report_noise_3d(null, at, kind, loudness)
	await ticks(3)
	return heard[0][0] if heard else null


## How far away a `run` seems, or INF.
func way_to(agent: WaryAgent3D, at: Vector3, loudness := 1.0) -> float:
	var heard := await listen(agent, at, &"run", loudness)
	return 12 * loudness * (1 - heard.strength / 0.3) if heard else INF

extends "res://support/set.gd"
## A scenario that builds its levels from any source of navigation.

const Grounds := preload("grounds.gd")

## Two rooms of 2 m cells. The wall between them ends at x = 16.
const ROOMS := [
	"############",
	"#..........#",
	"#..........#",
	"#..........#",
	"#..........#",
	"########...#",
	"#..........#",
	"#..........#",
	"#..........#",
	"############",
]

var stage: Grounds
var source: String


## Replaces the level with an empty one.
func clear(kind: String) -> void:
	if stage:
		stage.free()
		await ticks(3)
	source = kind
	stage = Grounds.new(kind)
	add_child(stage)


func build(kind: String, rows := ROOMS, cell := 2.0) -> void:
	await clear(kind)
	stage.cell = cell
	stage.build(rows)


## Plays a story on each source.
func on_sources(story: Callable, kinds := Grounds.SOURCES.keys()) -> void:
	for kind in kinds:
		await build(kind)
		await story.call()


## Lets ticks run no faster than threads can keep up with.
func settle(count := 20) -> void:
	for i in count:
		OS.delay_msec(1)
		await ticks(1)


## Waits, by the wall clock too, and names the source if the condition stays false.
func expect(condition: Callable, timeout: float, what: String) -> void:
	for i in roundi(timeout * 60):
		if condition.call():
			break
		OS.delay_usec(200)
		await ticks(1)
	check(condition.call(), "%s: %s" % [source, what])


func go(agent: Node, point: Vector2, timeout := 30.0) -> int:
	var results := record(agent.move_finished)
	agent.move_to(stage.at(point))
	await expect(func(): return not results.is_empty(), timeout, "the move ends")
	return results[0][0] if results else -1


## A guard whose round body has this radius, in metres.
func sized_guard(point: Vector2, radius: float, settings := {}) -> Node:
	var agent := stage.guard(point, settings)
	var shape: Resource = agent.get_parent().get_child(0).shape
	shape.radius = radius * (Grounds.SCALE if stage.is_flat else 1.0)
	return agent

extends RefCounted
## One move that is asked of one body, and how it went.

const RESULTS := {
	Wary.MOVE_ARRIVED: "MOVE_ARRIVED",
	Wary.MOVE_UNREACHABLE: "MOVE_UNREACHABLE",
	Wary.MOVE_STUCK: "MOVE_STUCK",
	Wary.MOVE_CANCELLED: "MOVE_CANCELLED",
}
## The default profile's `patrol_speed`.
const SPEED := 2.0
const CROWD := "in a crowd"
## The seconds that one of a crowd may spend in queues: all the others may ride a lift first.
const QUEUEING := 180.0

var number: int
## The figure, in 2D or 3D, that makes its body.
var figure: RefCounted
## Where the feet start. Places are in the engine's units, and relative to the level.
var start
## What is given to `move_to()`.
var goal
## Where the feet would be at the goal. A baked mesh floats over the floor.
var finish
## Of the way there, in metres.
var length: float
## The totals that it counts toward.
var group := "alone"
## The names of the keys that its body has.
var keys := []
## Whether it needs a key that its body lacks, so that it must end as `MOVE_UNREACHABLE`.
var is_locked_out := false

var outcome := "out of time"
var has_ended := false
var has_succeeded := false
var seconds := 0.0
var stopped_at
## Where the body was first found inside a solid or out of the level, if it was.
var inside_at
## Where it first passed a locked door or entered a navigation obstacle, if it did.
var trespassed_at


func time_limit() -> float:
	return 20.0 + 3.0 * length / SPEED + (QUEUEING if group == CROWD else 0.0)


func has_failed() -> bool:
	return not has_succeeded or inside_at != null or trespassed_at != null

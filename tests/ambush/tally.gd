extends RefCounted
## Counts the results of ambushes.

const Trial := preload("trial.gd")

var trials := 0
## Those in which the attacker had a shot. The other counts are of these.
var shots := 0
var unreachable := 0
var hit_back := 0
var hopeless := 0
var failures: Array[String] = []


func add(trial: Trial) -> void:
	trials += 1
	shots += int(trial.had_shot)
	unreachable += int(trial.was_unreachable)
	hit_back += int(trial.had_shot and trial.was_hit_back)
	hopeless += int(trial.was_hopeless)
	if trial.failure:
		failures.append(trial.failure)


func _to_string() -> String:
	return (
		"%d trials, %d with a shot: %d out of reach, %d hit back, %d hopeless, %d failed"
		% [trials, shots, unreachable, hit_back, hopeless, failures.size()]
	)

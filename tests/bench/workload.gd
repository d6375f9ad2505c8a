extends RefCounted
## The base of every file in `workloads/`. A side is built afresh for each round, under a new node.

const BaselineGuard := preload("res://bench/baseline_guard.gd")
const Intruder := preload("res://bench/intruder.gd")
const Level := preload("res://bench/level.gd")

## One line for the report.
var description: String
## How many times faster than the baseline Wary should be.
var target_ratio: float
## The least share of each kind of the baseline's work that Wary must do.
var minimum_work := 0.5
## Stays in the tree for the whole run.
var level: Level


## Fills `side` with what both sides have, but no guards.
func build_empty(_side: Node3D):
	push_error("the workload must define build_empty")


## Fills `side` with hand-written guards. Returns a Callable that gives the work done so far, as
## {what: amount}; it is called now and then during the round, off the clock.
func build_baseline(_side: Node3D):
	push_error("the workload must define build_baseline")


## The same as `build_baseline`, with Wary's guards.
func build_wary(_side: Node3D):
	push_error("the workload must define build_wary")

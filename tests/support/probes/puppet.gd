extends Node3D
## A body for tasks to work on.

signal shouted(word, times)

var armed := false


func subtract(a: int, b: int) -> int:
	return a - b

extends Camera3D
## Drifts with the player while keeping most of the compound in view.

## The node to follow.
@export var target: Node3D
## The share of the target's movement that the camera copies.
@export_range(0.0, 1.0) var follow: float = 0.3
## North of this Z it copies all of that movement, to keep the target from under the HUD.
@export var north_edge: float = -INF

@onready var _home: Vector3 = position


func _physics_process(_delta: float) -> void:
	position = _home + target.position * follow
	position.z += minf(target.position.z - north_edge, 0.0) * (1.0 - follow)

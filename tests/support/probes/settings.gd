extends WaryTask
## Exports many types.

@export var amount := 1.5
@export var tint := Color.WHITE
@export var offset := Vector2.ZERO
@export var place := Vector3.ZERO
@export var tag := &""
@export var path := NodePath()
@export var numbers: Array[float] = []
@export var tags: Array[StringName] = []
@export var places := PackedVector3Array()
@export var prices: Dictionary[String, int] = {}
@export var by_number := {}
@export var other: Resource
@export var others: Array[WaryTree] = []

extends WaryTask

@export var word: String


func _enter(context: WaryContext) -> void:
	context.blackboard.set_value(&"greeting", word)

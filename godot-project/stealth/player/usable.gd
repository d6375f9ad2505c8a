@abstract class_name Usable
extends Node3D
## Something that the player can use from near by. Put it in the group [code]usables[/code].

## Returns what using it would do, or nothing if [param user] cannot use it now.
@abstract func get_prompt(user: Node3D) -> String

## Does what the prompt says.
@abstract func use(user: Node3D) -> void

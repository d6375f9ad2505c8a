class_name Locker
extends Usable
## The player's handle on a locker, for himself or for a guard whom he carries.
##
## The WaryHidingPlace3D keeps the occupant from sight, and has searching guards open it. Its
## signals come on each peer and after a load, so they alone put a body in and bring it out.

## Where the player comes out.
const DOORSTEP := Vector3(0.0, 0.0, 0.85)

## The hiding place itself.
@onready var place: WaryHidingPlace3D = $WaryHidingPlace3D
@onready var _animations: AnimationPlayer = $AnimationPlayer


func get_prompt(user: Node3D) -> String:
	var player: Player = user
	var occupant: Node3D = _get_occupant()
	if occupant == player:
		return "Step out"
	if player.is_hidden or occupant is Player:
		return ""
	if occupant != null:
		return "Take the body out" if player.burden == null else ""
	return "Hide" if player.burden == null else "Hide the body"


func use(user: Node3D) -> void:
	var burden: Takedown = (user as Player).burden
	if _get_occupant() != null:
		place.leave(_get_occupant())
	elif burden == null:
		place.enter(user)
	else:
		burden.set_carrier(null)
		place.enter(burden.get_parent())


func _get_occupant() -> Node3D:
	var occupants: Array[Node3D] = place.get_occupants()
	return null if occupants.is_empty() else occupants[0]


func _on_entered(body: Node3D) -> void:
	_swing_door()
	if body is Player:
		(body as Player).set_hidden(true, global_position, global_rotation.y + PI)
	elif body != null:
		# Only his model goes, so that he is on open floor when he comes round.
		(body.get_node(^"Takedown") as Takedown).locker = self


func _on_left(body: Node3D) -> void:
	_swing_door()
	if body is Player:
		# A load has already put him where he was.
		if body.global_position.distance_to(global_position) < 0.5:
			(body as Player).set_hidden(false, to_global(DOORSTEP), global_rotation.y + PI)
	elif body != null:
		var guard: Takedown = body.get_node(^"Takedown")
		# A load may have put him in another already.
		if guard.locker == self:
			guard.locker = null


func _swing_door() -> void:
	_animations.play(&"open")

class_name Lamp
extends Usable
## A lamp that the player can put out. The guard who notices comes over and lights it again.
##
## Wary reads the OmniLight3D by itself, so hiding the light is all that it takes to make darkness.

const RELIGHT_DISTANCE: float = 2.2

var _lamplighter: Node3D

@onready var _flame: Node3D = $Flame
@onready var _evidence: WaryEvidence3D = $WaryEvidence3D


func _physics_process(_delta: float) -> void:
	if _lamplighter == null or not is_multiplayer_authority():
		return
	if (
		(_lamplighter.global_position - global_position).slide(Vector3.UP).length()
		< RELIGHT_DISTANCE
	):
		_set_lit(true)


func get_prompt(_user: Node3D) -> String:
	return "Put out the lamp" if is_lit() else "Light the lamp"


func use(_user: Node3D) -> void:
	_set_lit(not is_lit())


## Returns whether it burns.
func is_lit() -> bool:
	return _flame.visible


## Returns its state, for [method restore].
func capture() -> Array:
	return [is_lit(), get_path_to(_lamplighter) if _lamplighter != null else ^""]


## Takes on a state that [method capture] returned.
func restore(state: Array) -> void:
	_set_lit(state[0])
	_lamplighter = get_node_or_null(state[1])


func _set_lit(lit: bool) -> void:
	_flame.visible = lit
	_evidence.active = not lit
	_lamplighter = null


func _on_noticed(observer: Node3D) -> void:
	_lamplighter = observer

extends Node3D
## Shows an agent's barks over its head. Wary picks who speaks and when; the words are the game's.

## The agent that speaks.
@export var agent: WaryAgent3D
## The words for each bark. One that is missing goes unsaid.
@export var lines: Dictionary[StringName, String] = {
	&"heard_something": "What was that?",
	&"saw_something": "Who's there?",
	&"not_fooled": "Not falling for that again.",
	&"false_alarm": "Must be the wind.",
	&"found_evidence": "That's not how I left it…",
	&"found_body": "Man down! Spread out!",
	&"spotted_target": "There! Stop, thief!",
	&"lost_target": "Where did he go?",
	&"all_clear": "All clear.",
	&"raising_alarm": "To the bell!",
	&"relieved": "About time.",
	&"missing_ally": "Where has he got to?",
	&"not_again": "Again? Someone is here!",
	&"gossip_1": "Ever seen that gem?",
	&"gossip_2": "Only the warden has the key.",
	&"gossip_3": "And where does he keep it?",
	&"gossip_4": "In his back pocket, the fool.",
}

@onready var _bubble: Node2D = $Bubble
@onready var _text: Label = $Bubble/Text
@onready var _timer: Timer = $Timer


func _ready() -> void:
	agent.barked.connect(_on_barked)


func _process(_delta: float) -> void:
	_bubble.visible = not _timer.is_stopped() and agent.get_state() != Wary.STATE_DISABLED
	if _bubble.visible:
		var anchor: Vector3 = get_global_transform_interpolated().origin
		_bubble.position = get_viewport().get_camera_3d().unproject_position(anchor)


func _on_barked(bark: StringName) -> void:
	if lines.has(bark):
		_text.text = lines[bark]
		_timer.start()

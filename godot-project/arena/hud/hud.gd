class_name ArenaHud
extends CanvasLayer
## Shows the player's health, the wave and the result.

const WON_COLOR: Color = Color(0.561, 0.941, 0.831)
const LOST_COLOR: Color = Color(1.0, 0.35, 0.4)

## Whose health to show.
@export var player: ArenaPlayer

@onready var _meter: ProgressBar = %Meter
@onready var _wave: Label = %Wave
@onready var _result: Control = %Result
@onready var _verdict: Label = %Verdict


func _ready() -> void:
	player.health.damaged.connect(_on_player_damaged)


func _process(delta: float) -> void:
	_meter.value = player.health.health / player.health.max_health
	_meter.modulate = _meter.modulate.lerp(Color.WHITE, minf(5.0 * delta, 1.0))


func show_wave(wave: int, waves: int, enemies_left: int) -> void:
	var status: String = "%d left" % enemies_left if enemies_left > 0 else "all clear"
	_wave.text = "Wave %d of %d: %s" % [wave, waves, status]


func show_result(won: bool) -> void:
	_verdict.text = "You won!" if won else "You fell"
	_verdict.modulate = WON_COLOR if won else LOST_COLOR
	_result.show()


func _on_player_damaged(_amount: float, _instigator: Node) -> void:
	_meter.modulate = Color(2.0, 0.3, 0.3)

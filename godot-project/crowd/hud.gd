extends CanvasLayer
## Shows the slider's count, a key to the colours, and Wary's performance monitors.

## How far a reading moves toward the latest tick's, each tick, to keep the digits legible.
const SMOOTHING := 0.05
const KEY_STATES: Array[int] = [
	Wary.STATE_PATROL,
	Wary.STATE_SUSPICIOUS,
	Wary.STATE_ALERTED,
	Wary.STATE_COMBAT,
	Wary.STATE_SEARCHING,
]

var _readings: Dictionary[Label, float] = {}

@onready var _count: Range = %Count


func _ready() -> void:
	_on_count_value_changed(_count.value)
	# Each of these labels names its monitor and its format in its metadata.
	for label: Label in get_tree().get_nodes_in_group(&"readings"):
		_readings[label] = 0.0
	for state in KEY_STATES:
		var label := Label.new()
		label.text = StateStyle.NAMES[state]
		label.add_theme_color_override(&"font_color", StateStyle.color_of(state))
		%Key.add_child(label)


func _physics_process(_delta: float) -> void:
	for label in _readings:
		var monitor: StringName = label.get_meta(&"monitor")
		if Performance.has_custom_monitor(monitor):
			var latest: float = Performance.get_custom_monitor(monitor)
			_readings[label] = lerpf(_readings[label], latest, SMOOTHING)
			label.text = label.get_meta(&"format") % _readings[label]


func _on_count_value_changed(count: float) -> void:
	(%CountLabel as Label).text = "%d guards" % count

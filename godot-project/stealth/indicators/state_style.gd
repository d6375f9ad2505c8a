class_name StateStyle
extends RefCounted
## How each of Wary's states is shown, so that cones, meters and the HUD agree.

const NAMES: Dictionary[int, String] = {
	Wary.STATE_IDLE: "Idle",
	Wary.STATE_PATROL: "Patrol",
	Wary.STATE_SUSPICIOUS: "Suspicious",
	Wary.STATE_ALERTED: "Alerted",
	Wary.STATE_COMBAT: "Combat",
	Wary.STATE_SEARCHING: "Searching",
	# Only the gardener flees, and he runs for the bell.
	Wary.STATE_FLEEING: "Alarm",
	Wary.STATE_DISABLED: "Disabled",
}

static var _palette := WaryPalette.new()


## Returns the tint for a [code]Wary.STATE_…[/code] constant.
static func color_of(state: int) -> Color:
	return _palette.get_color(state)

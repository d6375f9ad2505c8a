class_name StateStyle
extends RefCounted
## How each of Wary's states is shown, so that cones, marks and the HUD agree.

const CALM := Color("8ff0d4")
const COLORS: Dictionary[int, Color] = {
	Wary.STATE_SUSPICIOUS: Color("ffd23f"),
	Wary.STATE_ALERTED: Color("ff8a2b"),
	Wary.STATE_COMBAT: Color("ff3b4e"),
	Wary.STATE_SEARCHING: Color("c58bff"),
	Wary.STATE_FLEEING: Color("ff7ac8"),
}
const MARKS: Dictionary[int, String] = {
	Wary.STATE_SUSPICIOUS: "?",
	Wary.STATE_ALERTED: "!",
	Wary.STATE_COMBAT: "!",
	Wary.STATE_SEARCHING: "?",
	Wary.STATE_FLEEING: "!!",
}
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


## Returns the tint for a [code]Wary.STATE_…[/code] constant.
static func color_of(state: int) -> Color:
	return COLORS.get(state, CALM)

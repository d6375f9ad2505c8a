@icon("../icons/palette.svg")
class_name WaryPalette
extends Resource
## A colour for each state, shared by the vision cones and [WaryDetectionMeter].

## Idle and Patrol.
@export var calm := Color("8ff0d4")
## Checking on a noise or a glimpse.
@export var suspicious := Color("ffd23f")
## Sure of an intruder.
@export var alerted := Color("ff8a2b")
## Fighting.
@export var combat := Color("ff3b4e")
## Looking for an intruder.
@export var searching := Color("c58bff")
## Running away.
@export var fleeing := Color("ff7ac8")


## Returns the colour for a [code]Wary.STATE_…[/code] constant.
func get_color(state: int) -> Color:
	match state:
		Wary.STATE_SUSPICIOUS:
			return suspicious
		Wary.STATE_ALERTED:
			return alerted
		Wary.STATE_COMBAT:
			return combat
		Wary.STATE_SEARCHING:
			return searching
		Wary.STATE_FLEEING:
			return fleeing
	return calm

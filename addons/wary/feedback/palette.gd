@tool
@icon("../icons/palette.svg")
class_name WaryPalette
extends Resource
## A colour for each state, shared by the vision cones, [WaryDetectionMeter] and
## [WaryStatusIndicator].

## Idle and Patrol.
@export var calm := Color("8ff0d4"):
	set(value):
		calm = value
		emit_changed()
## Checking on a noise or a glimpse.
@export var suspicious := Color("ffd23f"):
	set(value):
		suspicious = value
		emit_changed()
## Sure of an intruder.
@export var alerted := Color("ff8a2b"):
	set(value):
		alerted = value
		emit_changed()
## Fighting.
@export var combat := Color("ff3b4e"):
	set(value):
		combat = value
		emit_changed()
## Looking for an intruder.
@export var searching := Color("c58bff"):
	set(value):
		searching = value
		emit_changed()
## Running away.
@export var fleeing := Color("ff7ac8"):
	set(value):
		fleeing = value
		emit_changed()
## A player in a zone that does not allow its disguise.
@export var trespassing := Color("6cb8ff"):
	set(value):
		trespassing = value
		emit_changed()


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


## Returns the colour for a [code]Wary.STATUS_…[/code] constant. Compromised is [member alerted],
## and Hunted is [member combat].
func get_status_color(status: int) -> Color:
	match status:
		Wary.STATUS_TRESPASSING:
			return trespassing
		Wary.STATUS_SUSPICIOUS:
			return suspicious
		Wary.STATUS_COMPROMISED:
			return alerted
		Wary.STATUS_HUNTED:
			return combat
	return calm

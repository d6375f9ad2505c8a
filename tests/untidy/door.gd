extends "prop.gd"
## A door that is hinged at its origin, and fills a doorway along its own X.

const Dice := preload("dice.gd")

const KEYS := ["brass", "iron"]

var width: float
## Empty unless it is locked.
var key := ""
var slides: bool

var _thickness: float
var _settings := {}


## `wall` is the wall's thickness, and `pocket` its length before the hinge, to slide into.
## With an endless pocket, it always slides.
func _init(dice: Dice, of_width: float, wall: float, pocket: float, is_locked: bool) -> void:
	width = of_width
	slides = pocket == INF or (pocket >= width and dice.chance(0.45))
	is_baked = dice.chance(0.5)
	_thickness = dice.between(0.04, 0.1)
	_settings.duration = dice.pick([0.5, 0.5, dice.between(0.2, 1.2)])
	if slides:
		_settings.motion = Wary.DOOR_SLIDE
	elif dice.chance(0.4):
		_settings.merge({two_way = false, swing_angle = dice.pick([-90, 90])})
	if is_locked:
		key = dice.pick(KEYS)
		_settings.merge({locked = true, key = key})
	elif not is_baked and dice.chance(0.2):
		_settings.starts_open = true
	outlines.append(Feature.corners(_leaf()))
	if not slides and "starts_open" in _settings:
		outlines.append(Feature.corners(Rect2(-_thickness / 2, -width, _thickness, 2 * width)))
	var reach := wall / 2 if slides else width
	clearance = Rect2(0, -reach, width, 2 * reach)
	ends = [Vector3(width / 2, 0, -wall / 2 - 0.9), Vector3(width / 2, 0, wall / 2 + 0.9)]
	title = "%s door %.2f m wide, %s" % ["sliding" if slides else "swinging", width, _settings]


## One in five is too narrow for the widest bodies.
static func any_width(dice: Dice) -> float:
	return dice.between(0.95, 1.2) if dice.chance(0.2) else dice.between(1.2, 2.0)


func is_locked_for(errand: Errand) -> bool:
	return not key.is_empty() and key not in errand.keys


func admits(errand: Errand) -> bool:
	return not is_locked_for(errand) and 2 * errand.figure.radius + 0.2 <= width


func forbids(errand: Errand, from: Vector3, to: Vector3) -> bool:
	if not is_locked_for(errand):
		return false
	var after := to * place
	var is_within := after.x > 0 and after.x < width + 0.1 and absf(after.y) < 1.0
	return is_within and (from * place).z * after.z < 0


func _build() -> Node:
	var body := _make("AnimatableBody")
	body.add_child(_box(_leaf(), 0, height))
	var door := _make("WaryDoor")
	for setting in _settings:
		door.set(setting, _settings[setting])
	if slides and _is_flat:
		# The default is left or up, whichever side the pocket is on.
		door.slide_offset = _vector(Vector3.LEFT * width)
	body.add_child(door)
	return body


func _leaf() -> Rect2:
	return Rect2(0, -_thickness / 2, width, _thickness)

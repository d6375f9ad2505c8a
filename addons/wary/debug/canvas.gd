extends Node2D
## The overlay while it is on: it chooses whom to show, sketches them each tick and paints that.

const Legend := preload("legend.gd")
const Lens := preload("lens.gd")
const ObjectText := preload("object_text.gd")
const Painter := preload("painter.gd")
const Probe := preload("probe.gd")
const Sketch := preload("sketch.gd")
const Snapshot := preload("snapshot.gd")
const SocialText := preload("social_text.gd")
const ZoneSurvey := preload("zone_survey.gd")

## How many agents get everything, and how many get a label. The rest get a dot.
const MOST_DETAILED := 12
const MOST_LABELS := 60
const MOST_NOISES := 24
const MOST_PASSAGES := 40
const MOST_OBSTACLES := 200
const MOST_OBJECTS := 40
## How many opinions, and how many crimes, the label in focus has.
const MOST_SENTENCES := 3
## How many of the nearest objects are tested for being in view.
const MOST_CANDIDATES := 200
const TICKS_PER_CHOICE := 10
## In seconds.
const NOISE_LIFE := 1.5
## How far off the screen an agent's cone and path are still drawn, in pixels.
const MARGIN := 300.0

var sketch := Sketch.new(0)
## Each has `point` and `color`, and may have `lines`, `level` and `thresholds`.
var labels: Array[Dictionary] = []

var _default_palette := WaryPalette.new()
var _last_entry := Probe.find_end_of_log()
var _noises: Array[Dictionary] = []
var _reasons: Dictionary[int, String] = {}
# Untyped, as an agent may be freed while it is listed.
var _chosen := []
# Each is the instance ids of a world and of a passage in it.
var _passages := []
var _obstacles := []
var _objects := []
var _survey := ZoneSurvey.new()
var _ticks := 0

@onready var _overlay: WaryDebugOverlay = get_parent()


func _init() -> void:
	add_child(_survey)


func _physics_process(delta: float) -> void:
	var lens := Lens.new(get_viewport())
	_read_log(lens, 0.0 if get_tree().paused else delta)
	if _ticks % TICKS_PER_CHOICE == 0:
		var nearest := _list_nearest(lens, lens.screen.get_center())
		_chosen = nearest.filter(_is_roused)
		_chosen += nearest.filter(func(agent: Node) -> bool: return not _is_roused(agent))
		_choose_scenery(lens)
		_choose_objects(lens)
		_survey.choose_zones(lens)
	_ticks += 1
	sketch = Sketch.new(_overlay.shown)
	labels.clear()
	# Captions are given room in this order.
	for target: Dictionary in _survey.list_targets(lens):
		sketch.add_target(target, _palette().get_status_color(target.status))
	for zone: Dictionary in _survey.zones:
		sketch.add_zone(zone)
	for obstacle: Dictionary in _obstacles:
		sketch.add_obstacle(obstacle)
	for ids: Array in _passages:
		var passage := Probe.inspect_passage(ids[0], ids[1])
		if passage:
			sketch.add_passage(passage)
	for object: Dictionary in _objects:
		sketch.add_object(object)
	var focus := _find_focus()
	for agent: Variant in [focus] if focus else _chosen:
		if is_instance_valid(agent) and agent.is_inside_tree():
			_add_agent(agent, lens, focus != null)
	for noise: Dictionary in _noises:
		sketch.add_noise(noise, noise.age / NOISE_LIFE)


# The camera may move in any frame.
func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	var lens := Lens.new(get_viewport())
	var painter := Painter.new(self)
	var rows := Legend.list_rows(_overlay.shown, _palette(), sketch)
	var notes := _list_notes()
	var legend := Legend.place(painter, lens.screen, rows, notes)
	for shape: Dictionary in sketch.shapes:
		painter.draw_shape(shape, lens)
	if _overlay.shown & WaryDebugOverlay.SHOW_LABELS:
		_draw_labels(painter, lens)
	for shape: Dictionary in sketch.shapes:
		if shape.form == Sketch.Form.CAPTION:
			var ends := lens.project_line(shape.points)
			if ends:
				painter.draw_line_caption(shape.text, ends, shape.color)
		elif shape.text and lens.project(shape.points[0]).is_finite():
			painter.draw_caption(shape.text, lens.project(shape.points[0]), shape.color)
	Legend.draw(self, painter, legend, rows, notes)


## The agent nearest the pointer, or the middle of the screen if the game has captured the mouse.
func find_pointed_agent() -> Node:
	var lens := Lens.new(get_viewport())
	var is_captured := Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	var pointer := lens.screen.get_center() if is_captured else get_viewport().get_mouse_position()
	return _list_nearest(lens, pointer).pop_front()


static func _is_roused(agent: Node) -> bool:
	return agent.get_state() not in [Wary.STATE_IDLE, Wary.STATE_PATROL, Wary.STATE_DISABLED]


static func _name_task(rows: Array) -> String:
	for i: int in range(rows.size() - 1, -1, -1):
		if rows[i].running:
			return rows[i].path.get_slice(":", rows[i].path.count(":"))
	return ""


# Each entry is a rank, an index that breaks ties, and an item.
static func _take_best(entries: Array, count: int) -> Array:
	var ranked := entries.filter(func(entry: Array) -> bool: return is_finite(entry[0]))
	ranked.sort()
	return ranked.slice(0, count).map(func(entry: Array) -> Variant: return entry[2])


func _draw_labels(painter: Painter, lens: Lens) -> void:
	for label: Dictionary in labels:
		var at := lens.project(label.point)
		if at.is_finite():
			painter.draw_mark(Sketch.Form.SQUARE, at, label.color, 2.0)
	for label: Dictionary in labels.slice(0, MOST_LABELS):
		var at := lens.project(label.point)
		if at.is_finite() and lens.screen.has_point(at):
			painter.draw_card(label.lines, at, label.color, label.level, label.thresholds)


func _palette() -> WaryPalette:
	return _overlay.palette if _overlay.palette else _default_palette


func _read_log(lens: Lens, delta: float) -> void:
	for noise: Dictionary in _noises:
		noise.age += delta
	for entry: Dictionary in Probe.read_log(_last_entry):
		_last_entry = entry.number
		if entry.type == "change":
			_reasons[entry.agent] = entry.reason
		elif lens.shows_world(entry.world):
			_noises.append(entry.merged({"age": 0.0}))
	while _noises and (_noises[0].age >= NOISE_LIFE or _noises.size() > MOST_NOISES):
		_noises.pop_front()


func _list_nearest(lens: Lens, spot: Vector2) -> Array:
	var ranked := []
	for agent: Node in Probe.list_agents():
		var point: Variant = lens.locate(agent)
		var at := Vector2.INF if point == null else lens.project(point)
		if at.is_finite() and lens.screen.grow(MARGIN).has_point(at):
			ranked.append([at.distance_squared_to(spot), ranked.size(), agent])
	ranked.sort()
	return ranked.map(func(entry: Array) -> Node: return entry[2])


func _choose_scenery(lens: Lens) -> void:
	var passages := []
	var obstacles := []
	for world: int in lens.list_worlds():
		var ends := Probe.list_passages(world)
		for id: int in ends:
			passages.append([lens.rank(ends[id]), passages.size(), [world, id]])
		for obstacle: Dictionary in Probe.list_obstacles(world):
			obstacles.append([lens.rank(obstacle.outline), obstacles.size(), obstacle])
	_passages = _take_best(passages, MOST_PASSAGES)
	_obstacles = _take_best(obstacles, MOST_OBSTACLES)


func _choose_objects(lens: Lens) -> void:
	var ranked := []
	var worlds := lens.list_worlds()
	var centers := lens.list_centers()
	for i: int in worlds.size():
		for object: Dictionary in Probe.list_smart_objects(worlds[i], centers[i], MOST_CANDIDATES):
			# A raised alarm's ring may be in view though the alarm is not.
			var is_raised: bool = object.phase != Wary.ALARM_CALM
			var rank := 0.0 if is_raised else lens.rank([object.position, object.position])
			ranked.append([rank, ranked.size(), object])
	_objects = _take_best(ranked, MOST_OBJECTS)
	# Now, since its nodes may be freed before the next choice.
	for object: Dictionary in _objects:
		object.text = "%s: %s" % [ObjectText.name_of(object.node), ObjectText.describe(object)]


func _find_focus() -> Node:
	if not is_instance_valid(_overlay.focus) or not _overlay.focus.is_inside_tree():
		return null
	var focus := _overlay.focus
	for agent: Node in Probe.list_agents():
		if agent == focus or focus.is_ancestor_of(agent):
			return agent
	return null


func _add_agent(agent: Node, lens: Lens, is_focus: bool) -> void:
	var point: Variant = lens.locate(agent)
	if point == null:
		return
	var state: int = agent.get_state()
	var color := Color.GRAY if state == Wary.STATE_DISABLED else _palette().get_color(state)
	var label := {"point": point, "color": color, "level": 0.0, "thresholds": []}
	labels.append(label)
	if labels.size() > MOST_LABELS:
		return
	var title: String = agent.get_state_name().capitalize()
	label.lines = [title]
	var found := Probe.inspect(agent) if labels.size() <= MOST_DETAILED else {}
	if not found.get("body") or not found.body.is_inside_tree():
		return
	sketch.add_agent(agent, found, color, is_focus)
	if state != Wary.STATE_DISABLED:
		label.point = found.eye.origin
	label.level = found.level
	label.thresholds = Array(found.thresholds)
	label.lines = ["%s: %s" % [found.body.name, title]]
	var condition := Snapshot.describe_condition(found)
	var more := [_name_task(found.tree + found.runner_tree + found.object_tree)]
	more.append(condition.left(1).to_upper() + condition.substr(1))
	if is_focus:
		more.append("Meter %.2f, health %d%%" % [found.level, found.health * 100])
		more.append("Target: %s" % found.target.name if found.target else "")
		for row: PackedStringArray in ObjectText.list_duties(found):
			more.append(": ".join(row) if row[0] in ["Reason", "Routine"] else "")
		for rows: Array in [SocialText.list_opinions(found), SocialText.list_crimes(found)]:
			for row: PackedStringArray in rows.slice(0, MOST_SENTENCES):
				more.append(": ".join(row))
		var reason: String = _reasons.get(agent.get_instance_id(), "")
		more.append("%.0f s ago: %s" % [found.time_in_state, reason] if reason else "")
	label.lines += more.filter(func(line: String) -> bool: return line not in ["", title])


func _list_notes() -> Array:
	var notes := []
	if labels.size() > MOST_DETAILED:
		notes.append("%d of %d in detail" % [MOST_DETAILED, labels.size()])
	if _overlay.toggle_key:
		var key := OS.get_keycode_string(_overlay.toggle_key)
		var action := "show all" if is_instance_valid(_overlay.focus) else "focus at pointer"
		notes.append_array(["Shift+%s: %s" % [key, action], "%s: hide" % key])
	return notes

extends Node
## Lists the zones and the targets that the overlay draws.

const Lens := preload("lens.gd")
const ObjectText := preload("object_text.gd")
const PlayerFinder := preload("../feedback/player_finder.gd")
const Probe := preload("probe.gd")
const SocialText := preload("social_text.gd")
const ZoneOutline := preload("zone_outline.gd")
const ZoneText := preload("zone_text.gd")

const MOST_ZONES := 24
const MOST_TARGETS := 16

## Each has `lines`, `center`, `color` and `text`, and no node, which might be freed.
var zones: Array[Dictionary] = []

var _finder := PlayerFinder.new()


func _init() -> void:
	add_child(_finder)


## Takes the zones nearest the view. One that is out of it may still surround it.
func choose_zones(lens: Lens) -> void:
	var ranked := []
	var worlds := lens.list_worlds()
	var centers := lens.list_centers()
	for i: int in worlds.size():
		for id: int in Probe.list_zones(worlds[i]):
			var zone := instance_from_id(id) as Node
			if zone and zone.is_inside_tree():
				ranked.append([zone.global_position.distance_to(centers[i]), ranked.size(), zone])
	ranked.sort()
	zones.clear()
	for entry: Array in ranked.slice(0, MOST_ZONES):
		zones.append(_describe_zone(entry[2]))


## Each has `position`, `status` and `text`. Without zones, only a disguise or a crime is of note.
func list_targets(lens: Lens) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	for target: Node in _finder.targets:
		var status: int = target.get_status()
		var is_of_note: bool = zones or target.disguise or status == Wary.STATUS_COMPROMISED
		var at: Variant = lens.locate(target) if is_of_note else null
		if at != null and found.size() < MOST_TARGETS:
			found.append(
				{position = at, status = status, text = SocialText.describe_target(target)}
			)
	return found


static func _describe_zone(zone: Node) -> Dictionary:
	var outline := ZoneOutline.new(zone)
	var is_flat := zone is Node2D
	var lower := func(point: Vector3) -> Variant:
		return Vector2(point.x, point.y) if is_flat else point
	return {
		lines =
		outline.lines.map(func(line: PackedVector3Array) -> Array: return Array(line).map(lower)),
		center = lower.call(outline.center),
		color = ZoneText.color_of(zone),
		text = "%s: %s" % [ObjectText.name_of(zone), ZoneText.describe(zone)],
	}

extends RefCounted
## Words for what an agent makes of targets, the crimes that it knows of, and whom it is with.
##
## `found` is the agent's inspection, and each row has a title and a text.

const ObjectText := preload("object_text.gd")
const Probe := preload("probe.gd")

const MOST_CRIMES := 8
const STATUSES: Array[String] = ["unnoticed", "trespassing", "suspicious", "compromised", "hunted"]
## By attitude.
const REASONS: Dictionary[String, String] = {
	"not_hostile": "its faction is not hostile",
	"indifferent": "a civilian knows nothing against it",
	"allowed": "it may be there",
	"leader": "it is the leader",
	"holding_fire": "holding fire until the leader is found out",
	"conduct": "it is acting oddly",
	"trespassing": "it is trespassing",
	"hostile": "its faction is hostile",
	"intruder": "it is an intruder",
	"seen_through": "sees through the disguise",
	"suspect_disguise": "that disguise was stolen",
	"pursued": "is already after it",
	"compromised": "knows of its crime",
}
## The attitudes that factions and fights alone give.
const PLAIN: Array[String] = ["not_hostile", "hostile", "pursued"]


static func list_conditions(found: Dictionary) -> Array[String]:
	return [
		"panicking" if found.is_panicking else "",
		"running to tell " + found.reporting_to.name if found.reporting_to else "",
		"escorting %s out" % found.escorted.name if found.escorted else "",
		"following " + found.leader.name if found.leader else "",
	]


static func list_duties(found: Dictionary) -> Array[PackedStringArray]:
	var rows: Array[PackedStringArray] = []
	if found.leader:
		rows.append(PackedStringArray(["Leader", found.leader.name]))
	if found.escorted:
		rows.append(PackedStringArray(["Escorting", found.escorted.name]))
		rows.append(PackedStringArray(["Way out", _describe_way_out(found.way_out)]))
	if found.reporting_to:
		rows.append(PackedStringArray(["Running to tell", found.reporting_to.name]))
	if found.is_panicking:
		rows.append(PackedStringArray(["Mood", "panicking"]))
	if found.is_stripped:
		rows.append(PackedStringArray(["Outfit", "taken"]))
	return rows


## Players first, then the nearest. A level with no zones, disguises or crimes has none.
static func list_opinions(found: Dictionary) -> Array[PackedStringArray]:
	var rows: Array[PackedStringArray] = []
	var has_zones: bool = not found.opinions.is_empty() and _has_zones(found.body)
	for opinion: Dictionary in found.opinions:
		var is_telling: bool = opinion.disguise or opinion.crime or opinion.attitude not in PLAIN
		is_telling = is_telling or has_zones and opinion.minds
		if is_telling and opinion.target and opinion.attitude:
			var title: String = (
				("Minds " if opinion.minds else "Does not mind ") + opinion.target.name
			)
			rows.append(PackedStringArray([title, _give_reason(opinion)]))
	return rows


## The newest first. Each text is whose crime it was, and how the agent knows.
static func list_crimes(found: Dictionary) -> Array[PackedStringArray]:
	var rows: Array[PackedStringArray] = []
	for crime: Dictionary in found.crimes.slice(-MOST_CRIMES):
		var title := String(crime.kind).capitalize()
		var who: String = crime.target.name if crime.target else "someone"
		who += " as " + crime.disguise if crime.disguise else ""
		var source := "told by someone who is gone" if crime.was_told else "saw it"
		if crime.informant:
			source = "told by " + ObjectText.name_of(crime.informant)
		rows.push_front(
			PackedStringArray([title, "%s, %.0f s ago (%s)" % [who, crime.age, source]])
		)
	return rows


## A target node's status and disguise.
static func describe_target(target: Node) -> String:
	var text := "%s: %s" % [target.get_parent().name, STATUSES[target.get_status()]]
	return "%s, as %s" % [text, target.disguise] if target.disguise else text


static func _give_reason(opinion: Dictionary) -> String:
	var outfit: String = "as " + opinion.disguise if opinion.disguise else "undisguised"
	var place := "in " + ObjectText.name_of(opinion.zone) if opinion.zone else "in no zone"
	var reason: String = REASONS.get(opinion.attitude, opinion.attitude)
	return "%s (%s, %s)" % [reason, outfit, place]


static func _describe_way_out(points: Variant) -> String:
	if points.is_empty():
		return "none found"
	var end: Variant = points[-1]
	var parts: Array = [end.x, end.y] + ([end.z] if end is Vector3 else [])
	return "to (%s)" % ", ".join(parts.map(func(part: float) -> String: return "%.1f" % part))


static func _has_zones(body: Node) -> bool:
	if not (body is Node3D or body is Node2D) or not body.is_inside_tree():
		return false
	var world: Resource = body.get_world_3d() if body is Node3D else body.get_world_2d()
	return not Probe.list_zones(world.get_instance_id()).is_empty()

@tool
extends RefCounted
## The colour of a zone and words for its rules, for the overlay and the editor.

const HOSTILE := Color("ff4d5e")
const TRESPASSING := Color("5aa9ff")
const PUBLIC := Color("74e08c")
const MOST_DISGUISES := 4


static func color_of(zone: Node) -> Color:
	match zone.kind:
		Wary.ZONE_TRESPASSING:
			return TRESPASSING
		Wary.ZONE_PUBLIC:
			return PUBLIC
	return HOSTILE


static func describe(zone: Node) -> String:
	if zone.kind == Wary.ZONE_PUBLIC:
		return "public"
	var kind := "hostile" if zone.kind == Wary.ZONE_HOSTILE else "trespassing"
	var names := Array(zone.allowed_disguises).filter(func(it: String) -> bool: return it != "")
	if names.is_empty():
		return kind + ", allows no disguise"
	var text := "%s, allows %s" % [kind, ", ".join(names.slice(0, MOST_DISGUISES))]
	var more := names.size() - MOST_DISGUISES
	return "%s and %d more" % [text, more] if more > 0 else text

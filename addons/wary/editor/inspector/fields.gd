@tool
extends EditorInspectorPlugin
## Chooses the fields that get a picker, or another editor of their own.

const AnimationPicker := preload("animation_picker.gd")
const HomeField := preload("home_field.gd")
const Keys := preload("keys.gd")
const NamePicker := preload("name_picker.gd")
const ProfileMenu := preload("profile_menu.gd")
const Tags := preload("tags.gd")

const NOISE_HINT := "wary_noise"

## Returns the resources and nodes that are being edited.
var list_roots: Callable

var _key_types: Dictionary[String, int] = {
	"": Wary.VALUE_ANY,
	":bool": Wary.VALUE_BOOL,
	":int": Wary.VALUE_INT,
	":float": Wary.VALUE_FLOAT,
	":string": Wary.VALUE_STRING,
	":position": Wary.VALUE_POSITION,
	":object": Wary.VALUE_OBJECT,
}


func _can_handle(object: Object) -> bool:
	return object != null


func _parse_property(
	object: Object,
	type: Variant.Type,
	field: String,
	_hint: PropertyHint,
	hint_text: String,
	_usage: int,
	_is_wide: bool
) -> bool:
	var is_ours := object.get_class().begins_with("Wary")
	if type == TYPE_OBJECT and hint_text == "WaryProfile":
		add_property_editor(field, ProfileMenu.new(), true, "Ready Profile")
	elif is_ours and field == "home_location" and object is Node:
		add_property_editor(field, HomeField.new(object, type))
		return true
	elif Tags.is_field(object, field):
		var is_list := type != TYPE_STRING_NAME
		var picker := NamePicker.new(Tags.offer.bind(object, field), Callable(), is_list)
		picker.empty_text = Tags.NONE
		add_property_editor(field, picker, is_list, "Add Tag" if is_list else "")
		return not is_list
	elif type == TYPE_ARRAY and is_ours and Keys.is_listed(Keys.LISTS, object, field):
		var offer := _offer_keys.bind(object, field, Wary.VALUE_ANY)
		add_property_editor(field, NamePicker.new(offer, Callable(), true), true, "Add Key")
	elif type in [TYPE_STRING, TYPE_STRING_NAME]:
		var picker := _picker_for(object, field, hint_text)
		if picker:
			add_property_editor(field, picker)
			return true
	return false


func _picker_for(object: Object, field: String, hint_text: String) -> NamePicker:
	if object is WaryAnimationMap and object.get(field) is StringName:
		return AnimationPicker.new(list_roots)
	if hint_text == NOISE_HINT:
		return NamePicker.new(_offer_noises)
	var wanted: Variant = Keys.fields_of(object).get(field)
	if hint_text.begins_with(Keys.HINT):
		wanted = _key_types.get(hint_text.trim_prefix(Keys.HINT))
	if wanted == null:
		return null
	return NamePicker.new(
		_offer_keys.bind(object, field, wanted), Keys.offer_settings.bind(object, field, wanted)
	)


func _offer_keys(object: Object, field: String, wanted: int) -> Dictionary:
	return Keys.offer(object, field, wanted, list_roots.call())


func _offer_noises() -> Dictionary:
	return {"Noise Kinds": ProjectSettings.get_setting("wary/noise/kinds").keys()}

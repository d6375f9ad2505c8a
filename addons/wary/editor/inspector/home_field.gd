@tool
extends EditorProperty
## An agent's `home_location`. It is infinite until it is set, so that case is shown as a switch.

var switch := CheckBox.new()
var place: EditorProperty

var _unset: Variant


func _init(agent: Node, type: Variant.Type) -> void:
	_unset = type_convert(Vector3.INF, type)
	switch.text = "Where it spawns"
	switch.clip_text = true
	switch.toggled.connect(_on_toggled)
	add_child(switch)
	add_focusable(switch)
	var hint: String = "suffix:px" if type == TYPE_VECTOR2 else "suffix:m"
	place = EditorInspector.instantiate_property_editor(
		self, type, "", PROPERTY_HINT_NONE, hint, PROPERTY_USAGE_EDITOR
	)
	place.label = "Global Position"
	place.selectable = false
	place.set_object_and_property(agent, &"home_location")
	place.property_changed.connect(emit_changed)
	add_child(place)
	set_bottom_editor(place)


func _update_property() -> void:
	var is_set: bool = get_edited_object().get(get_edited_property()).is_finite()
	switch.set_pressed_no_signal(not is_set)
	place.visible = is_set
	if is_set:
		place.update_property()


func _set_read_only(is_locked: bool) -> void:
	switch.disabled = is_locked
	place.read_only = is_locked


func _on_toggled(is_at_spawn: bool) -> void:
	var here: Variant = get_edited_object().get(&"global_position")
	emit_changed(get_edited_property(), _unset if is_at_spawn else here)

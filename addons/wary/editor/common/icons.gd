@tool
extends RefCounted
## The editor's own icons, which are made anew when its theme changes.


## Keeps a property of a control, such as a button's `icon`, at the current icon of this name.
static func keep(control: Control, icon: StringName, property := &"icon") -> void:
	var update := func() -> void:
		control.set(property, EditorInterface.get_editor_theme().get_icon(icon, &"EditorIcons"))
	control.theme_changed.connect(update)

@tool
extends ConfirmationDialog
## Asks which version of a file to keep.

signal edits_chosen
signal disk_chosen

const CHANGED := """%s was changed on disk while it had unsaved edits here. Which should be kept?

Keeping the edits overwrites the file. Keeping the file can be undone."""
const BROKEN := """%s does not parse, so it was not overwritten. The Output panel says why.

Your edits are still here, unsaved. Mend or delete the file and save again, or use Save As."""

var disk_button: Button


func _init(path: String, is_broken: bool) -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	title = "File Does Not Parse" if is_broken else "File Changed on Disk"
	dialog_text = (BROKEN if is_broken else CHANGED) % path
	dialog_autowrap = true
	ok_button_text = "Keep My Edits"
	cancel_button_text = "OK" if is_broken else "Decide Later"
	confirmed.connect(edits_chosen.emit)
	disk_button = add_button("Keep the File on Disk", true)
	disk_button.pressed.connect(hide)
	disk_button.pressed.connect(disk_chosen.emit)
	for button: Button in [get_ok_button(), disk_button]:
		button.visible = not is_broken


func ask() -> void:
	EditorInterface.popup_dialog_centered(
		self, Vector2(520, 0) * EditorInterface.get_editor_scale()
	)
	# It may appear while the user is typing, and Enter must not choose for them.
	get_cancel_button().grab_focus()

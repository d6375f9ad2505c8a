@tool
extends "../common/dock_tool.gd"
## The editor of behaviour trees.

const TreePanel := preload("tree_panel.gd")


func _enter_tree() -> void:
	add_panel(TreePanel.new(), "WaryTree", "Behaviour Tree")

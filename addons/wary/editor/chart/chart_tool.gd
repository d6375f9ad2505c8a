@tool
extends "../common/dock_tool.gd"
## The editor of state charts.

const ChartPanel := preload("chart_panel.gd")


func _enter_tree() -> void:
	add_panel(ChartPanel.new(), "WaryStateChart", "State Chart")

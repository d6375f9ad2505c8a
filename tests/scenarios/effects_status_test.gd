extends "res://effects/comparison.gd"
## Each property of the status indicator changes what it shows.

const Indicator := preload("res://effects/tables/status_indicator.gd")


func test_status_indicator():
	await check_effects(Indicator)
	await check_effects(Indicator, "2D")

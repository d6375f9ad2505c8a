extends SceneTree
## Plays every row of the settings' table, and prints the traces.

const Run := preload("run.gd")
const Settings := preload("tables/settings.gd")


func _initialize():
	await physics_frame
	var rows := Run.list_rows(Settings)
	var traces := []
	for index in rows.size():
		traces.append(await Run.play(root, Settings, rows[index].dimensions[0], index))
	print("traces ", Marshalls.variant_to_base64(traces))
	quit()

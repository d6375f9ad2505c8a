extends SceneTree
## Stands in for a soak that ends with no verdict, or with "hang" never ends.


func _initialize():
	if "hang" in OS.get_cmdline_user_args():
		OS.delay_msec(60_000)
	quit()

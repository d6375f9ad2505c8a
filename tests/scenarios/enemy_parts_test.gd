extends "res://support/motors.gd"
## A ready enemy works with any mix of its own parts and supplied ones.


func test_every_mix_of_parts_fights_and_then_dies():
	var story := func(stage):
		stage.bake()
		var thief = stage.player(Vector2(0, 1.2))
		for mix in 32:
			var enemy = stage.make("WaryEnemy")
			var model = stage.character()
			var shape = model.get_child(0).duplicate()
			model.free()
			var parts := [stage.make("WaryAgent"), WaryHealth.new(), shape, WaryAlert.new()]
			if mix & 16:
				parts.reverse()
			for index in parts.size():
				if mix & 1 << index:
					enemy.add_child(parts[index])
				else:
					parts[index].free()
			stage.put(enemy, Vector2.ZERO)
			var shots := record(enemy.attack_requested)
			await ticks(3)
			enemy.apply_damage(40, thief)
			check_near(enemy.get_agent().health_ratio, 0.6, 0.001, "mix %d" % mix)
			await until(func(): return shots, 3)
			enemy.apply_damage(1000, thief)
			shots.clear()
			await seconds(1.5)
			check_eq([enemy.get_agent().get_state(), shots], [Wary.STATE_DISABLED, []], str(mix))
			enemy.free()
	await from_above(story)

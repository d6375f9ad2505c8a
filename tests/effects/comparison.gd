extends "res://runner/scenario.gd"
## A scenario that changes each property of a table in turn, and looks for its effect.

const Run := preload("run.gd")


func check_effects(table: GDScript, dimension := "3D") -> void:
	var rows := Run.list_rows(table)
	for index in rows.size():
		if dimension not in rows[index].dimensions:
			continue
		var type: String = rows[index].get_class_in(dimension)
		var base := await Run.play(self, table, dimension, index)
		var changed := {}
		var longest := 0
		for property in rows[index].changes:
			changed[property] = await Run.play(self, table, dimension, index, property, base)
			check_parts("%s.%s" % [type, property], base, changed[property])
			longest = maxi(longest, changed[property].size())
			if rows[index].is_live:
				var late := await Run.play(self, table, dimension, index, property, base, true)
				check_parts("%s.%s (set late)" % [type, property], base, late)
				longest = maxi(longest, late.size())
		for key in rows[index].stand_ins:
			var constant: String = rows[index].stand_ins[key]
			var title := "%s.%s against %s" % [type, key, constant]
			check_eq(Run.find_difference(changed[constant], changed[key]), "", title)
		var again := await Run.play(self, table, dimension, index, "", base.slice(0, longest))
		check_repeats("%s %s" % [type, rows[index].changes.keys()], base, again)


func check_parts(title: String, base: Array, changed: Array) -> void:
	var difference := Run.find_difference(base, changed)
	print("%s: %s" % [title, difference])
	check(difference, "%s changed nothing" % title)


## A difference means nothing unless the situation goes the same way each time.
func check_repeats(title: String, base: Array, again: Array) -> void:
	check_eq(Run.find_difference(base, again), "", "two unchanged runs for %s" % title)

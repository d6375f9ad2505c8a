extends "res://support/examples.gd"
## That no example in the README or the manual goes untested.

## What LimboAI's and Beehave's examples extend.
const OTHER_ADDONS := "(?m)^extends (BTCondition|ConditionLeaf)$"
const LANGUAGES := ["gdscript", "ron", "csharp", "rust", "sh", "text", ""]


func test_every_gdscript_example_has_a_test():
	var tested := []
	for folder in ["res://scenarios", "res://editor"]:
		for file in DirAccess.get_files_at(folder):
			var source := FileAccess.get_file_as_string(folder.path_join(file))
			var quotes := Manual.captures(r"(?m)^\t[^#\n]*?\x22([\w-]+\.md: [^\x22]+)\x22", source)
			tested += quotes.map(func(quote): return Manual.find(quote))
	check(tested)
	for block in Manual.blocks():
		var place := "%s:%d" % [block.page, block.line]
		check(block.language in LANGUAGES, place + " is in none of " + str(LANGUAGES))
		if block.language == "gdscript" and not Manual.captures(OTHER_ADDONS, block.code):
			check(block in tested, place + " has no test. Quote it in one: see support/examples.gd")
		elif not block.language:
			check(
				not Manual.captures(r"(?m)^(extends|func|var) ", block.code),
				place + " is unmarked GDScript"
			)


func test_every_ron_example_loads():
	var files := Manual.files()
	for block in Manual.blocks().filter(func(it): return it.language == "ron"):
		var file = files.find_key(block.code)
		check(
			file and load(scratch(file)),
			"%s:%d needs a name, and to load" % [block.page, block.line]
		)

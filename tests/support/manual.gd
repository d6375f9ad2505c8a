@tool
extends RefCounted
## Reads the checkout's Markdown.


static func root() -> String:
	var checkout := OS.get_environment("WARY_CHECKOUT")
	return (checkout if checkout else ProjectSettings.globalize_path("res://..")).simplify_path()


## The paths of the README and of the pages in `docs/`.
static func pages() -> Array:
	var found := [root().path_join("README.md"), root().path_join("CHANGELOG.md")]
	for file in DirAccess.get_files_at(root().path_join("docs")):
		if file.get_extension() == "md":
			found.append(root().path_join("docs").path_join(file))
	return found


## Splits a page into `prose`, and `blocks` that have a `page`, a `line`, a `language` and `code`.
static func read(path: String) -> Dictionary:
	var fence := RegEx.create_from_string(r"(?ms)^( *)(```+|~~~+) *(\w*)[^\n]*\n(.*?)^ *\2 *$")
	var text := FileAccess.get_file_as_string(path).replace("\r", "")
	var found := []
	for block in fence.search_all(text):
		var code := ("\n" + block.get_string(4)).replace("\n" + block.get_string(1), "\n").substr(1)
		var line := text.left(block.get_start()).count("\n") + 1
		var language := block.get_string(3)
		found.append({page = path.get_file(), line = line, language = language, code = code})
	return {prose = fence.sub(text, "", true), blocks = found}


static func blocks() -> Array:
	return pages().reduce(func(found, path): return found + read(path).blocks, [])


## The GDScript block that a quote names: a page's file, a colon, and text from that block alone.
static func find(quote: String) -> Dictionary:
	var page := quote.get_slice(": ", 0)
	var text := quote.trim_prefix(page + ": ")
	var found := blocks().filter(
		func(it): return it.page == page and it.language == "gdscript" and text in it.code
	)
	assert(found.size() == 1, "%d GDScript blocks match %s" % [found.size(), quote])
	return found[0]


## By name, the code of the blocks that start with a comment such as `// stare.ron`.
static func files() -> Dictionary:
	var title := RegEx.create_from_string(r"^(?://|#) (\w+\.(?:ron|gd))\b")
	var found := {}
	for block in blocks():
		var named := title.search(block.code)
		if named:
			assert(named.get_string(1) not in found, "two blocks are " + named.get_string(1))
			found[named.get_string(1)] = block.code
	return found


## The first group of each match.
static func captures(pattern: String, text: String) -> Array:
	var found := RegEx.create_from_string(pattern).search_all(text)
	return found.map(func(it): return it.get_string(1))

extends "res://runner/scenario.gd"
## The links in the README and the manual.

const Manual := preload("res://support/manual.gd")


## As GitHub makes them from headings.
func _anchors(path: String) -> Array:
	var anchors := []
	var counts := {}
	for heading in Manual.captures("(?m)^#+ +(.+)$", Manual.read(path).prose):
		var words := RegEx.create_from_string(r"\]\(.*?\)|[^\p{L}\p{N}_ -]").sub(heading, "", true)
		var anchor := words.to_lower().replace(" ", "-")
		counts[anchor] = counts.get(anchor, -1) + 1
		anchors.append(anchor + ("-%d" % counts[anchor] if counts[anchor] else ""))
	return anchors


func _links(path: String) -> Array:
	var prose := RegEx.create_from_string("`[^`\n]*`").sub(Manual.read(path).prose, "", true)
	var links := Manual.captures(
		r"(?m)(?:\]\(|^\[[^\]]+\]: +|(?:src|href)=\x22)([^)\s\x22]+)", prose
	)
	return links.filter(func(link): return ":" not in link)


func _file_of(link: String, page: String) -> String:
	var file := link.get_slice("#", 0)
	return page.get_base_dir().path_join(file).simplify_path() if file else page


func test_links_anchors_and_images_resolve():
	for page in Manual.pages():
		for link in _links(page):
			var path := _file_of(link, page)
			var folder := path.get_base_dir()
			var about := "%s links to %s" % [page.get_file(), link]
			# By the listing, since some file systems overlook a letter's case.
			var names := []
			if DirAccess.dir_exists_absolute(folder):
				var access := DirAccess.open(folder)
				access.include_hidden = true
				names = access.get_files() + access.get_directories()
			check(path.get_file() in names, about + ", which is not there")
			if "#" in link and path.get_file() in names:
				check(link.get_slice("#", 1) in _anchors(path), about + ", which is no heading")


func test_every_page_and_image_is_linked_to():
	var linked := []
	for page in Manual.pages():
		var others := _links(page).map(_file_of.bind(page)).filter(func(it): return it != page)
		linked += others
	var images := Manual.root().path_join("docs/images")
	for path in (
		Manual.pages().slice(1) + Array(DirAccess.get_files_at(images)).map(images.path_join)
	):
		check(path in linked, "nothing links to " + path.get_file())

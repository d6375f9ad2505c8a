extends RefCounted
## Runs a site's errands, and keeps the totals of all the sites that it has run.

const Errand := preload("errand.gd")
const Site := preload("site.gd")
const Walk := preload("walk.gd")

## The share of errands that must arrive.
const PASS_MARK := 0.99

## If not negative, the one errand to run, with any that share its level.
var only := -1
var is_traced := false
var errands: Array[Errand] = []


## Builds the site under `parent`, runs it, prints each failure, and frees it.
func run(site: Site, parent: Node) -> void:
	parent.add_child(site)
	await site.build()
	var parties := site.parties()
	var queues := range(Site.COPIES).map(func(_copy): return [])
	var chosen: Array[Errand] = []
	for i in parties.size():
		if only < 0 or parties[i].any(func(errand): return errand.number == only):
			# A replay uses the same copy, so that rounding is the same too.
			queues[i % Site.COPIES].append(parties[i])
			chosen.append_array(parties[i])
	var walks := range(Site.COPIES).map(func(_copy): return [])
	while queues.any(_has_any) or walks.any(_has_any):
		await parent.get_tree().physics_frame
		for copy in Site.COPIES:
			if walks[copy]:
				walks[copy] = walks[copy].filter(func(walk): return walk.tick())
			elif queues[copy]:
				walks[copy] = queues[copy].pop_front().map(_start.bind(site, copy))
	for errand in chosen:
		if errand.has_failed() or only >= 0:
			print(_report(errand, site))
	errands.append_array(chosen)
	site.free()


func has_passed() -> bool:
	var has_enough := _arrivals(errands) >= PASS_MARK * errands.size()
	return not errands.is_empty() and has_enough and _insides(errands) == 0


## A line for each group of errands, and one for them all.
func totals() -> String:
	var groups := {}
	for errand in errands:
		groups.get_or_add(errand.group, []).append(errand)
	var lines := []
	if groups.size() > 1:
		lines = groups.keys().map(func(group): return _total(group, groups[group]))
	return "\n".join(lines + [_total("in all", errands)])


func _has_any(list: Array) -> bool:
	return not list.is_empty()


func _start(errand: Errand, site: Site, copy: int) -> Walk:
	var walk := Walk.new(errand, site, copy)
	walk.is_traced = is_traced
	return walk


func _report(errand: Errand, site: Site) -> String:
	var title := [site.name, site.level_seed, errand.number, errand.group, errand.outcome]
	var lines := ["%s seed %d errand %d (%s): %s" % title + " after %.1f s" % errand.seconds]
	lines.append("body: %s" % errand.figure)
	lines.append("from %.2v to %.2v, %.1f m" % [errand.start, errand.goal, errand.length])
	lines.append("stopped at %.2v by %s" % [errand.stopped_at, site.describe(errand.stopped_at)])
	if errand.inside_at != null:
		lines.append("INSIDE at %.2v by %s" % [errand.inside_at, site.describe(errand.inside_at)])
	return "\n    ".join(lines)


func _total(title: String, some: Array) -> String:
	var share := 100.0 * _arrivals(some) / maxi(some.size(), 1)
	var figures := [title, _arrivals(some), some.size(), share, _insides(some)]
	return "%s: %d of %d arrived (%.1f %%), %d inside a solid or out of the level" % figures


func _arrivals(some: Array) -> int:
	return some.filter(func(errand): return errand.has_arrived).size()


func _insides(some: Array) -> int:
	return some.filter(func(errand): return errand.inside_at != null).size()

extends RefCounted
## Runs a site's errands, and keeps the totals of all the sites that it has run.

const Errand := preload("errand.gd")
const Site := preload("site.gd")
const Walk := preload("walk.gd")

## The share of errands that must succeed, both in the crowds and out of them.
const PASS_MARK := 0.99
const FIRST_OF_CROWD := 100

## If not negative, the one errand to report. Those that go before it in its copy of the level are
## run too, since guards remember the obstacles that others have met.
var only := -1
var is_traced := false
var has_crowds := true
var errands: Array[Errand] = []


## Builds the site under `parent`, runs it, prints each failure, and frees it.
func run(site: Site, parent: Node) -> void:
	parent.add_child(site)
	await site.build()
	var queues := _queues(site)
	var chosen: Array[Errand] = []
	for queue in queues:
		while only >= 0 and queue and not queue[-1].any(_is_wanted):
			queue.pop_back()
		for party in queue if only < 0 else queue.slice(-1):
			chosen.append_array(party)
	chosen.sort_custom(func(a, b): return a.number < b.number)
	var walks := range(Site.COPIES).map(func(_copy): return [])
	while queues.any(_has_any) or walks.any(_has_any):
		await parent.get_tree().physics_frame
		for copy in Site.COPIES:
			if walks[copy]:
				walks[copy] = walks[copy].filter(func(walk): return walk.tick())
			elif queues[copy]:
				walks[copy] = queues[copy].pop_front().map(_start.bind(site, copy))
	for errand in chosen:
		if errand.has_failed() or _is_wanted(errand):
			print(_report(errand, site))
	errands.append_array(chosen)
	site.free()


func has_passed() -> bool:
	var crowds := errands.filter(func(errand): return errand.group == Errand.CROWD)
	var others := errands.filter(func(errand): return errand.group != Errand.CROWD)
	for some in [crowds, others]:
		if _successes(some) < PASS_MARK * some.size() or _insides(some) + _trespasses(some) > 0:
			return false
	return not errands.is_empty() and crowds.all(func(errand): return errand.has_ended)


## A line for each group of errands, and one for them all.
func totals() -> String:
	var groups := {}
	for errand in errands:
		groups.get_or_add(errand.group, []).append(errand)
	var lines := []
	if groups.size() > 1:
		lines = groups.keys().map(func(group): return _total(group, groups[group]))
	return "\n".join(lines + [_total("in all", errands)])


## The parties that take turns in each copy. A replay keeps its copy, and so its rounding.
func _queues(site: Site) -> Array:
	var queues := range(Site.COPIES).map(func(_copy): return [])
	var parties := site.parties()
	var crowd := site.crowd() if has_crowds else []
	var number := 0
	for i in parties.size():
		queues[i % (Site.COPIES - 1)].append(parties[i])
		for errand in parties[i]:
			errand.number = number
			errand.group = "locked out" if errand.is_locked_out else errand.group
			number += 1
	for i in crowd.size():
		crowd[i].number = FIRST_OF_CROWD + i
		crowd[i].group = Errand.CROWD
	if crowd:
		queues[-1].append(crowd)
	return queues


func _is_wanted(errand: Errand) -> bool:
	return errand.number == only


func _has_any(list: Array) -> bool:
	return not list.is_empty()


func _start(errand: Errand, site: Site, copy: int) -> Walk:
	var walk := Walk.new(errand, site, copy)
	walk.is_traced = is_traced and _is_wanted(errand)
	return walk


func _report(errand: Errand, site: Site) -> String:
	var title := [site.name, site.level_seed, errand.number, errand.group, errand.outcome]
	var lines := ["%s seed %d errand %d (%s): %s" % title + " after %.1f s" % errand.seconds]
	lines.append(
		"body: %s%s" % [errand.figure, ", with keys %s" % [errand.keys] if errand.keys else ""]
	)
	lines.append("from %.2v to %.2v, %.1f m" % [errand.start, errand.goal, errand.length])
	var places := {
		stopped = errand.stopped_at, INSIDE = errand.inside_at, TRESPASSED = errand.trespassed_at
	}
	for what in places:
		var at = places[what]
		if at != null:
			lines.append(
				"%s at %.2v by %s" % [what, at, site.describe(at) + site.describe_props(at)]
			)
	return "\n    ".join(lines)


func _total(title: String, some: Array) -> String:
	var share := 100.0 * _successes(some) / maxi(some.size(), 1)
	var figures := [title, _successes(some), some.size(), share, _insides(some), _trespasses(some)]
	return (
		"%s: %d of %d succeeded (%.1f %%), %d inside a solid or out of the level, %d trespassed"
		% figures
	)


func _successes(some: Array) -> int:
	return some.filter(func(errand): return errand.has_succeeded).size()


func _trespasses(some: Array) -> int:
	return some.filter(func(errand): return errand.trespassed_at != null).size()


func _insides(some: Array) -> int:
	return some.filter(func(errand): return errand.inside_at != null).size()

extends "res://support/objects.gd"
## WaryStatusIndicator.


func _indicator() -> WaryStatusIndicator:
	var indicator := WaryStatusIndicator.new()
	stage.add_child(indicator)
	return indicator


func _target(point := Vector2.ZERO) -> Node:
	return stage.player(point).get_child(1)


func _words(indicator: WaryStatusIndicator) -> Array:
	return [indicator.get_status_text(), indicator.get_disguise_text()]


func test_it_finds_the_player_and_redraws_only_for_a_change():
	await on_each(_follows_the_status, MESHES)


func _follows_the_status():
	var guard := stage.guard(Vector2(40, 0))
	guard.movement = Wary.MOVEMENT_NONE
	guard.get_parent().add_child(stage.make("WaryTarget"))
	var indicator := _indicator()
	await ticks(3)
	check_eq(indicator.get_shown_target(), null, "a guard is no player")
	var target := _target()
	await ticks(3)
	check_eq([indicator.get_shown_target(), _words(indicator)], [target, ["Unnoticed", ""]])
	var draws := record(indicator.draw)
	await seconds(2)
	check_eq([draws.size(), indicator.is_processing()], [0, false])
	var room := indicator.get_combined_minimum_size()
	place("WaryZone", Vector2.ZERO, {allowed_disguises = ["[b]cook%s"]})
	await until(func(): return draws.size() == 1, 1)
	check_eq(_words(indicator), ["Trespassing", ""])
	check_eq(indicator.get_color(), WaryPalette.new().trespassing)
	check_eq(indicator.get_combined_minimum_size(), room)
	target.disguise = &"[b]cook%s"
	await ticks(10)
	check(draws.size() > 1)
	check_eq(_words(indicator), ["Unnoticed", "[b]cook%s"])
	indicator.show_disguise = false
	check_eq(_words(indicator), ["Unnoticed", ""])


func test_it_moves_on_from_a_player_that_is_freed_or_replaced():
	await on_each(_moves_on, MESHES)


func _moves_on():
	var decoy := _target()
	decoy.faction = &"rat"
	var first := _target()
	var second := _target()
	var indicator := _indicator()
	await ticks(2)
	check_eq(indicator.get_shown_target(), first)
	indicator.target = second.get_parent()
	check_eq(indicator.get_shown_target(), second)
	second.get_parent().free()
	check_eq(_words(indicator), ["Unnoticed", ""])
	await ticks(2)
	check_eq(indicator.get_shown_target(), first)
	stage.remove_child(indicator)
	decoy.get_parent().free()
	first.get_parent().free()
	stage.add_child(indicator)
	await ticks(2)
	check_eq(indicator.get_shown_target(), null)
	var third := _target()
	await ticks(2)
	check_eq(indicator.get_shown_target(), third)
	var draws := record(indicator.draw)
	third.get_parent().queue_free()
	await ticks(3)
	check_eq([indicator.get_shown_target(), draws.size()], [null, 1])


func test_a_body_with_no_target_is_reported_once_and_may_get_one():
	var indicator := WaryStatusIndicator.new()
	var body := Node2D.new()
	body.name = "Hero"
	add_child(body)
	add_child(indicator)
	expect_message(["WaryStatusIndicator", '"Hero" has no WaryTarget3D or WaryTarget2D'])
	indicator.target = body
	await ticks(2)
	body.add_child(Node.new())
	await ticks(2)
	body.add_child(WaryTarget2D.new())
	await ticks(2)
	check_eq(indicator.get_shown_target(), body.get_child(1))
	expect_message(["WaryStatusIndicator", "font_size is 0", "Give"])
	indicator.font_size = 0
	check_eq(indicator.font_size, 20)


func test_its_texts_are_replaced_and_translated():
	await on_each(_translates, ["3d"])


func _translates():
	var french := Translation.new()
	french.locale = "fr"
	french.add_message("Safe", "En sécurité, pour le moment")
	french.add_message("cook", "cuisinier")
	TranslationServer.add_translation(french)
	var locale := TranslationServer.get_locale()
	_target().disguise = &"cook"
	var indicator := _indicator()
	indicator.unnoticed_text = "Safe"
	await ticks(3)
	var width := indicator.size.x
	TranslationServer.set_locale("fr")
	await ticks(3)
	check_eq(_words(indicator), ["En sécurité, pour le moment", "cuisinier"])
	check(indicator.size.x > width)
	TranslationServer.set_locale(locale)
	TranslationServer.remove_translation(french)

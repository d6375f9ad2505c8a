extends "res://support/peers.gd"
## WaryStatusIndicator, in a game with several players.


func test_each_peer_is_shown_its_own_player():
	await play(_own_players)


func _own_players():
	var indicators := []
	for side in sides:
		indicators.append(WaryStatusIndicator.new())
		side.add_child(indicators[-1])
	var hosts := admit(server)
	var guests := admit(client)
	var shown := func(): return indicators.map(func(it): return it.get_shown_target())
	await ticks(3)
	check_eq(shown.call(), [hosts[0].get_child(1), guests[1].get_child(1)])
	for side in 2:
		hosts[side].get_child(1).peer_id = id_of(client)
		guests[side].get_child(1).peer_id = id_of(server)
	await seconds(0.6)
	check_eq(shown.call(), [guests[0].get_child(1), hosts[1].get_child(1)])

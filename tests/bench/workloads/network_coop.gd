extends "network.gd"
## The same crowd in a co-operative game, where the client is told of every target.


func _init():
	description = "bytes on the wire for %d guards who share their targets" % CROWD
	shares_targets = true

extends WaryProfile
## A profile with variables of its own.

@export var loot := 1
@export var bounty := 2.5
@export var portrait: Resource

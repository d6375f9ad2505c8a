class_name SpawnPoint
extends Marker3D
## Where one enemy of a wave comes in.

## The enemy's scene.
@export var enemy_scene: PackedScene
## The seed that its variant is drawn by. At 0, it is another in every game.
@export var variant_seed: int = 0


func spawn() -> ArenaEnemy:
	var enemy: ArenaEnemy = enemy_scene.instantiate()
	var selector: WaryVariantSelector = enemy.get_node(^"WaryVariantSelector")
	selector.seed = variant_seed if variant_seed != 0 else randi()
	add_child(enemy)
	return enemy

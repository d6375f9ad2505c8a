extends "res://runner/scenario.gd"
## The scenes in addons/wary/projectiles, fired by a ready enemy.

const Stage := preload("res://support/stage.gd")

var stage: Stage


func health_at(point: Vector2) -> WaryHealth:
	var health := WaryHealth.new()
	stage.player(point).add_child(health)
	return health


## Has an enemy fire once at a player, and returns the health of that and of one 1.5 m further on.
func fire(kind: String, is_flat: bool) -> Array:
	stage = Stage.new(is_flat)
	add_child(stage)
	stage.bake(40)
	var enemy := stage.character("WaryEnemy")
	enemy.profile = WaryProfile.new()
	enemy.profile.attack_style = Wary.ATTACK_RANGED
	enemy.profile.combat_range = 10.0
	enemy.profile.aim_deviation = 0.0
	enemy.profile.attack_interval = 10.0
	var suffix := "2d" if is_flat else "3d"
	enemy.projectile = load("res://addons/wary/projectiles/%s_%s.tscn" % [kind, suffix])
	stage.put(enemy, Vector2.ZERO)
	var healths := [health_at(Vector2(8, 0)), health_at(Vector2(9, 1))]
	await ticks(2)
	enemy.apply_damage(1, healths[0].get_parent())
	var projectile: Node = await enemy.projectile_fired
	enemy.get_agent().active = false
	check_eq(projectile.get_script(), null, "the root is free for a game's script")
	var hits := record(projectile.hit)
	await until(func(): return hits, 2.0)
	return healths.map(func(health): return health.health)


func blasts() -> Array:
	return stage.get_children(true).filter(func(it): return it.is_class(particles()))


func particles() -> String:
	return "CPUParticles2D" if stage.is_flat else "CPUParticles3D"


func test_a_bullet_hurts_only_whom_it_hits():
	for is_flat in [false, true]:
		check_eq(await fire("bullet", is_flat), [90.0, 100.0])
		stage.free()


func test_a_grenade_hurts_those_near_and_shows_its_blast():
	for is_flat in [false, true]:
		check_eq(await fire("grenade", is_flat), [90.0, 90.0])
		await ticks(2)
		check_eq(blasts().size(), 1)
		var blast: Node = blasts()[0]
		check(blast not in stage.get_children(), "the game does not find it among its nodes")
		check_near(stage.plan(blast.global_position), Vector2(7.6, 0), 0.2)
		var radius: float = (
			blast.texture.width / 2.0 / Stage.SCALE if is_flat else blast.mesh.radius
		)
		check_near(radius * blast.scale.x, 2.5, 0.01)
		await seconds(0.6)
		check_eq(blasts(), [])
		stage.free()

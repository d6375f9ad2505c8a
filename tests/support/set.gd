extends "res://runner/scenario.gd"
## A scenario with builders for levels, guards and players. Guards face -Z.

const WORLD := 1
const CHARACTERS := 2
const STATE_NAMES := [
	"idle", "patrol", "suspicious", "alerted", "combat", "searching", "fleeing", "disabled"
]


func profile(settings := {}) -> WaryProfile:
	var made := WaryProfile.new()
	for key in settings:
		assert(key in made, "no such setting: " + key)
		made.set(key, settings[key])
	return made


func box(centre: Vector3, size: Vector3, parent: Node = self) -> StaticBody3D:
	var body := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.add_child(collider)
	body.position = centre
	parent.add_child(body)
	return body


## A wall 3 m high that stands on the ground.
func wall(x: float, z: float, width: float, depth: float) -> StaticBody3D:
	return box(Vector3(x, 1.5, z), Vector3(width, 3, depth))


func ground(size := 80.0) -> StaticBody3D:
	return box(Vector3(0, -0.5, 0), Vector3(size, 1, size))


## A slope 3 m wide whose top runs from `low` to `high`.
func ramp(low: Vector3, high: Vector3) -> void:
	var slab := box(Vector3.ZERO, Vector3(3, 0.2, low.distance_to(high)))
	slab.basis = Basis.looking_at(high - low)
	slab.position = (low + high) / 2 - slab.basis.y * 0.1


## Bakes what has been built so far, with Godot's default settings.
func bake() -> NavigationRegion3D:
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	mesh.geometry_collision_mask = WORLD
	var geometry := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, self)
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	return region(mesh)


func region(mesh: NavigationMesh) -> NavigationRegion3D:
	var made := NavigationRegion3D.new()
	made.navigation_mesh = mesh
	add_child(made)
	return made


## Flat, open and baked.
func field(size := 80.0) -> NavigationRegion3D:
	ground(size)
	return bake()


## A capsule 1.8 m high that collides with the world alone. It is not in the tree yet.
func character(at: Vector3, radius := 0.4, origin_at_centre := false) -> CharacterBody3D:
	var body := CharacterBody3D.new()
	var collider := CollisionShape3D.new()
	collider.name = "Shape"
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = radius
	collider.shape.height = maxf(1.8, 2 * radius)
	collider.position.y = 0.0 if origin_at_centre else collider.shape.height / 2
	body.add_child(collider)
	body.collision_layer = CHARACTERS
	body.position = at + (Vector3.UP * 0.9 if origin_at_centre else Vector3.ZERO)
	return body


## Gives a body an agent, and adds it to `parent`.
func possess(body: Node, settings := {}, parent: Node = self) -> WaryAgent3D:
	var agent := WaryAgent3D.new()
	agent.name = "Agent"
	agent.profile = profile(settings) if settings else null
	body.name = "Guard%d" % parent.get_child_count()
	body.add_child(agent)
	parent.add_child(body)
	return agent


func guard(at := Vector3.ZERO, settings := {}) -> WaryAgent3D:
	return possess(character(at), settings)


## A guard that never moves or turns, and so needs no level.
func fixed_guard(at := Vector3.ZERO, settings := {}) -> WaryAgent3D:
	var agent := guard(at, settings)
	agent.movement = Wary.MOVEMENT_NONE
	return agent


func player(at: Vector3, parent: Node = self) -> CharacterBody3D:
	var body := character(at)
	var target := WaryTarget3D.new()
	target.name = "Target"
	body.add_child(target)
	parent.add_child(body)
	return body


func route(points: Array, mode := Wary.PATROL_LOOP, wait := 0.5) -> WaryPatrolPath3D:
	var path := WaryPatrolPath3D.new()
	path.name = "Route"
	path.curve = Curve3D.new()
	for point in points:
		path.curve.add_point(point)
	path.mode = mode
	path.wait_time = wait
	add_child(path)
	return path


func load_on_threads(path: String) -> PackedScene:
	ResourceLoader.load_threaded_request(path, "", true)
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		OS.delay_msec(1)
	# Godot now and then leaks an object if any scene is taken the moment that its thread ends.
	OS.delay_msec(50)
	return ResourceLoader.load_threaded_get(path)


func where(agent: Node) -> Vector3:
	return agent.get_parent().global_position


func heading(agent: Node) -> Vector3:
	return -agent.get_parent().global_basis.z


## Grows by the name of each state that the agent enters.
func record_states(agent: Node) -> Array:
	var names := []
	agent.state_changed.connect(func(_old, state): names.append(STATE_NAMES[state]))
	return names


func until_state(agent: Node, state: int, timeout: float) -> float:
	return await until(func(): return agent.get_state() == state, timeout)


func check_state(agent: Node, state: int, message := "") -> void:
	check_eq(STATE_NAMES[agent.get_state()], STATE_NAMES[state], message)


## Orders a move, and returns its result, or -1 if it does not end in time.
func walk(agent: Node, goal: Vector3, timeout: float) -> int:
	var results := record(agent.move_finished)
	agent.move_to(goal)
	await until(func(): return not results.is_empty(), timeout)
	return results[0][0] if results else -1

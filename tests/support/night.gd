extends "res://support/set.gd"
## A scenario with builders for light and volumes.

const EYE := Vector3(0, 1.6, 0)


## Leaves only this much ambient light.
func night(ambient := 0.0, parent: Node = self) -> Environment:
	var sky := WorldEnvironment.new()
	sky.environment = Environment.new()
	sky.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	sky.environment.ambient_light_color = Color.WHITE
	sky.environment.ambient_light_energy = ambient
	parent.add_child(sky)
	return sky.environment


func lamp(light: Light3D, at: Vector3, settings := {}, parent: Node = self) -> Light3D:
	light.position = at
	for key in settings:
		assert(key in light, "no such setting: " + key)
		light.set(key, settings[key])
	parent.add_child(light)
	return light


## Sheds its energy on all that is within a few metres.
func bulb(at: Vector3, energy := 0.5, parent: Node = self) -> Light3D:
	var settings := {light_energy = energy, omni_range = 20.0, omni_attenuation = 0.0}
	return lamp(OmniLight3D.new(), at, settings, parent)


func volume(at: Vector3, settings := {}, parent: Node = self) -> WaryVolume3D:
	var made := WaryVolume3D.new()
	made.position = at
	for key in settings:
		assert(key in made, "no such setting: " + key)
		made.set(key, settings[key])
	parent.add_child(made)
	return made


## A target that the scene lights, and that is a single point.
func gem(at := Vector3.ZERO, parent: Node = self) -> WaryTarget3D:
	var body := Node3D.new()
	var target := WaryTarget3D.new()
	target.name = "Target"
	target.light_mode = Wary.LIGHT_SCENE
	target.sample_points = [^".."]
	body.position = at
	body.add_child(target)
	parent.add_child(body)
	return target


## Checks the light as it is two ticks on, or three if no light has been asked for before.
func check_light(target: WaryTarget3D, expected: float, message := "") -> void:
	await ticks(2 if target.has_meta("is_read") else 3)
	target.set_meta("is_read", true)
	check_near(target.get_light_level(), expected, 0.005, message)


func explain(agent: WaryAgent3D, body: Node3D) -> Dictionary:
	await seconds(0.25)
	return agent.get_perception().explain(body)

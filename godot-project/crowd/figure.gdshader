// A capsule that stands on its origin, in its instance's colour, with a visor on the side it faces.
shader_type spatial;

const float HALF_HEIGHT = 0.9;

varying vec3 local_position;

void vertex() {
	VERTEX.y += HALF_HEIGHT;
	local_position = VERTEX;
}

void fragment() {
	bool is_visor = abs(local_position.y - 1.4) < 0.13 && local_position.z < -0.15;
	float shade = is_visor ? 0.2 : mix(0.55, 1.0, local_position.y / (2.0 * HALF_HEIGHT));
	ALBEDO = COLOR.rgb * shade;
	EMISSION = ALBEDO * 0.45;
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}

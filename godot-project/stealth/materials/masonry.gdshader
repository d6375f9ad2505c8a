// Tiles laid out in world space, so that boxes of any size need no UV work.
shader_type spatial;

uniform vec3 top_color : source_color = vec3(0.5);
uniform vec3 side_color : source_color = vec3(0.5);
uniform vec2 top_tile = vec2(1.0);
uniform vec2 side_tile = vec2(1.0, 0.5);
uniform float top_joints : hint_range(0.0, 1.0) = 0.1;
uniform float side_joints : hint_range(0.0, 1.0) = 0.1;

varying vec3 world_position;
varying vec3 world_normal;

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	world_normal = MODEL_NORMAL_MATRIX * NORMAL;
}

void fragment() {
	bool is_top = world_normal.y > 0.5;
	vec2 side = vec2(world_position.x + world_position.z, world_position.y);
	vec2 size = is_top ? top_tile : side_tile;
	vec2 tile = (is_top ? world_position.xz : side) / size;
	tile.x += 0.5 * floor(tile.y);

	vec2 to_edge = (0.5 - abs(fract(tile) - 0.5)) * size;
	float joint = 1.0 - smoothstep(0.01, 0.05, min(to_edge.x, to_edge.y));
	float weathering = fract(sin(dot(floor(tile), vec2(3.7, 9.1))) * 91.3);
	float shade = (joint + 0.5 * weathering) * (is_top ? top_joints : side_joints);

	ALBEDO = (is_top ? top_color : side_color) * (1.0 - shade);
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}
